package main

import (
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/style"
)

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "style",
		Title:   "Musical style",
		Version: sdk.Version,
		Options: []sdk.Option{{Name: "model", Help: "weights made by tutti style train", File: true}},
	},
	Load: load,
}

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := style.Load(options["model"])
	if err != nil {
		return nil, err
	}
	return &sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version,
			Inputs:  []sdk.Input{{Medium: features.MIDI, Features: []features.ID{features.Notes}, Cadence: features.Cadence{Every: liveStep}}},
			Outputs: outputs(model),
		},
		Start: func(session sdk.Session) sdk.Listener { return newListener(model, session) },
	}, nil
}

func outputs(model *style.Model) []sdk.Output {
	var all []sdk.Output
	for i, question := range model.Asked() {
		output := sdk.Output{ID: question.ID, Title: capitalised(strings.ReplaceAll(question.ID, "_", " ")), Kind: sdk.Class, Labels: question.Labels}
		switch {
		case i == 0:
			output.Hint = &sdk.Hint{Show: sdk.History}
		case question.ID == style.Composer:
			output.Title = "Sounds most like"
		}
		if i > 0 && question.ID == style.School || arePeriods(question.Labels) {
			for _, label := range question.Labels {
				output.Names = append(output.Names, capitalised(label))
			}
		}
		all = append(all, output)
	}
	return all
}

func arePeriods(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(style.Periods, label) })
}

// capitalised takes a word in ASCII.
func capitalised(word string) string {
	first := min(len(word), 1)
	return strings.ToUpper(word[:first]) + word[first:]
}
