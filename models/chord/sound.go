package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The network takes a step for every second row of semitones, whose windows overlap.
const (
	rowsPerStep = 2
	soundStep   = float64(rowsPerStep) / features.SemitoneRate
)

// What a step says of each pitch class, after its strength in each band of pitch.
const (
	bands      = 5
	soundRise  = bands
	soundShare = bands + 1
	soundUsual = bands + 2 // its share over the last profileSeconds
)

// What a step says of the sound as a whole.
const (
	cueLevel = iota
	cueFill
	cueRise
	cueBassRise
	cueChange
	cueBands // and one for each further band
)

const (
	// faintest is the amplitude, 70 dB below full scale, under which sound is not turned up to be heard.
	faintest = 3e-4
	// levelSeconds is about how long a loud moment makes others seem quiet.
	levelSeconds = 1.5
)

// bandOf parts the pitches at C3, C4, C5 and C6.
func bandOf(pitch int) int { return min(max(pitch/12-3, 0), bands-1) }

// spectra turns rows of semitones into the network's input, whatever their loudness.
type spectra struct {
	sheet
	rows     int
	level    float32
	previous [features.SemitoneCount]float32
	shares   [12]float32
	usual    [12]float32
}

func newSpectra(ahead bool) *spectra { return &spectra{sheet: newSheet(ahead)} }

// due reports whether the next row of the feature is one to hear.
func (s *spectra) due() bool {
	s.rows++
	return s.rows%rowsPerStep == 0
}

// hear adds a step. With look-ahead, it is centred on the row's window.
func (s *spectra) hear(time float64, amplitudes []float32) {
	if s.ahead {
		s.add(max(time-features.SemitoneDelay-soundStep/2, 0))
	} else {
		s.add(time)
	}
	classes, cues := s.lastRows()
	peak := kernel.Max(amplitudes)
	s.level = max(peak, s.level*float32(1-soundStep/levelSeconds), faintest)
	var strengths [features.SemitoneCount]float32
	kernel.Affine(strengths[:], 1/s.level, amplitudes, 0)
	kernel.Sqrt(strengths[:], strengths[:])

	var shares [12]float32
	for i, strength := range strengths {
		pitch := features.SemitoneLowest + i
		class, band := classes[pitch%12*classInputs:][:classInputs], bandOf(pitch)
		class[band] = max(class[band], strength)
		cues[cueBands+band] += strength / 6
		shares[pitch%12] += amplitudes[i]
		if rise := strength - s.previous[i]; rise > 0 {
			class[soundRise] += rise
			if cues[cueRise] += rise / 8; band < 2 {
				cues[cueBassRise] += rise / 3
			}
		}
	}
	s.previous = strengths
	cues[cueLevel], cues[cueFill] = 2*peak/s.level-1, kernel.Sum(strengths[:])/16

	kernel.Affine(shares[:], 1/max(kernel.Max(shares[:]), faintest), shares[:], 0)
	for class, share := range shares {
		s.usual[class] += float32(soundStep/profileSeconds) * (share - s.usual[class])
		cues[cueChange] += max(share-s.shares[class], 0) / 2
	}
	s.shares = shares
	top := kernel.Max(s.usual[:]) + 0.02
	for class, share := range shares {
		classes[class*classInputs+soundShare], classes[class*classInputs+soundUsual] = share, 2*s.usual[class]/top-1
	}
}

// middleVoicing stands for the pitches of a chord in sound, which are not known: its notes upwards from a root near middle C.
func middleVoicing(chord music.Chord) (pitches music.PitchSet) {
	const lowest music.Pitch = 55
	root := lowest + music.Pitch(chord.Root.Above(lowest.Class()))
	for interval := range chord.Quality.Intervals().All() {
		pitches.Put(root + music.Pitch(interval))
	}
	return pitches
}

// allClasses stands for the notes of a sound, which are not known. The network's doubt guards its key.
const allClasses music.ClassSet = 0xfff

// soundFile names the chords of a recording, with look-ahead.
type soundFile struct {
	*decoder
	spectra *spectra
}

func (f *soundFile) Hear(semitones *features.Series, until float64, end bool) {
	f.classes = allClasses
	for time, row := range semitones.Rows() {
		if f.spectra.due() {
			f.spectra.hear(time, row)
			f.advance(&f.spectra.sheet)
		}
	}
	if end {
		f.finish(&f.spectra.sheet, until)
	}
}

// soundMargin is how much more another chord must be worth to take over. No chord needs less, having less to offer.
const soundMargin = 0.4

// liveSound names chords from the past alone, and tells only of changes.
type liveSound struct {
	*keyTracker
	*guesser
	spectra *spectra
}

func (l *liveSound) Hear(semitones *features.Series, _ float64, _ bool) {
	l.classes = allClasses
	for time, row := range semitones.Rows() {
		if !l.spectra.due() {
			continue
		}
		l.spectra.hear(time, row)
		l.consider(&l.spectra.sheet)
		l.commit()
		l.spectra.drop(1)

		before := l.guess
		margin := float32(soundMargin)
		if top := chordAt(best(l.opinion.chords.Data)); top.Quality == music.NoChord {
			margin = l.doubt / 3
		}
		if l.reconsider(margin, 1); l.guess.Quality != music.NoChord {
			l.add(l.opinion.keys.Data, l.guess, soundStep)
			l.tell(time, l.present)
		}
		if l.guess != before {
			l.audience.Chord(Span{Start: time, Chord: l.guess, Pitches: middleVoicing(l.guess), Key: l.told.Best()})
		}
	}
}
