package features

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
)

// Semitones is the amplitude of the partials at each of a piano's pitches.
const Semitones ID = "semitones@1"

// Semitones2 is [Semitones] that keeps to its tuning, so that music a quarter tone out stays in one key.
const Semitones2 ID = "semitones@2"

// AudioChroma is [Semitones] folded into 12 treble and 12 bass pitch classes, and their level.
const AudioChroma ID = "audio_chroma@1"

// The shape of [Semitones] and [AudioChroma].
const (
	SemitoneLowest = 21 // the pitch of the first column, A0
	SemitoneCount  = 88
	SemitoneRate   = 20 // rows a second
	// SemitoneDelay is the seconds from the middle of a row's window to its time.
	SemitoneDelay  = semitoneWindow / 2.0 / music.SampleRate
	semitoneWindow = 4096 // samples
)

var semitonesFeature = Feature{
	ID:     Semitones,
	Medium: Audio,
	Doc: "The amplitude of the spectrum's peaks at each pitch from A0 to C8, where a full-scale sine is 1, 20 times " +
		"a second. Pitches follow the tuning of about the last 10 s, up to a quarter tone from A = 440 Hz. A row's " +
		"time is the end of its Hann window of 4,096 samples.",
	Columns: semitoneColumns(),
	needs:   []*Feature{&tunedPeaksFeature},
	stream:  func(Settings) extractor { return &tuningFollower{limit: 0.5} },
}

var semitones2Feature = Feature{
	ID:     Semitones2,
	Medium: Audio,
	Doc: "As semitones@1, but a tuning that drifts past a quarter tone is followed for up to 0.65 of a semitone, so " +
		"that music between two keys stays in one of them.",
	Columns: semitoneColumns(),
	needs:   []*Feature{&tunedPeaksFeature},
	stream:  func(Settings) extractor { return &tuningFollower{limit: 0.65} },
}

// tunedPeaksFeature is what both versions share: the pitches with one more at each end, and then the tuning.
var tunedPeaksFeature = Feature{
	ID:      "tuned_peaks",
	Medium:  Audio,
	Columns: make([]string, SemitoneCount+3),
	stream: func(Settings) extractor {
		return &semitoneExtractor{spectrogram: newSpectrogram(semitonePlan(), SemitoneRate)}
	},
}

var audioChromaFeature = Feature{
	ID:     AudioChroma,
	Medium: Audio,
	Doc: "For each row of semitones: each pitch class's share of the treble, then of the bass (the two cross over " +
		"from C2 to C4), then the level of all partials in decibels below a full-scale sine. Shares are 0 in silence.",
	Columns: audioChromaColumns(),
	needs:   []*Feature{&semitonesFeature},
	stream:  func(Settings) extractor { return chromaFolder{} },
}

func semitoneColumns() []string {
	names := make([]string, SemitoneCount)
	for i := range names {
		names[i] = music.Pitch(SemitoneLowest + i).String()
	}
	return names
}

func audioChromaColumns() []string {
	names := append([]string{}, classColumns...)
	for _, class := range classColumns {
		names = append(names, "bass_"+class)
	}
	return append(names, "level")
}

var semitonePlan = sync.OnceValue(func() *fftPlan { return newFFTPlan(semitoneWindow) })

const (
	tuningSeconds = 10
	tuningLowest  = 55   // lower pitches are too coarse to tune by
	peakThreshold = 1e-5 // as a share of the strongest bin's power
)

// semitoneExtractor places each peak by interpolation, which is far finer than
// a bin, so a short window can still tell bass notes apart.
type semitoneExtractor struct {
	*spectrogram
	peaks  []peak
	tuning complex128 // the weighted sum of recent peaks, on a circle of one semitone
}

type peak struct{ pitch, amplitude float64 }

