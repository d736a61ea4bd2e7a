// Package rhythmplugin is the plugin that tutti-rhythm serves. The chord plugin's commands run it too, for their bars.
package rhythmplugin

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/rhythm"
)

// Plugin finds the tempo, the metre and the beats.
var Plugin = sdk.Plugin{
	Info: sdk.Info{
		Name:    "rhythm",
		Title:   "Tempo, metre, beats and bars",
		Version: sdk.Version,
		Options: []sdk.Option{{Name: "model", Help: "weights made by tutti rhythm train", File: true}},
	},
	Load: load,
}

var cadence = features.Cadence{Every: 0.05} // frames on a timer never compete with a key's answer

func load(options sdk.Options) (*sdk.Model, error) {
	model, err := rhythm.Load(options["model"])
	if err != nil {
		return nil, err
	}
	m := &sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version,
			Inputs: []sdk.Input{{
				Medium:   features.MIDI,
				Features: []features.ID{features.Events, features.TempoMap, features.Beat},
				Cadence:  cadence,
			}},
			Outputs: []sdk.Output{
				{ID: rhythm.TempoOutput, Title: "Tempo", Kind: sdk.Number, Min: 30, Max: 240, Unit: "bpm"},
				{ID: rhythm.MetreOutput, Title: "Metre", Kind: sdk.Class},
				{
					ID: rhythm.BeatOutput, Title: "Beat", Kind: sdk.Number, Scope: sdk.TimelineOnly, Min: 1, Max: 4,
					Hint: &sdk.Hint{Show: sdk.Pulse},
				},
			},
		},
		Start: func(session sdk.Session) sdk.Listener {
			if session.Medium == features.Audio {
				return newAudioListener(model, session)
			}
			return newListener(model, session)
		},
	}
	if !model.HearsAudio() {
		return m, nil
	}
	m.Inputs = append(m.Inputs, sdk.Input{Medium: features.Audio, Features: rhythm.AudioFeatures, Cadence: cadence})
	return sdk.MusicOnly(m), nil
}
