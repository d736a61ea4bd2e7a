package inputs

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// With audio, a time step is every second row of the semitone spectrum, whose windows overlap.
const (
	RowsPerStep      = 2
	AudioStepSeconds = float64(RowsPerStep) / features.SemitoneRate
)

// The features of each pitch class. The first are its magnitudes in the bands of [bandOf].
const (
	bands        = 5
	audioFlux    = bands     // its rise in magnitude since the step before
	audioChroma  = bands + 1 // its sum over the octaves, against that of the strongest class
	audioProfile = bands + 2 // the moving average of that
)

// The features of the step as a whole.
const (
	globalLevel     = iota // the peak, against the recent peak
	globalMagnitude        // the sum over all pitches
	globalFlux
	globalBassFlux
	globalChromaFlux
	globalBands // the sum over each band, from here on
)

// The spectra of a step, each with a value for every pitch of [features.Semitones].
const (
	spectrumLatest   = iota // the magnitudes of the step's second row
	spectrumEarlier         // those of its first
	spectrumWhitened        // those of both, against the mean of the pitches around them
	SpectrumChannels        // their number
)

// Automatic gain control divides by a peak that decays over levelSeconds, down to minLevel (70 dB below full scale).
const levelSeconds, minLevel = 1.5, 3e-4

// minBass is the least magnitude of a clear bass: 21 dB under the recent peak.
const minBass = 0.3

// bandOf divides the pitches at C3, C4, C5 and C6.
func bandOf(pitch int) int { return min(max(pitch/12-3, 0), bands-1) }

// An AudioExtractor turns semitone spectra into a [Sequence] that does not depend on their loudness.
type AudioExtractor struct {
	Sequence
	rows            int
	level           float32
	magnitudes      [features.SemitoneCount]float32 // of the step before
	earlier         [features.SemitoneCount]float32 // the amplitudes of the row before
	chroma, profile [12]float32
}

// NewAudioExtractor returns an extractor for one piece.
func NewAudioExtractor(lookAhead bool) *AudioExtractor {
	e := &AudioExtractor{Sequence: newSequence(lookAhead)}
	e.Spectra.Cols = SpectrumChannels * features.SemitoneCount
	return e
}

// Add takes the next row of the semitone spectrum, and reports whether it makes a step.
func (e *AudioExtractor) Add(time float64, amplitudes []float32) bool {
	e.rows++
	if e.rows%RowsPerStep != 0 {
		copy(e.earlier[:], amplitudes)
		return false
	}
	e.addStep(time, amplitudes)
	return true
}

// addStep makes a step of a spectrum. With look-ahead, the step is centred on the spectrum's window.
func (e *AudioExtractor) addStep(time float64, amplitudes []float32) {
	if e.LookAhead {
		time = max(time-features.SemitoneDelay-AudioStepSeconds/2, 0)
	}
	e.appendStep(time)
	row, global := e.lastRows()
	peak := kernel.Max(amplitudes)
	e.level = max(peak, e.level*float32(1-AudioStepSeconds/levelSeconds), minLevel)
	var magnitudes [features.SemitoneCount]float32 // after gain control and square-root compression
	kernel.Affine(magnitudes[:], 1/e.level, amplitudes, 0)
	kernel.Sqrt(magnitudes[:], magnitudes[:])
	e.setSpectra(amplitudes)

	var chroma [12]float32
	for i, magnitude := range magnitudes {
		pitch := features.SemitoneLowest + i
		class, band := row[pitch%12*ChromaWidth:][:ChromaWidth], bandOf(pitch)
		class[band] = max(class[band], magnitude)
		global[globalBands+band] += magnitude / 6
		chroma[pitch%12] += amplitudes[i]
		if rise := magnitude - e.magnitudes[i]; rise > 0 {
			class[audioFlux] += rise
			global[globalFlux] += rise / 8
			if band < 2 {
				global[globalBassFlux] += rise / 3
			}
		}
	}
	global[globalLevel], global[globalMagnitude] = 2*peak/e.level-1, kernel.Sum(magnitudes[:])/16

	kernel.Affine(chroma[:], 1/max(kernel.Max(chroma[:]), minLevel), chroma[:], 0)
	for class, value := range chroma {
		e.profile[class] += float32(AudioStepSeconds/profileSeconds) * (value - e.profile[class])
		global[globalChromaFlux] += max(value-e.chroma[class], 0) / 2
	}
	e.magnitudes, e.chroma = magnitudes, chroma
	top := kernel.Max(e.profile[:]) + 0.02
	for class, value := range chroma {
		row[class*ChromaWidth+audioChroma], row[class*ChromaWidth+audioProfile] = value, 2*e.profile[class]/top-1
		if max(row[class*ChromaWidth], row[class*ChromaWidth+1]) < minBass {
			e.Last().NotBass |= music.Classes(music.PitchClass(class))
		}
	}
}

// setSpectra writes the last step's spectra, with the same gain control and compression.
func (e *AudioExtractor) setSpectra(amplitudes []float32) {
	const count, reach, floor = features.SemitoneCount, 6, 0.01
	row := e.Spectra.Row(e.Spectra.Rows - 1)
	latest, earlier := row[spectrumLatest*count:][:count], row[spectrumEarlier*count:][:count]
	kernel.Affine(latest, 1/e.level, amplitudes, 0)
	kernel.Affine(earlier, 1/max(e.level, kernel.Max(e.earlier[:])), e.earlier[:], 0)
	var padded [count + 2*reach]float32
	var envelope [count]float32
	kernel.Add(padded[reach:][:count], latest, earlier)
	kernel.AddBlock(envelope[:], 0, padded[:], 1, 2*reach+1, count)
	kernel.Affine(envelope[:], 0.5, envelope[:], floor)
	kernel.Div(row[spectrumWhitened*count:][:count], padded[reach:][:count], envelope[:])
	kernel.Sqrt(row, row)
}
