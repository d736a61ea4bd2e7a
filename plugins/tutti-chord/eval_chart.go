package main

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/chord/train"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
)

type chartFlags struct {
	Charts bool `help:"Score the charts that sheet writes, beside the timelines."`
	Fit    bool `help:"With --charts, first fit the charts' costs to the split, and print them."`
}

// Validate is called by the command line's parser.
func (v *evalVerb) Validate() error {
	if v.Fit && (!v.Charts || v.Split != dataset.Train && v.Split != dataset.Valid) {
		return command.Usage("--fit needs --charts, and the split train or valid")
	}
	return nil
}

func (f chartFlags) scoreCharts(
	ctx context.Context, m monitor.Monitor, e *train.Evaluation, items []*dataset.Item,
) error {
	if _, err := withRhythm(e.Engine); err != nil {
		return err
	}
	trials, err := e.ChartTrials(ctx, m, items)
	if err != nil {
		return err
	}
	costs := chart.Fitted
	if f.Fit {
		if costs, err = trials.Fit(ctx, costs); err != nil {
			return err
		}
		fmt.Printf("%+v\n\n", costs)
	}
	_, err = fmt.Print(trials.Table(costs))
	return err
}
