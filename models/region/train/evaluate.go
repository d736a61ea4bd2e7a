package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/metrics"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// A LineSubset is a choice of lines to evaluate a model on.
type LineSubset struct {
	Name   string
	only   []canto.Line // a fixed set, or nil
	sample int          // a number to draw for each song, or 0
}

// LineSubsets are those of an [Evaluation], the whole coding first.
var LineSubsets = []LineSubset{
	{Name: "all 37"},
	{Name: "the 17 of notes", only: canto.NoteLines},
	{Name: "any 17", sample: 17},
	{Name: "any 5", sample: 5},
}

// apply masks the examples' other lines, the same way each time.
func (s LineSubset) apply(examples []Example) []Example {
	rng := rand.New(rand.NewPCG(1, uint64(len(examples))))
	masked := slices.Clone(examples)
	for i := range masked {
		coding := &masked[i].Coding
		if s.only != nil {
			*coding = coding.Only(s.only)
		} else if s.sample > 0 {
			*coding = sampleLines(*coding, s.sample, rng)
		}
	}
	return masked
}

// Metrics accumulates one classifier's predictions on one subset of lines.
type Metrics struct {
	Confusion   *metrics.Confusion
	Calibration metrics.Calibration
}

func (m *Metrics) add(truth, predicted string, confidence float64) {
	m.Confusion.Add(truth, predicted)
	m.Calibration.Add(confidence, predicted == truth)
}

// An Evaluation has a classifier's metrics for each of [LineSubsets].
type Evaluation []Metrics

// NewEvaluation starts an evaluation over some labels.
func NewEvaluation(labels []string) Evaluation {
	ev := make(Evaluation, len(LineSubsets))
	for i := range ev {
		ev[i].Confusion = metrics.NewConfusion(labels...)
	}
	return ev
}

// Add scores the region plugin of an engine, which gets the examples as a table, as it does from tutti classify.
// It returns the accuracy on these examples alone, for each of [LineSubsets].
func (ev Evaluation) Add(ctx context.Context, e *engine.Engine, examples []Example) (accuracies []float64, err error) {
	for s, subset := range LineSubsets {
		report, err := e.Classify(ctx, engine.Table(tableRows(subset.apply(examples))), engine.Options{})
		if err != nil {
			return nil, err
		}
		var accuracy metrics.Mean
		for i, record := range report.Records {
			if record.Err != nil {
				return nil, record.Err
			}
			prediction := &record.Summary[0]
			ev[s].add(examples[i].Label, prediction.Label, prediction.Probability(prediction.Label))
			accuracy.Count(prediction.Label == examples[i].Label, 1)
		}
		accuracies = append(accuracies, accuracy.Mean())
	}
	return accuracies, nil
}

// tableRows lays the examples out with a column for each line, as state numbers.
func tableRows(examples []Example) []sdk.Row {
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
	return rows
}

// ConfusionTable lays out the confusion matrix for all lines. Its columns are numbered, since names are too wide.
func (ev Evaluation) ConfusionTable() *metrics.Table {
	confusion, header := ev[0].Confusion, []string{"true \\ answered"}
	for i := range confusion.Labels {
		header = append(header, strconv.Itoa(i+1))
	}
	table := metrics.NewTable(append(header, "recall %")...)
	for i, label := range confusion.Labels {
		row := []any{fmt.Sprintf("%2d %s", i+1, label)}
		for _, count := range confusion.Counts[i][:len(confusion.Labels)] {
			row = append(row, int(count))
		}
		table.Add(append(row, metrics.Percent(confusion.Recall(i)))...)
	}
	return table
}
