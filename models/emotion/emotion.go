// Package emotion hears valence and arousal in sound and in notes.
//
// [Load] a model, and give each piece a [SoundFollower] or a [NoteFollower].
// [Train] makes a model, [Evaluate] scores one, and [Study] probes one.
package emotion

import (
	_ "embed"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

//go:embed emotion.weights
var bundled []byte

const kind = "emotion"

// Model holds a network for sound and one for notes. It is safe for concurrent use.
type Model struct {
	Version      string
	sound, notes part
}

// part is one medium's weights, and the scale of each head.
type part struct {
	params *nn.Params
	Scales [heads]scale
}

type meta struct{ Sound, Notes *part }

// Load reads a weights file, or the bundled model if the path is empty.
func Load(path string) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, bundled, kind, &meta{&m.sound, &m.notes})
	if err != nil {
		return nil, err
	}
	shared := weights.Share()
	newSoundEnsemble(shared)
	newNoteNet(shared)
	m.Version, m.sound.params, m.notes.params = weights.Version, weights.Params, weights.Params
	return m, shared.Err()
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	all := nn.NewParams(0)
	copyPart := func(from part, build func(*nn.Params)) {
		first := len(all.All())
		build(all)
		for _, param := range all.All()[first:] {
			copy(param.Value.Data, from.params.Share().Add(param.Name, param.Value.Rows, param.Value.Cols, nil).Value.Data)
		}
	}
	copyPart(m.sound, func(p *nn.Params) { newSoundEnsemble(p) })
	copyPart(m.notes, func(p *nn.Params) { newNoteNet(p) })
	ids := []features.ID{features.Mel, features.Semitones, features.Notes}
	return nn.Encode(all, nn.Header{Kind: kind, Features: ids, Half: true, Meta: meta{&m.sound, &m.notes}})
}

// standardiser brings each cue to mean 0 and deviation 1, and cuts off outliers. Training leaves its weights alone.
type standardiser struct {
	mean, scale *nn.Param
	y           nn.Matrix
}

func newStandardiser(p *nn.Params, name string, cues int) *standardiser {
	return &standardiser{mean: p.Add(name+".mean", 1, cues, nil), scale: p.Add(name+".scale", 1, cues, nil)}
}

func (s *standardiser) fit(examples [][]float32) {
	for cue := range s.mean.Value.Data {
		var sum, squares float64
		for _, example := range examples {
			x := float64(example[cue]) / float64(len(examples))
			sum, squares = sum+x, squares+x*float64(example[cue])
		}
		s.mean.Value.Data[cue], s.scale.Value.Data[cue] = float32(sum), 1/(sqrt(float32(squares-sum*sum))+0.01)
	}
}

func (s *standardiser) forward(x nn.Matrix) nn.Matrix {
	const limit = 4
	s.y.Resize(x.Rows, x.Cols)
	copy(s.y.Data, x.Data)
	for i := range x.Rows {
		row := s.y.Row(i)
		kernel.AddScaled(row, -1, s.mean.Value.Data)
		kernel.Mul(row, row, s.scale.Value.Data)
	}
	kernel.Affine(s.y.Data, 1.0/limit, s.y.Data, 0)
	kernel.Tanh(s.y.Data, s.y.Data)
	kernel.Affine(s.y.Data, limit, s.y.Data, 0)
	return s.y
}

// soften shrinks a new last layer's weights, so that training starts near zero, where ratings lie.
func soften(d *nn.Dense) { kernel.Affine(d.W.Value.Data, 0.05, d.W.Value.Data, 0) }
