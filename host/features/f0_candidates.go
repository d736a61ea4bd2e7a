package features

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/tutti-midi/tutti/host/music"
)

// The correlations are taken at half the sample rate.
const (
	halfRate       = music.SampleRate / 2
	shortestPeriod = 5   // samples; above C7
	longestPeriod  = 204 // below A1
	hopSamples     = 112 // 10 ms, rounded up to whole vectors
	usualPeriod    = 80
	hopHistory     = hopSamples + longestPeriod + 2

	windowHops    = 5
	maxCandidates = 5
	f0Inputs      = 17
	silenceLevel  = -75 // decibels
)

// hopCorrelation holds, for each lag, sums over the samples of a hop paired with those that lag later. At the usual
// period, the pairs are centred 20 ms before the newest sample.
type hopCorrelation struct {
	product, energy [longestPeriod + 2]float32
	level           float32
}

// An f0Candidate is a peak of the correlation.
type f0Candidate struct {
	lag                      int
	pitch, periodicity, rank float32
	inputs                   [f0Inputs]float32
}

// An f0Frame describes the middle hop of a window.
type f0Frame struct {
	candidates        [maxCandidates]f0Candidate
	count             int
	level, brightness float32
}

// candidateFinder takes the peaks of the normalised square difference function (McLeod and Wyvill, 2005). Each hop is
// correlated once, and a window is a weighted sum of hops.
type candidateFinder struct {
	received, frames int64
	input            []float32 // not yet decimated
	samples          []float32 // at half the rate
	mean             float32   // which a high-pass filter removes

	hops                [windowHops]*hopCorrelation
	correlation, energy [longestPeriod + 2]float32
	peak, trough        float32 // of the recent levels
	frame               f0Frame
}

func newCandidateFinder() *candidateFinder {
	c := &candidateFinder{input: make([]float32, 8), samples: make([]float32, hopHistory), peak: silenceLevel}
	for i := range c.hops {
		c.hops[i] = &hopCorrelation{level: MelSilence}
	}
	return c
}

// feed calls each for every frame that the samples complete.
func (c *candidateFinder) feed(samples []float32, each func(time float64, frame *f0Frame)) {
	for len(samples) > 0 {
		end := ((c.frames+1)*music.SampleRate + F0Rate - 1) / F0Rate
		n := min(int(end-c.received), len(samples))
		c.input, samples = append(c.input, samples[:n]...), samples[n:]
		c.received += int64(n)
		if c.received == end {
			c.frames++
			c.decimate()
			c.correlate()
			c.describe()
			each(float64(c.frames)/F0Rate, &c.frame)
		}
	}
}

// decimate halves the rate with a binomial filter, whose gentle slope also favours the low partials. It then removes
// what lies below 50 Hz.
func (c *candidateFinder) decimate() {
	const highPass, tiny = 2 * math.Pi * 50 / halfRate, 1e-9 // the second keeps the mean from becoming subnormal
	c.samples = c.samples[:copy(c.samples, c.samples[len(c.samples)-hopHistory:])]
	x, mean := c.input, c.mean
	for ; len(x) >= 9; x = x[2:] {
		low := (x[0]+x[8]+8*(x[1]+x[7])+28*(x[2]+x[6])+56*(x[3]+x[5])+70*x[4])/256 + tiny
		c.samples = append(c.samples, low-mean)
		mean = (1-highPass)*mean + highPass*low
	}
	c.input, c.mean = c.input[:copy(c.input, x)], mean
}

func (c *candidateFinder) correlate() {
	hop := c.hops[0]
	copy(c.hops[:], c.hops[1:])
	c.hops[windowHops-1] = hop
	x := (*[hopHistory]float32)(c.samples[len(c.samples)-hopHistory:])
	f32.DotProductStrided(hop.product[:], x[:], x[:hopSamples], len(hop.product), hopSamples, 1)
	own := hop.product[0]
	later := own
	for lag := range hop.energy {
		hop.energy[lag] = (own+max(later, 0))/2 + 1e-12
		later += x[lag+hopSamples]*x[lag+hopSamples] - x[lag]*x[lag]
	}
	hop.level = decibels(hop.energy[usualPeriod] / hopSamples)
}

