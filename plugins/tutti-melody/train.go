package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/melody/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	cli.SelectionFlags
	Epochs cli.Count `default:"24" help:"Passes over the training tunes."`
}

// maxEpochs bounds the memory for the batches, which are all planned in advance.
const maxEpochs = 1000

func (*trainVerb) Help() string {
	return `Examples:

  tutti melody train tunes --out my.weights    # tunes/jigs/*.mid, tunes/reels/*.mid
  tutti classify --set melody.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) { return v.train(ctx, m) }, v.Data)
}

func (v *trainVerb) train(ctx context.Context, m monitor.Monitor) ([]byte, error) {
	if v.Epochs > maxEpochs {
		return nil, command.Usage("--epochs must be at most %d", maxEpochs)
	}
	set, err := v.OpenSelected(v.Data)
	if err != nil {
		return nil, err
	}
	tunes, err := train.ReadTunes(ctx, m, dataset.Filter(set.Items, func(item *dataset.Item) bool {
		return item.Split == dataset.Train || item.Split == dataset.Valid
	}))
	if err != nil {
		return nil, err
	}
	options := train.Options{Epochs: int(v.Epochs), Seed: v.Seed, Checkpoint: v.Checkpoint}
	weights, err := train.Train(ctx, m, tunes, options)
	if errors.Is(err, train.ErrNoTunes) {
		err = fmt.Errorf("%s leaves %w", v.Data, err)
	}
	return weights, err
}
