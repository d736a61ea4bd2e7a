package main

import (
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/style/sound"
)

// loadSound loads a model that was trained on recordings.
func loadSound(path string) (*sdk.Model, error) {
	model, err := sound.Load(path)
	if err != nil {
		return nil, err
	}
	return &sdk.Model{
		Spec: sdk.Spec{
			Version: model.Version,
			Inputs:  []sdk.Input{{Medium: features.Audio, Features: clip.Measures, Cadence: clip.Cadence}},
			Outputs: []sdk.Output{{
				ID: model.Output, Title: capitalised(strings.ReplaceAll(model.Output, "_", " ")),
				Kind: sdk.Class, Labels: model.Labels, Hint: &sdk.Hint{Show: sdk.History},
			}},
		},
		Start: func(session sdk.Session) sdk.Listener {
			return &soundListener{model: model, timeline: session.Timeline}
		},
	}, nil
}

type soundListener struct {
	model    *sound.Model
	segments clip.Segments
	whole    sound.Scores

	timeline bool
	recent   clip.Recent
}

func (l *soundListener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for window := range clip.Windows(frame.Feature) {
		l.model.AddWindows(&l.whole, l.segments.Add(window))
		if l.timeline {
			l.recent.Add(window, sound.RecentWindows)
			var scores sound.Scores
			l.model.AddWindows(&scores, l.recent.Windows)
			p := l.model.Predict(&scores, l.model.Recent)
			p.Time = window.Time
			answers.Add(p)
		}
	}
	if frame.End {
		l.model.AddWindows(&l.whole, l.segments.Rest())
		answers.Summarise(l.model.Predict(&l.whole, l.model.Whole))
	}
	return nil
}
