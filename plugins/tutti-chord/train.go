package main

import (
	"cmp"
	"context"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/dataset"
)

type trainVerb struct {
	dataset.TrainFlags
	Steps int `default:"30000" help:"Steps of learning, each on four excerpts as notes and two as sound."`
}

func (v *trainVerb) Run(ctx context.Context) error {
	if v.Steps < 1 {
		return command.Usage("--steps must be at least 1")
	}
	set, err := v.Open()
	if err != nil {
		return err
	}
	model, badFiles := chord.Train(ctx, set, chord.Training{Steps: v.Steps, Seed: v.Seed, Checkpoint: v.Checkpoint})
	if dataset.Fatal(badFiles) {
		return badFiles
	}
	weights, err := model.Encode()
	if err != nil {
		return err
	}
	return cmp.Or(v.Write(weights), badFiles)
}
