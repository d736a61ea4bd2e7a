package engine_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

func load(t *testing.T, plugin sdk.Plugin, options sdk.Options) *engine.Engine {
	t.Helper()
	p, err := engine.InProcess(plugin, options)
	if err != nil {
		t.Fatal(err)
	}
	return engine.New(p)
}

// probe is a plugin with one input and one output.
func probe(input sdk.Input, output sdk.Output, hear sdk.ListenerFunc) sdk.Plugin {
	return sdk.Plugin{Info: sdk.Info{Name: "probe"}, Load: func(sdk.Options) (*sdk.Model, error) {
		spec := sdk.Spec{Inputs: []sdk.Input{input}, Outputs: []sdk.Output{output}}
		return &sdk.Model{Spec: spec, Start: func(sdk.Session) sdk.Listener { return hear }}, nil
	}}
}

var (
	anyMIDI = sdk.Input{Medium: features.MIDI}
	number  = sdk.Output{ID: "out", Kind: sdk.Number}
	class   = sdk.Output{ID: "out", Kind: sdk.Class, Labels: []string{"a", "b", "c"}, Names: []string{"A", "B", "C"}}
)

// chords returns n chords of three notes, some seconds apart.
func chords(n int, gap float64) []music.Event {
	var notes []music.Note
	for i := range 3 * n {
		start := float64(i/3) * gap
		notes = append(notes, music.Note{
			Start: start, End: start + 0.9*gap, Pitch: music.Pitch(60 + i%7), Velocity: 80,
		})
	}
	return music.Events(notes, nil)
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	if predictions, ok := value.([]engine.Prediction); ok {
		value = jsontext.Predictions(predictions)
	}
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAReplayEqualsTheFile(t *testing.T) {
	e, piece := load(t, fake.Plugin, nil), engine.MIDI(chords(3000, 0.3), nil)
	file, err := e.Classify(t.Context(), piece, engine.Options{Timeline: true})
	if err != nil || len(file.Timeline) != 9000 {
		t.Fatalf("%d predictions, %v", len(file.Timeline), err)
	}
	var replayed []engine.Prediction
	live, _ := e.Live(t.Context(), engine.LiveOptions{Medium: features.MIDI, Lockstep: true,
		OnUpdate: func(u engine.Update) {
			replayed = append(replayed, u.Timeline...)
		}})
	if err := live.Replay(t.Context(), piece, math.Inf(1)); err != nil {
		t.Fatal(err)
	}
	live.End()
	if asJSON(t, replayed) != asJSON(t, file.Timeline) {
		t.Error("the replay differs")
	}
}

func TestResetForgetsAndTimeRunsOn(t *testing.T) {
	var got []engine.Prediction
	live, _ := load(t, fake.Plugin, nil).Live(t.Context(),
		engine.LiveOptions{Medium: features.MIDI, Lockstep: true, OnUpdate: func(u engine.Update) {
			got = append(got, u.Timeline...)
		}})
	for i := range 4 {
		if i == 2 {
			live.Reset()
		}
		live.Feed(features.Block{Time: float64(i), Events: []music.Event{{Time: float64(i), Number: 60, Value: 80}}})
	}
	if len(got) != 4 || got[3].Value != 2 || got[3].Time != 3 {
		t.Errorf("got %s", asJSON(t, got))
	}
}

func TestResetKeepsTheBendRange(t *testing.T) {
	var pitches []music.Pitch
	input := sdk.Input{Medium: features.MIDI, Features: []features.ID{features.Notes}}
	live, _ := load(t, probe(input, number, func(frame *sdk.Frame, _ *sdk.Answers) error {
		for note := range frame.Notes() {
			pitches = append(pitches, note.Pitch)
		}
		return nil
	}), nil).Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true, OnUpdate: func(engine.Update) {},
	})
	live.Feed(features.Block{Events: []music.Event{ // a range of an octave
		{Kind: music.Control, Number: 101}, {Kind: music.Control, Number: 100}, {
			Kind: music.Control, Number: 6, Value: 12,
		},
	}})
	live.Reset()
	live.Feed(features.Block{Time: 2, Events: []music.Event{
		{Time: 1, Kind: music.Bend, Number: 127, Value: 127}, {Time: 2, Number: 60, Value: 80},
	}})
	if !slices.Equal(pitches, []music.Pitch{72}) {
		t.Errorf("heard %v", pitches)
	}
}

func TestLiveFramesFollowTheCadence(t *testing.T) {
	var times []float64
	input := sdk.Input{
		Medium: features.MIDI, Features: []features.ID{features.Notes}, Cadence: features.Cadence{Every: 0.5},
	}
	e := load(t, probe(input, number, func(frame *sdk.Frame, _ *sdk.Answers) error {
		times = append(times, frame.Time)
		return nil
	}), nil)
	live, _ := e.Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true, OnUpdate: func(engine.Update) {},
	})
	_ = live.Replay(t.Context(), engine.MIDI(chords(2, 1), nil), math.Inf(1))
	live.End()
	// The frame of second 1 gives way to a chord.
	if !slices.Equal(times, []float64{0.5, 1.05, 1.5, 1.9}) {
		t.Errorf("frames came at %v", times)
	}
}

