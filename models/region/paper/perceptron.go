// Package paper repeats the experiments of Dawson, Frishkopf, Meneses and Ayuno (2026): logistic perceptrons assign
// coded songs to regions, and their weights bring out what is distinctive in each region's summodal profile.
package paper

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// The paper's settings.
const (
	EnsembleSize = 10

	learningRate = 0.1
	initialRange = 0.1 // of the uniform initial weights, either side of 0
	hitTolerance = 0.1 // a unit within this of its target scores a hit
)

const (
	bias = canto.StateCount // the input that is always on
	// lanes is the multiple that the number of units is padded to, for the vector kernels.
	lanes = 64
)

// Example is a song and the number of its group, or -1 if that has no unit.
type Example struct {
	Coding canto.Coding
	Group  int
}

// Ensemble is several perceptrons, each with an output unit for every group. They start from different weights but get
// the songs in the same order, so that one vector operation updates all their units.
type Ensemble struct {
	Size, Groups int
	weights      nn.Matrix // a row for each input; a column for each unit, perceptron by perceptron
}

func activeInputs(coding *canto.Coding) []int32 { return append(coding.AppendIndices(nil), bias) }

// Train fits an ensemble by the paper's delta rule, which is stochastic gradient descent on squared error: after each
// song, in a new order each epoch, a weight changes by learning rate × input × a(1 - a) × (target - a).
func Train(
	ctx context.Context, m monitor.Monitor, examples []Example, groups, size, epochs int, seed uint64,
) (*Ensemble, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	width := (size*groups + lanes - 1) / lanes * lanes
	e := &Ensemble{Size: size, Groups: groups, weights: nn.NewMatrix(bias+1, width)}
	nn.Uniform(initialRange)(e.weights.Slice(0, bias), rng)

	targets := nn.NewMatrix(1+groups, width)
	for unit := range width {
		targets.Row(1 + unit%groups)[unit] = learningRate
	}
	type pattern struct {
		active []int32
		target []float32 // times the learning rate
	}
	patterns := make([]pattern, len(examples))
	for i := range examples {
		patterns[i] = pattern{activeInputs(&examples[i].Coding), targets.Row(1 + examples[i].Group)}
	}
	activations, delta := make([]float32, width), make([]float32, width)
	for epoch := range epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rng.Shuffle(len(patterns), func(i, j int) { patterns[i], patterns[j] = patterns[j], patterns[i] })
		for _, song := range patterns {
			e.forward(activations, song.active)
			copy(delta, song.target)
			kernel.AddScaled(delta, -learningRate, activations)
			kernel.LogisticGrad(delta, delta, activations)
			kernel.AddToRows(e.weights.Data, delta, song.active)
		}
		m.Progress("epochs", epoch+1, epochs)
	}
	return e, nil
}

func (e *Ensemble) forward(activations []float32, active []int32) {
	kernel.SumRows(activations, e.weights.Data, active)
	kernel.Logistic(activations, activations)
}

// Predict returns the output units' activations, a row for each perceptron.
func (e *Ensemble) Predict(coding *canto.Coding) nn.Matrix {
	activations := make([]float32, e.weights.Cols)
	e.forward(activations, activeInputs(coding))
	return nn.Vector(activations[:e.Size*e.Groups]).Reshape(e.Size, e.Groups)
}

// MeanWeights returns the weight from each state to a group's unit, averaged over the perceptrons.
func (e *Ensemble) MeanWeights(group int) (mean [canto.StateCount]float64) {
	for state := range mean {
		for i := range e.Size {
			mean[state] += float64(e.weights.Row(state)[i*e.Groups+group]) / float64(e.Size)
		}
	}
	return mean
}

// Accuracy is how well one perceptron does, as shares.
type Accuracy struct {
	Units float64 // outputs that are hits
	Songs float64 // songs for which every output is
	Top1  float64 // songs whose most active unit is the right one
}

// Evaluate returns each perceptron's accuracy.
func (e *Ensemble) Evaluate(examples []Example) []Accuracy {
	accuracies := make([]Accuracy, e.Size)
	share := 1 / float64(len(examples))
	for _, example := range examples {
		activations := e.Predict(&example.Coding)
		for i := range accuracies {
			hits, row := 0, activations.Row(i)
			for group, a := range row {
				isTarget := group == example.Group
				if isTarget && a >= 1-hitTolerance || !isTarget && a <= hitTolerance {
					hits++
				}
			}
			accuracies[i].Units += share * float64(hits) / float64(e.Groups)
			accuracies[i].Songs += share * float64(hits/e.Groups)
			if ArgMax(row) == example.Group {
				accuracies[i].Top1 += share
			}
		}
	}
	return accuracies
}

// ArgMax returns the index of the most active unit.
func ArgMax(activations []float32) int { return slices.Index(activations, slices.Max(activations)) }
