package emotion

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/emotion/internal/inputs"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

// The seconds from one of a session's predictions to the next.
const (
	AudioStep = inputs.AudioStepSeconds
	NoteStep  = inputs.NoteStepSeconds
)

// Prediction is the mood at a time or of a whole piece, or the reason why there is none.
type Prediction struct {
	Time      float64
	Mood      Mood
	Quadrants [4]float32     // the probability of each
	Evidence  []sdk.Evidence // valid until the next prediction
	Abstain   string
	Level     float64 // of a step of audio, in decibels relative to full scale
}

// The reasons to abstain.
const (
	Silence  = "silence"
	tooFew   = "too few notes"
	tooShort = "less than half a second of sound"
)

// NoteSession is the state for one piece of notes.
type NoteSession struct {
	weights   *Weights
	extractor inputs.NoteExtractor
	net       *network.Notes
	sink      func(Prediction)
	static    attribution // over the segments so far
	notes     float32     // in those segments

	features [inputs.NoteFeatures]float32
	batch    nn.Matrix // the standardised features with each trait ablated in turn, and then intact
	evidence [traits]sdk.Evidence
}

// NewNoteSession begins a piece. Unless sink is nil, it gets a prediction every [NoteStep] seconds.
func (m *Model) NewNoteSession(sink func(Prediction)) *NoteSession {
	s := &NoteSession{
		weights: &m.Notes, net: network.NewNotes(m.Notes.Params.Share()), sink: sink,
		batch: nn.NewMatrix(traits+1, inputs.NoteFeatures),
	}
	s.extractor.OnSegment = func(segment *inputs.NoteStats) {
		s.notes += segment.Notes()
		s.attribute(&s.static, segment, network.Static, float64(segment.Seconds())+1e-6)
	}
	if sink != nil {
		s.extractor.OnStep = s.step
	}
	return s
}

// Push takes the next rows of features.Notes, which reach up to a time. With end, that is the end of the piece.
func (s *NoteSession) Push(notes *features.Series, time float64, end bool) {
	s.extractor.Push(notes, time, end)
}

func (s *NoteSession) step(time float64, average *inputs.NoteStats, notes float32) {
	switch {
	case average == nil:
		s.sink(Prediction{Time: time, Abstain: Silence})
	case notes < inputs.MinNotes:
		s.sink(Prediction{Time: time, Abstain: tooFew})
	default:
		var a attribution
		s.attribute(&a, average, network.Dynamic, 1)
		s.sink(s.prediction(time, &a, network.Dynamic))
	}
}

// Predict rates the whole piece, once it has ended.
func (s *NoteSession) Predict() Prediction {
	if s.notes < inputs.MinNotes {
		return Prediction{Abstain: tooFew}
	}
	return s.prediction(0, &s.static, network.Static)
}

func (s *NoteSession) prediction(time float64, a *attribution, head int) Prediction {
	p := s.weights.Calibration[head].Apply(time, a.output.Mean())
	p.Evidence = a.evidence(s.evidence[:0], p.Mood)
	return p
}
