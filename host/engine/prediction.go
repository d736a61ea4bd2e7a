package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk"
)

// smallestProbability is the least that Ranked and JSON mention.
const smallestProbability = 0.0001

// Prediction is a plugin's checked answer. For a class, Label is set and Labels and any Names match Probabilities.
type Prediction struct {
	sdk.Prediction
	Plugin  string
	Of      *sdk.Output
	Summary bool // it is about the whole piece, so it has no time
}

// Probability returns a label's probability, or 0 if there is none.
func (p *Prediction) Probability(label string) float64 {
	if i := slices.Index(p.Labels, label); i >= 0 && i < len(p.Probabilities) {
		return float64(p.Probabilities[i])
	}
	return 0
}

// Choice is a label with its probability.
type Choice struct {
	Label       string
	Name        string // the label as people read it
	Probability float64
}

// Ranked returns the labels worth a mention, most probable first.
func (p *Prediction) Ranked() []Choice { return slices.Collect(p.Choices) }

// Choices yields the same as Ranked, and allocates nothing for up to 128 labels.
func (p *Prediction) Choices(yield func(Choice) bool) {
	// Positive floats sort as their bits do, and plain numbers sort far faster than structs.
	order := make([]uint64, 0, 128)
	for i, probability := range p.Probabilities {
		if probability >= smallestProbability {
			order = append(order, uint64(^math.Float32bits(probability))<<32|uint64(i))
		}
	}
	slices.Sort(order)
	for _, key := range order {
		i := uint32(key)
		choice := Choice{Label: p.Labels[i], Name: p.Labels[i], Probability: float64(p.Probabilities[i])}
		if len(p.Names) > 0 {
			choice.Name = p.Names[i]
		}
		if !yield(choice) {
			return
		}
	}
}

// Find returns the last prediction of an output, or nil.
func Find(predictions []Prediction, plugin, output string) *Prediction {
	for i := len(predictions) - 1; i >= 0; i-- {
		if p := &predictions[i]; p.Plugin == plugin && p.Output == output {
			return p
		}
	}
	return nil
}

// InTimeOrder returns the predictions sorted by time. Those that share a time keep their order.
func InTimeOrder(predictions []Prediction) []*Prediction {
	sorted := make([]*Prediction, len(predictions))
	for i := range predictions {
		sorted[i] = &predictions[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Prediction) int { return cmp.Compare(a.Time, b.Time) })
	return sorted
}
