package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region"
	"github.com/tutti-midi/tutti/models/region/paper"
)

// baselineEpochs is how long the baseline perceptron trains. The paper's 5,000 would overfit.
const baselineEpochs = 20

// Fold is one round of a cross-validation.
type Fold struct {
	Name        string
	Train, Test []Example
}

// Folds holds out each value of a column in turn. With no column, it makes five folds at random.
func Folds(examples []Example, column string) ([]Fold, error) {
	const randomFolds, maxFolds = 5, 20
	names := make([]string, len(examples))
	for rank, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(examples)) {
		names[i] = strconv.Itoa(rank % randomFolds)
		if column != "" {
			names[i] = examples[i].Get(column)
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	if distinct[0] == "" || len(distinct) < 2 || len(distinct) > maxFolds {
		return nil, fmt.Errorf("the column %q must put every song in one of 2 to %d folds", column, maxFolds)
	}
	folds := make([]Fold, len(distinct))
	for f, name := range distinct {
		folds[f].Name = name
		for i, example := range examples {
			if names[i] == name {
				folds[f].Test = append(folds[f].Test, example)
			} else {
				folds[f].Train = append(folds[f].Train, example)
			}
		}
	}
	return folds, nil
}

// A CrossValidation scores the network, and the paper's perceptron as a baseline.
type CrossValidation struct {
	Network, Baseline Evaluation
	Accuracies        [][]float64 // the network's, by fold and then by line subset
}

// CrossValidate trains and scores both classifiers on each fold. It is nested, since [Train] chooses its settings on
// an inner fold of the songs that it is given.
func CrossValidate(
	ctx context.Context, m monitor.Monitor, folds []Fold, o Options, newEngine NewEngine,
) (*CrossValidation, error) {
	labels := Labels(slices.Concat(folds[0].Train, folds[0].Test))
	cv := &CrossValidation{Network: NewEvaluation(labels), Baseline: NewEvaluation(labels)}
	for i, fold := range folds {
		m.Log(fmt.Sprintf("training without fold %s (%d of %d)", escape.Printable(fold.Name), i+1, len(folds)))
		weights, err := Train(ctx, &monitor.Silent{}, fold.Train, o)
		if err != nil {
			return nil, err
		}
		model, err := region.Decode(weights)
		if err != nil {
			return nil, err
		}
		e, err := newEngine(model)
		if err != nil {
			return nil, err
		}
		accuracies, err := cv.Network.Add(ctx, e, fold.Test)
		e.Close()
		if err != nil {
			return nil, err
		}
		cv.Accuracies = append(cv.Accuracies, accuracies)
		baseline, err := paper.Train(ctx, m, PaperExamples(fold.Train, labels), len(labels), 1, baselineEpochs, o.Seed)
		if err != nil {
			return nil, err
		}
		cv.Baseline.addPerceptron(baseline, labels, fold.Test)
	}
	return cv, nil
}

// addPerceptron scores the most active unit of one perceptron. Its confidence is that unit's share of the activation.
func (ev Evaluation) addPerceptron(perceptron *paper.Ensemble, labels []string, examples []Example) {
	for s, subset := range LineSubsets {
		for _, example := range subset.apply(examples) {
			activations := perceptron.Predict(&example.Coding).Data
			best := paper.ArgMax(activations)
			ev[s].add(example.Label, labels[best], float64(activations[best]/max(kernel.Sum(activations), 1e-30)))
		}
	}
}

// PaperExamples numbers each example's label by its place among the groups, for the paper's perceptrons.
func PaperExamples(examples []Example, groups []string) []paper.Example {
	numbered := make([]paper.Example, len(examples))
	for i, example := range examples {
		numbered[i] = paper.Example{Coding: example.Coding, Group: slices.Index(groups, example.Label)}
	}
	return numbered
}
