// Package train trains and evaluates the rhythm model.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// Options are the settings of [Train].
type Options struct {
	Steps      int
	Seed       uint64
	Checkpoint string
}

const (
	passageOnsets = 144
	shards        = 2
	shardPassages = 8
	fullFitSteps  = 2000 // a shorter training fits the decoder on fewer passages
)

// A recipe holds the settings of training that differ between MIDI and audio.
type recipe struct {
	rate, weightDecay, dropout float64
	freeTime                   float64 // the share of the passages that are put in free time

	// refusalCost is how much worse it is to abstain on music with a pulse than to answer for music without one.
	refusalCost, liveRefusalCost float64
}

func recipeFor(shape network.Shape) recipe {
	if shape.Audio {
		return recipe{rate: 0.003, weightDecay: 0.1, dropout: 0.25, freeTime: 0.1, refusalCost: 1, liveRefusalCost: 0.2}
	}
	return recipe{rate: 0.006, weightDecay: 0.03, freeTime: 0.06, refusalCost: 4, liveRefusalCost: 4}
}

var midiShape = network.Shape{Embedding: 64, Forward: 64, Mixer: 48, Backward: 64}

// ErrNoPieces is the error of training without pieces that have beats, in both the splits train and valid.
var ErrNoPieces = errors.New("training needs pieces with beats in the splits train and valid")

// Train fits the network and then the decoder, and returns the weights file. Performances outside the splits train
// and valid serve only to keep scores of the same works out of training.
func Train(ctx context.Context, m monitor.Monitor, pieces []*Piece, o Options) ([]byte, error) {
	pieces = withoutHeldOutWorks(pieces)
	train := newSampler(pieces, dataset.Train, (*Piece).sourceShare)
	valid := newSampler(pieces, dataset.Valid, (*Piece).sourceShare)
	if len(train.pieces) == 0 || len(valid.pieces) == 0 {
		return nil, ErrNoPieces
	}
	params := nn.NewParams(o.Seed)
	network.New(params, midiShape)
	params, err := o.trainNetwork(ctx, m, params, midiShape, train, valid)
	if err != nil {
		return nil, err
	}
	f := o.newFitter(m, params, midiShape, train, valid)
	decoder, err := f.fitModes(ctx)
	if err != nil {
		return nil, err
	}
	decoder.Reading, decoder.Grid = f.fitGrid()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nn.Encode(params, nn.Header{
		Kind: rhythm.Kind, Features: []features.ID{features.Events}, Half: true,
		Meta: rhythm.Metadata{Shape: midiShape, Decoder: decoder},
	})
}

func (o Options) newFitter(m monitor.Monitor, p *nn.Params, shape network.Shape, train, valid *sampler) *fitter {
	return &fitter{
		net: network.New(p.Share(), shape), train: train, valid: valid, monitor: m,
		rng: rand.New(rand.NewPCG(o.Seed, 2)), size: min(float64(o.Steps)/fullFitSteps, 1),
		recipe: recipeFor(shape),
	}
}

// trainNetwork returns the weights as they will be stored, in half precision, for the decoder to be fitted to.
func (o Options) trainNetwork(
	ctx context.Context, m monitor.Monitor, params *nn.Params, shape network.Shape, train, valid *sampler,
) (*nn.Params, error) {
	rng, recipe := rand.New(rand.NewPCG(o.Seed, 1)), recipeFor(shape)
	var heldOut [][]network.Example
	for range 24 {
		heldOut = append(heldOut, valid.batch(16, recipe.freeTime, rng))
	}
	scorer := network.Backprop{Network: network.New(params.Share(), shape)}
	trainer := nn.Trainer{
		Name: "rhythm", Monitor: m, Seed: o.Seed, Checkpoint: o.Checkpoint, Steps: o.Steps, Shards: shards,
		Every:       (o.Steps + 9) / 10,
		Optimiser:   nn.AdamW{Beta2: 0.98},
		Schedule:    nn.Schedule{Peak: recipe.rate, WarmUp: 0.02, Fall: 0.8},
		WeightDecay: recipe.weightDecay, Clip: 1,
		NewShard: func(p *nn.Params) nn.Shard {
			backprop := network.Backprop{Network: network.New(p, shape), Dropout: recipe.dropout}
			return func(b nn.Batch) (loss, count float64) {
				backprop.Rand = b.Rand
				return backprop.Loss(train.batch(shardPassages, recipe.freeTime, b.Rand), true)
			}
		},
		Validate: func() float64 {
			var total, onsets float64
			for _, batch := range heldOut {
				loss, count := scorer.Loss(batch, false)
				total, onsets = total+loss, onsets+count
			}
			return total / onsets
		},
	}
	if shape.Audio {
		// A few sounds with confident mistakes dominate the held-out loss, so the last weights are kept.
		trainer.Validate = nil
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, err
	}
	return halfPrecision(params)
}

// halfPrecision returns weights as they will be stored.
func halfPrecision(params *nn.Params) (*nn.Params, error) {
	stored, err := nn.Encode(params, nn.Header{Kind: rhythm.Kind, Half: true})
	if err != nil {
		return nil, err
	}
	rounded, err := nn.Decode(stored, rhythm.Kind, nil)
	if err != nil {
		return nil, err
	}
	return rounded.Params, nil
}

// A sampler draws pieces so that each source has a share of its own, however many files it has. Within a source, a
// piece counts for the square root of its number of beats.
type sampler struct {
	pieces     []*Piece
	cumulative []float64
}

func newSampler(pieces []*Piece, split string, share func(*Piece) float64) *sampler {
	s := &sampler{pieces: slices.DeleteFunc(slices.Clone(pieces), func(p *Piece) bool { return p.Item.Split != split })}
	size := func(p *Piece) float64 { return math.Sqrt(float64(len(p.beats))) }
	group := func(p *Piece) string { return fmt.Sprint(p.source(), p.listed, p.Item.Get("kind")) }
	sizes, counts := map[string]float64{}, map[string]float64{}
	for _, p := range s.pieces {
		sizes[group(p)] += size(p)
		counts[group(p)]++
	}
	total := 0.0
	for _, p := range s.pieces {
		total += share(p) * min(counts[group(p)]/10, 1) * size(p) / sizes[group(p)]
		s.cumulative = append(s.cumulative, total)
	}
	return s
}

// sourceShare favours what people played or arranged over what a program rendered, and both over bare tunes.
func (p *Piece) sourceShare() float64 {
	switch kind := p.Item.Get("kind"); {
	case p.performed():
		return 5
	case kind == "rendered":
		return 0.8
	case p.listed || kind != "":
		return 1.6
	}
	return 0.6
}

func (s *sampler) piece(rng *rand.Rand) *Piece {
	return s.pieces[sort.SearchFloat64s(s.cumulative, rng.Float64()*s.cumulative[len(s.pieces)-1])]
}

func (s *sampler) batch(passages int, freeTime float64, rng *rand.Rand) []network.Example {
	batch := make([]network.Example, passages)
	for i := range batch {
		passage := s.piece(rng).draw(passageOnsets, rng)
		if rng.Float64() < freeTime {
			passage.unmeasure(rng)
		}
		batch[i] = passage.example(rng)
	}
	return batch
}
