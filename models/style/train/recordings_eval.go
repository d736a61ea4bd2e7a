package train

import (
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style/sound"
)

// SoundEvaluation is how a model of recordings does on some files.
type SoundEvaluation struct {
	Confusion   *metrics.Confusion // of the files whose labels it knows
	Calibration metrics.Calibration
	Others      metrics.Mean // the share of the other files on which it abstains
}

// EvaluateRecordings scores the summary of each item or, live, every answer on its timeline but for silence.
func EvaluateRecordings(
	ctx context.Context, m monitor.Monitor, e *engine.Engine, set *dataset.Set, items []*dataset.Item, live bool,
) (*SoundEvaluation, error) {
	output := e.Plugins[0].Spec.Outputs[0]
	results, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (outcomes Outcomes, _ error) {
		piece, err := item.Piece()
		if err != nil {
			return nil, err
		}
		report, err := e.Classify(ctx, piece, engine.Options{Timeline: live, AsLive: live})
		if err != nil {
			return nil, err
		}
		predictions := report.Summary
		if live {
			predictions = where(report.Timeline, func(p engine.Prediction) bool { return p.Abstain != sound.Silence })
		}
		truth := findLabel(output.Labels, labelOf(set, item, output.ID))
		for i := range predictions {
			outcomes = append(outcomes, Outcome{item, truth, &predictions[i]})
		}
		return outcomes, nil
	})
	all := &SoundEvaluation{Confusion: metrics.NewConfusion(output.Labels...)}
	for _, o := range slices.Concat(results...) {
		if o.Truth == "" {
			all.Others.Count(!answered(o), 1)
			continue
		}
		all.Confusion.Add(o.Truth, o.Label)
		if answered(o) {
			all.Calibration.Add(o.Probability(o.Label), o.Label == o.Truth)
		}
	}
	return all, err
}
