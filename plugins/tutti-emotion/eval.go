package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/train"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct{ cli.EvalFlags }

func (*evalVerb) Help() string {
	return `Examples:

  tutti emotion eval moods --model my.weights
  tutti emotion eval DATA/emotion --split valid`
}

func (v *evalVerb) Run(ctx context.Context) error {
	data, midi, recordings, err := openSplit(&v.EvalFlags)
	if err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		results, err := train.Evaluate(ctx, m, data, slices.Concat(recordings, midi), e)
		if err == nil {
			if values := valueTable(results); values.Len() > 0 {
				fmt.Println(values)
			}
			fmt.Println(quadrantTable(results))
			fmt.Println("The constant answers the train split's mean, or its commonest quadrant. Its r and CCC are 0.")
		}
		return err
	})
}

func openSplit(flags *cli.EvalFlags) (data *train.Data, midi, recordings []*dataset.Item, err error) {
	if data, err = openData(flags.Data); err != nil {
		return nil, nil, nil, err
	}
	items, err := flags.Items(data.Set)
	midi, recordings = train.ByMedium(items)
	return data, midi, recordings, err
}

func valueTable(results []*train.Evaluation) *metrics.Table {
	table := metrics.NewTable("source", "rated", "axis", "ratings", "r", "CCC", "RMSE", "constant's RMSE")
	add := func(source, rated string, ours, constant train.Pairs) {
		for axis, name := range emotion.Axes {
			if truth, predicted := ours.Truth[axis], ours.Predicted[axis]; len(truth) > 0 {
				table.Add(source, rated, name, len(truth),
					metrics.Pearson(truth, predicted), metrics.CCC(truth, predicted),
					metrics.RMSE(truth, predicted), metrics.RMSE(truth, constant.Predicted[axis]))
			}
		}
	}
	for _, r := range results {
		add(r.Source, "moments", r.Engines[0].Dynamic, r.Constant.Dynamic)
		add(r.Source, "whole", r.Engines[0].Static, r.Constant.Static)
	}
	return table
}

func quadrantTable(results []*train.Evaluation) *metrics.Table {
	table := metrics.NewTable("source", "pieces", "quadrant %", "constant",
		"valence sign %", "constant", "arousal sign %", "constant", "ECE")
	for _, r := range results {
		ours, row := &r.Engines[0], []any{r.Source, r.Constant.Pieces}
		for _, accuracy := range []metrics.Mean{
			ours.Quadrant, r.Constant.Quadrant, ours.Signs[0], r.Constant.Signs[0], ours.Signs[1], r.Constant.Signs[1],
		} {
			row = append(row, metrics.Percent(accuracy.Mean()))
		}
		table.Add(append(row, ours.Calibration.ECE())...)
	}
	return table
}
