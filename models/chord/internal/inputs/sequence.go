// Package inputs holds the feature extractors that turn notes or audio into the chord network's inputs.
package inputs

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

// profileSeconds is the time constant of the pitch-class profile, an exponential moving average that suggests the key.
const profileSeconds = 15

// Intent is how plainly a player means the held notes as a chord.
type Intent uint8

// The degrees of intent.
const (
	Unclear Intent = iota // the network decides
	Plain                 // a block chord after a pause or among others: only a sure network overrules it
	Marked                // a clear change among nothing but block chords: the network must be surer still
	Certain               // the first chord after a rest: it stands
)

// A Step is what decoding needs to know about one of the network's time steps.
type Step struct {
	Time       float64
	Struck     music.PitchSet
	Down       music.PitchSet // the keys that are down once its notes have begun
	SilentFrom float64        // when the last note stopped, if that was before the next step; otherwise 0
	Override   music.Chord    // a name that the rules give in place of the network's, or no chord
	Intent     Intent         // of the override
	InBand     bool           // a bass part and a part with chords are playing, in different rhythms
	NotBass    music.ClassSet // in audio, the pitch classes that hardly sound below middle C
}

// Meaning returns what an intent counts for at the step. A band's notes come from several players, so those that
// happen to sound together are not plainly meant as one chord.
func (s *Step) Meaning(intent Intent) Intent {
	if s.InBand && intent != Certain {
		return Unclear
	}
	return intent
}

// A Sequence is the network's input for a run of time steps. Each matrix has a row for each step.
type Sequence struct {
	LookAhead bool // the inputs may depend on later steps
	Steps     []Step
	Chroma    nn.Matrix // ChromaWidth features for each of the twelve pitch classes
	Global    nn.Matrix // GlobalWidth features that belong to no pitch class
	Spectra   nn.Matrix // of audio: SpectrumChannels spectra, one after another
	dropped   int       // how many steps have left the front
}

func newSequence(lookAhead bool) Sequence {
	s := Sequence{LookAhead: lookAhead, Chroma: nn.Matrix{Cols: 12 * ChromaWidth}, Global: nn.Matrix{Cols: GlobalWidth}}
	if lookAhead {
		const rows = 220 // room for a decoding window, to save growing
		s.Steps = make([]Step, 0, rows)
		s.Chroma.Data, s.Global.Data = make([]float32, 0, rows*s.Chroma.Cols), make([]float32, 0, rows*s.Global.Cols)
	}
	return s
}

// Last returns the latest step.
func (s *Sequence) Last() *Step { return &s.Steps[len(s.Steps)-1] }

func (s *Sequence) lastRows() (chroma *[12 * ChromaWidth]float32, global *[GlobalWidth]float32) {
	last := len(s.Steps) - 1
	return (*[12 * ChromaWidth]float32)(s.Chroma.Row(last)), (*[GlobalWidth]float32)(s.Global.Row(last))
}

func (s *Sequence) appendStep(time float64) {
	s.Steps = append(s.Steps, Step{Time: time})
	for _, m := range [...]*nn.Matrix{&s.Chroma, &s.Global, &s.Spectra} {
		m.Data, m.Rows = slices.Grow(m.Data, m.Cols)[:len(m.Data)+m.Cols], m.Rows+1
		clear(m.Row(m.Rows - 1))
	}
	if s.LookAhead {
		s.Global.Row(len(s.Steps) - 1)[globalLookAhead] = 1
	}
}

// Drop removes the first n steps.
func (s *Sequence) Drop(n int) {
	s.dropped += n
	s.Steps = s.Steps[:copy(s.Steps, s.Steps[n:])]
	for _, m := range [...]*nn.Matrix{&s.Chroma, &s.Global, &s.Spectra} {
		m.Data, m.Rows = m.Data[:copy(m.Data, m.Data[n*m.Cols:])], m.Rows-n
	}
}

// StepWeight is how much a step of some seconds counts. It is capped, so that a long note or a rest cannot dominate.
func StepWeight(seconds float64) float64 { return min(max(seconds, NoteStepSeconds), 3) }
