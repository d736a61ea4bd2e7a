package inputs

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	resonatorCount   = 40
	resonatorsPooled = 5    // half an octave
	shortestPeriod   = 0.24 // seconds
	resonatorMemory  = 3    // periods
	drives           = 3    // accent, bass against treble, and harmonic change

	resonatorInputs = 2 * drives * resonatorCount / resonatorsPooled
)

var resonatorRates = func() (rates [resonatorCount]float32) {
	for i := range rates {
		rates[i] = float32(math.Exp2(-float64(i)/(2*resonatorsPooled)) / shortestPeriod)
	}
	return rates
}()

var circle = func() (points [256][2]float32) {
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
		points[i] = [2]float32{float32(cos), float32(sin)}
	}
	return points
}()

// resonators are banks of damped complex oscillators, which the onsets strike: a causal Fourier tempogram. Their
// phases say where an onset lies in each period that the music has shown.
type resonators [drives]struct{ re, im [resonatorCount]float32 }

// push moves on to an onset, appends the phases there, and then strikes the banks. Neighbours are pooled, weighted by
// their magnitudes.
func (r *resonators) push(row []float32, gap float32, drive *[drives]float32) []float32 {
	var cos, sin, keep, size, x, y [resonatorCount]float32
	gap = min(gap, 30)
	for i, rate := range &resonatorRates {
		point := &circle[int(gap*rate*float32(len(circle))+0.5)&(len(circle)-1)]
		cos[i], sin[i] = point[0], point[1]
	}
	kernel.Affine(keep[:], -gap/resonatorMemory, resonatorRates[:], 0)
	kernel.Exp(keep[:], keep[:])
	for d := range r {
		re, im := &r[d].re, &r[d].im
		for i := range re {
			k := max(keep[i], 1e-4)
			re[i], im[i] = k*(re[i]*cos[i]-im[i]*sin[i]), k*(re[i]*sin[i]+im[i]*cos[i])
			size[i] = re[i]*re[i] + im[i]*im[i]
		}
		kernel.Sqrt(size[:], size[:])
		kernel.Mul(x[:], re[:], size[:])
		kernel.Mul(y[:], im[:], size[:])
		for first := 0; first < resonatorCount; first += resonatorsPooled {
			var sumX, sumY, sum float32
			for i := first; i < first+resonatorsPooled; i++ {
				sumX, sumY, sum = sumX+x[i], sumY+y[i], sum+size[i]
			}
			factor := 0.6 * float32(math.Sqrt(float64(resonatorRates[first]))) / (sum + 1) // slow ones sum more onsets
			row = append(row, clip(factor*sumX), clip(factor*sumY))
		}
		kernel.Affine(re[:], 1, re[:], drive[d]+1e-6)
	}
	return row
}
