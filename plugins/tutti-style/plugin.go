package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/sound"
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
	if other, ok := errors.AsType[nn.KindError](err); ok && other.Kind == sound.Kind {
		return loadSound(options["model"])
	}
	if errors.Is(err, style.ErrTokenizer) {
		err = command.Hint(err, "train the model again with this version")
	}
	if err != nil {
		return nil, err
	}
	return describe(model), nil
}

func describe(model *style.Model) *sdk.Model {
	input := sdk.Input{Medium: features.MIDI, Features: model.Features()}
	input.Cadence.Every = liveStep
	return &sdk.Model{
		Spec:  sdk.Spec{Version: model.Version, Inputs: []sdk.Input{input}, Outputs: outputs(model)},
		Start: func(session sdk.Session) sdk.Listener { return newListener(model, session) },
	}
}

func outputs(model *style.Model) []sdk.Output {
	var all []sdk.Output
	for i, head := range model.OutputHeads() {
		title := capitalised(strings.ReplaceAll(head.ID, "_", " "))
		output := sdk.Output{ID: head.ID, Title: title, Kind: sdk.Class, Labels: head.Labels}
		switch {
		case i == 0:
			output.Hint = &sdk.Hint{Show: sdk.History}
		case head.ID == style.Composer:
			output.Title = "Sounds most like"
		}
		if i > 0 && head.ID == style.School || arePeriods(head.Labels) || i == 0 && model.Genre != nil {
			for _, label := range head.Labels {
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
