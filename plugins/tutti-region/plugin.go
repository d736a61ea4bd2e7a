package main

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "region",
		Title:   "Likeness to the world's song styles",
		Version: sdk.Version,
		Options: []sdk.Option{
			{Name: "model", Help: "weights made by tutti region train", File: true},
			{
				Name: "numbers", Help: "what a number in a table's cell is", Default: string(canto.Detect),
				Choices: []string{string(canto.Detect), string(canto.StateNumbers), string(canto.BitMasks)},
			},
		},
	},
	Load: load,
}

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := region.Load(options["model"])
	if err != nil {
		return nil, err
	}
	return serve(model, canto.Numbers(options["numbers"])), nil
}

func serve(model *region.Model, numbers canto.Numbers) *sdk.Model {
	return sdk.AcceptSolo(&sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version,
			Inputs: []sdk.Input{
				{Medium: features.MIDI, Features: model.Features, Cadence: features.Cadence{Every: liveStep}},
				{Medium: features.Table},
			},
			Outputs: []sdk.Output{model.Output()},
		},
		Start: func(session sdk.Session) sdk.Listener {
			if session.Medium == features.Table {
				return &tableListener{model: model, numbers: numbers}
			}
			return &noteListener{piece: model.NewSession(), session: session}
		},
	})
}
