package main

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/models/chord/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct {
	cli.EvalFlags
	Render bool `help:"Score the MIDI files as audio, rendered with fluidsynth, and add strums and single chords."`
	cli.SynthFlag
	chartFlags
}

func (*evalVerb) Help() string {
	return `Examples:

  tutti chord eval songs --model my.weights
  tutti chord eval DATA/chord --only source=pop909 --render`
}

func (v *evalVerb) Run(ctx context.Context) error {
	var synth *render.Synth
	if v.Render {
		synth = new(v.Synth())
		if err := synth.Check(); err != nil {
			return err
		}
	}
	_, items, err := v.Open()
	if err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		evaluation := train.NewEvaluation(e, synth)
		if v.Charts {
			return withLabelsHint(v.scoreCharts(ctx, m, evaluation, items))
		}
		err := evaluation.AddItems(ctx, m, items)
		if err == nil && v.Render {
			err = evaluation.AddStrums(ctx, v.Split)
		}
		if err != nil {
			return withLabelsHint(err)
		}
		fmt.Print(evaluation.Table())
		if !v.Render {
			return nil
		}
		singles, err := evaluation.SingleChords(ctx, v.Split)
		if err == nil {
			fmt.Print("\n", singles)
		}
		return err
	})
}
