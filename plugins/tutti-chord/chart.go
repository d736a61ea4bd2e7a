package main

import (
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/plugins/internal/rhythmplugin"
	"github.com/tutti-midi/tutti/plugins/tutti-chord/internal/sheet"
)

const (
	mostSemitones           = 11
	fullChords, plainChords = "full", "simple"
)

// chartOffer offers the usual tunings, and starts from the one that the plugin was loaded with.
func chartOffer(tuning string) *sdk.ChartOffer {
	tunings := usualTunings
	if !slices.Contains(tunings, tuning) {
		tunings = append([]string{tuning}, tunings...)
	}
	return &sdk.ChartOffer{Outputs: chart.Outputs, Options: []sdk.Option{
		{
			Name: "transpose", Help: "semitones up or down", Default: "0",
			Choices: numbers(-mostSemitones, mostSemitones),
		},
		{Name: "capo", Help: "the capo's fret", Default: "0", Choices: numbers(0, mostSemitones)},
		{
			Name: "chords", Help: "simple keeps to triads and dominant sevenths", Default: fullChords,
			Choices: []string{fullChords, plainChords},
		},
		{Name: "tuning", Help: "the ukulele's tuning", Default: tuning, Choices: tunings},
	}}
}

func numbers(from, to int) (all []string) {
	for n := from; n <= to; n++ {
		all = append(all, strconv.Itoa(n))
	}
	return all
}

func (m *ukuleleModel) chart(request *sdk.ChartRequest) (*sdk.Chart, error) {
	s := sheet.Sheet{Title: request.Title, Instrument: &m.instrument}
	if tuning, err := ukulele.ParseTuning(request.Options["tuning"]); err == nil && tuning != m.instrument.Tuning {
		s.Instrument = &ukulele.Instrument{Tuning: tuning}
	}
	song, err := chart.NewSong(request)
	if err == nil {
		s.Chart, err = song.Chart(chart.Fitted, request.Options["chords"] == plainChords)
	}
	if err != nil {
		return &sdk.Chart{Title: request.Title, Abstain: err.Error()}, nil
	}
	s.Transpose, _ = strconv.Atoi(request.Options["transpose"]) // the host has checked the choices
	s.Capo, _ = strconv.Atoi(request.Options["capo"])
	return s.View()
}

// withRhythm gives an engine in this process the beats that its charts need.
func withRhythm(e *engine.Engine) (*engine.Engine, error) {
	rhythm, err := engine.InProcess(rhythmplugin.Plugin, nil)
	e.Hidden = append(e.Hidden, rhythm)
	return e, err
}
