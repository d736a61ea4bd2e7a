// Package train trains and evaluates the melody model.
package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/melody"
	"github.com/tutti-midi/tutti/models/melody/internal/network"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
)

// Options are the settings of [Train].
type Options struct {
	Epochs     int
	Seed       uint64
	Checkpoint string
}

const (
	batchNotes    = 2000
	maxLength     = 768 // longer tunes are cut up
	samplingPower = 0.4 // a tune is drawn in proportion to its collection's size to minus this power
	validations   = 10
)

// ErrNoTunes is the error of training on tunes of which none is in the split train.
var ErrNoTunes = errors.New("no tunes to train on")

// Train fits a model to the tunes of the split train, and returns the weights file that does best on those of valid.
func Train(ctx context.Context, m monitor.Monitor, tunes []Tune, o Options) ([]byte, error) {
	train, valid := inSplit(tunes, dataset.Train), inSplit(tunes, dataset.Valid)
	if len(train) == 0 {
		return nil, ErrNoTunes
	}
	rng := rand.New(rand.NewPCG(o.Seed, 1))
	params := nn.NewParams(o.Seed)
	network.New(params).Initialise(rng)
	batches := planBatches(train, o.Epochs, rng)
	trainer := nn.Trainer{
		Name: "melody", Monitor: m, Seed: o.Seed, Checkpoint: o.Checkpoint,
		Steps: len(batches), Every: (len(batches) + validations - 1) / validations, Shards: 1,
		Optimiser:   nn.AdamW{Beta2: 0.98},
		Schedule:    nn.Schedule{Peak: 0.006, WarmUp: 0.02, Fall: 0.7},
		WeightDecay: 0.12, Clip: 1,
		NewShard: func(p *nn.Params) nn.Shard {
			backprop := network.NewBackprop(p)
			return func(b nn.Batch) (loss, count float64) {
				var examples []network.Example
				for _, notes := range batches[b.Step] {
					played := randomAugmentation(b.Rand).Apply(notes, b.Rand)
					examples = append(examples, network.Example{Written: notes, Played: played})
				}
				return backprop.Loss(examples, b.Rand)
			}
		},
	}
	if len(valid) > 0 {
		trainer.Validate = func() float64 { return meanBits(params, valid) }
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, err
	}
	meta := surpriseQuantiles(params, train)
	meta.EstimatesSixteenth = true
	return nn.Encode(params, nn.Header{
		Kind: melody.Kind, Features: []features.ID{melody.Feature}, Half: true, Meta: meta,
	})
}

// planBatches lists the sequences of every step. An epoch has about as many notes as
// the tunes, and oversamples the small collections.
func planBatches(tunes []Tune, epochs int, rng *rand.Rand) (batches [][][]melody.Note) {
	draws := drawsPerEpoch(tunes)
	due := make([]float64, len(tunes))
	for i := range due {
		due[i] = rng.Float64()
	}
	notes := batchNotes
	for range epochs {
		var sequences [][]melody.Note
		for i, tune := range tunes {
			for due[i] += draws[collection(tune.Item)]; due[i] >= 1; due[i]-- {
				sequences = slices.AppendSeq(sequences, slices.Chunk(tune.Notes, maxLength))
			}
		}
		sequences = slices.DeleteFunc(sequences, func(s []melody.Note) bool { return len(s) < 2 })
		rng.Shuffle(len(sequences), func(i, j int) { sequences[i], sequences[j] = sequences[j], sequences[i] })
		for _, sequence := range sequences {
			if notes >= batchNotes {
				batches, notes = append(batches, nil), 0
			}
			batches[len(batches)-1] = append(batches[len(batches)-1], sequence)
			notes += len(sequence)
		}
	}
	return batches
}

// drawsPerEpoch returns how often an epoch has each tune of a collection.
func drawsPerEpoch(tunes []Tune) map[string]float64 {
	sizes := map[string]float64{}
	for _, tune := range tunes {
		sizes[collection(tune.Item)] += float64(len(tune.Notes))
	}
	var mean metrics.Mean
	for _, tune := range tunes {
		mean.Add(math.Pow(sizes[collection(tune.Item)], -samplingPower), float64(len(tune.Notes)))
	}
	for name, size := range sizes {
		sizes[name] = math.Pow(size, -samplingPower) / mean.Mean()
	}
	return sizes
}

// meanBits returns the mean, over the collections, of the surprise of a note.
func meanBits(weights *nn.Params, tunes []Tune) float64 {
	session := melody.NewSession(weights)
	session.PitchOnly = true
	bits, notes := map[string]float64{}, map[string]float64{}
	for _, tune := range tunes {
		bits[collection(tune.Item)] += floats.Sum(session.Surprises(tune.Notes))
		notes[collection(tune.Item)] += float64(len(tune.Notes) - 1)
	}
	total := 0.0
	for name := range bits {
		total += bits[name] / notes[name]
	}
	return total / float64(len(bits))
}

// surpriseQuantiles fits the table of typicality.
func surpriseQuantiles(weights *nn.Params, tunes []Tune) (meta melody.Metadata) {
	session := melody.NewSession(weights)
	session.PitchOnly = true
	var means [len(meta.Surprise)][]float64
	for _, tune := range tunes {
		bits := session.Surprises(tune.Notes)
		for i := range means {
			means[i] = append(means[i], stat.Mean(bits[:min(melody.MinNotes<<i-1, len(bits))], nil))
		}
	}
	for i := range means {
		slices.Sort(means[i])
		row := meta.Surprise[i][:]
		for q := range row {
			row[q] = float32(stat.Quantile(float64(q)/float64(len(row)-1), stat.LinInterp, means[i], nil))
		}
	}
	return meta
}
