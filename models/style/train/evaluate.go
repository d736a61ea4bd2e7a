package train

import (
	"cmp"
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
)

// A Variant is a version of a file to evaluate on. The zero value is the file as it stands.
type Variant struct {
	Notes     int     // only the first so many; 0 is all
	Semitones int     // transposed by so many
	Tempo     float64 // so many times as fast; 0 means 1
}

func (v Variant) of(file *midifile.File) engine.Piece {
	events := file.Events()
	if v.Notes > 0 {
		events = engine.FirstNotes(events, v.Notes)
	}
	tempo := cmp.Or(v.Tempo, 1)
	grid := music.Grid{Tempos: slices.Clone(file.Grid.Tempos), Metres: slices.Clone(file.Grid.Metres)}
	for i := range grid.Tempos {
		grid.Tempos[i].Time /= tempo
		grid.Tempos[i].QuarterSeconds /= tempo
	}
	for i := range grid.Metres {
		grid.Metres[i].Time /= tempo
	}
	for i := range events {
		e := &events[i]
		e.Time /= tempo
		if (e.Kind == music.NoteOn || e.Kind == music.NoteOff) && !e.Drum {
			e.Number = uint8(min(max(int(e.Number)+v.Semitones, 0), 127))
		}
	}
	return engine.MIDI(events, &grid)
}

// A Result is the plugin's summaries of one file.
type Result struct {
	Item    *dataset.Item
	Summary map[Variant][]engine.Prediction
}

// An Evaluation is a model's results on some items of a set.
type Evaluation struct {
	Results []Result
	set     *dataset.Set
	outputs []sdk.Output
}

// Evaluate classifies each variant of each item with an engine whose one plugin is style.
func Evaluate(
	ctx context.Context, m monitor.Monitor, e *engine.Engine, set *dataset.Set, items []*dataset.Item,
	variants []Variant, options engine.Options,
) (*Evaluation, error) {
	results, err := dataset.MapMIDI(ctx, m, items, func(item *dataset.Item, file *midifile.File) (Result, error) {
		result := Result{item, map[Variant][]engine.Prediction{}}
		for _, variant := range variants {
			report, err := e.Classify(ctx, variant.of(file), options)
			if err != nil {
				return result, err
			}
			result.Summary[variant] = report.Summary
		}
		return result, nil
	})
	return &Evaluation{results, set, e.Plugins[0].Spec.Outputs}, err
}

// An Outcome is one head's prediction for a file, and the true label, which is empty if the head lacks it.
type Outcome struct {
	Item  *dataset.Item
	Truth string
	*engine.Prediction
}

// Outcomes are those of many files.
type Outcomes []Outcome

// Outcomes picks one variant and one head from the results.
func (e *Evaluation) Outcomes(variant Variant, head string) (outcomes Outcomes) {
	for _, r := range e.Results {
		summary := r.Summary[variant]
		p := &summary[slices.IndexFunc(summary, func(p engine.Prediction) bool { return p.Output == head })]
		outcomes = append(outcomes, Outcome{r.Item, findLabel(p.Of.Labels, e.truth(r.Item, head)), p})
	}
	return outcomes
}

// truth returns an item's label for a head. In a set with no column of genres, the plain labels may be genres.
func (e *Evaluation) truth(item *dataset.Item, head string) string {
	if head == style.Genre && !e.set.Has(head) {
		return item.Get(dataset.LabelColumn)
	}
	return labelOf(e.set, item, head)
}

func (all Outcomes) where(keep func(Outcome) bool) Outcomes { return where(all, keep) }

// percent formats the share of the outcomes that pass a test.
func (all Outcomes) percent(test func(Outcome) bool) string {
	return metrics.Percent(float64(len(all.where(test))) / float64(len(all)))
}

func (all Outcomes) labelled() Outcomes {
	return all.where(func(o Outcome) bool { return o.Truth != "" })
}

// Confusion counts the predictions as a choice among some labels. Files of other labels are left out.
func (all Outcomes) Confusion(labels []string) *metrics.Confusion {
	confusion := metrics.NewConfusion(labels...)
	for _, o := range all {
		if !slices.Contains(labels, o.Truth) {
			continue
		}
		best, most := "", 0.0
		for _, label := range labels {
			if p := o.Probability(label); p > most {
				best, most = label, p
			}
		}
		confusion.Add(o.Truth, best)
	}
	return confusion
}

// balanced returns the balanced accuracy among some labels, with an interval from a bootstrap over groups of files.
func (all Outcomes) balanced(labels []string, group func(*dataset.Item) string) metrics.Interval {
	return metrics.Bootstrap(all, func(o Outcome) string { return group(o.Item) }, func(sample []Outcome) float64 {
		return Outcomes(sample).Confusion(labels).Balanced()
	})
}

// ece returns the expected calibration error, leaving out abstentions.
func (all Outcomes) ece() float64 {
	var calibration metrics.Calibration
	for _, o := range all.labelled() {
		if o.Abstain == "" {
			calibration.Add(o.Probability(o.Label), o.Label == o.Truth)
		}
	}
	return calibration.ECE()
}
