package main

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/melody/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct {
	cli.EvalFlags
	Live      bool    `help:"Score the tunes as if they were being played, without the files' grids."`
	Transpose int     `placeholder:"SEMITONES" help:"Move the tunes up or down."`
	Speed     float64 `default:"1" help:"Play the tunes so many times as fast."`
	Jitter    float64 `placeholder:"MS" help:"Move each note in time, with this standard deviation."`
}

func (*evalVerb) Help() string {
	return `Examples:

  tutti melody eval tunes --model my.weights
  tutti melody eval DATA/melody --live --jitter 20`
}

func (v *evalVerb) Run(ctx context.Context) error {
	if !(v.Speed >= 0.1 && v.Speed <= 10 && v.Jitter >= 0 && v.Jitter <= 1000) {
		return command.Usage("--speed must be from 0.1 to 10, and --jitter from 0 to 1000")
	}
	_, items, err := v.Open()
	if err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	augmentation := train.Augmentation{Transpose: v.Transpose, Speed: v.Speed, Jitter: v.Jitter / 1000}
	return cli.Monitored(func(m monitor.Monitor) error {
		evaluations, err := train.Evaluate(ctx, m, e, items, augmentation, v.Live)
		if err == nil {
			fmt.Print(train.Tabulate(evaluations))
		}
		return err
	})
}
