package main

import (
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

var ukuleleOptions = []sdk.Option{
	{Name: "tuning", Default: "standard", Help: "the ukulele's tuning: " + ukulele.TuningForms},
	{Name: "network", Help: "weights made by tutti chord train-ukulele", File: true},
}

// fretboard is what all of a model's listeners share for the ukulele's outputs.
type fretboard struct {
	instrument ukulele.Instrument
	network    *ukulele.Network
}

func loadFretboard(options sdk.Options) (*fretboard, error) {
	tuning, err := ukulele.ParseTuning(options["tuning"])
	if err != nil {
		return nil, &sdk.OptionError{Reason: err.Error()}
	}
	network, err := ukulele.LoadNetwork(options["network"])
	if err != nil {
		return nil, err
	}
	return &fretboard{ukulele.Instrument{Tuning: tuning}, network}, nil
}

func (f *fretboard) outputs() []sdk.Output {
	hint := &sdk.Hint{Show: sdk.Fretboard}
	for _, pitch := range f.instrument.Tuning {
		hint.Tuning = append(hint.Tuning, int(pitch))
	}
	return []sdk.Output{
		{ID: "quality", Title: "Major or minor", Kind: sdk.Class, Scope: sdk.TimelineOnly, Labels: []string{"major", "minor"}, Hint: &sdk.Hint{Show: sdk.Detail}},
		{ID: "ukulele", Title: "Ukulele", Kind: sdk.Text, Scope: sdk.TimelineOnly, Hint: hint},
	}
}

// strummer gives the ukulele's outputs for one piece.
type strummer struct {
	board    *fretboard
	follower ukulele.Follower
	judge    *ukulele.Judge // made on the first chord, since a summary needs none
	holding  *music.Chord   // the last chord, if its answers have no end
}

func (f *fretboard) newStrummer() *strummer {
	return &strummer{board: f, follower: ukulele.Follower{Instrument: &f.instrument}}
}

// strum answers for a chord that holds from start; end is 0 if it is not known.
// Such answers hold until the chord changes, so they are not repeated.
func (s *strummer) strum(chord music.Chord, start, end float64, answers *sdk.Answers) {
	if chord.Bass = 0; s.holding != nil && *s.holding == chord {
		return
	}
	if s.holding = nil; end == 0 {
		s.holding = new(chord)
	}
	fingering := sdk.Prediction{Output: "ukulele", Time: start, End: end}
	quality := sdk.Prediction{Output: "quality", Time: start, End: end}
	switch shape := s.follower.Next(chord); {
	case shape != nil:
		fingering.Label, fingering.Frets = shape.Frets.String(), shape.Frets[:]
		quality.Probabilities, quality.Abstain = s.majorOrMinor(shape.Frets)
	case chord.Quality == music.NoChord:
		fingering.Abstain, quality.Abstain = "no chord", "no chord"
	default:
		fingering.Abstain, quality.Abstain = "no fingering in this tuning", "no fingering"
	}
	answers.Add(fingering)
	answers.Add(quality)
}

func (s *strummer) majorOrMinor(frets ukulele.Fingering) (probabilities []float32, abstain string) {
	if s.judge == nil {
		s.judge = s.board.network.NewJudge(s.board.instrument.Tuning)
	}
	verdict := s.judge.Verdict(frets)
	if verdict.Third() == music.NoChord {
		return nil, "no third"
	}
	major := verdict.Major / (verdict.Major + verdict.Minor)
	return []float32{major, 1 - major}, ""
}
