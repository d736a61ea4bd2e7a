package melody

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn"
)

// Training says how to train a model.
type Training struct {
	Epochs     int
	Seed       uint64
	Checkpoint string
	Name       string // starts each line of progress; without one, training is silent
}

const (
	batchNotes   = 2000
	longestPiece = 768 // longer tunes are cut up
	balance      = 0.4 // the power of a collection's size by which its tunes are drawn less often
	reports      = 10
)

// Train fits a model to the tunes, and returns its weights file.
func (t Training) Train(ctx context.Context, train, valid []Tune) ([]byte, error) {
	rng := rand.New(rand.NewPCG(t.Seed, 1))
	params := nn.NewParams(t.Seed)
	newNetwork(params).initialise(rng)
	batches := planBatches(train, t.Epochs, rng)
	trainer := nn.Trainer{
		Name: t.Name, Seed: t.Seed, Checkpoint: t.Checkpoint,
		Steps: len(batches), Every: (len(batches) + reports - 1) / reports, Shards: 1,
		Optimiser:   nn.AdamW{Beta2: 0.98},
		Schedule:    nn.Schedule{Peak: 0.006, WarmUp: 0.02, Fall: 0.7},
		WeightDecay: 0.12, Clip: 1,
		NewShard: func(p *nn.Params) nn.Shard {
			l := newLearner(p)
			return func(b nn.Batch) (loss, count float64) { return l.learn(batches[b.Step], b.Rand) }
		},
	}
	if len(valid) > 0 {
		trainer.Validate = func() float64 { return meanBits(params, valid) }
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, err
	}
	return nn.Encode(params, nn.Header{Kind: kind, Features: []features.ID{features.Melody}, Half: true, Meta: describeCorpus(params, train)})
}

// planBatches lists the pieces of every step. An epoch has about as many notes as
// the tunes, with more than their share from the small collections.
func planBatches(tunes []Tune, epochs int, rng *rand.Rand) (batches [][][]Note) {
	draws := drawsPerEpoch(tunes)
	owed := make([]float64, len(tunes))
	for i := range owed {
		owed[i] = rng.Float64()
	}
	notes := batchNotes
	for range epochs {
		var pieces [][]Note
		for i, tune := range tunes {
			for owed[i] += draws[Collection(tune.Item)]; owed[i] >= 1; owed[i]-- {
				pieces = slices.AppendSeq(pieces, slices.Chunk(tune.Notes, longestPiece))
			}
		}
		pieces = slices.DeleteFunc(pieces, func(piece []Note) bool { return len(piece) < 2 })
		rng.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		for _, piece := range pieces {
			if notes >= batchNotes {
				batches, notes = append(batches, nil), 0
			}
			batches[len(batches)-1] = append(batches[len(batches)-1], piece)
			notes += len(piece)
		}
	}
	return batches
}

func drawsPerEpoch(tunes []Tune) map[string]float64 {
	sizes := map[string]float64{}
	for _, tune := range tunes {
		sizes[Collection(tune.Item)] += float64(len(tune.Notes))
	}
	var mean metrics.Tally
	for _, tune := range tunes {
		mean.Add(math.Pow(sizes[Collection(tune.Item)], -balance), float64(len(tune.Notes)))
	}
	for name, size := range sizes {
		sizes[name] = math.Pow(size, -balance) / mean.Mean()
	}
	return sizes
}

// meanBits returns the mean, over the collections, of the surprise of a note.
func meanBits(weights *nn.Params, tunes []Tune) float64 {
	f := newFollower(weights)
	f.PitchOnly = true
	bits, notes := map[string]float64{}, map[string]float64{}
	for _, tune := range tunes {
		bits[Collection(tune.Item)] += floats.Sum(f.surprises(tune.Notes))
		notes[Collection(tune.Item)] += float64(len(tune.Notes) - 1)
	}
	total := 0.0
	for name := range bits {
		total += bits[name] / notes[name]
	}
	return total / float64(len(bits))
}
