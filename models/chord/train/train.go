// Package train trains and evaluates the chord model.
package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	excerptOnsets       = 160
	shards              = 4    // each has two long and two short examples of notes, and half of them one of sound
	exerciseShare       = 0.18 // of the long examples, those that are made up
	longBars, shortBars = 28, 3
	validExcerpts       = 200
	// startShare of a fine-tuned weight is its value at the start. Such weight averaging keeps what the model knew.
	startShare = 0.3

	// The weights of the losses. The chord's is 1.
	bassLossWeight, keyLossWeight, changeLossWeight, textureLossWeight = 0.3, 0.6, 0.5, 0.5
)

var (
	audioShape = network.Shape{Width: 32, Reverse: []bool{false, true, false}}
	noteShape  = network.Shape{
		Width: 32, Reverse: []bool{false, true, false, false}, StepHeads: true,
		Chroma: inputs.ChromaWidth, Global: inputs.GlobalWidth,
		Qualities: strings.Fields(
			"maj min dim aug sus4 sus2 7 min7 maj7 hdim7 dim7 minmaj7 sus4(b7) aug(b7) maj6 min6 5"),
	}
	audioVocabulary, noteVocabulary = audioShape.Vocabulary(), noteShape.Vocabulary()
)

// ErrOtherShape is the error for a model that training cannot start from.
var ErrOtherShape = errors.New("the model to start from has another shape")

// Data is what a model learns from.
type Data struct {
	Sets         []*dataset.Set
	Progressions []Progression // for the exercises and the key; there may be none
}

// Settings are the options of [Train].
type Settings struct {
	Steps      int
	Seed       uint64
	Checkpoint string
	// From, if set, is a model to fine-tune. Its network for sound is carried over as it is.
	From *chord.Model
}

// Train fits a model to the train splits, chooses and calibrates it on valid, and returns its weights file.
func Train(ctx context.Context, m monitor.Monitor, data Data, settings Settings) ([]byte, error) {
	train, err := readSplit(ctx, m, data, dataset.Train)
	if err != nil {
		return nil, err
	}
	valid, err := readSplit(ctx, m, data, dataset.Valid)
	if err != nil {
		return nil, err
	}
	params, config, err := trainNetworks(ctx, m, train, valid, settings)
	if err != nil {
		return nil, err
	}
	if err := trainKeyFinder(ctx, m, params, train, valid, settings); err != nil {
		return nil, err
	}
	model := chord.New(params, config)
	fitDecoder(ctx, model, valid)
	fitKey(ctx, model, train, valid)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return model.Encode()
}

// A split is the pieces and progressions of one split.
type split struct {
	*sampler
	progressions []Progression
}

func readSplit(ctx context.Context, m monitor.Monitor, data Data, name string) (*split, error) {
	pieces, err := readPieces(ctx, m, data.Sets, name)
	if err != nil {
		return nil, err
	}
	inOther := func(p Progression) bool { return p.split != name }
	return &split{newSampler(pieces), slices.DeleteFunc(slices.Clone(data.Progressions), inOther)}, nil
}

// draw returns an augmented excerpt or long exercise.
func (s *split) draw(rng *rand.Rand) *piece {
	p := s.excerpt(rng, excerptOnsets)
	if rng.Float64() < exerciseShare {
		p = randomExercise(rng, s.progressions, longBars)
	}
	p.augment(rng)
	return p
}

// drawShort returns an augmented short exercise, since a player's first few chords matter most. Some come after a
// little other music, as when a player goes from one thing to the next.
func (s *split) drawShort(rng *rand.Rand) *piece {
	p := randomExercise(rng, s.progressions, shortBars)
	if rng.IntN(4) == 0 {
		before := pick(rng, s.excerpt(rng, 12), randomExercise(rng, s.progressions, shortBars), randomTune(rng))
		before.add(p, logUniform(rng, 0.3, 4))
		p = before
		p.fromScore = false // so that it gets no pedal
	}
	p.augment(rng)
	return p
}

