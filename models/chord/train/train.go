// Package train trains and evaluates the chord model.
package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	excerptOnsets       = 160
	shards              = 4    // each has two long and two short examples of notes
	exerciseShare       = 0.18 // of the long examples, those that are made up
	longBars, shortBars = 28, 3
	validExcerpts       = 200
	// startShare of a fine-tuned weight is its value at the start. Such weight averaging keeps what the model knew.
	startShare = 0.3
)

var (
	noteShape = network.Shape{
		Width: 32, Reverse: []bool{false, true, false, false}, StepHeads: true,
		Chroma: inputs.ChromaWidth, Global: inputs.GlobalWidth,
		Qualities: strings.Fields(
			"maj min dim aug sus4 sus2 7 min7 maj7 hdim7 dim7 minmaj7 sus4(b7) aug(b7) maj6 min6 5"),
	}
	noteVocabulary = noteShape.Vocabulary()
)

// ErrOtherShape is the error for a model that training cannot start from.
var ErrOtherShape = errors.New("the model to start from has another shape")

// Data is what a model learns from.
type Data struct {
	Set          *dataset.Set
	Progressions []Progression // for the exercises and the key; there may be none
	Triads       Triads        // for audio; likewise
}

// Options are the settings of [Train].
type Options struct {
	Steps      int
	Seed       uint64
	Checkpoint string
	// From, if set, is a model for [Train] to fine-tune. The network that is not trained comes from it.
	From *chord.Model
}

// base returns the model From, or else the bundled one.
func (o Options) base() (*chord.Model, error) {
	if o.From != nil {
		return o.From, nil
	}
	return chord.Load("")
}

// Train fits the network for notes and the key's classifiers to the train split, chooses and calibrates them on valid,
// and returns a weights file. The network for audio is that of the model to fine-tune, or else the bundled one.
func Train(ctx context.Context, m monitor.Monitor, data Data, o Options) ([]byte, error) {
	train, err := readSplit(ctx, m, data, dataset.Train)
	if err != nil {
		return nil, err
	}
	valid, err := readSplit(ctx, m, data, dataset.Valid)
	if err != nil {
		return nil, err
	}
	params, config, err := trainNetwork(ctx, m, train, valid, o)
	if err != nil {
		return nil, err
	}
	if err := trainKeyFinder(ctx, m, params, train, valid, o); err != nil {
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
	pieces, err := readPieces(ctx, m, data.Set, name)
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
		before.add(p, augment.LogUniform(rng, 0.3, 4))
		p = before
		p.fromScore = false // so that it gets no pedal
	}
	p.augment(rng)
	return p
}

// examples returns a long example of notes and a short one.
func (s *split) examples(lookAhead bool, rng *rand.Rand) []*example {
	return []*example{noteExample(s.draw(rng), lookAhead, rng), noteExample(s.drawShort(rng), lookAhead, rng)}
}

func trainNetwork(
	ctx context.Context, m monitor.Monitor, train, valid *split, o Options,
) (*nn.Params, chord.Config, error) {
	base, err := o.base()
	if err != nil {
		return nil, chord.Config{}, err
	}
	config := base.Config
	config.Notes, config.Decoder, config.Key = &noteShape, startDecoder, chord.DefaultConfig().Key
	config.Key.FinderWidth, config.Key.AudioMembers = finderWidth, base.Config.Key.AudioMembers
	params := nn.NewParams(o.Seed)
	notes := newObjective(params, features.MIDI, noteShape).network
	notes.Initialise()
	peakRate := 0.01
	if o.From != nil {
		peakRate = 0.002
		from := o.From.Config.ShapeOf(features.MIDI)
		layers := noteShape.Reverse[:min(len(from.Reverse), len(noteShape.Reverse))]
		if from.Width != noteShape.Width || !slices.Equal(from.Reverse, layers) {
			return nil, config, ErrOtherShape
		}
		notes.Transfer(o.From.Network(features.MIDI))
	}
	var start [][]float32
	for _, p := range params.All() {
		start = append(start, slices.Clone(p.Value.Data))
	}
	trainer := nn.Trainer{
		Name: "chord", Monitor: m, Steps: o.Steps, Shards: shards, Seed: o.Seed, Checkpoint: o.Checkpoint,
		Schedule: nn.Schedule{Peak: peakRate, WarmUp: 0.03, Fall: 0.7}, WeightDecay: 0.02, Clip: 1,
		Optimiser: nn.AdamW{Beta2: 0.99},
		NewShard: func(p *nn.Params) nn.Shard {
			return newObjective(p, features.MIDI, noteShape).shard(train.examples)
		},
		Validate: newObjective(params.Share(), features.MIDI, noteShape).validation(valid.examples, validExcerpts),
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, config, err
	}
	if o.From != nil {
		for i, p := range params.All() {
			kernel.Affine(p.Value.Data, 1-startShare, p.Value.Data, 0)
			kernel.AddScaled(p.Value.Data, startShare, start[i])
		}
	}
	carryOver(params, base.Params(), isForAudio)
	return params, config, nil
}

func isForAudio(parameter string) bool { return strings.HasPrefix(parameter, string(features.Audio)) }

// carryOver copies the parameters whose names are wanted.
func carryOver(to, from *nn.Params, wanted func(name string) bool) {
	for _, p := range from.All() {
		if wanted(p.Name) {
			to.CopyIn(p)
		}
	}
}
