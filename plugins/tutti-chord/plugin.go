package main

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord"
)

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "chord",
		Title:   "Chords and key",
		Version: sdk.Version,
		Options: append([]sdk.Option{{Name: "model", Help: "weights made by tutti chord train", File: true}}, ukuleleOptions...),
	},
	Load: load,
}

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := chord.Load(options["model"])
	if err != nil {
		return nil, err
	}
	board, err := loadFretboard(options)
	if err != nil {
		return nil, err
	}
	music.NameClasses(0, 0) // builds its table, which the first key should not wait for
	return &sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version + "+" + board.network.Version(),
			Inputs:  []sdk.Input{input(features.MIDI), input(features.Audio)},
			Outputs: append([]sdk.Output{
				{ID: chord.ChordOutput, Title: "Chord", Kind: sdk.Class, Hint: &sdk.Hint{Show: sdk.Headline}},
				keyOutput(),
			}, board.outputs()...),
		},
		Start: func(session sdk.Session) sdk.Listener { return newListener(model, board, session) },
	}, nil
}

func input(medium features.Medium) sdk.Input {
	return sdk.Input{Medium: medium, Features: []features.ID{chord.Inputs[medium]}}
}

func keyOutput() sdk.Output {
	output := sdk.Output{ID: chord.KeyOutput, Title: "Key", Kind: sdk.Class}
	for index := range music.KeyCount {
		key := music.KeyAt(index)
		output.Labels, output.Names = append(output.Labels, key.String()), append(output.Names, key.Display())
	}
	return output
}
