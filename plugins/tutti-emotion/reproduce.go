package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/paper"
	"github.com/tutti-midi/tutti/models/emotion/train"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type reproduceVerb struct {
	cli.EvalFlags
	Plot  string `default:"emotion-probes.svg" placeholder:"FILE" help:"Where to plot the probes (${default})."`
	Force bool   `help:"Replace the plot if it exists."`
}

func (v *reproduceVerb) Run(ctx context.Context) error {
	plot, err := command.Claim(v.Plot, v.Force, []string{".svg"}, v.Data, v.Model)
	if err != nil {
		return err
	}
	defer plot.Release()
	data, _, recordings, err := openSplit(&v.EvalFlags)
	if err != nil || len(recordings) == 0 {
		return cmp.Or(err, errors.New("the split has no recordings"))
	}
	with, withErr := v.Engine(ungated(), nil)
	without, withoutErr := v.Engine(ungated(), sdk.Options{"memory": "off"})
	if err := cmp.Or(withErr, withoutErr); err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		results, err := train.Evaluate(ctx, m, data, recordings, with, without)
		if err != nil {
			return err
		}
		probes, err := paper.Run(ctx, with, without)
		if err != nil {
			return err
		}
		fmt.Print("Each half second. MSE is on labels from 0 to 1, as in the paper.\n\n", memoryTable(results))
		fmt.Print("\nThe probes, with memory unless stated. Pairs are valence and arousal.\n\n", findingsTable(probes))
		if err = plot.Write(probes.SVG()); err == nil {
			command.Say("wrote %s", v.Plot)
		}
		return err
	})
}

func memoryTable(results []*train.Evaluation) *metrics.Table {
	table := metrics.NewTable("source", "model", "MSE", "valence CCC", "arousal CCC")
	add := func(source, model string, p train.Pairs) {
		var mse, ccc [2]float64
		for axis := range emotion.Axes {
			mse[axis] = math.Pow(metrics.RMSE(p.Truth[axis], p.Predicted[axis])/2, 2)
			ccc[axis] = metrics.CCC(p.Truth[axis], p.Predicted[axis])
		}
		table.Add(source, model, metrics.Fixed((mse[0]+mse[1])/2, 4), ccc[0], ccc[1])
	}
	for _, r := range results {
		add(r.Source, "with memory", r.Engines[0].Dynamic)
		add(r.Source, "without memory", r.Engines[1].Dynamic)
		add(r.Source, "constant", r.Constant.Dynamic)
	}
	table.Add("PMEmo", "the paper's", "0.0451", math.NaN(), math.NaN())
	table.Add("PMEmo", "constant, about", "0.0280", 0.0, 0.0)
	return table
}

func findingsTable(probes paper.Probes) *metrics.Table {
	table := metrics.NewTable("the paper found", "holds", "measured")
	for _, f := range probes.Findings() {
		table.Add(f.Claim, map[bool]string{true: "yes", false: "no"}[f.Holds], f.Measured)
	}
	return table
}
