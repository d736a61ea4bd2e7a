package main

import (
	"context"

	"github.com/tutti-midi/tutti/models/chord/ukulele/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainUkuleleVerb struct {
	cli.ModelFlags
	Steps cli.Count `default:"30000" help:"Steps of learning."`
}

func (v *trainUkuleleVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) { return train.Train(ctx, m, v.Seed, int(v.Steps)) })
}
