// Package style tells what kind of music it hears: by default the period, the
// composer and the Baroque school, or whatever labels it is trained on.
//
// Package ear turns notes into tokens. Two judges read them: a network that
// hears a few bars at a time, and a linear model of how often each token came.
// Their logits are blended by the number of notes heard. Start with [Load] and
// [Model.NewHearing], or with [Train].
package style

import (
	"cmp"
	_ "embed" // the bundled weights
	"errors"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style/ear"
)

//go:embed style.weights
var bundled []byte

const weightsKind = "style"

// A Question is one thing that a model tells.
type Question struct {
	ID     string   `json:"id"`
	Labels []string `json:"labels"`
	// Natural lets common labels stay likelier. Otherwise all count the same.
	Natural bool `json:"natural,omitempty"`
	// OnlyFor, if set, is the main answer without which the question is not asked.
	OnlyFor string `json:"only_for,omitempty"`
	Blend   blend  `json:"blend"`
}

// Design is all of a model but its weights.
type Design struct {
	Ear        string `json:"ear"`
	Expression bool   `json:"expression,omitempty"`
	Width      int    `json:"width"`
	// Questions start with the main one. If there is a gate, it comes last.
	Questions []Question `json:"questions"`
}

// The gate is a question of the model's own: is this like the music that it knows?
const gateID, known, popular, exercise = "(gate)", "known", "popular", "exercise"

// Asked returns the questions that users get answers to.
func (d *Design) Asked() []Question {
	if last := len(d.Questions) - 1; d.Questions[last].ID == gateID {
		return d.Questions[:last]
	}
	return d.Questions
}

// columns returns where a question's logits lie among all of them.
func (d *Design) columns(question int) (first, end int) {
	for _, q := range d.Questions[:question] {
		first += len(q.Labels)
	}
	return first, first + len(d.Questions[question].Labels)
}

func (d *Design) outputs() int {
	_, end := d.columns(len(d.Questions) - 1)
	return end
}

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	Design
	Version string // names the weights that were loaded

	params *nn.Params
	traits []weighedTrait
}

// Load reads a model from a file, or the bundled one if the path is empty.
func Load(path string) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, bundled, weightsKind, &m.Design)
	if err != nil {
		return nil, err
	}
	m.params, m.Version = weights.Params, weights.Version
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(path, "the built-in model"), err)
	}
	m.weighTraits()
	return m, nil
}

func (m *Model) check() error {
	if m.Ear != ear.Version {
		return command.Hint(fmt.Errorf("the model hears with %q, and this tutti with %q", m.Ear, ear.Version), "train the model again with this version")
	}
	if len(m.Questions) == 0 || len(m.Asked()) == 0 || slices.ContainsFunc(m.Questions, func(q Question) bool { return len(q.Labels) < 2 }) {
		return errors.New("the model has too few labels")
	}
	p := m.params.Share()
	m.judges(p)
	return p.Err()
}

func (d *Design) judges(p *nn.Params) (*passageNet, *profileNet) {
	return newPassageNet(p, d.Width, d.outputs()), newProfileNet(p, d.outputs())
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	return nn.Encode(m.params, nn.Header{Kind: weightsKind, Features: []features.ID{features.Notes}, Half: true, Meta: m.Design})
}