func trainNetworks(
	ctx context.Context, m monitor.Monitor, train, valid *split, s Settings,
) (*nn.Params, chord.Config, error) {
	config := chord.DefaultConfig()
	config.Shape, config.Notes = audioShape, &noteShape
	config.Decoder, config.Key.FinderWidth = startDecoder, finderWidth
	params, withAudio := nn.NewParams(s.Seed), s.From == nil
	networks := newObjective(params, withAudio).networks
	for _, n := range networks {
		n.Initialise()
	}
	peakRate := 0.01
	if s.From != nil {
		peakRate = 0.002
		from := s.From.Config.ShapeOf(features.MIDI)
		layers := noteShape.Reverse[:min(len(from.Reverse), len(noteShape.Reverse))]
		if from.Width != noteShape.Width || !slices.Equal(from.Reverse, layers) {
			return nil, config, ErrOtherShape
		}
		networks[features.MIDI].Transfer(s.From.Network(features.MIDI))
	}
	var start [][]float32
	for _, p := range params.All() {
		start = append(start, slices.Clone(p.Value.Data))
	}
	trainer := nn.Trainer{
		Name: "chord", Monitor: m, Steps: s.Steps, Shards: shards, Seed: s.Seed, Checkpoint: s.Checkpoint,
		Schedule: nn.Schedule{Peak: peakRate, WarmUp: 0.03, Fall: 0.7}, WeightDecay: 0.02, Clip: 1,
		Optimiser: nn.AdamW{Beta2: 0.99},
		NewShard:  func(p *nn.Params) nn.Shard { return newObjective(p, withAudio).shard(train) },
		Validate:  newObjective(params.Share(), withAudio).validation(valid),
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, config, err
	}
	if s.From != nil {
		for i, p := range params.All() {
			kernel.Affine(p.Value.Data, 1-startShare, p.Value.Data, 0)
			kernel.AddScaled(p.Value.Data, startShare, start[i])
		}
		config.Shape = s.From.Config.Shape
		network.New(params, string(features.Audio), config.Shape).Transfer(s.From.Network(features.Audio))
	}
	return params, config, nil
}

// An objective is the multi-task loss of the network for notes, and of that for sound if it is trained alongside.
type objective struct {
	networks map[features.Medium]*network.Network
	grad     network.Outputs
}

func newObjective(p *nn.Params, withAudio bool) *objective {
	o := &objective{networks: map[features.Medium]*network.Network{}}
	o.networks[features.MIDI] = network.New(p, string(features.MIDI), noteShape)
	if withAudio {
		o.networks[features.Audio] = network.New(p, string(features.Audio), audioShape)
	}
	return o
}

// loss returns an example's weighted cross-entropy, and leaves its gradient at the logits in grad.
func (o *objective) loss(e *example) metrics.Mean {
	n, sum := o.networks[e.medium], 0.0
	out := n.Forward(&e.Sequence, n.NewState())
	add := func(factor float32, grad *nn.Matrix, logits nn.Matrix, targets []int, weights []float32) {
		sum += float64(factor) * nn.CrossEntropy{Weights: weights}.Loss(grad, logits, targets)
		kernel.Affine(grad.Data, factor, grad.Data, 0)
	}
	add(1, &o.grad.Chords, out.Chords, e.chords, e.weights)
	add(bassLossWeight, &o.grad.Bass, out.Bass, e.basses, e.weights)
	add(keyLossWeight, &o.grad.Keys, out.Keys, e.keys, e.weights)
	if e.medium == features.MIDI {
		add(changeLossWeight, &o.grad.Changes, out.Changes, e.changes, nil)
		add(textureLossWeight, &o.grad.Textures, out.Textures, e.textures, nil)
	}
	return metrics.Mean{Sum: sum, Weight: float64(kernel.Sum(e.weights))}
}

// backpropagate returns an example's loss, and adds to the parameters' gradients.
func (o *objective) backpropagate(e *example) metrics.Mean {
	loss := o.loss(e)
	o.networks[e.medium].Backward(o.grad)
	return loss
}

// shard trains on half of its examples with look-ahead, and on half without.
func (o *objective) shard(data *split) nn.Shard {
	return func(batch nn.Batch) (float64, float64) {
		var total metrics.Mean
		for i := range 2 {
			total.Merge(o.backpropagate(noteExample(data.draw(batch.Rand), i%2 == 0, batch.Rand)))
			total.Merge(o.backpropagate(noteExample(data.drawShort(batch.Rand), i%2 == 0, batch.Rand)))
		}
		if o.networks[features.Audio] != nil && batch.Shard < shards/2 {
			total.Merge(o.backpropagate(audioExample(data.sampler, batch.Shard%2 == 0, batch.Rand)))
		}
		return total.Sum, total.Weight
	}
}

// validation returns a function that gives the mean loss on some fixed examples.
func (o *objective) validation(data *split) func() float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []*example
	for i := range validExcerpts {
		examples = append(examples, noteExample(data.draw(rng), i%2 == 0, rng))
		examples = append(examples, noteExample(data.drawShort(rng), i%2 == 0, rng))
		if i%5 == 0 && o.networks[features.Audio] != nil {
			examples = append(examples, audioExample(data.sampler, i%2 == 0, rng))
		}
	}
	return func() float64 {
		var total metrics.Mean
		for _, e := range examples {
			total.Merge(o.loss(e))
		}
		return total.Mean()
	}
}