func (s *semitoneExtractor) extract(block *Block, _ []*Series, out *Series) {
	s.feed(block.Samples, func(time float64, power []float32) {
		s.findPeaks(power)
		offset := s.updateTuning()
		row := out.grow(time)
		row[SemitoneCount+2], row = float32(offset), row[:SemitoneCount+2]
		for _, p := range s.peaks {
			place := p.pitch - offset - SemitoneLowest
			below := math.Floor(place)
			// The smoothstep function gives a peak that is nearly in tune to one pitch alone.
			x := place - below
			upper := x * x * (3 - 2*x)
			for step, share := range [2]float64{1 - upper, upper} {
				if i := 1 + int(below) + step; i >= 0 && i < len(row) {
					row[i] += float32(share * p.amplitude)
				}
			}
		}
	})
}

func (s *semitoneExtractor) findPeaks(power []float32) {
	const binHertz, lowestBin, highestBin = float64(music.SampleRate) / semitoneWindow, 4, 830 // just past A0 and C8
	var strongest float32
	for _, p := range power[lowestBin:highestBin] {
		if p > strongest {
			strongest = p
		}
	}
	floor := max(strongest*peakThreshold, 1e-8)
	s.peaks = s.peaks[:0]
	for bin := lowestBin; bin < highestBin; bin++ {
		if p := power[bin]; p <= floor || p <= power[bin-1] || p < power[bin+1] {
			continue
		}
		a, b, c := math.Sqrt(float64(power[bin-1])), math.Sqrt(float64(power[bin])), math.Sqrt(float64(power[bin+1]))
		offset := 2 * (c - a) / (a + 2*b + c) // exact for one steady sine under a Hann window
		hertz := (float64(bin) + offset) * binHertz
		s.peaks = append(s.peaks, peak{
			pitch:     69 + 12/math.Ln2*math.Log(hertz/440),
			amplitude: b * (1 + 0.7*offset*offset) * 4 / semitoneWindow, // corrects the scalloping loss
		})
	}
}

// updateTuning returns how many semitones sharp the music is, from -0.5 to 0.5. That is the circular mean of the peaks'
// deviations from equal temperament, weighted by amplitude and decaying exponentially.
func (s *semitoneExtractor) updateTuning() float64 {
	if len(s.peaks) > 0 {
		s.tuning *= 1 - 1.0/(tuningSeconds*SemitoneRate)
	}
	for _, p := range s.peaks {
		if p.pitch >= tuningLowest {
			s.tuning += cmplx.Rect(p.amplitude, 2*math.Pi*(p.pitch-math.Floor(p.pitch)))
		}
	}
	return cmplx.Phase(s.tuning) / (2 * math.Pi)
}

// A tuningFollower unwraps the tuning, with hysteresis: it keeps to the nearest reading until that passes a limit.
type tuningFollower struct{ limit, tuning float32 }

func (f *tuningFollower) extract(_ *Block, needs []*Series, out *Series) {
	for time, row := range needs[0].Rows() {
		wrapped := row[SemitoneCount+2]
		shift := float32(math.Round(float64(f.tuning - wrapped)))
		if math.Abs(float64(wrapped+shift)) >= float64(f.limit) {
			shift = 0
		}
		f.tuning = wrapped + shift
		copy(out.grow(time), row[1+int(shift):])
	}
}

type chromaFolder struct{}

func (chromaFolder) extract(_ *Block, needs []*Series, out *Series) {
	const allBass, allTreble = 36, 60
	for time, amplitudes := range needs[0].Rows() {
		row := out.grow(time)
		treble, bass := row[:12], row[12:24]
		var power float32
		for i, amplitude := range amplitudes {
			pitch := SemitoneLowest + i
			high := min(max(float32(pitch-allBass)/(allTreble-allBass), 0), 1)
			treble[pitch%12] += high * amplitude
			bass[pitch%12] += (1 - high) * amplitude
			power += amplitude * amplitude
		}
		normalise(treble)
		normalise(bass)
		row[24] = decibels(power)
	}
}

// normalise scales values to sum to 1, unless they are all 0.
func normalise(values []float32) {
	var sum float32
	for _, v := range values {
		sum += v
	}
	for i := 0; sum > 0 && i < len(values); i++ {
		values[i] /= sum
	}
}
