package main

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/emotion"
)

// The outputs that a target adds.
const (
	distanceOutput = "distance"
	phraseOutput   = "phrase"
)

var plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "emotion",
		Title:   "Valence and arousal",
		Version: sdk.Version,
		Options: []sdk.Option{
			{Name: "model", Help: "weights made by tutti emotion train", File: true},
			{Name: "memory", Help: "off judges each half second of audio by itself",
				Default: "on", Choices: []string{"on", "off"}},
			{Name: "target", Help: "a mood to practise: happy, tense, sad, calm, or VALENCE,AROUSAL",
				Changeable: true, Suggestions: emotion.Words},
		},
	},
	Load: load,
}

// ungated is the plugin without its gate for music, for experiments on plain tones and on loops.
func ungated() sdk.Plugin { return sdk.Plugin{Info: plugin.Info, Load: loadForAnySound} }

// load keeps a model to music, unless its weights come from before the regressor and so have always rated any sound.
func load(options sdk.Options) (*sdk.Model, error) {
	model, err := loadForAnySound(options)
	if err == nil && slices.Contains(model.Input(features.Audio).Features, features.Level) {
		model = sdk.MusicOnly(model)
	}
	return model, err
}

func loadForAnySound(options sdk.Options) (*sdk.Model, error) {
	target, err := parseTarget(options["target"])
	if err != nil {
		return nil, &sdk.OptionError{Reason: "option target: " + err.Error()}
	}
	model, err := emotion.Load(options["model"])
	if err != nil {
		return nil, err
	}
	return &sdk.Model{
		Spec: spec(model, target),
		Start: func(session sdk.Session) sdk.Listener {
			return newListener(model, session, options["memory"] == "on", target)
		},
	}, nil
}

// parseTarget returns nil for no target.
func parseTarget(text string) (*emotion.Mood, error) {
	if text == "" {
		return nil, nil
	}
	mood, err := emotion.ParseMood(text)
	return &mood, err
}

// hints returns those that follow the target, by output. Without one, its outputs are out of the way.
func hints(target *emotion.Mood) map[string]*sdk.Hint {
	plane := &sdk.Hint{
		Show: sdk.Plane, X: emotion.Axes[emotion.Valence], Y: emotion.Axes[emotion.Arousal], Corners: emotion.Words,
		Option: "target",
	}
	practice := &sdk.Hint{Show: sdk.Detail}
	if target != nil {
		plane.Target, practice = target[:], nil
	}
	return map[string]*sdk.Hint{emotion.QuadrantOutput: plane, distanceOutput: practice, phraseOutput: practice}
}

func spec(model *emotion.Model, target *emotion.Mood) sdk.Spec {
	valence, arousal := emotion.Axes[emotion.Valence], emotion.Axes[emotion.Arousal]
	hint, distanceScope := hints(target), sdk.Everywhere
	if target == nil {
		distanceScope = sdk.TimelineOnly // only a player can still set one
	}
	return sdk.Spec{
		Version: model.Version,
		Inputs: []sdk.Input{
			{Medium: features.MIDI, Features: []features.ID{features.Notes, model.Phrases},
				Cadence: features.Cadence{Every: emotion.NoteStep}},
			model.AudioInput(),
		},
		Outputs: []sdk.Output{
			{ID: valence, Title: "Valence", Kind: sdk.Number, Min: -1, Max: 1,
				Help: "How pleasant the music feels, from -1 (sad or tense) to 1 (happy or calm)."},
			{ID: arousal, Title: "Arousal", Kind: sdk.Number, Min: -1, Max: 1,
				Help: "How much energy the music has, from -1 (sad or calm) to 1 (happy or tense)."},
			{ID: emotion.QuadrantOutput, Title: "Mood", Kind: sdk.Class,
				Labels: emotion.Quadrants, Names: emotion.Words, Hint: hint[emotion.QuadrantOutput]},
			{ID: distanceOutput, Title: "Off target", Kind: sdk.Number, Max: 1.5,
				Scope: distanceScope, Hint: hint[distanceOutput]},
			{ID: phraseOutput, Title: "Last phrase", Kind: sdk.Text, Scope: sdk.TimelineOnly, Hint: hint[phraseOutput]},
		},
	}
}
