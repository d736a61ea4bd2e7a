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
	// Sure is the [Posterior.HasPeriod] that other music seldom reaches.
	Sure float32 `json:"sure"`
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

// HasPeriod returns the probability that music is classical or a hymn.
func (p Posterior) HasPeriod() float32 { return share(p[ClassicalMusic]+p[HymnMusic], p[OtherMusic]) }

func share(part, rest float32) float32 { return part / max(part+rest, math.SmallestNonzeroFloat32) }

// StackInputs returns the inputs of the [Stack] for all notes so far. It needs a genre model and at least one note.
func (s *Session) StackInputs() []float32 { return s.stackInputs(s.logits()) }

// stackInputs are each classifier's log probabilities for its first and last head, how far the notes keep to a key,
// the share of a drum kit, the log of the number of notes, and a constant. They come again times that log, and again
// for a tune played alone: a classical line differs from a folk tune in other ways than a sonata from a pop song.
func (s *Session) stackInputs(main, genre Logits) []float32 {
	tonality := max(coincidence(s.all.pitchClasses[:])-1.0/12, 0)
	drums, length := math.Sqrt(float64(share(s.all.drums, main.Notes))), log(min(main.Notes, 2048)/256)
	inputs := slices.Concat(s.genre.model.logProbabilities(genre), s.main.model.logProbabilities(main),
		[]float32{log(tonality + 0.01), 5 * float32(drums), length, 1})
	n := len(inputs)
	inputs = append(inputs, make([]float32, 2*n)...)
	kernel.Affine(inputs[n:2*n], length/2, inputs[:n], 0)
	if !tokenizer.HasParts(s.all.counts) {
		copy(inputs[2*n:], inputs[:n])
	}
	return inputs
}

// logProbabilities returns those of both classifiers, before calibration, for the first and the last head.
func (c *Config) logProbabilities(logits Logits) (all []float32) {
	for _, head := range []int{0, len(c.Heads) - 1} {
		first, end := c.Columns(head)
		for _, own := range [][]float32{logits.Window[first:end], logits.Histogram[first:end]} {
			logs := make([]float32, len(own))
			kernel.Affine(logs, 1, own, -float32(nn.Softmax(logs, own, 1)))
			all = append(all, logs...)
		}
	}
	return all
}

// suits reports whether there is a weight for each input that a model with genres gives.
func (s *Stack) suits(c *Config) bool {
	inputs := 2*(c.Genre.LogitCount()+len(c.Heads[0].Labels)+len(c.Heads[len(c.Heads)-1].Labels)) + 4
	return !slices.ContainsFunc(s.Weights[:], func(weights []float32) bool { return len(weights) != 3*inputs })
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