func TestAKeyStruckAsPlayEndsIsReleasedLater(t *testing.T) {
	var times []float64
	e := load(t, probe(sdk.Input{Medium: features.MIDI, Features: []features.ID{features.Notes}}, number,
		func(frame *sdk.Frame, _ *sdk.Answers) error {
			times = append(times, frame.Feature(features.Notes).Times...)
			return nil
		}), nil)
	live, _ := e.Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true, OnUpdate: func(engine.Update) {},
	})
	live.Play(music.Event{Kind: music.NoteOn, Number: 60, Value: 80})
	live.End()
	if len(times) < 2 || times[1] <= times[0] {
		t.Errorf("the note's rows came at %v", times)
	}
}

func TestAsLiveHidesWhatOnlyAFileKnows(t *testing.T) {
	rows := 0
	e := load(t, probe(sdk.Input{Medium: features.MIDI, Features: []features.ID{features.Tracks}}, number,
		func(frame *sdk.Frame, _ *sdk.Answers) error {
			rows += frame.Feature(features.Tracks).Len()
			return nil
		}), nil)
	for asLive, want := range map[bool]int{false: 6, true: 0} {
		rows = 0
		if _, err := e.Classify(t.Context(), engine.MIDI(chords(1, 1), &music.Grid{}),
			engine.Options{AsLive: asLive}); err != nil || rows != want {
			t.Errorf("as live %v: %d rows, %v", asLive, rows, err)
		}
	}
}

func TestFirstNotesKeepsTheirLengths(t *testing.T) {
	notes := []music.Note{
		{Start: 0, End: 0.1, Pitch: 36, Velocity: 9, Drum: true},
		{Start: 0, End: 5, Pitch: 48, Velocity: 9}, {Start: 1, End: 2, Pitch: 60, Velocity: 9},
		{Start: 2, End: 3, Pitch: 60, Velocity: 9}, {Start: 6, End: 7, Pitch: 62, Velocity: 9},
	}
	if got := engine.FirstNotes(music.Events(notes, nil), 2); !slices.Equal(got, music.Events(notes[:3], nil)) {
		t.Errorf("got %v", got)
	}
}

func TestPredictionsAreCheckedAndWritten(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		output sdk.Output
		given  sdk.Prediction
		want   string
	}{
		{number, sdk.Prediction{}, `{"plugin":"probe","output":"out","time":0,"value":0}`},
		{number, sdk.Prediction{Time: 9, Abstain: "silence"},
			`{"plugin":"probe","output":"out","time":9,"abstain":"silence"}`},
		{class, sdk.Prediction{Time: 4, End: 6, Probabilities: []float32{0.25, 0.75, 1e-6}},
			`"time":4,"end":6,"label":"b","display":"B","probabilities":{"b":0.75,"a":0.25}}`},
		{sdk.Output{ID: "out", Kind: sdk.Class}, sdk.Prediction{Labels: []string{"x"}, Probabilities: []float32{1}},
			`"label":"x","probabilities":{"x":1}}`},
		{sdk.Output{ID: "out", Kind: sdk.Class}, sdk.Prediction{Labels: []string{"x"}, Names: []string{"X"},
			Probabilities: []float32{1}}, `"label":"x","display":"X"`},
		{sdk.Output{ID: "out", Kind: sdk.Class}, sdk.Prediction{Labels: []string{"x"}, Names: []string{"X", "Y"}},
			"2 names for 1 labels"},
		{sdk.Output{ID: "out", Kind: sdk.Point}, sdk.Prediction{Y: -0.5}, `"x":0,"y":-0.5}`},
		{number, sdk.Prediction{Value: nan}, "not a finite number"},
		{class, sdk.Prediction{Probabilities: []float32{1, 0, float32(nan)}}, "NaN is not between 0 and 1"},
		{class, sdk.Prediction{Probabilities: []float32{1}}, "1 probabilities for 3 labels"},
		{class, sdk.Prediction{Label: "d"}, `"d" is not one of its labels`},
		{class, sdk.Prediction{}, "needs a label"},
		{number, sdk.Prediction{Pitches: []int{128}}, "outside 0 to 127"},
	} {
		c.given.Output = "out"
		e := load(t, probe(anyMIDI, c.output, func(_ *sdk.Frame, answers *sdk.Answers) error {
			answers.Add(c.given)
			return nil
		}), nil)
		report, err := e.Classify(t.Context(), engine.MIDI(nil, nil), engine.Options{Timeline: true})
		got := asJSON(t, report.Timeline)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestDescriptionsAreChecked(t *testing.T) {
	for want, plugin := range map[string]sdk.Plugin{
		`no feature "notes@9"`: probe(sdk.Input{Medium: features.MIDI, Features: []features.ID{"notes@9"}}, number,
			nil),
		"write notes@1": probe(sdk.Input{Medium: features.MIDI, Features: []features.ID{"notes"}}, number, nil),
		"a feature of midi": probe(sdk.Input{Medium: features.Audio, Features: []features.ID{features.Notes}},
			number, nil),
		"at least 0.01": probe(sdk.Input{Medium: features.MIDI, Cadence: features.Cadence{Every: 1e-9}}, number,
			nil),
		"lower-case":   probe(anyMIDI, sdk.Output{ID: "a.b", Kind: sdk.Text}, nil),
		"listed twice": probe(anyMIDI, sdk.Output{ID: "a", Kind: sdk.Class, Labels: []string{"x", "x"}}, nil),
		"one place for each": probe(anyMIDI,
			sdk.Output{ID: "a", Kind: sdk.Class, Labels: []string{"x"}, Hint: &sdk.Hint{Show: sdk.Map}}, nil),
	} {
		if _, err := engine.InProcess(plugin, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
