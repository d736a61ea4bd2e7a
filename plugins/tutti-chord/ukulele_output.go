package main

import (
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

// ukuleleModel is what all listeners share for the ukulele's outputs.
type ukuleleModel struct {
	instrument ukulele.Instrument
	network    *ukulele.Network
}

func loadUkulele(options sdk.Options) (*ukuleleModel, error) {
	tuning, err := ukulele.ParseTuning(options["tuning"])
	if err != nil {
		return nil, &sdk.OptionError{Reason: err.Error()}
	}
	network, err := ukulele.LoadNetwork(options["network"])
	if err != nil {
		return nil, err
	}
	return &ukuleleModel{ukulele.Instrument{Tuning: tuning}, network}, nil
}

var usualTunings = []string{"standard", "low-g", "baritone"}

func (m *ukuleleModel) hint() *sdk.Hint {
	hint := &sdk.Hint{Show: sdk.Fretboard}
	for _, pitch := range m.instrument.Tuning {
		hint.Tuning = append(hint.Tuning, int(pitch))
	}
	return hint
}

func (m *ukuleleModel) outputs() []sdk.Output {
	return []sdk.Output{
		{
			ID: "quality", Title: "Major or minor", Kind: sdk.Class, Scope: sdk.TimelineOnly,
			Labels: []string{"major", "minor"}, Hint: &sdk.Hint{Show: sdk.Detail},
		},
		{ID: "ukulele", Title: "Ukulele", Kind: sdk.Text, Scope: sdk.TimelineOnly, Hint: m.hint()},
	}
}

// ukuleleOutput formats the ukulele's predictions for one piece.
type ukuleleOutput struct {
	model      *ukuleleModel
	selector   ukulele.Selector
	classifier *ukulele.Classifier // made on the first chord, since a summary needs none
	current    *music.Chord        // the last chord, if its predictions have no end
}

func (m *ukuleleModel) newOutput() *ukuleleOutput {
	return &ukuleleOutput{model: m, selector: ukulele.Selector{Instrument: &m.instrument}}
}

// add predicts for a chord that holds from start. If end is 0, the predictions hold until the chord changes, so they
// are not repeated.
func (o *ukuleleOutput) add(chord music.Chord, start, end float64, answers *sdk.Answers) {
	chord.Bass = 0
	if o.current != nil && *o.current == chord {
		return
	}
	o.current = nil
	if end == 0 {
		o.current = new(chord)
	}
	fingering := sdk.Prediction{Output: "ukulele", Time: start, End: end}
	quality := sdk.Prediction{Output: "quality", Time: start, End: end}
	shape := o.selector.Next(chord)
	switch {
	case shape != nil:
		fingering.Label, fingering.Frets = shape.Frets.String(), shape.Frets[:]
	case chord.Quality == music.NoChord:
		fingering.Abstain = "no chord"
	default:
		fingering.Abstain = "no fingering in this tuning"
	}
	quality.Probabilities, quality.Abstain = o.majorOrMinor(chord, shape)
	answers.Add(fingering)
	answers.Add(quality)
}

// majorOrMinor answers with the chord's third. The network gives the probability if it finds that third in the
// shape. It may not, since frets alone cannot tell C6 from Am7.
func (o *ukuleleOutput) majorOrMinor(chord music.Chord, shape *ukulele.Shape) (_ []float32, abstain string) {
	third := chord.Quality.Third()
	switch {
	case chord.Quality == music.NoChord:
		return nil, "no chord"
	case third == music.NoChord:
		return nil, "no third"
	}
	var major float32
	if third == music.Major {
		major = 1
	}
	if shape != nil {
		if o.classifier == nil {
			o.classifier = o.model.network.NewClassifier(o.model.instrument.Tuning)
		}
		if p := o.classifier.Predict(shape.Frets); p.Third() == third {
			major = p.Major / (p.Major + p.Minor)
		}
	}
	return []float32{major, 1 - major}, ""
}
