package contract

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// counting makes a plugin that counts rows. A fault may alter each frame's work, and the final answer.
func counting(medium features.Medium, start func(sdk.Session) fault) sdk.Plugin {
	input := sdk.Input{Medium: medium, Features: map[features.Medium][]features.ID{
		features.MIDI: {features.Notes}, features.Audio: {features.AudioChroma},
	}[medium]}
	outputs := []sdk.Output{{ID: "rows", Title: "Rows", Kind: sdk.Number}, {
		ID: "side", Title: "Side", Kind: sdk.Class, Labels: []string{"a", "b"},
	}}
	return sdk.New(sdk.Info{Name: "counter", Title: "Counts", Version: "1"}, sdk.Spec{
		Inputs: []sdk.Input{input}, Outputs: outputs,
	},
		func(session sdk.Session) sdk.Listener {
			answer, alter := sdk.Prediction{Output: "rows"}, start(session)
			return sdk.ListenerFunc(func(frame *sdk.Frame, answers *sdk.Answers) error {
				answer.Value += float64(rowsIn(frame))
				if err := alter(frame, &answer); err != nil {
					return err
				}
				if frame.End {
					answers.Summarise(answer)
				}
				return nil
			})
		})
}

type fault func(frame *sdk.Frame, answer *sdk.Prediction) error

func always(f fault) func(sdk.Session) fault { return func(sdk.Session) fault { return f } }

func noFault(*sdk.Frame, *sdk.Prediction) error { return nil }

func rowsIn(frame *sdk.Frame) int {
	if len(frame.Features) > 0 {
		return frame.Features[0].Len()
	}
	return len(frame.Rows)
}

// results returns a plugin's results by check.
func results(t *testing.T, plugin sdk.Plugin, samples ...engine.Piece) map[string]Result {
	all := map[string]Result{}
	start := func() (*engine.Plugin, error) { return engine.InProcess(plugin, nil) }
	for result := range Run(t.Context(), Subject{Start: start, Samples: samples}) {
		all[result.Check] = result
	}
	return all
}

var media = []features.Medium{features.MIDI, features.Audio, features.Table}

func TestASoundPluginPasses(t *testing.T) {
	for _, medium := range media {
		all := results(t, counting(medium, always(noFault)))
		if len(all) != len(checks)+1 {
			t.Errorf("%s: %d results", medium, len(all))
		}
		for name, result := range all {
			liveOnly := name == "restart" || name == "latency"
			skipped := name == "options" || liveOnly && medium == features.Table
			if result.Err != nil || result.Skipped != skipped {
				t.Errorf("%s: %+v", medium, result)
			}
		}
	}
}

func TestEachCheckFindsItsFault(t *testing.T) {
	var shared atomic.Int64
	for _, c := range []struct {
		check, want string
		media       []features.Medium
		start       func(sdk.Session) fault
	}{
		{"valid answers", "sum to 1.8", media, always(func(_ *sdk.Frame, answer *sdk.Prediction) error {
			answer.Output, answer.Probabilities = "side", []float32{0.9, 0.9}
			return nil
		})},
		{"empty input", "not a finite number", media[1:], always(func(frame *sdk.Frame, answer *sdk.Prediction) error {
			answer.X = 1 / answer.Value
			if !frame.End {
				answer.X = 0
			}
			return nil
		})},
		{"empty input", "every key at once: plugin counter: panic", media[:1],
			always(func(frame *sdk.Frame, _ *sdk.Prediction) error {
				for note := range frame.Notes() {
					make([]int, 88)[note.Pitch-21]++
				}
				return nil
			})},
		{"huge input", "out of range", media[:1], always(func(_ *sdk.Frame, answer *sdk.Prediction) error {
			_ = make([]struct{}, 5000)[int(answer.Value)]
			return nil
		})},
		{"repeatability", "the second time", media[2:], always(func(_ *sdk.Frame, answer *sdk.Prediction) error {
			answer.Value += 1e9 * rand.Float64()
			answer.X, answer.Y = rand.Float64(), rand.Float64()
			return nil
		})},
		{"repeatability", "when no timeline is wanted", media[:1], func(session sdk.Session) fault {
			return func(_ *sdk.Frame, answer *sdk.Prediction) error {
				if session.Timeline {
					answer.X = 1
				}
				return nil
			}
		}},
		{"repeatability", "when no other output is wanted", media[:1], func(session sdk.Session) fault {
			return func(_ *sdk.Frame, answer *sdk.Prediction) error {
				answer.X = float64(len(session.Outputs))
				return nil
			}
		}},
		{"concurrency", "another piece heard in the middle", media, func(sdk.Session) fault {
			shared.Store(0)
			return func(frame *sdk.Frame, answer *sdk.Prediction) error {
				answer.Value = float64(shared.Add(int64(rowsIn(frame))))
				return nil
			}
		}},
		{"frame size", "in small frames", media, always(func(_ *sdk.Frame, answer *sdk.Prediction) error {
			answer.X++
			return nil
		})},
		{"restart", "never struck", media[:1], func(sdk.Session) fault {
			var struck [128]bool
			return func(frame *sdk.Frame, _ *sdk.Prediction) error {
				for note := range frame.Notes() {
					if struck[note.Pitch] = struck[note.Pitch] || note.Kind == features.Struck; !struck[note.Pitch] {
						return errors.New("never struck")
					}
				}
				return nil
			}
		}},
	} {
		for _, medium := range c.media {
			result := results(t, counting(medium, c.start))[c.check]
			if result.Err == nil || !strings.Contains(result.Err.Error(), c.want) || result.Advice == "" {
				t.Errorf("%s of %s: got %+v, want a failure with %q", c.check, medium, result, c.want)
			}
		}
	}
}

