package main

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct {
	cli.EvalFlags
	Live   bool   `help:"Score the files as if they were being played, with no grid and no look-ahead."`
	NoGrid bool   `help:"Hide the files' tempos and time signatures."`
	By     string `default:"source" placeholder:"COLUMN" help:"Give a row for each value of this column."`
}

func (*evalVerb) Help() string {
	return `Examples:

  tutti rhythm eval songs --model my.weights
  tutti rhythm eval DATA/band --only grid=free --live`
}

func (v *evalVerb) Run(ctx context.Context) error {
	_, items, err := v.Open()
	if err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	condition := train.WithGrid
	switch {
	case v.Live:
		condition = train.Live
	case v.NoGrid:
		condition = train.WithoutGrid
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		evaluations, err := train.Evaluate(ctx, m, e, items, condition)
		if err == nil {
			fmt.Print(train.Tabulate(evaluations, v.By))
		}
		return err
	})
}
