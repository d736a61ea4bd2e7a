package audio

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// The filter is a Kaiser-windowed sinc. It is flat up to 85% of the lower
// Nyquist frequency, and 75 dB down from 105%.
const (
	filterHalfWidth = 24 // periods of the lower rate, on either side
	filterCutoff    = 0.95
	kaiserBeta      = 7.5
	maxPhases       = 1024 // an odd rate that needs more takes the phase before
)

// Resampler is a polyphase filter that brings a stream to another rate without delaying it.
type Resampler struct {
	up, down     int // the output has up samples for each down of the input
	phases, taps int
	filter       []float32 // the taps of each phase
	input        []float32 // from the first tap of the next output
	offset       int       // of that output after its middle tap, in 1/up of a sample
	output       []float32
}

// NewResampler converts between two rates in hertz.
func NewResampler(rate, to int) *Resampler {
	divisor := gcd(rate, to)
	r := &Resampler{up: to / divisor, down: rate / divisor}
	if r.up == r.down {
		return r
	}
	stretch := max(1, float64(rate)/float64(to))
	halfWidth := 8 * int(math.Ceil(filterHalfWidth*stretch/8)) // whole vectors are quicker
	r.phases, r.taps = min(r.up, maxPhases), 2*halfWidth
	r.input = make([]float32, halfWidth-1)
	r.filter = make([]float32, r.phases*r.taps)
	cutoff, peak := filterCutoff/stretch, besselI0(kaiserBeta)
	for i := range r.filter {
		distance := float64(i%r.taps-(halfWidth-1)) - float64(i/r.taps)/float64(r.phases)
		edge := distance / float64(halfWidth)
		r.filter[i] = float32(cutoff * sinc(cutoff*distance) * besselI0(kaiserBeta*math.Sqrt(1-edge*edge)) / peak)
	}
	return r
}

// Convert returns the output that the samples complete. It is valid until the next call.
func (r *Resampler) Convert(samples []float32) []float32 {
	if r.up == r.down {
		return samples
	}
	r.input, r.output = append(r.input, samples...), r.output[:0]
	start, whole, part := 0, r.down/r.up, r.down%r.up
	if r.up == 1 && len(r.input) >= r.taps { // with one phase, one call does all that the loop below would
		count := (len(r.input)-r.taps)/whole + 1
		r.output, start = slices.Grow(r.output, count)[:count], count*whole
		f32.ConvolveDecimate(r.output, r.input, r.filter, whole, 0)
	}
	for start+r.taps <= len(r.input) {
		phase := r.offset
		if r.phases < r.up {
			phase = phase * r.phases / r.up
		}
		r.output = append(r.output, f32.DotProductUnsafe(r.filter[phase*r.taps:][:r.taps], r.input[start:][:r.taps]))
		start, r.offset = start+whole, r.offset+part
		if r.offset >= r.up {
			start, r.offset = start+1, r.offset-r.up
		}
	}
	r.input = r.input[:copy(r.input, r.input[start:])]
	return r.output
}

// Flush returns the output that still waits for later samples.
func (r *Resampler) Flush() []float32 { return r.Convert(make([]float32, r.taps/2)) }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// besselI0 is the modified Bessel function of order 0, by its power series.
func besselI0(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > 1e-9*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}