func TestAnswersOutOfOrderFail(t *testing.T) {
	for want, late := range map[string]sdk.Prediction{"goes back in time": {Time: 1},
		"ends at 2 s": {Time: 3, End: 2}} {
		plugin := counting(features.MIDI, nil)
		model, _ := plugin.Open(nil)
		plugin = sdk.New(plugin.Info, model.Spec, func(sdk.Session) sdk.Listener {
			return sdk.ListenerFunc(func(_ *sdk.Frame, answers *sdk.Answers) error {
				late.Output = "rows"
				answers.Timeline = []sdk.Prediction{{Output: "rows", Time: 2}, late}
				return nil
			})
		})
		if err := results(t, plugin)["valid answers"].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASlowPluginFails(t *testing.T) {
	t.Parallel()
	plugin, err := engine.InProcess(counting(features.MIDI, always(func(*sdk.Frame, *sdk.Prediction) error {
		time.Sleep(limitAtOnce + time.Millisecond)
		return nil
	})), nil)
	if err != nil {
		t.Fatal(err)
	}
	short := notes(music.Note{End: 0.1, Pitch: 60, Velocity: 80})
	_, err = newTrial(t.Context(), Subject{Samples: []engine.Piece{short}}, plugin, plugin.Spec.Inputs[0]).latency()
	if err == nil || !strings.Contains(err.Error(), "the limit is 30ms") {
		t.Errorf("got %v", err)
	}
}

func TestAModelThatDiffersAtEachStartFails(t *testing.T) {
	plugin, starts := counting(features.Table, nil), 0.0
	plugin.Load = func(options sdk.Options) (*sdk.Model, error) {
		starts++
		drawn := starts
		return counting(features.Table, always(func(_ *sdk.Frame, answer *sdk.Prediction) error {
			answer.X = drawn
			return nil
		})).Load(options)
	}
	if err := results(t, plugin)["repeatability"].Err; err == nil ||
		!strings.Contains(err.Error(), "after a new start") {
		t.Errorf("got %v", err)
	}
}

func TestAPoorDescriptionFails(t *testing.T) {
	for want, info := range map[string]sdk.Info{
		"title or version":       {Name: "x", Version: "1"},
		"lacks its name or help": {Name: "x", Title: "X", Version: "1", Options: []sdk.Option{{Name: "a"}}},
		"declared twice": {
			Name: "x", Title: "X", Version: "1", Options: slices.Repeat([]sdk.Option{{Name: "a", Help: "h"}}, 2),
		},
		"not one of its choices": {Name: "x", Title: "X", Version: "1", Options: []sdk.Option{
			{Name: "a", Help: "h", Default: "b", Choices: []string{"c"}},
		}},
	} {
		if err := checkDescription(&engine.Plugin{Info: info}).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if all := results(t, counting("video", nil)); len(all) != 1 || all["description"].Err == nil {
		t.Errorf("got %v", all)
	}
}

func TestAPluginMayRefuseATableThatIsNotItsOwn(t *testing.T) {
	plugin := counting(features.Table, always(func(frame *sdk.Frame, _ *sdk.Prediction) error {
		if slices.ContainsFunc(frame.Rows, func(row sdk.Row) bool { return len(row.Cells) != 2 }) {
			return errors.New("a row has two cells")
		}
		return nil
	}))
	if result := results(t, plugin)["frame size"]; !result.Skipped || !strings.Contains(result.Finding, "--input") {
		t.Errorf("without a sample: %+v", result)
	}
	result := results(t, plugin, rows([]string{"a", "b"}, []string{"c", "d"}))["frame size"]
	if result.Skipped || result.Err != nil {
		t.Errorf("with a sample: %+v", result)
	}
	if result := results(t, plugin, table(3))["valid answers"]; result.Err == nil {
		t.Errorf("with a sample that it refuses: %+v", result)
	}
}
