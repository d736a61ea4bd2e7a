package main

import (
	"context"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	More  []string  `arg:"" optional:"" help:"Further data sets."`
	Steps cli.Count `default:"14000" help:"Steps of training, of about 2,300 onsets each."`
}

func (*trainVerb) Help() string {
	return `A file's beats are in NAME.beats.txt beside it, with a time and a place in the bar on each line. A score
without one is labelled by its own tempos and time signatures.

Examples:

  tutti rhythm train songs scores --out my.weights
  tutti classify --set rhythm.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	paths := append([]string{v.Data}, v.More...)
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		var items []*dataset.Item
		for _, path := range paths {
			set, err := dataset.Open(path)
			if err != nil {
				return nil, err
			}
			items = append(items, dataset.Filter(set.Items, train.Reads)...)
		}
		pieces, err := train.ReadPieces(ctx, m, items)
		if err != nil {
			return nil, err
		}
		return train.Config{Steps: int(v.Steps), Seed: v.Seed, Checkpoint: v.Checkpoint}.Train(ctx, m, pieces)
	}, paths...)
}
