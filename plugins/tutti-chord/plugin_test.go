package main

import (
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/chord/train"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
)

func TestCommands(t *testing.T) {
	testscript.Run(t, testenv.Scripts(t, "testdata/recogniser"))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// evaluate scores the first few pieces of a source's valid split.
func evaluate(t *testing.T, source string, count int, synth *render.Synth) (*train.Evaluation, []*dataset.Item) {
	items := must(must(dataset.Open(testenv.Data(t, "chord"))).Split(dataset.Valid))
	items = dataset.Filter(items, func(item *dataset.Item) bool { return item.Get("source") == source })
	items = items[:min(len(items), count)]
	e := train.NewEvaluation(engine.New(must(engine.InProcess(plugin, sdk.Options{}))), synth)
	var m monitor.Silent
	if err := e.AddItems(t.Context(), &m, items); err != nil || len(m.Skipped) > 0 {
		t.Fatal(err, m.Skipped)
	}
	return e, items
}

func atLeast(t *testing.T, e *train.Evaluation, source string, file, live float64) {
	t.Helper()
	r := e.Sources[source]
	if f, l := r.File.MajorMinor.Mean(), r.Live.MajorMinor.Mean(); !(f >= file && l >= live) {
		t.Errorf("%s: major-minor accuracy is %.3f as a file and %.3f live, want %v and %v", source, f, l, file, live)
	}
}

func TestAccuracy(t *testing.T) {
	for source, least := range map[string][2]float64{"pop909": {0.94, 0.92}, "asap": {0.81, 0.78}} {
		e, _ := evaluate(t, source, 20, nil)
		atLeast(t, e, source, least[0], least[1])
		if key := e.Sources[source].File.MainKey; key.Mean() < 0.8 {
			t.Errorf("%s: the key is right in %v of %v", source, key.Sum, key.Weight)
		}
	}
}

func TestAccuracyOnSound(t *testing.T) {
	if render.DebianSynth.Check() != nil {
		testenv.Missing(t, "fluidsynth and timgm6mb-soundfont")
	}
	e, _ := evaluate(t, "pop909", 1, &render.DebianSynth)
	atLeast(t, e, "pop909", 0.88, 0.8)
	if err := e.AddStrums(t.Context(), dataset.Valid); err != nil {
		t.Fatal(err)
	}
	atLeast(t, e, "ukulele strums", 0.96, 0.9)
}

func TestEvalEqualsScoringClassify(t *testing.T) {
	e, items := evaluate(t, "pop909", 1, nil)
	command := exec.Command(filepath.Join(testenv.Bin(t), "tutti"),
		"classify", "--plugins", "chord", "--timeline", "--format", "jsonl", "-")
	command.Stdin = must(items[0].Open())
	var line struct{ Timeline, Summary []printed }
	if err := json.Unmarshal(must(command.Output()), &line); err != nil {
		t.Fatal(err)
	}
	report := &engine.Report{Timeline: predictions(line.Timeline), Summary: predictions(line.Summary)}
	got, want := must(train.ReadLabels(items[0])).Score(report), e.Sources["pop909"].File
	gap := math.Abs(got.Quality.Mean()-want.Quality.Mean()) + math.Abs(got.Root.Mean()-want.Root.Mean())
	if !(gap < 1e-5) || got.Changes != want.Changes || got.MainKey != want.MainKey {
		t.Errorf("classify scores %+v, and eval %+v", got, want)
	}
}

type printed struct {
	Output, Label string
	Time, End     float64
}

func predictions(all []printed) (read []engine.Prediction) {
	for _, p := range all {
		prediction := sdk.Prediction{Output: p.Output, Label: p.Label, Time: p.Time, End: p.End}
		read = append(read, engine.Prediction{Prediction: prediction})
	}
	return read
}
