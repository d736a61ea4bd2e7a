// Package musinet is the network of Green and Schmider's "The MUSINET Project"
// (1997), which tells Baroque, Classical and Romantic music apart by the melody
// and bass of 16 bars.
package musinet

import (
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	// Periods is the number of output units.
	Periods = 3
	// MostCycles ends a training that has not learnt every piece.
	MostCycles = 300
	// The paper gives neither the learning rate nor the size of the first weights.
	rate, firstWeights = 0.01, 0.05
)

// An Example is an encoded piece.
type Example struct {
	Inputs []float32
	Period int
	Work   string
}

// Network has hidden layers of 40 and 20 units, and tanh throughout.
type Network struct {
	params *nn.Params
	layers [3]*nn.Dense
	grad   nn.Matrix
}

// New returns a network with random weights.
func New(seed uint64) *Network {
	p := nn.NewParams(seed)
	n := &Network{params: p, layers: [3]*nn.Dense{
		nn.NewDense(p, "first", Inputs, 40, nn.Tanh),
		nn.NewDense(p, "second", 40, 20, nn.Tanh),
		nn.NewDense(p, "output", 20, Periods, nn.Tanh),
	}}
	rng := rand.New(rand.NewPCG(seed, 1))
	for _, layer := range n.layers {
		nn.Uniform(firstWeights)(layer.W.Value, rng)
	}
	return n
}

func (n *Network) forward(inputs []float32) nn.Matrix {
	x := nn.Vector(inputs)
	for _, layer := range n.layers {
		x = layer.Forward(x)
	}
	return x
}

// Answer returns the most active output unit.
func (n *Network) Answer(inputs []float32) int {
	outputs := n.forward(inputs).Data
	return slices.Index(outputs, slices.Max(outputs))
}

// Right counts the examples that get their own period.
func (n *Network) Right(examples []Example) (count int) {
	for _, example := range examples {
		if n.Answer(example.Inputs) == example.Period {
			count++
		}
	}
	return count
}

// Learn shows the examples in rotation, with the generalised delta rule after
// each, until all are named rightly. It returns the number of cycles.
func (n *Network) Learn(examples []Example) (cycles int) {
	for ; cycles < MostCycles && n.Right(examples) < len(examples); cycles++ {
		for _, example := range examples {
			target := [Periods]float32{-1, -1, -1}
			target[example.Period] = 1
			nn.SquaredLoss(&n.grad, n.forward(example.Inputs), nn.Vector(target[:]), nil)
			n.layers[0].Learn(n.layers[1].Backward(n.layers[2].Backward(n.grad)))
			for _, param := range n.params.All() {
				kernel.AddScaled(param.Value.Data, -rate/2, param.Grad.Data)
			}
			n.params.ZeroGrad()
		}
	}
	return cycles
}

// Draw picks ten pieces of each period, from different works: eight to learn
// and two to test. It reports whether there were enough.
func Draw(examples []Example, rng *rand.Rand) (train, test []Example, ok bool) {
	var drawn [Periods]int
	used := map[string]bool{}
	for _, i := range rng.Perm(len(examples)) {
		example := examples[i]
		switch count := drawn[example.Period]; {
		case count == 10 || used[example.Work]:
			continue
		case count < 8:
			train = append(train, example)
		default:
			test = append(test, example)
		}
		drawn[example.Period]++
		used[example.Work] = true
	}
	return train, test, len(test) == 2*Periods
}
