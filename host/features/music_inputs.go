package features

import (
	"math"
	"slices"
)

// The rows that musicStatistics looks back on, and the shortest period of a pulse, in rows.
const musicHistory, shortestPulse = 2 * SemitoneRate, SemitoneRate / 5

// pitchInputs leaves out the inputs from musicStatistics, which would count against a singer who is out of tune.
func pitchInputs(x []float32) []float32 { return x[:len(x)-musicInputCount] }

const musicSpectrumMeans, musicInputCount = 26, musicSpectrumMeans + 12

// musicBands divides the columns of [Semitones] at C3 and C5.
var musicBands = [...]int{0, 48 - SemitoneLowest, 72 - SemitoneLowest, SemitoneCount}

// musicStatistics sums up what sets music apart in the last few seconds of [Semitones]: partials that are in tune, that
// hold and then change, that keep to a scale, and that come to a pulse.
type musicStatistics struct {
	spectra, profile movingMeans
	pulses           [2]movingMeans // the autocorrelation of the spectral flux: of the bass, and of the rest

	peaks      [musicHistory + 1][SemitoneCount]float32 // a ring of spectra less their envelopes
	flux       [2][musicHistory + 1]float32             // the latest first, less its moving average
	meanFlux   [2]float32
	magnitudes [SemitoneCount]float32 // of the row before
	rows       int
	scratch    []float32
}

func newMusicStatistics() *musicStatistics {
	return &musicStatistics{
		spectra: newMovingMeans(musicSpectrumMeans), profile: newMovingMeans(12),
		pulses: [2]movingMeans{newMovingMeans(musicHistory + 1), newMovingMeans(musicHistory + 1)},
	}
}

func dot(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func cosine(x, y []float32) float32 { return dot(x, y) / sqrt32(dot(x, x)*dot(y, y)+1e-20) }

func (s *musicStatistics) peaksAgo(rows int) *[SemitoneCount]float32 {
	return &s.peaks[(s.rows+len(s.peaks)-rows)%len(s.peaks)]
}

func (s *musicStatistics) add(amplitudes []float32) {
	const reach = 2 // of the envelope, in semitones
	var padded [SemitoneCount + 2*reach]float32
	var chroma [12]float32
	var flux [2]float32
	magnitudes, total := padded[reach:][:SemitoneCount], float32(0)
	for i, a := range amplitudes {
		magnitudes[i] = sqrt32(a)
		total += magnitudes[i]
		flux[int(flag(i >= musicBands[1]))] += max(magnitudes[i]-s.magnitudes[i], 0)
	}
	copy(s.magnitudes[:], magnitudes)
	s.rows++
	peaks := s.peaksAgo(0)
	for i := range peaks {
		peaks[i] = max(padded[i+reach]-(padded[i]+padded[i+1]+padded[i+3]+padded[i+4])/(2*reach), 0)
		chroma[(SemitoneLowest+i)%12] += peaks[i] / (total + 1e-20)
	}
	s.addFlux(flux)
	if total < 1e-3 {
		return
	}
	x := s.scratch[:0]
	for band, from := range musicBands[:len(musicBands)-1] {
		to := musicBands[band+1]
		here := amplitudes[from:to]
		shared := dot(here[1:], here) / (dot(here, here) + 1e-20) // a partial that is out of tune lies on two pitches
		x = append(x, sqrt32(dot(magnitudes[from:to], magnitudes[from:to])/dot(magnitudes, magnitudes)), shared,
			cosine(peaks[from:to], magnitudes[from:to]))
		for _, lag := range [...]int{4, 20} {
			x = append(x, cosine(peaks[from:to], s.peaksAgo(lag)[from:to]))
		}
	}
	near := cosine(peaks[:], s.peaksAgo(4)[:])
	x = append(x, flag(near > 0.5), flag(near > 0.8), cosine(peaks[:], s.peaksAgo(10)[:]),
		cosine(peaks[:], s.peaksAgo(musicHistory)[:]), flag(near < 0.25))
	s.scratch = appendIntervals(x, chroma)
	s.spectra.add(total, s.scratch...)
	s.profile.add(total, chroma[:]...)
}

func (s *musicStatistics) addFlux(flux [2]float32) {
	for band, rise := range flux {
		history := &s.flux[band]
		s.meanFlux[band] += (rise + 1e-12 - s.meanFlux[band]) / float32(min(s.rows, SemitoneRate))
		copy(history[1:], history[:])
		history[0] = rise - s.meanFlux[band]
		for lag, earlier := range history {
			s.pulses[band].sums[lag] += history[0] * earlier
		}
		s.pulses[band].weight++
	}
}

// appendIntervals appends the circular autocorrelation of some pitch classes, from a semitone to a tritone.
func appendIntervals(x []float32, chroma [12]float32) []float32 {
	var twice [24]float32
	copy(twice[:], chroma[:])
	copy(twice[12:], chroma[:])
	for interval := 1; interval <= 6; interval++ {
		x = append(x, cosine(chroma[:], twice[interval:][:12]))
	}
	return x
}

// appendTo appends the inputs, and then keeps a share of the past.
func (s *musicStatistics) appendTo(x []float32, kept float32) []float32 {
	x = s.spectra.appendTo(x, 0)
	first := len(x)
	x = appendIntervals(x, [12]float32(s.profile.sums))
	for band := range s.pulses {
		sums := s.pulses[band].sums
		lags, power := sums[shortestPulse:], sums[0]+1e-20
		x = append(x, slices.Max(lags)/power, sqrt32(dot(lags, lags))/power/2, (1+sums[1]/power)/2)
		s.pulses[band].decay(kept)
	}
	for i := first; i < len(x); i++ {
		x[i] = clamp(4*x[i]-2, 3)
	}
	s.spectra.decay(kept)
	s.profile.decay(kept)
	return x
}
