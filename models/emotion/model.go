// Package emotion estimates valence and arousal from audio and from notes.
//
// [Load] a model, and give each piece an [AudioSession] or a [NoteSession].
// Package train fits and evaluates a model, and package paper probes one.
package emotion

import (
	_ "embed"
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

//go:embed emotion.weights
var bundled []byte

const kind = "emotion"

// Model holds the weights for audio and for notes. It is safe for concurrent use.
type Model struct {
	Phrases features.ID `json:"-"` // the version of the phrases on which practice is judged
	Version string      `json:"-"`
	Audio   Weights     `json:"Sound"`
	Notes   Weights
	Clips   *Clips `json:",omitempty"` // optional
}

// Clips rates ten seconds of audio at a time from the host's measures.
type Clips struct {
	clip.Shape
	Slopes    [clip.TraitCount]Mood // how the ratings in training rise with each trait's amount
	Params    *nn.Params            `json:"-"`
	Regressor *clip.Regressor       `json:"-"`
}

// AudioInput returns the features and the cadence that an [AudioSession] needs.
func (m *Model) AudioInput() sdk.Input {
	in := sdk.Input{Medium: features.Audio, Features: []features.ID{features.Mel, features.Semitones}}
	in.Cadence.Every = AudioStep
	if m.Clips != nil {
		in.Features, in.Cadence = append(in.Features, clip.Measures...), clip.Cadence
	}
	return in
}

// Weights are one medium's parameters, and the calibration of each head.
type Weights struct {
	Params      *nn.Params                 `json:"-"`
	Calibration [network.Heads]Calibration `json:"Scales"`
}

// Load reads a weights file, or the bundled model if the path is empty.
func Load(path string) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, bundled, kind, m)
	if err != nil {
		return nil, err
	}
	shared := weights.Share()
	network.NewEnsemble(shared)
	network.NewNotes(shared)
	if m.Clips != nil {
		m.Clips.Outputs, m.Clips.Params = len(Axes), weights.Params
		m.Clips.Regressor = clip.NewRegressor(shared, m.Clips.Shape)
	}
	m.Version, m.Audio.Params, m.Notes.Params = weights.Version, weights.Params, weights.Params
	m.Phrases = weights.Feature(features.Phrases)
	return m, shared.Err()
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	all := nn.NewParams(0)
	copyNew := func(from *nn.Params, first int) (end int) {
		for _, param := range all.All()[first:] {
			param.Value = from.Share().Add(param.Name, param.Value.Rows, param.Value.Cols, nil).Value
		}
		return len(all.All())
	}
	network.NewEnsemble(all)
	copied := copyNew(m.Audio.Params, 0)
	network.NewNotes(all)
	copied = copyNew(m.Notes.Params, copied)
	if m.Clips != nil {
		clip.NewRegressor(all, m.Clips.Shape)
		copyNew(m.Clips.Params, copied)
	}
	ids := append(m.AudioInput().Features, features.Notes, features.Phrases2)
	return nn.Encode(all, nn.Header{Kind: kind, Features: ids, Half: true, Meta: m})
}

// Calibration turns a head's output into a prediction, by an affine map and then temperature scaling.
type Calibration struct {
	Scale       Mood `json:"Stretch"`
	Shift       Mood
	Temperature Mood `json:"Softness"` // a value divided by this is the logit of its being positive
}

// Apply calibrates an output. For the quadrants' probabilities, it takes the two axes to be independent.
func (c *Calibration) Apply(time float64, output Mood) Prediction {
	p := Prediction{Time: time}
	var positive [2]float32
	for axis := range output {
		p.Mood[axis] = min(max(output[axis]*c.Scale[axis]+c.Shift[axis], -1), 1)
		positive[axis] = float32(1 / (1 + math.Exp(-p.Mood[axis]/c.Temperature[axis])))
	}
	v, a := positive[Valence], positive[Arousal]
	p.Quadrants = [4]float32{v * a, (1 - v) * a, (1 - v) * (1 - a), v * (1 - a)}
	return p
}
