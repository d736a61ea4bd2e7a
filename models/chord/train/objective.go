package train

import (
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The weights of the losses. The chord's is 1.
const bassLossWeight, keyLossWeight, changeLossWeight, textureLossWeight = 0.3, 0.6, 0.5, 0.5

// An objective is a network's multi-task loss.
type objective struct {
	network *network.Network
	grad    network.Outputs
}

func newObjective(p *nn.Params, medium features.Medium, shape network.Shape) *objective {
	return &objective{network: network.New(p, string(medium), shape)}
}

// loss returns an example's weighted cross-entropy, and leaves its gradient at the logits in grad.
func (o *objective) loss(e *example) metrics.Mean {
	out, sum := o.network.Forward(&e.Sequence, o.network.NewState()), 0.0
	add := func(factor float32, grad *nn.Matrix, logits nn.Matrix, targets []int, weights []float32) {
		sum += float64(factor) * nn.CrossEntropy{Weights: weights}.Loss(grad, logits, targets)
		kernel.Affine(grad.Data, factor, grad.Data, 0)
	}
	add(1, &o.grad.Chords, out.Chords, e.chords, e.weights)
	add(bassLossWeight, &o.grad.Bass, out.Bass, e.basses, e.weights)
	add(keyLossWeight, &o.grad.Keys, out.Keys, e.keys, e.weights)
	add(changeLossWeight, &o.grad.Changes, out.Changes, e.changes, nil)
	add(textureLossWeight, &o.grad.Textures, out.Textures, e.textures, nil)
	for t, family := range e.families {
		if family != nil {
			grad := o.grad.Chords.Row(t)
			sum += float64(e.weights[t]) * partialLabelLoss(grad, out.Chords.Row(t), family)
			kernel.Affine(grad, e.weights[t], grad, 0)
		}
	}
	return metrics.Mean{Sum: sum, Weight: float64(kernel.Sum(e.weights))}
}

// partialLabelLoss is the cross-entropy of a label that stands for any of some classes. It sets grad to its gradient.
func partialLabelLoss(grad, logits []float32, classes []int) float64 {
	nn.Softmax(grad, logits, 1)
	total := float32(1e-20)
	for _, class := range classes {
		total += grad[class]
	}
	for _, class := range classes {
		grad[class] -= grad[class] / total
	}
	return -math.Log(float64(total))
}

// backpropagate returns an example's loss, and adds to the parameters' gradients.
func (o *objective) backpropagate(e *example) metrics.Mean {
	loss := o.loss(e)
	o.network.Backward(o.grad)
	return loss
}

// An exampleSource draws a few examples.
type exampleSource func(lookAhead bool, rng *rand.Rand) []*example

// shard trains on half of its examples with look-ahead, and on half without.
func (o *objective) shard(draw exampleSource) nn.Shard {
	return func(batch nn.Batch) (float64, float64) {
		var total metrics.Mean
		for _, lookAhead := range [...]bool{true, false} {
			for _, e := range draw(lookAhead, batch.Rand) {
				total.Merge(o.backpropagate(e))
			}
		}
		return total.Sum, total.Weight
	}
}

// validation returns a function that gives the mean loss on so many fixed draws.
func (o *objective) validation(draw exampleSource, draws int) func() float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []*example
	for i := range draws {
		examples = append(examples, draw(i%2 == 0, rng)...)
	}
	return func() float64 {
		var total metrics.Mean
		for _, e := range examples {
			total.Merge(o.loss(e))
		}
		return total.Mean()
	}
}
