package style

import (
	"cmp"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/ear"
)

const (
	mostEvidence = 3
	// A trait is remarked on if it is this many times as common or rare as usual,
	// after so many tokens are added to both sides, which discounts a short hearing.
	remarkable, doubt = 1.3, 3
)

// Evidence is a trait that spoke for the answer. Its weight is its share of
// what all such traits add to the answer's logit in the profile model.
type Evidence struct {
	Text   string
	Weight float64
}

type weighedTrait struct {
	ear.Trait
	usual  float32   // its share of all tokens in the training music
	slopes []float32 // for each main label, against the mean label: the logit that its usual amount gives
}

func (m *Model) weighTraits() {
	_, profiles := m.judges(m.params.Share())
	mean, scale, labels := profiles.mean.Value.Data, profiles.scale.Value.Data, len(m.Questions[0].Labels)
	m.traits = nil
	for _, trait := range ear.Traits() {
		t := weighedTrait{Trait: trait, slopes: make([]float32, labels)}
		for _, token := range trait.Tokens {
			root := profiles.usual.Value.Data[token]
			t.usual += root * root
			kernel.AddScaled(t.slopes, mean[token]*scale[token], profiles.output.W.Value.Row(int(token)))
		}
		kernel.Affine(t.slopes, 1, t.slopes, -kernel.Sum(t.slopes)/float32(labels))
		m.traits = append(m.traits, t)
	}
}

// evidence returns the unusual traits that spoke most for a main label.
func (m *Model) evidence(label int, counts []float32) []Evidence {
	total, gains, hasParts := kernel.Sum(counts), 0.0, ear.HasParts(counts)
	var much, little []Evidence
	for i := range m.traits {
		t, count := &m.traits[i], float32(0)
		if t.NeedsParts && !hasParts {
			continue
		}
		for _, token := range t.Tokens {
			count += counts[token]
		}
		ratio := float64((count + doubt) / (t.usual*total + doubt))
		switch gain := float64(t.slopes[label]) * (math.Sqrt(ratio) - 1); {
		case gain > 0 && ratio >= remarkable:
			much, gains = append(much, Evidence{t.Much, gain}), gains+gain
		case gain > 0 && ratio <= 1/remarkable && t.Little != "":
			little, gains = append(little, Evidence{t.Little, gain}), gains+gain
		}
	}
	// What the music has says more to a musician than what it lacks.
	found := strongest(append(much, strongest(little, max(mostEvidence-len(much), 1))...), mostEvidence)
	for i := range found {
		found[i].Weight = math.Ceil(100*found[i].Weight/gains) / 100
	}
	return found
}

func strongest(evidence []Evidence, count int) []Evidence {
	slices.SortStableFunc(evidence, func(a, b Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return evidence[:min(len(evidence), count)]
}
