package main

import (
	"cmp"
	"context"

	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/dataset"
)

type trainVerb struct {
	dataset.TrainFlags
	dataset.Selection
	Steps dataset.Count `default:"30000" help:"Steps of learning, each on four excerpts as notes and two as sound."`
}

func (*trainVerb) Help() string {
	return `Examples:

  tutti chord train songs --out my.weights    # songs/a.mid, songs/a.chords.lab
  tutti classify --set chord.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	set, err := v.Open()
	if err != nil {
		return err
	}
	if set.Items, err = v.Narrow(set, set.Items); err != nil {
		return err
	}
	model, badFiles := chord.Train(ctx, set, chord.Training{Steps: int(v.Steps), Seed: v.Seed, Checkpoint: v.Checkpoint})
	if dataset.Fatal(badFiles) {
		return badFiles
	}
	weights, err := model.Encode()
	if err != nil {
		return err
	}
	return cmp.Or(v.Write(weights), badFiles)
}
