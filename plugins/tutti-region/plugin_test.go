package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/train"
)

func TestCommands(t *testing.T) { testscript.Run(t, testenv.Scripts(t, "testdata")) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// greensleeves returns the example tune, played so many times.
func greensleeves(times int) ([]music.Event, *music.Grid) {
	file := must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples/tunes/greensleeves.mid")))
	var notes []music.Note
	for i := range times {
		for _, note := range file.Notes {
			note.Start, note.End = note.Start+float64(i)*file.Duration, note.End+float64(i)*file.Duration
			notes = append(notes, note)
		}
	}
	return music.Events(notes, nil), &file.Grid
}

func TestFrameSizeChangesNoAnswer(t *testing.T) {
	e := engine.New(must(engine.InProcess(plugin, nil)))
	events, grid := greensleeves(5)
	arrangement := features.NewArrangement(events, nil)
	small := engine.Piece{Medium: features.MIDI, Blocks: func(yield func(*engine.Block, error) bool) {
		for rest := events; len(rest) > 0; {
			n := slices.IndexFunc(rest, func(e music.Event) bool { return e.Time > rest[0].Time })
			if n < 0 {
				n = len(rest)
			}
			block := features.Block{Time: rest[0].Time, Events: rest[:n], Grid: grid, Arrangement: arrangement}
			block.End = n == len(rest)
			yield(&engine.Block{Block: block}, nil)
			rest = rest[n:]
		}
	}}
	plain := must(e.Classify(t.Context(), engine.MIDI(events, grid), engine.Options{}))
	for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
		want := must(e.Classify(t.Context(), engine.MIDI(events, grid), options))
		got := must(e.Classify(t.Context(), small, options))
		if len(want.Timeline) < 5 || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: %d answers in small frames, %d in large", options, len(got.Timeline), len(want.Timeline))
		}
		if !options.AsLive && !reflect.DeepEqual(plain.Summary, want.Summary) {
			t.Error("the timeline changes the summary")
		}
	}
}

func TestEveryRegionHasItsPlace(t *testing.T) {
	output := must(engine.InProcess(plugin, nil)).Spec.Outputs[0]
	if len(output.Labels) != 13 || len(output.Hint.Places) != 13 {
		t.Fatalf("%+v", output)
	}
	// Oceania's societies lie on both sides of the date line.
	place := output.Hint.Places[slices.Index(output.Labels, "Oceania")]
	if place.Latitude > 0 || place.Longitude < 140 {
		t.Errorf("Oceania is at %v", place)
	}
}

func TestEvalEqualsScoringClassify(t *testing.T) {
	data := testenv.Data(t, "cantometrics")
	examples := must(songFlags{Numbers: canto.Detect}.examples(&monitor.Silent{}, data, "region"))
	printed := must(exec.Command(filepath.Join(testenv.Bin(t), "tutti"),
		"classify", "--plugins", "region", "--format", "jsonl", filepath.Join(data, "data.csv")).Output())
	answers := map[string]string{}
	for line := range bytes.Lines(printed) {
		var record struct {
			ID      string
			Summary []struct{ Label string }
		}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		answers[record.ID] = record.Summary[0].Label
	}
	want, got := metrics.NewConfusion(), train.NewEvaluation(nil)
	for _, example := range examples {
		want.Add(example.Label, answers[example.ID])
	}
	if _, err := got.Add(t.Context(), engine.New(must(engine.InProcess(plugin, nil))), examples); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got[0].Confusion, want) || math.IsNaN(want.Accuracy()) {
		t.Errorf("eval gives %v, classify %v", got[0].Confusion.Accuracy(), want.Accuracy())
	}
}

// BenchmarkPiece includes the host's features.
func BenchmarkPiece(b *testing.B) {
	e := engine.New(must(engine.InProcess(plugin, nil)))
	events, grid := greensleeves(10)
	for b.Loop() {
		must(e.Classify(b.Context(), engine.MIDI(events, grid), engine.Options{}))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(events)/2), "ns/note")
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		must(region.Load(""))
	}
}
