package main

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

const scaleOutput, numeralOutput = "scale", "numeral"

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "chord",
		Title:   "Chords and key",
		Version: sdk.Version,
		Options: []sdk.Option{
			{Name: "model", Help: "weights made by tutti chord train", File: true},
			{
				Name: "tuning", Default: "standard", Help: "the ukulele's tuning: " + ukulele.TuningForms,
				Changeable: true, Suggestions: usualTunings,
			},
			{
				Name: "key", Help: "a fixed key or scale, such as G, Em or D dorian, in place of the one that is heard",
				Changeable: true, Suggestions: keyOutput().Names,
			},
			{Name: "network", Help: "weights made by tutti chord train-ukulele", File: true},
		},
	},
	Load: load,
}

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := chord.Load(options["model"])
	if err != nil {
		return nil, err
	}
	uke, err := loadUkulele(options)
	if err != nil {
		return nil, err
	}
	fixed, err := parseFixedKey(options["key"])
	if err != nil {
		return nil, &sdk.OptionError{Reason: err.Error()}
	}
	scale := sdk.Output{ID: scaleOutput, Title: "Scale", Kind: sdk.Text}
	if !model.HasKeyFinder() {
		scale.Scope = sdk.TimelineOnly // a stored table of such a model's summaries has no column for it
	}
	return &sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version + "+" + uke.network.Version(),
			Inputs:  []sdk.Input{input(model, features.MIDI), input(model, features.Audio)},
			Outputs: append([]sdk.Output{
				{ID: chord.ChordOutput, Title: "Chord", Kind: sdk.Class,
					Hint: &sdk.Hint{Show: sdk.Headline, Key: chord.KeyOutput}},
				keyOutput(),
				scale,
				{ID: numeralOutput, Title: "Numeral", Kind: sdk.Text, Scope: sdk.TimelineOnly,
					Help: "The chord's step in the scale: I stands on the first note and V on the fifth. " +
						"Small letters are minor chords, and V/V is the dominant of V."},
			}, uke.outputs()...),
			Chart: chartOffer(options["tuning"]),
		},
		Start:   func(session sdk.Session) sdk.Listener { return newListener(model, uke, fixed, session) },
		Charter: uke.chart,
	}, nil
}

func input(model *chord.Model, medium features.Medium) sdk.Input {
	return sdk.Input{Medium: medium, Features: model.Config.Inputs(medium)}
}

func keyOutput() sdk.Output {
	output := sdk.Output{ID: chord.KeyOutput, Title: "Key", Kind: sdk.Class}
	for index := range music.KeyCount {
		key := music.KeyAt(index)
		output.Labels, output.Names = append(output.Labels, key.String()), append(output.Names, key.Display())
	}
	return output
}
