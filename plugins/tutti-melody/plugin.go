package main

import (
	"strconv"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/melody"
)

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "melody",
		Title:   "The next note, and how typical a tune is",
		Version: sdk.Version,
		Options: []sdk.Option{{Name: "model", Help: "weights made by tutti melody train", File: true}},
	},
	Load: load,
}

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := melody.Load(options["model"])
	if err != nil {
		return nil, err
	}
	return sdk.AcceptSolo(&sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version,
			Inputs: []sdk.Input{
				{Medium: features.MIDI, Features: []features.ID{model.Feature, features.Grid, features.Beat}},
			},
			Outputs: outputs(),
		},
		Start: func(session sdk.Session) sdk.Listener { return newListener(model, session) },
	}), nil
}

// longestDuration is the last label of next_duration, which includes all longer ones.
const longestDuration = 16

func outputs() []sdk.Output {
	detail := func(id, title string, labels []string) sdk.Output {
		hint := &sdk.Hint{Show: sdk.Detail}
		return sdk.Output{ID: id, Title: title, Kind: sdk.Class, Scope: sdk.TimelineOnly, Labels: labels, Hint: hint}
	}
	classes := mapStrings(12, func(i int) string { return music.PitchClass(i).String() })
	durations := mapStrings(longestDuration, func(i int) string { return strconv.Itoa(i + 1) })
	durations[longestDuration-1] += "+"
	return []sdk.Output{
		{
			ID: melody.PitchOutput, Title: "Next note", Kind: sdk.Class, Scope: sdk.TimelineOnly,
			Hint: &sdk.Hint{Show: sdk.Pitches}, Labels: mapStrings(128, strconv.Itoa),
			Names: mapStrings(128, func(i int) string { return music.Pitch(i).String() }),
		},
		{
			ID: melody.SurpriseOutput, Title: "Surprise", Kind: sdk.Number, Max: 10, Unit: "bits",
			Hint: &sdk.Hint{Show: sdk.OnNote},
			Help: "How unexpected a note was. At 1 bit it had one chance in two, and each further bit halves that.",
		},
		{
			ID: melody.TypicalityOutput, Title: "Typicality", Kind: sdk.Number, Max: 100, Unit: "%",
			Help: "The share of the model's training tunes that are more surprising than this one. " +
				"High means predictable, which is neither good nor bad.",
		},
		detail(melody.ClassOutput, "Next pitch class", classes),
		detail(melody.IntervalOutput, "Next interval", melody.IntervalLabels[:]),
		detail(melody.DurationOutput, "Sixteenths to go", durations),
		detail(melody.BeginOutput, "Note begins next", []string{"no", melody.Yes}),
		detail(melody.ChangeOutput, "Pitch changes next", []string{"no", melody.Yes}),
	}
}

func mapStrings(count int, text func(int) string) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = text(i)
	}
	return all
}
