package main

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/train"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEngine(options sdk.Options) *engine.Engine {
	return engine.New(must(engine.InProcess(plugin, options)))
}

func minuet() []music.Event {
	return must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples", "tunes", "minuet.mid"))).Events()
}

func needSynth(t *testing.T) {
	if render.DebianSynth.Check() != nil {
		testenv.Missing(t, "fluidsynth and timgm6mb-soundfont")
	}
}

func TestFrameSizeChangesNoAnswer(t *testing.T) {
	needSynth(t)
	events := minuet()
	resume := events[len(events)-1].Time + 7.1
	for _, again := range minuet() { // after a silence
		again.Time += resume
		events = append(events, again)
	}
	e := engine.New(must(engine.InProcess(ungated(), sdk.Options{"target": "sad"}))) // in a file, the gate looks ahead
	sound := must(render.DebianSynth.Render(t.Context(), events))
	for _, piece := range []engine.Piece{engine.MIDI(events, nil), engine.Samples(sound)} {
		whole := must(e.Classify(t.Context(), piece, engine.Options{Timeline: true}))
		var small engine.Report
		collect := func(u engine.Update) {
			small.Timeline, small.Summary = append(small.Timeline, u.Timeline...), append(small.Summary, u.Summary...)
		}
		live := must(e.Live(t.Context(), engine.LiveOptions{Medium: piece.Medium, Lockstep: true, OnUpdate: collect}))
		if err := live.Replay(t.Context(), piece, math.Inf(1)); err != nil {
			t.Fatal(err)
		}
		live.End()
		if engine.Find(whole.Timeline, "emotion", phraseOutput) == nil ||
			!reflect.DeepEqual(whole.Timeline, small.Timeline) {
			t.Errorf("%s: the timelines differ or have no phrase: %d and %d answers",
				piece.Medium, len(whole.Timeline), len(small.Timeline))
		}
		plain := must(e.Classify(t.Context(), piece, engine.Options{}))
		if !reflect.DeepEqual(whole.Summary, small.Summary) || !reflect.DeepEqual(whole.Summary, plain.Summary) {
			t.Errorf("%s: the summaries differ", piece.Medium)
		}
	}
}

func TestTooLittleGivesNoAnswer(t *testing.T) {
	hiss, rng := make([]float32, 3*music.SampleRate), rand.New(rand.NewPCG(1, 1))
	for i := range hiss {
		hiss[i] = 0.002 * float32(rng.NormFloat64())
	}
	drums := minuet()
	for i := range drums {
		drums[i].Drum = true
	}
	for name, piece := range map[string]engine.Piece{
		"silence": engine.Samples(make([]float32, 3*music.SampleRate)), "hiss": engine.Samples(hiss),
		"an instant": engine.Samples([]float32{1, -1}),
		"no notes":   engine.MIDI(nil, nil), "drums": engine.MIDI(drums, nil),
		"two notes": engine.MIDI(engine.FirstNotes(minuet(), 2), nil),
	} {
		report := must(newEngine(nil).Classify(t.Context(), piece, engine.Options{Timeline: true}))
		answered := func(p engine.Prediction) bool { return p.Abstain == "" }
		if len(report.Summary) != 3 || slices.ContainsFunc(append(report.Summary, report.Timeline...), answered) {
			t.Errorf("%s gets an answer: %+v", name, report.Summary)
		}
	}
}

func validSplit(t *testing.T) (data *train.Data, midi, recordings []*dataset.Item) {
	testenv.Program(t, "ffmpeg")
	data, midi, recordings, err := openSplit(&cli.EvalFlags{Data: testenv.Data(t, "emotion"), Split: dataset.Valid})
	if err != nil {
		t.Fatal(err)
	}
	return data, midi, recordings
}

func evaluate(t *testing.T, data *train.Data, items []*dataset.Item) []*train.Evaluation {
	var m monitor.Silent
	results := must(train.Evaluate(t.Context(), &m, data, items, newEngine(nil)))
	if len(m.Skipped) > 0 {
		t.Fatal(m.Skipped)
	}
	return results
}

func TestAccuracy(t *testing.T) {
	data, midi, recordings := validSplit(t)
	var some []*dataset.Item
	for i := 0; i < len(recordings); i += 4 {
		some = append(some, recordings[i])
	}
	results := evaluate(t, data, slices.Concat(some, midi))
	deam, emopia := results[0].Engines[0].Dynamic, results[1].Engines[0]
	for axis, least := range []float64{0.35, 0.6} {
		if ccc := metrics.CCC(deam.Truth[axis], deam.Predicted[axis]); !(ccc > least) {
			t.Errorf("%s has a CCC of %.2f", emotion.Axes[axis], ccc)
		}
	}
	whole := results[0].Engines[0].Static
	for axis, least := range []float64{0.4, 0.5} { // on these 42 clips, the standard error is about 0.1
		if r := metrics.Pearson(whole.Truth[axis], whole.Predicted[axis]); !(r > least) {
			t.Errorf("%s of whole clips has an r of %.2f", emotion.Axes[axis], r)
		}
	}
	if accuracy := emopia.Quadrant.Mean(); emopia.Pieces != 114 || accuracy < 0.58 {
		t.Errorf("%.2f of %d quadrants are right", accuracy, emopia.Pieces)
	}

	checker := train.Checker{Engine: engine.New(must(engine.InProcess(ungated(), nil)))}
	clips := must(data.Clips(t.Context(), recordings, 1))
	if drift := must(checker.Drift(t.Context(), clips[0])); drift > 0.05 {
		t.Errorf("it drifts by %.3f", drift)
	}
	if seconds := must(checker.Crossovers(t.Context(), clips)); slices.Max(seconds) > 4 {
		t.Errorf("it crosses over after %v s", seconds)
	}
	for _, e := range must(checker.Encodings(t.Context(), clips[1:])) {
		if e.Clip > 0.05 {
			t.Errorf("%s differs by %.3f", e.Name, e.Clip)
		}
	}
}

func TestEvalEqualsScoringClassify(t *testing.T) {
	data, _, recordings := validSplit(t)
	args := []string{"classify", "--plugins", "emotion", "--format", "jsonl"}
	for _, item := range recordings[:3] {
		args = append(args, item.File())
	}
	var printed []float64
	for line := range bytes.Lines(must(exec.Command(filepath.Join(testenv.Bin(t), "tutti"), args...).Output())) {
		var result struct{ Summary []struct{ Value float64 } }
		if err := json.Unmarshal(line, &result); err != nil {
			t.Fatal(err)
		}
		printed = append(printed, result.Summary[emotion.Arousal].Value)
	}
	scored := evaluate(t, data, recordings[:3])[0].Engines[0].Static.Predicted[emotion.Arousal]
	if !slices.EqualFunc(printed, scored, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
		t.Errorf("classify prints %v, and eval scores %v", printed, scored)
	}
}

func TestCommands(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	needSynth(t)
	params := testenv.Scripts(t, "testdata")
	params.Condition = func(name string) (bool, error) {
		build, _ := debug.ReadBuildInfo()
		return name == "cgo" && slices.Contains(build.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}), nil
	}
	testscript.Run(t, params)
}