// describe fills in the frame, with the classifier's inputs for each candidate.
func (c *candidateFinder) describe() {
	const drift = 0.02 // decibels a frame by which the peak and the trough are forgotten
	h, r, f := &c.hops, &c.correlation, &c.frame
	h0, h1, h2, h3, h4 := h[0], h[1], h[2], h[3], h[4]
	clear(r[:])
	clear(c.energy[:])
	for i, weight := range [windowHops]float32{0.15, 0.7, 1, 0.7, 0.15} {
		f32.AddScaled(r[:], weight, h[i].product[:])
		f32.AddScaled(c.energy[:], weight, h[i].energy[:])
	}
	f32.Div(r[:], r[:], c.energy[:])
	f.level = decibels((h1.energy[usualPeriod] + h2.energy[usualPeriod] + h3.energy[usualPeriod]) / (3 * hopSamples))
	f.brightness = decibels(max(1-r[1], 1e-4))
	c.peak, c.trough = max(c.peak-drift, h4.level, silenceLevel), min(c.trough+drift, max(f.level, c.peak-60))
	f.count = 0
	if f.level < silenceLevel {
		return
	}
	c.findPeaks()
	for i := range f.count {
		p := &f.candidates[i]
		var shorter, longer float32
		for j := range f.count {
			if other := &f.candidates[j]; other.lag < p.lag {
				shorter = max(shorter, other.periodicity)
			} else if other.lag > p.lag {
				longer = max(longer, other.periodicity)
			}
		}
		sum, lowest := f32.Sum(r[:p.lag]), min(f32.Min(r[:p.lag]), 0)
		own := aperiodicity(p.periodicity)
		inHop := func(hop *hopCorrelation) float32 { return hop.product[p.lag] / (hop.energy[p.lag] + 1e-12) }
		p.inputs = [...]float32{
			own, 2*p.periodicity - 1, aperiodicity(shorter) - own, aperiodicity(longer) - own, flag(i == 0),
			inHop(h0), inHop(h2), inHop(h4), 2 * sum / float32(p.lag), lowest, (p.pitch - 60) / 18,
			max(f.level-c.peak, -60)/15 + 1, min(f.level-c.trough, 40)/20 - 1, f.brightness/10 + 1,
			clamp((h0.level-f.level)/10, 2), clamp((h2.level-f.level)/10, 2), clamp((h4.level-f.level)/10, 2),
		}
	}
}

// aperiodicity is a logarithmic scale from 1 for noise to -1 for a steady tone.
func aperiodicity(periodicity float32) float32 { return decibels(1.01-min(periodicity, 1))/10 + 1 }

// findPeaks keeps the highest peaks, with a bias towards short periods.
func (c *candidateFinder) findPeaks() {
	const biasPerOctave, leastPeak = 0.04, 0.1
	r, f := &c.correlation, &c.frame
	for lag := shortestPeriod; lag <= longestPeriod; lag++ {
		before, height, after := r[lag-1], r[lag], r[lag+1]
		if height < leastPeak || height <= before || height < after {
			continue
		}
		offset, height := interpolatePeak(before, height, after)
		octaves := decibels(halfRate/440.0/(float32(lag)+offset)) * (math.Ln10 / math.Ln2 / 10)
		rank, place := height+biasPerOctave*octaves, f.count
		for place > 0 && f.candidates[place-1].rank < rank {
			place--
		}
		if place < maxCandidates {
			f.count = min(f.count+1, maxCandidates)
			copy(f.candidates[place+1:f.count], f.candidates[place:])
			f.candidates[place] = f0Candidate{lag: lag, pitch: 69 + 12*octaves, periodicity: height, rank: rank}
		}
	}
}

// interpolatePeak fits a parabola through three values, or a cosine if they curve too sharply for that.
func interpolatePeak(before, middle, after float32) (offset, height float32) {
	cos := (before + after) / (2 * middle)
	if middle < 0.5 || cos > 0.9 || cos < -0.5 {
		offset = (after - before) / (2 * ((middle - before) + (middle - after)))
		return offset, min(middle+(after-before)*offset/4, 1)
	}
	tan := float64((after-before)/(2*middle)) / math.Sqrt(float64(1-cos*cos))
	return float32(math.Atan(tan) / math.Acos(float64(cos))), min(middle*float32(math.Sqrt(1+tan*tan)), 1)
}
