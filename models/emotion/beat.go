package emotion

import "github.com/tutti-midi/tutti/models/nn/kernel"

// beat is the autocorrelation of the onsets, each weighed by its notes' velocities.
type beat [4 * lagsPerSecond]float32

const lagsPerSecond = 50

// beatRanges bound the lags among which the strongest repetition is a cue: from 0.1 s up, roughly in octaves.
var beatRanges = [...]int{5, 15, 30, 60, 120, len(beat{}) - 2}

const beatCues = len(beatRanges)

// accents holds the last onsets, in a ring.
type accents struct {
	times   [64]float64
	weights [64]float32
	count   int
}

// add pairs an onset with itself and with those before it.
func (a *accents) add(b *beat, time float64, weight float32) {
	a.times[a.count%len(a.times)], a.weights[a.count%len(a.times)] = time, weight
	a.count++
	for i := a.count - 1; i >= max(a.count-len(a.times), 0); i-- {
		lag := (time-a.times[i%len(a.times)])*lagsPerSecond + 0.5
		if lag >= float64(len(b)) {
			break
		}
		b[int(lag)] += weight * a.weights[i%len(a.times)]
	}
}

// read gives the strongest repetition in each range of lag, and how uneven all lags are.
func (b *beat) read(cues []float32) {
	const first, last = 5, len(beat{}) - 2
	var smooth beat
	lags := smooth[first:last]
	for i, weight := range [...]float32{0.17, 0.67, 1, 0.67, 0.17} {
		kernel.AddScaled(lags, weight, b[first-2+i:])
	}
	mean := kernel.Sum(lags) / float32(len(lags))
	scale := 1 / (max(b[0]-mean, 0.1*b[0]) + 1e-3)
	kernel.Affine(lags, scale, lags, -mean*scale)
	for i, end := range beatRanges[1:] {
		cues[i] = kernel.Max(smooth[beatRanges[i]:end])
	}
	cues[beatCues-1] = sqrt(kernel.Dot(lags, lags) / float32(len(lags)))
}
