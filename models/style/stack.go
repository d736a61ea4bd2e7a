package style

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// A Kind is one of the classes of a [Stack].
type Kind int

// The kinds of notes.
const (
	ClassicalMusic Kind = iota
	HymnMusic
	OtherMusic
	Pattern // a scale, a finger study, a loop or a row of block chords
	Random
	Kinds // how many there are
)

// A Stack decides whether notes are music, and whether they have a period. It is a multinomial logistic regression on
// the outputs of the main model and the genre model (stacked generalisation). Neither could decide alone: the genre
// model takes random notes for jazz, and the main model takes jazz for random notes.
type Stack struct {
	Weights [Kinds][]float32 `json:"weights"`
	// The least [Posterior.Music] that gets any answer, and the least [Posterior.Classical] that gets a period.
	Music     Threshold `json:"music"`
	Classical Threshold `json:"classical"`
}

// A Posterior holds the probability of each [Kind].
type Posterior [Kinds]float32

// Predict takes the result of [Session.StackInputs].
func (s *Stack) Predict(inputs []float32) (p Posterior) {
	for kind, weights := range s.Weights {
		p[kind] = kernel.Dot(weights, inputs)
	}
	nn.Softmax(p[:], p[:], 1)
	return p
}

// Music returns the probability that the notes are no exercise.
func (p Posterior) Music() float32 { return p[ClassicalMusic] + p[HymnMusic] + p[OtherMusic] }

// Classical returns the probability that music is classical, given that it is no hymn.
func (p Posterior) Classical() float32 { return share(p[ClassicalMusic], p[OtherMusic]) }

// hasPeriod returns the probability that music is classical or a hymn.
func (p Posterior) hasPeriod() float32 { return share(p[ClassicalMusic]+p[HymnMusic], p[OtherMusic]) }

func share(part, rest float32) float32 { return part / max(part+rest, math.SmallestNonzeroFloat32) }

// StackInputs returns the inputs of the [Stack] for all notes so far. It needs a genre model and at least one note.
func (s *Session) StackInputs() []float32 {
	open := s.openOnset()
	return s.stackInputs(s.main.logits(open), s.genre.logits(open))
}

// stackInputs are the log probabilities of each model's first and last head, how far the notes keep to a key, the log
// of their number, and a constant. They come again for a tune played alone, and are otherwise zero there: a classical
// line differs from a folk tune in other ways than a sonata from a pop song.
func (s *Session) stackInputs(main, genre Logits) []float32 {
	m := s.main.model
	inputs := slices.Concat(m.genre.Probabilities(0, genre), m.genre.Probabilities(1, genre),
		m.Probabilities(0, main), m.Probabilities(len(m.Heads)-1, main))
	for i, p := range inputs {
		inputs[i] = log(p + 1e-4)
	}
	tonality := max(coincidence(s.main.all.pitchClasses[:])-1.0/12, 0)
	inputs = append(inputs, log(tonality+0.01), log(min(main.Notes, 2048)/256), 1)
	if tokenizer.HasParts(s.main.all.counts) {
		return append(inputs, make([]float32, len(inputs))...)
	}
	return append(inputs, inputs...)
}

// suits reports whether there is a weight for each input that a model with genres gives.
func (s *Stack) suits(c *Config) bool {
	inputs := c.Genre.LogitCount() + len(c.Heads[0].Labels) + len(c.Heads[len(c.Heads)-1].Labels) + 3
	return !slices.ContainsFunc(s.Weights[:], func(weights []float32) bool { return len(weights) != 2*inputs })
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
