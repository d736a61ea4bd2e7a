package style

import (
	"cmp"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

const (
	maxEvidence = 3
	// A trait is reported if it is minRatio times as common or as rare as in training. The pseudocount is added to both
	// counts (additive smoothing), which discounts short excerpts.
	minRatio, pseudocount = 1.3, 3
)

// Evidence is a trait that raised the predicted label's logit in the histogram model. Its weight is its share of the
// contributions of all such traits.
type Evidence struct {
	Text   string
	Weight float64
}

type weightedTrait struct {
	tokenizer.Trait
	share  float32   // of all tokens in the training data
	slopes []float32 // its contribution at that share to each main label's logit, minus the mean over labels
}

// weightTraits sums the histogram model's weights over each trait's tokens.
func (c *Config) weightTraits(net *network.Histogram) (traits []weightedTrait) {
	mean, scale, labels, all := net.Mean.Value.Data, net.Scale.Value.Data, len(c.Heads[0].Labels), tokenizer.Traits()
	if c.IsGenreModel() {
		all = slices.Concat(all, tokenizer.Idioms())
	}
	for _, trait := range all {
		if int(trait.Tokens[0]) >= len(mean) {
			continue // it is about bars, which this model does not hear
		}
		t := weightedTrait{Trait: trait, slopes: make([]float32, labels)}
		for _, token := range trait.Tokens {
			rms := net.RMS.Value.Data[token]
			t.share += rms * rms
			kernel.AddScaled(t.slopes, mean[token]*scale[token], net.Output.W.Value.Row(int(token)))
		}
		kernel.Affine(t.slopes, 1, t.slopes, -kernel.Sum(t.slopes)/float32(labels))
		traits = append(traits, t)
	}
	return traits
}

// evidence returns the unusual traits of a token histogram that contribute most to a main label.
func (m *Model) evidence(label int, counts []float32) []Evidence {
	total, gains, hasParts := kernel.Sum(counts), 0.0, tokenizer.HasParts(counts)
	var more, less []Evidence
	for i := range m.traits {
		t := &m.traits[i]
		count, enough := t.Count(counts)
		if !enough || t.NeedsParts && !hasParts {
			continue
		}
		ratio := float64((count + pseudocount) / (t.share*total + pseudocount))
		switch gain := float64(t.slopes[label]) * (math.Sqrt(ratio) - 1); {
		case gain > 0 && ratio >= minRatio && m.mayName(label, t.More):
			more, gains = append(more, Evidence{t.More, gain}), gains+gain
		case gain > 0 && ratio <= 1/minRatio && t.Less != "" && m.mayName(label, t.Less):
			less, gains = append(less, Evidence{t.Less, gain}), gains+gain
		}
	}
	// Traits that are present tell a musician more, so absent ones get one place unless more are free.
	found := strongest(append(more, strongest(less, max(maxEvidence-len(more), 1))...), maxEvidence)
	for i := range found {
		found[i].Weight = math.Ceil(100*found[i].Weight/gains) / 100
	}
	return found
}

func strongest(evidence []Evidence, count int) []Evidence {
	slices.SortStableFunc(evidence, func(a, b Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return evidence[:min(len(evidence), count)]
}
