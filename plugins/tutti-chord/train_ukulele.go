package main

import (
	"context"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/dataset"
)

type trainUkuleleVerb struct {
	Out   string        `required:"" placeholder:"FILE" help:"Where to write the model."`
	Force bool          `help:"Replace the file if it exists."`
	Seed  uint64        `default:"1" help:"Seed of the random numbers."`
	Steps dataset.Count `default:"30000" help:"Steps of learning."`
}

func (v *trainUkuleleVerb) Run(ctx context.Context) error {
	if err := command.CheckFree(v.Out, v.Force); err != nil {
		return err
	}
	weights, err := ukulele.Train(ctx, v.Seed, int(v.Steps))
	if err != nil {
		return err
	}
	return (&dataset.TrainFlags{Out: v.Out, Force: v.Force}).Write(weights)
}
