// Package perceptron repeats the experiment of Dawson, Frishkopf, Meneses and
// Ayuno (2026): logistic perceptrons assign coded songs to regions.
package perceptron

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// The paper's settings.
const (
	Participants = 10
	Epochs       = 5000

	rate         = 0.1
	startingSize = 0.1
	tolerance    = 0.1 // a unit within this of its target scores a hit
)

const (
	bias = canto.StateCount // the input that is always on
	// lanes is the number of units that the vector code handles best.
	lanes = 64
)

// Example is a song and the number of its group, or -1 if that has no unit.
type Example struct {
	Coding canto.Coding
	Group  int
}

// Panel is several perceptrons, each with an output unit for every group.
//
// They start from different weights but hear the songs in the same order, so
// that one vector operation serves all their units.
type Panel struct {
	Size, Groups int
	weights      nn.Matrix // a row for each input; a column for each unit, perceptron by perceptron
}

func inputs(coding *canto.Coding) []int32 { return append(coding.AppendIndices(nil), bias) }

// Train trains so many perceptrons by the paper's rule: after each song, in a new
// order each epoch, a weight changes by rate × input × a(1 - a) × (target - a).
func Train(ctx context.Context, examples []Example, groups, size, epochs int, seed uint64) (*Panel, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	width := (size*groups + lanes - 1) / lanes * lanes
	p := &Panel{Size: size, Groups: groups, weights: nn.NewMatrix(bias+1, width)}
	nn.Uniform(startingSize)(p.weights.Slice(0, bias), random)

	targets := nn.NewMatrix(1+groups, width)
	for unit := range width {
		targets.Row(1 + unit%groups)[unit] = rate
	}
	type pattern struct {
		on     []int32
		target []float32 // times the rate
	}
	patterns := make([]pattern, len(examples))
	for i := range examples {
		patterns[i] = pattern{inputs(&examples[i].Coding), targets.Row(1 + examples[i].Group)}
	}
	activity, change := make([]float32, width), make([]float32, width)
	bar := command.NewProgress("epochs")
	defer bar.Done()
	for epoch := range epochs {
		bar.Set(epoch, epochs)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		random.Shuffle(len(patterns), func(i, j int) { patterns[i], patterns[j] = patterns[j], patterns[i] })
		for _, song := range patterns {
			p.respond(activity, song.on)
			copy(change, song.target)
			kernel.AddScaled(change, -rate, activity)
			kernel.LogisticGrad(change, change, activity)
			kernel.AddToRows(p.weights.Data, change, song.on)
		}
	}
	return p, nil
}

func (p *Panel) respond(activity []float32, on []int32) {
	kernel.SumRows(activity, p.weights.Data, on)
	kernel.Logistic(activity, activity)
}

// Respond returns the activities of each perceptron's units, a row for each perceptron.
func (p *Panel) Respond(coding *canto.Coding) nn.Matrix {
	activity := make([]float32, p.weights.Cols)
	p.respond(activity, inputs(coding))
	return nn.Vector(activity[:p.Size*p.Groups]).Reshape(p.Size, p.Groups)
}

// MeanWeights returns the weight from each state to a group's unit, averaged over the perceptrons.
func (p *Panel) MeanWeights(group int) (mean [canto.StateCount]float64) {
	for state := range mean {
		for i := range p.Size {
			mean[state] += float64(p.weights.Row(state)[i*p.Groups+group]) / float64(p.Size)
		}
	}
	return mean
}

// Score is one perceptron's accuracy, in shares.
type Score struct {
	Units  float64 // outputs that are hits
	Songs  float64 // songs for which every output is
	Winner float64 // songs whose most active unit is the right one
}

// Score scores each perceptron.
func (p *Panel) Score(examples []Example) []Score {
	scores := make([]Score, p.Size)
	share := 1 / float64(len(examples))
	for _, example := range examples {
		activities := p.Respond(&example.Coding)
		for i := range scores {
			hits, row := 0, activities.Row(i)
			for group, a := range row {
				if group == example.Group && a >= 1-tolerance || group != example.Group && a <= tolerance {
					hits++
				}
			}
			scores[i].Units += share * float64(hits) / float64(p.Groups)
			scores[i].Songs += share * float64(hits/p.Groups)
			if Winner(row) == example.Group {
				scores[i].Winner += share
			}
		}
	}
	return scores
}

// Winner returns the number of the most active unit.
func Winner(activities []float32) int { return slices.Index(activities, slices.Max(activities)) }
