// Package sound is the style plugin's classifier for recordings, which users train on labels of their own.
// It is kernel ridge regression on the host's audio measures, with an output for each label.
package sound

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Kind is that of its weights files.
const Kind = "style-sound"

// RecentWindows is the number of windows that an answer on the timeline rests on.
const RecentWindows = 10

// The reasons to abstain.
const (
	Silence    = "silence"
	Unfamiliar = "unlike any sound it knows"
)

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	Output string // its ID
	Labels []string
	// Profiles holds each trait's mean amount for each label, or 0 for a trait that the model does not hear.
	Profiles      [][clip.TraitCount]float64
	Whole, Recent Calibration // for a whole recording, and for the timeline
	ExampleLabels []int       // the index of each example's label

	Version   string          `json:"-"`
	Params    *nn.Params      `json:"-"`
	Regressor *clip.Regressor `json:"-"`
}

// Calibration is fitted on held-out recordings.
type Calibration struct {
	Temperature float32
	MaxNovelty  float32 // beyond which the model abstains
}

// Load reads a weights file.
func Load(path string) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, nil, Kind, m)
	if err != nil {
		return nil, err
	}
	if len(m.Labels) < 2 || len(m.Labels) != len(m.Profiles) || len(m.ExampleLabels) == 0 {
		return nil, errors.New(path + ": the weights do not fit their labels")
	}
	m.Version, m.Params = weights.Version, weights.Share()
	m.Regressor = clip.NewRegressor(m.Params, clip.Shape{Examples: len(m.ExampleLabels), Outputs: len(m.Labels)})
	return m, m.Params.Err()
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	return nn.Encode(m.Params, nn.Header{Kind: Kind, Features: clip.Measures, Half: true, Meta: m})
}

// Scores are means over some stretches of sound, weighted by their lengths. The zero value is that of silence.
type Scores struct {
	Logits  []float32
	Novelty float32
	amounts [clip.TraitCount]float64
	seconds float32
}

// logitScale turns the regressor's outputs, which aim at 0 and 1, into logits for a temperature near 1.
const logitScale = 8

// Add scores the description of so many seconds of sound.
func (m *Model) Add(s *Scores, description []float32, seconds float32) {
	outputs, similarities := m.Regressor.Predict(description)
	novelty := m.novelty(outputs, similarities)
	s.seconds += seconds
	share := seconds / s.seconds
	kernel.Affine(outputs, share*logitScale, outputs, 0)
	if s.Logits != nil {
		kernel.AddScaled(outputs, 1-share, s.Logits)
	}
	s.Logits, s.Novelty = outputs, s.Novelty+share*(novelty-s.Novelty)
	for i, amount := range m.Regressor.Amounts(description) {
		s.amounts[i] += float64(share) * (amount - s.amounts[i])
	}
}

// novelty is the squared distance to the nearest example of the likeliest label, divided by that label's output.
func (m *Model) novelty(outputs, similarities []float32) float32 {
	best, nearest := slices.Index(outputs, slices.Max(outputs)), float32(1e-30)
	for i, label := range m.ExampleLabels {
		if label == best {
			nearest = max(nearest, similarities[i])
		}
	}
	return float32(-math.Log(float64(nearest))) / outputs[best] // the outputs sum to 1, so this one is positive
}

// AddWindows scores some windows, unless they are silent.
func (m *Model) AddWindows(s *Scores, windows []clip.Window) {
	if seconds := clip.Seconds(windows); seconds > 0 {
		m.Add(s, clip.Describe(windows), seconds)
	}
}

// Predict turns scores into an answer.
func (m *Model) Predict(s *Scores, c Calibration) sdk.Prediction {
	p := sdk.Prediction{Output: m.Output}
	switch {
	case s.Logits == nil:
		p.Abstain = Silence
	case s.Novelty > c.MaxNovelty:
		p.Abstain = Unfamiliar
	default:
		best := slices.Index(s.Logits, slices.Max(s.Logits))
		p.Label, p.Probabilities, p.Evidence = m.Labels[best], make([]float32, len(m.Labels)), m.evidence(s, best)
		nn.Softmax(p.Probabilities, s.Logits, c.Temperature)
	}
	return p
}

// evidence names the traits that set both the sound and a label's examples apart from the other examples.
// A weight is the trait's share of the products of those two amounts.
func (m *Model) evidence(s *Scores, label int) (all []sdk.Evidence) {
	const most, minAmount = 3, 0.4
	var total float64
	for i, typical := range m.Profiles[label] {
		if amount := s.amounts[i]; amount*typical > 0 && min(math.Abs(amount), math.Abs(typical)) >= minAmount {
			all = append(all, sdk.Evidence{Text: clip.Traits[i].Name(amount), Weight: amount * typical})
			total += amount * typical
		}
	}
	slices.SortStableFunc(all, func(a, b sdk.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	for i := range all {
		all[i].Weight = math.Round(100*all[i].Weight/total) / 100
	}
	return all[:min(len(all), most)]
}
