// Package chord recognises chords and keys in notes or audio.
//
// A small recurrent network runs with look-ahead on a file, and without it on live play. Where a player simply holds
// a chord, rules name it exactly in the network's place. Start with [Load], then [Model.NewSession].
package chord

import (
	_ "embed" // for the weights
	"fmt"
	"runtime"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

//go:embed chord.weights
var bundled []byte

const weightsKind = "chord"

// The IDs of the plugin's outputs for the chord and the key.
const (
	ChordOutput = "chord"
	KeyOutput   = "key"
)

// media are those that a model has a network for.
var media = [...]features.Medium{features.MIDI, features.Audio}

// Config is what a weights file holds beside the networks' parameters.
type Config struct {
	network.Shape                 // of the network for audio, and of that for notes unless Notes is set
	Notes         *network.Shape  `json:"notes,omitempty"`
	Key           KeyClassifier   `json:"key"`
	Decoder       DecoderSettings `json:"decoder"` // for notes
	AudioDecoder  DecoderSettings `json:"audio_decoder"`
	Spectrum      features.ID     `json:"spectrum"` // the version of the semitones that the network for audio hears
}

// DefaultConfig has the settings that a weights file may leave out.
func DefaultConfig() Config {
	key := KeyClassifier{Members: [keyMembers]float32{1, 1}, AudioMembers: [keyMembers]float32{0, 1}}
	key.LocalSeconds = defaultLocalSeconds
	return Config{Key: key, Decoder: defaultDecoder, AudioDecoder: defaultAudioDecoder, Spectrum: features.Semitones}
}

// Inputs names the features that the model reads of a medium.
func (c *Config) Inputs(medium features.Medium) []features.ID {
	if medium == features.Audio {
		return []features.ID{c.Spectrum}
	}
	return inputs.NoteFeatures
}

// ShapeOf returns the shape of a medium's network.
func (c *Config) ShapeOf(medium features.Medium) network.Shape {
	if medium == features.MIDI && c.Notes != nil {
		return *c.Notes
	}
	return c.Shape
}

// A Model has a network for each medium, and a classifier of the main key. It is safe for concurrent use.
type Model struct {
	Version  string
	Config   Config
	params   *nn.Params
	backends map[features.Medium]*backend
}

// A backend is what the sessions of one medium share.
type backend struct {
	medium     features.Medium
	settings   *DecoderSettings
	vocabulary *network.Vocabulary
	newNetwork func() *network.Network
	// workspaces is a pool with one for each core, since no more can be busy at once.
	workspaces chan *workspace
}

// New returns a model whose networks use the parameters, each under the name of its medium.
func New(params *nn.Params, config Config) *Model {
	m := &Model{Config: config, params: params, backends: map[features.Medium]*backend{}}
	for _, medium := range media {
		shape := config.ShapeOf(medium)
		b := &backend{
			medium: medium, settings: &m.Config.Decoder, vocabulary: shape.Vocabulary(),
			newNetwork: func() *network.Network { return network.New(params.Share(), string(medium), shape) },
			workspaces: make(chan *workspace, runtime.GOMAXPROCS(0)),
		}
		for range cap(b.workspaces) {
			b.workspaces <- &workspace{}
		}
		m.backends[medium] = b
	}
	m.backends[features.Audio].settings = &m.Config.AudioDecoder
	return m
}

// Load reads a weights file, or the bundled model if the path is empty.
func Load(path string) (*Model, error) {
	config := DefaultConfig()
	weights, err := nn.Load(path, bundled, weightsKind, &config)
	if err != nil {
		return nil, err
	}
	for _, medium := range media {
		network.New(weights.Params, string(medium), config.ShapeOf(medium)) // checks the parameters against the shape
	}
	if config.Key.FinderWidth != 0 {
		network.NewKeyFinder(weights.Params, config.Key.FinderWidth)
	}
	if err := weights.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !config.Valid() || !config.ShapeOf(features.MIDI).Valid() ||
		config.Spectrum.Name() != features.Semitones.Name() ||
		!(min(float64(config.Key.Temperature), config.Key.LocalSeconds) > 0) {
		return nil, fmt.Errorf("%s: the model's settings are out of range", path)
	}
	m := New(weights.Params, config)
	m.Version = weights.Version
	return m, nil
}

// Network returns a new network for a medium, on the model's weights.
func (m *Model) Network(medium features.Medium) *network.Network {
	return m.backends[medium].newNetwork()
}

// Params returns the weights of the networks and of the key finder.
func (m *Model) Params() *nn.Params { return m.params }

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	ids := slices.Concat(m.Config.Inputs(features.MIDI), m.Config.Inputs(features.Audio))
	return nn.Encode(m.params, nn.Header{Kind: weightsKind, Features: ids, Meta: m.Config})
}
