package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
)

// ChartTrials are labelled pieces with their timelines, by source.
type ChartTrials map[string][]chartTrial

type chartTrial struct {
	source   string
	rendered bool
	labels   Labels
	timeline segments[music.Chord]
	song     *chart.Song // nil if it has no chart
}

// ChartTrials classifies the items that have labels, as for their charts.
func (e *Evaluation) ChartTrials(ctx context.Context, m monitor.Monitor, items []*dataset.Item) (ChartTrials, error) {
	items, err := labelled(items)
	if err != nil {
		return nil, err
	}
	all, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (t chartTrial, err error) {
		t.source, t.rendered = cmp.Or(item.Get("source"), "all"), item.Get("kind") == "rendered"
		if t.labels, err = ReadLabels(item); err != nil {
			return t, err
		}
		piece, err := e.read(ctx, item)
		if err != nil {
			return t, err
		}
		report, err := e.Engine.Classify(ctx, piece, engine.Options{Timeline: true, Chart: true})
		if err != nil {
			return t, err
		}
		t.timeline = predictedSegments(report.Timeline, chord.ChordOutput, music.ParseChord)
		t.song, _ = chart.NewSong(&report.Chart.Request) // a piece with no chart is scored as wrong
		return t, nil
	})
	trials := ChartTrials{}
	for _, t := range all {
		trials[t.source] = append(trials[t.source], t)
	}
	return trials, err
}

// A ChartScore adds to a [Score] what a reader cares about.
type ChartScore struct {
	Score
	Bass      metrics.Mean // the share of time with the right root and bass
	Different metrics.Mean // different chords for each of the labels'
	InBars    metrics.Mean // the share of pieces
}

func (s *ChartScore) add(labels Labels, chords segments[music.Chord]) {
	score := labels.scoreChords(chords)
	var changes segments[music.Chord] // labels may repeat a chord
	for _, l := range labels.chords {
		changes.predict(l.start, l.end, l.value, true)
	}
	score.Changes.Weight = float64(len(changes))
	s.merge(score)
	s.Different.Merge(metrics.Mean{Sum: different(chords), Weight: different(labels.chords)})
	align(labels.chords, chords, func(label, predicted music.Chord, found bool, seconds float64) {
		s.Bass.Count(found && predicted.Root == label.Root && predicted.Bass == label.Bass, seconds)
	})
}

func different(chords segments[music.Chord]) float64 {
	seen := map[music.Chord]bool{}
	for _, s := range chords {
		seen[s.value] = true
	}
	return float64(len(seen))
}

// Score scores the charts of a source.
func (all ChartTrials) Score(source string, costs chart.Costs) (s ChartScore) {
	for _, t := range all[source] {
		var chords segments[music.Chord]
		inBars := false
		if t.song != nil {
			if c, err := t.song.Chart(costs, false); err == nil {
				inBars = c.Timing != chart.NoBeat
				for _, change := range c.Changes() {
					chords.predict(change.Start, change.End, change.Chord, change.Chord.Quality != music.NoChord)
				}
			}
		}
		s.add(t.labels, chords)
		s.InBars.Count(inBars, 1)
	}
	return s
}

// Table has two rows for each source: its timelines, and its charts.
func (all ChartTrials) Table(costs chart.Costs) *metrics.Table {
	table := metrics.NewTable("source", "written", "pieces", "root %", "maj-min %", "quality %", "bass %", "changes",
		"chords", "in bars")
	for _, source := range slices.Sorted(maps.Keys(all)) {
		add := func(form string, s ChartScore, inBars string) {
			table.Add(source, form, len(all[source]), metrics.Percent(s.Root.Mean()),
				metrics.Percent(s.MajorMinor.Mean()), metrics.Percent(s.Quality.Mean()), metrics.Percent(s.Bass.Mean()),
				metrics.Fixed(s.Changes.Mean(), 2), metrics.Fixed(s.Different.Mean(), 2), inBars)
		}
		var timelines ChartScore
		for _, t := range all[source] {
			timelines.add(t.labels, t.timeline)
		}
		charts := all.Score(source, costs)
		add("timeline", timelines, "")
		add("chart", charts, fmt.Sprint(charts.InBars.Sum))
	}
	return table
}

// objective is a mean over the sources of the four accuracies, less a cost for more changes or different chords than
// the labels have. Rendered sources count for less.
func (all ChartTrials) objective(costs chart.Costs) float64 {
	const excessCost, renderedShare = 0.1, 0.2
	var mean metrics.Mean
	for _, source := range slices.Sorted(maps.Keys(all)) {
		s, weight := all.Score(source, costs), 1.0
		if all[source][0].rendered {
			weight = renderedShare
		}
		var accuracy metrics.Mean
		for _, part := range []metrics.Mean{s.Root, s.MajorMinor, s.Quality, s.Bass} {
			accuracy.Merge(part)
		}
		excess := max(s.Changes.Mean()-1, 0) + max(s.Different.Mean()-1, 0)
		if score := accuracy.Mean() - excessCost*excess; !math.IsNaN(score) {
			mean.Add(score, weight)
		}
	}
	return mean.Mean()
}

// Fit improves some costs by coordinate ascent, in steps of half and then of a fifth of each.
func (all ChartTrials) Fit(ctx context.Context, c chart.Costs) (chart.Costs, error) {
	const minGain = 1e-4
	best := all.objective(c)
	for _, ratio := range []float64{1.5, 1.2} {
		for _, value := range []*float64{
			&c.Chord, &c.Downbeat, &c.Middle, &c.Beat, &c.Triad, &c.Omitted, &c.Added, &c.Bass, &c.LaterBass, &c.Shared,
		} {
			start := *value
			for _, factor := range []float64{ratio, 1 / ratio} {
				for improving := *value == start; improving && ctx.Err() == nil; {
					before := *value
					*value = math.Round(before*factor*100) / 100
					score := all.objective(c)
					if improving = score > best+minGain; improving {
						best = score
					} else {
						*value = before
					}
				}
			}
		}
	}
	return c, ctx.Err()
}
