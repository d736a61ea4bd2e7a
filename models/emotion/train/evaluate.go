package train

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
)

// Report holds the plugin's predictions for a piece.
type Report struct {
	Summary  emotion.Prediction
	Timeline Timeline
}

// Classify gives a piece to an engine that runs the plugin alone.
func Classify(ctx context.Context, e *engine.Engine, piece engine.Piece) (Report, error) {
	report, err := e.Classify(ctx, piece, engine.Options{Timeline: true})
	if err != nil {
		return Report{}, err
	}
	return Report{joinOutputs(report.Summary)[0], joinOutputs(report.Timeline)}, nil
}

// joinOutputs relies on valence being the first output at each time.
func joinOutputs(outputs []engine.Prediction) (joined Timeline) {
	for _, p := range outputs {
		switch last := len(joined) - 1; p.Output {
		case emotion.Axes[emotion.Valence]:
			joined = append(joined, emotion.Prediction{Time: p.Time, Mood: emotion.Mood{p.Value}, Abstain: p.Abstain})
		case emotion.Axes[emotion.Arousal]:
			joined[last].Mood[emotion.Arousal] = p.Value
		case emotion.QuadrantOutput:
			copy(joined[last].Quadrants[:], p.Probabilities)
		}
	}
	return joined
}

// Timeline holds predictions in time order.
type Timeline []emotion.Prediction

// at returns the mood that holds at a time, which is zero if there is none.
func (t Timeline) at(time float64) emotion.Mood {
	if i := sort.Search(len(t), func(i int) bool { return t[i].Time > time+1e-3 }); i > 0 {
		return t[i-1].Mood
	}
	return emotion.Mood{}
}

// Mean leaves out the abstentions.
func (t Timeline) Mean() emotion.Mood {
	var average emotion.Average
	for _, p := range t {
		if p.Abstain == "" {
			average.Add(p.Mood, 1)
		}
	}
	return average.Mean()
}

// Pairs holds ratings and their predictions, by axis. An abstention counts as 0.
type Pairs struct{ Truth, Predicted [2][]float64 }

func (p *Pairs) add(truth, predicted emotion.Mood) {
	for axis := range emotion.Axes {
		p.Truth[axis] = append(p.Truth[axis], truth[axis])
		p.Predicted[axis] = append(p.Predicted[axis], predicted[axis])
	}
}

// Metrics accumulates the scores of some pieces.
type Metrics struct {
	Pieces          int
	Dynamic, Static Pairs
	Quadrant        metrics.Mean
	Signs           [2]metrics.Mean
	Calibration     metrics.Calibration
}

func (m *Metrics) add(r *ratings, report Report, quadrant int) {
	m.Pieces++
	for _, rated := range r.dynamic {
		m.Dynamic.add(rated.Mood, report.Timeline.at(rated.Time))
	}
	if !r.signsOnly {
		m.Static.add(r.static, report.Summary.Mood)
	}
	answered := report.Summary.Abstain == ""
	m.Quadrant.Count(answered && quadrant == r.quadrant, 1)
	m.Calibration.Add(float64(report.Summary.Quadrants[quadrant]), answered && quadrant == r.quadrant)
	for axis, sign := range emotion.Prototypes[quadrant] {
		m.Signs[axis].Count(answered && sign == emotion.Prototypes[r.quadrant][axis], 1)
	}
}

// Evaluation holds the metrics on one source of data.
type Evaluation struct {
	Source   string
	Engines  []Metrics
	Constant Metrics // of a baseline that predicts the source's mean rating and commonest quadrant in the train split

	baseline Report
	quadrant int
}

func (d *Data) newEvaluation(source string, engines int) *Evaluation {
	var dynamic, static emotion.Average
	var counts [4]int
	for _, item := range d.Set.Items {
		if r := d.ratings[item]; item.Split == dataset.Train && sourceOf(item) == source {
			counts[r.quadrant]++
			static.Add(r.static, 1)
			for _, rated := range r.dynamic {
				dynamic.Add(rated.Mood, 1)
			}
		}
	}
	return &Evaluation{
		Source: source, Engines: make([]Metrics, engines), quadrant: slices.Index(counts[:], slices.Max(counts[:])),
		baseline: Report{emotion.Prediction{Mood: static.Mean()}, Timeline{{Time: math.Inf(-1), Mood: dynamic.Mean()}}},
	}
}

func sourceOf(item *dataset.Item) string {
	if item.IsMIDI() {
		return cmp.Or(item.Get("source"), "all") + " (MIDI)"
	}
	return cmp.Or(item.Get("source"), "all") + " (audio)"
}

// Evaluate scores some of the data's items with each of the engines, by source.
func Evaluate(
	ctx context.Context, m monitor.Monitor, data *Data, items []*dataset.Item, engines ...*engine.Engine,
) ([]*Evaluation, error) {
	type result struct {
		item    *dataset.Item
		reports []Report
	}
	results, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (result, error) {
		piece, err := item.Piece()
		reports := make([]Report, len(engines))
		for i := 0; i < len(engines) && err == nil; i++ {
			reports[i], err = Classify(ctx, engines[i], piece)
		}
		return result{item, reports}, err
	})
	sources := map[string]*Evaluation{}
	for _, result := range results {
		source, r := sourceOf(result.item), data.ratings[result.item]
		if sources[source] == nil {
			sources[source] = data.newEvaluation(source, len(engines))
		}
		e := sources[source]
		for i, report := range result.reports {
			e.Engines[i].add(r, report, report.Summary.Mood.Quadrant())
		}
		e.Constant.add(r, e.baseline, e.quadrant)
	}
	bySource := func(a, b *Evaluation) int { return cmp.Compare(a.Source, b.Source) }
	return slices.SortedFunc(maps.Values(sources), bySource), err
}
