package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/melody"
)

type trainVerb struct {
	dataset.TrainFlags
	Epochs  int    `default:"24" help:"Passes over the training tunes."`
	Without string `placeholder:"COLLECTION" help:"Leave out a collection, to see how the model does on a tradition that it has not met."`
}

const mostEpochs = 1000

func (v *trainVerb) Run(ctx context.Context) error {
	if v.Epochs < 1 || v.Epochs > mostEpochs {
		return command.Usage("--epochs must be from 1 to %d", mostEpochs)
	}
	set, err := v.Open()
	if err != nil {
		return err
	}
	if _, err := set.Split(dataset.Train); err != nil {
		return err
	}
	leftOut := func(item *dataset.Item) bool { return melody.Collection(item) == v.Without }
	if v.Without != "" && !slices.ContainsFunc(set.Items, leftOut) {
		return command.Usage("%s has no collection %q", v.Data, v.Without)
	}
	tunes, badFiles := melody.ReadTunes(ctx, dataset.Filter(set.Items, func(item *dataset.Item) bool {
		return !leftOut(item) && (item.Split == dataset.Train || item.Split == dataset.Valid)
	}))
	if dataset.Fatal(badFiles) {
		return badFiles
	}
	train := melody.InSplit(tunes, dataset.Train)
	if len(train) == 0 {
		return fmt.Errorf("%s leaves no tunes to train on", v.Data)
	}
	training := melody.Training{Name: "melody", Epochs: v.Epochs, Seed: v.Seed, Checkpoint: v.Checkpoint}
	weights, err := training.Train(ctx, train, melody.InSplit(tunes, dataset.Valid))
	if err != nil {
		return err
	}
	return cmp.Or(v.Write(weights), badFiles)
}
