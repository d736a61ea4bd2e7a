package train

import (
	"context"
	"math"
	"sort"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

// A sample is an excerpt with its target for one classifier.
type sample struct {
	values []float32
	prior  []float32 // added to the logits, if it is set
	class  int
	source string
}

// A recipe says how to train one classifier of the model for notes.
type recipe struct {
	build       func(*nn.Params, *network.NotesConfig) *network.Classifier
	classShares []float64 // of the samples that are drawn
	// sourcePower evens out the sources of a class: each is drawn in proportion to its size to this power.
	sourcePower float64
	// The L2 penalty on the weights. That on features of rhythm is rhythmFactor times as strong.
	penalty, rhythmFactor float32
	steps                 int
}

// fit trains the classifier, and adds its weights to the parameters.
func (r recipe) fit(
	ctx context.Context, into *nn.Params, config *network.NotesConfig, samples []sample, seed uint64,
) error {
	params := nn.NewParams(seed)
	c := r.build(params, config)
	setStandardisation(c, samples)
	cumulative := r.cumulativeWeights(samples)
	trainer := nn.Trainer{
		Name: network.Kind, Seed: seed, Steps: r.steps, Schedule: nn.Schedule{Peak: 0.005, WarmUp: 0.05, Fall: 0.8},
		NewShard: func(p *nn.Params) nn.Shard { return r.newShard(r.build(p, config), samples, cumulative) },
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return err
	}
	setClassMeans(c, samples, cumulative)
	into.CopyIn(params.All()...)
	return nil
}

func setStandardisation(c *network.Classifier, samples []sample) {
	const minDeviation = 0.005
	for i := range c.End - c.First {
		var sum, squares float64
		for _, s := range samples {
			value := float64(s.values[c.First+i])
			sum, squares = sum+value, squares+value*value
		}
		n := float64(len(samples))
		deviation := math.Sqrt(max(squares/n-sum*sum/n/n, minDeviation*minDeviation))
		c.Mean.Value.Data[i], c.Scale.Value.Data[i] = float32(sum/n), float32(1/deviation)
	}
}

// setClassMeans weighs each sample as training does.
func setClassMeans(c *network.Classifier, samples []sample, cumulative []float64) {
	means := c.ClassMeans.Value
	totals, before := make([]float32, means.Rows), 0.0
	for i, s := range samples {
		weight := float32(cumulative[i] - before)
		totals[s.class], before = totals[s.class]+weight, cumulative[i]
		kernel.Blend(means.Row(s.class), 1-weight/totals[s.class], weight/totals[s.class], c.Standardise(s.values).Data)
	}
}

// cumulativeWeights returns the running sum of the samples' probabilities of being drawn.
func (r recipe) cumulativeWeights(samples []sample) []float64 {
	type group struct {
		class  int
		source string
	}
	sizes := map[group]float64{}
	for _, s := range samples {
		sizes[group{s.class, s.source}]++
	}
	weights, totals := make([]float64, len(samples)), make([]float64, len(r.classShares))
	for i, s := range samples {
		weights[i] = math.Pow(sizes[group{s.class, s.source}], r.sourcePower-1)
		totals[s.class] += weights[i]
	}
	sum := 0.0
	for i, s := range samples {
		sum += weights[i] * r.classShares[s.class] / totals[s.class]
		weights[i] = sum
	}
	return weights
}

func (r recipe) newShard(c *network.Classifier, samples []sample, cumulative []float64) nn.Shard {
	batch, values, classes := make([]*sample, shardSize), make([][]float32, shardSize), make([]int, shardSize)
	var grad nn.Matrix
	return func(b nn.Batch) (loss, count float64) {
		for i := range batch {
			batch[i] = &samples[sort.SearchFloat64s(cumulative, b.Rand.Float64()*cumulative[len(cumulative)-1])]
			values[i], classes[i] = batch[i].values, batch[i].class
		}
		logits := c.Logits(values...)
		for i, s := range batch {
			if s.prior != nil {
				kernel.Add(logits.Row(i), logits.Row(i), s.prior)
			}
		}
		loss = nn.CrossEntropy{}.Loss(&grad, logits, classes)
		c.Hidden.Learn(c.Output.Backward(grad))
		for depth, layer := range []*nn.Dense{c.Hidden, c.Output} {
			for row := range layer.W.Value.Rows {
				penalty, weights := r.penalty*shardSize, layer.W.Value.Row(row)
				if depth == 0 && descriptor.All[c.First+row].Kind == descriptor.Rhythm {
					penalty *= r.rhythmFactor
				}
				kernel.AddScaled(layer.W.Grad.Row(row), penalty, weights)
				loss += float64(penalty * kernel.Dot(weights, weights) / 2)
			}
		}
		return loss, shardSize
	}
}
