package region

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/perceptron"
)

// View is a choice of lines to show a model.
type View struct {
	Name string
	keep func(canto.Coding, *rand.Rand) canto.Coding
}

// Views are those that a model is scored on, the whole coding first.
var Views = []View{
	{"all 37", func(c canto.Coding, _ *rand.Rand) canto.Coding { return c }},
	{"the 17 of notes", func(c canto.Coding, _ *rand.Rand) canto.Coding { return c.Only(canto.NoteLines) }},
	{"any 17", func(c canto.Coding, random *rand.Rand) canto.Coding { return Sample(c, 17, random) }},
	{"any 5", func(c canto.Coding, random *rand.Rand) canto.Coding { return Sample(c, 5, random) }},
}

// Of returns the examples as the view shows them, the same way each time.
func (v View) Of(examples []Example) []Example {
	random := rand.New(rand.NewPCG(1, uint64(len(examples))))
	shown := slices.Clone(examples)
	for i := range shown {
		shown[i].Coding = v.keep(shown[i].Coding, random)
	}
	return shown
}

// Score sums up answers.
type Score struct {
	*metrics.Confusion
	metrics.Calibration
}

// NewScore starts a score for some labels.
func NewScore(labels []string) *Score { return &Score{Confusion: metrics.NewConfusion(labels...)} }

// Confusions lays out the confusion matrix with numbers above its columns, since names would make it too wide.
func (s *Score) Confusions() *metrics.Table {
	header := []string{"true \\ answered"}
	for i := range s.Labels {
		header = append(header, strconv.Itoa(i+1))
	}
	table := metrics.NewTable(append(header, "recall %")...)
	for i, label := range s.Labels {
		row := []any{fmt.Sprintf("%2d %s", i+1, label)}
		for _, count := range s.Counts[i][:len(s.Labels)] {
			row = append(row, int(count))
		}
		table.Add(append(row, metrics.Percent(s.Recall(i)))...)
	}
	return table
}

// AddEngine scores the engine's answers to the examples, which it gets as a sheet, as from tutti classify.
// It returns the accuracy on these examples alone.
func (s *Score) AddEngine(ctx context.Context, e *engine.Engine, examples []Example) (float64, error) {
	rows := []sdk.Row{{Line: 1, Cells: []string{"id"}}}
	for line := range canto.Lines {
		rows[0].Cells = append(rows[0].Cells, "line_"+strconv.Itoa(int(line)))
	}
	for i, example := range examples {
		cells := []string{example.ID}
		for line := range canto.Lines {
			cells = append(cells, example.Coding[line].String())
		}
		rows = append(rows, sdk.Row{Line: i + 2, Cells: cells})
	}
	report, err := e.Classify(ctx, engine.Table(rows), engine.Options{})
	if err != nil {
		return 0, err
	}
	own := metrics.NewConfusion()
	for i, record := range report.Records {
		if record.Err != nil {
			return 0, record.Err
		}
		answer := &record.Summary[0]
		own.Add(examples[i].Label, answer.Label)
		s.Confusion.Add(examples[i].Label, answer.Label)
		s.Calibration.Add(answer.Probability(answer.Label), answer.Label == examples[i].Label)
	}
	return own.Accuracy(), nil
}

// AddPerceptron scores the most active unit of one perceptron with these labels. Its confidence is its share of the activity.
func (s *Score) AddPerceptron(panel *perceptron.Panel, labels []string, examples []Example) {
	for _, example := range examples {
		activities := panel.Respond(&example.Coding).Data
		best := perceptron.Winner(activities)
		s.Confusion.Add(example.Label, labels[best])
		s.Calibration.Add(float64(activities[best]/max(kernel.Sum(activities), 1e-30)), labels[best] == example.Label)
	}
}

// Numbered gives each example the number of its label.
func Numbered(examples []Example, labels []string) []perceptron.Example {
	numbered := make([]perceptron.Example, len(examples))
	for i, example := range examples {
		numbered[i] = perceptron.Example{Coding: example.Coding, Group: slices.Index(labels, example.Label)}
	}
	return numbered
}

// Fold is one round of a cross-validation.
type Fold struct {
	Name        string
	Train, Test []Example
}

// Folds holds out each value of a column in turn. With no column, it deals the examples into five folds.
func Folds(examples []Example, column string) ([]Fold, error) {
	const dealt, most = 5, 20
	names := make([]string, len(examples))
	for place, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(examples)) {
		if names[i] = strconv.Itoa(place % dealt); column != "" {
			names[i] = examples[i].Get(column)
		}
	}
	different := slices.Compact(slices.Sorted(slices.Values(names)))
	if different[0] == "" || len(different) < 2 || len(different) > most {
		return nil, fmt.Errorf("the column %q must put every song in one of 2 to %d folds", column, most)
	}
	folds := make([]Fold, len(different))
	for f, name := range different {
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
