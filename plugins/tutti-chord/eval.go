package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
)

type evalVerb struct {
	dataset.EvalFlags
}

// modes are the ways to hear a piece.
var modes = [...]struct {
	name    string
	options engine.Options
}{{"file", engine.Options{Timeline: true}}, {"live", engine.Options{AsLive: true}}}

// result is the score of a source's pieces in each mode.
type result struct {
	source string
	pieces int
	scores [len(modes)]chord.Score
}

func (v *evalVerb) Run(ctx context.Context) error {
	_, items, err := v.Open()
	if err != nil {
		return err
	}
	if items, err = chord.Labelled(items); err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	results, err := evaluate(ctx, e, items)
	if !dataset.Fatal(err) {
		fmt.Print(tabulate(results))
	}
	return err
}

func evaluate(ctx context.Context, e *engine.Engine, items []*dataset.Item) ([]result, error) {
	return dataset.MapMIDI(ctx, items, func(item *dataset.Item, file *midifile.File) (result, error) {
		truth, err := chord.ReadTruth(item)
		if err != nil {
			return result{}, err
		}
		return score(ctx, e, engine.MIDI(file.Events(), &file.Grid), truth, cmp.Or(item.Get("source"), "all"))
	})
}

func score(ctx context.Context, e *engine.Engine, piece engine.Piece, truth chord.Truth, source string) (result, error) {
	r := result{source: source, pieces: 1}
	for i, mode := range modes {
		report, err := e.Classify(ctx, piece, mode.options)
		if err != nil {
			return r, err
		}
		r.scores[i] = truth.Score(report)
	}
	return r, nil
}

func tabulate(results []result) *metrics.Table {
	totals := map[string]result{}
	for _, r := range results {
		total := totals[r.source]
		total.pieces += r.pieces
		for i := range modes {
			total.scores[i].Merge(r.scores[i])
		}
		totals[r.source] = total
	}
	table := metrics.NewTable("source", "heard", "pieces", "root %", "maj-min %", "quality %", "names/chord", "local key %", "main key", "sure %")
	for _, source := range slices.Sorted(maps.Keys(totals)) {
		for i, s := range totals[source].scores {
			table.Add(source, modes[i].name, totals[source].pieces,
				metrics.Percent(s.Root.Mean()), metrics.Percent(s.MajorMinor.Mean()), metrics.Percent(s.Quality.Mean()),
				metrics.Fixed(s.Changes.Mean(), 2), metrics.Percent(s.LocalKey.Mean()),
				fmt.Sprintf("%.0f/%.0f", s.Key.Sum, s.Key.Weight), metrics.Percent(s.KeyConfidence.Mean()))
		}
	}
	return table
}
