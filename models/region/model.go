// Package region says which world region's songs a Cantometric coding or a tune is most like.
//
// Package cantometrics reads coded songs, for [Model.Predict]. A [Session] classifies MIDI.
package region

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/coder"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

// Output is the ID of the plugin's output.
const Output = "region"

//go:embed region.weights
var bundled []byte

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	Version  string
	Features []features.ID // those that a session takes

	config   network.Config
	networks *sync.Pool // of *network.Network, which share the weights
	notes    *nn.Params // of the model for notes, if config has one
}

// Load reads a model from a file, or the bundled one if the path is empty.
func Load(path string) (*Model, error) { return load(path, bundled) }

// Decode reads a model from the bytes of a weights file.
func Decode(weights []byte) (*Model, error) { return load("", weights) }

func load(path string, embedded []byte) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, embedded, network.Kind, &m.config)
	if err != nil {
		return nil, err
	}
	if !m.config.IsValid() {
		return nil, errors.New("the model's description of itself is not consistent")
	}
	m.Version = weights.Version
	for _, id := range coder.Features {
		m.Features = append(m.Features, weights.Feature(features.ID(id.Name()+"@1")))
	}
	m.networks = &sync.Pool{New: func() any { return network.New(weights.Share(), &m.config) }}
	params := weights.Share()
	network.New(params, &m.config) // checks the shapes of the weights
	if notes := m.config.Notes; notes != nil {
		network.NewNotes(params, notes)
		m.Features, m.notes = m.Features[:len(coder.TuneFeatures)], weights.Params
	}
	return m, params.Err()
}

// Notes returns the settings and the weights of the model for notes, or nil if there is none. It is for training.
func (m *Model) Notes() (*network.NotesConfig, *nn.Params) { return m.config.Notes, m.notes }

// WithNotes returns a copy that has another model for notes. It is for training.
func (m *Model) WithNotes(config network.NotesConfig, params *nn.Params) *Model {
	changed := *m
	changed.config.Notes, changed.notes, changed.Features = &config, params, coder.TuneFeatures
	return &changed
}

// Output describes the model's predictions, with a map if it knows a place for each label.
func (m *Model) Output() sdk.Output {
	output := sdk.Output{ID: Output, Title: "Sounds like", Kind: sdk.Class, Labels: m.config.Labels}
	if len(m.config.Places) > 0 {
		output.Hint = &sdk.Hint{Show: sdk.Map}
		for _, place := range m.config.Places {
			output.Hint.Places = append(output.Hint.Places, sdk.Place{Latitude: place[0], Longitude: place[1]})
		}
	}
	return output
}

// Predict classifies a song from whichever lines are coded, and abstains if the model knows none of them.
func (m *Model) Predict(coding canto.Coding) sdk.Prediction {
	coding = coding.Only(m.config.Lines)
	coded := len(coding.Lines())
	if coded == 0 {
		return sdk.Prediction{Output: Output, Abstain: "no line that the model knows is coded"}
	}
	probabilities := m.probabilities(coding)
	best := slices.Index(probabilities, slices.Max(probabilities))
	const remark = "a likeness of style on %d of the %d lines, not a finding about origin"
	return sdk.Prediction{
		Output: Output, Label: m.config.Labels[best], Probabilities: probabilities,
		Evidence: strongest(codedEvidence(m.weighLines(coding, best), coding)),
		Remark:   fmt.Sprintf(remark, coded, canto.LineCount),
	}
}

// LogProbabilities returns those of the labels, given any lines or none.
func (m *Model) LogProbabilities(coding canto.Coding) []float32 {
	probabilities := m.probabilities(coding.Only(m.config.Lines))
	kernel.Affine(probabilities, 1, probabilities, 1e-9)
	kernel.Log(probabilities, probabilities)
	return probabilities
}

func (m *Model) probabilities(coding canto.Coding) []float32 {
	n := m.networks.Get().(*network.Network)
	defer m.networks.Put(n)
	probabilities := n.Logits(coding)
	nn.Softmax(probabilities, probabilities, m.config.Temperature(max(len(coding.Lines()), 1)))
	return probabilities
}
