package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/train"
)

// walk returns 96 even quarter notes, which show no metre, and a grid with so many beats to the bar.
func walk(seed, beats int) ([]music.Note, *music.Grid) {
	var notes []music.Note
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	for i := range 96 {
		start, pitch := float64(i)/2, music.Pitch(72+2*rng.IntN(3))
		notes = append(notes, music.Note{Start: start, End: start + 0.45, Pitch: pitch, Velocity: 70})
	}
	tempos, metres := []music.Tempo{{QuarterSeconds: 0.5}}, []music.Metre{{Beats: beats, Unit: 4}}
	return notes, &music.Grid{Tempos: tempos, Metres: metres}
}

func byMetre(walk int) string { return fmt.Sprint("in", 3+walk%2) }

// trainOnWalks trains on walks that are in 3/4 and 4/4 by turns. It returns the weights' path and held-out accuracy.
func trainOnWalks(t *testing.T, bars bool, label func(walk int) string) (string, float64) {
	folder, m := t.TempDir(), &monitor.Silent{}
	for i := range 48 {
		beats, split := 3+i%2, []string{dataset.Train, dataset.Valid}[i/24]
		notes, grid := walk(i, beats)
		path := filepath.Join(folder, split, label(i), fmt.Sprint(i, ".mid"))
		var file bytes.Buffer
		check(t, midifile.Write(&file, music.Events(notes, nil), grid))
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, file.Bytes(), 0o600))
	}
	set := must(dataset.Open(folder))
	options := train.ReadOptions{Column: dataset.LabelColumn, Bars: bars}
	corpus := must(train.ReadCorpus(t.Context(), m, set, set.Items, options))
	model, confusion, err := train.Train(t.Context(), m, corpus, train.Options{Seed: 1, Steps: 40})
	check(t, err)
	path := filepath.Join(folder, "weights")
	check(t, os.WriteFile(path, must(model.Encode()), 0o600))
	return path, confusion.Accuracy()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBarsThatDoNotHelpAreLeftOut(t *testing.T) {
	inPairs := func(walk int) string { return fmt.Sprint(walk / 2 % 2) }
	offered, _ := trainOnWalks(t, true, inPairs)
	withheld, _ := trainOnWalks(t, false, inPairs)
	if !bytes.Equal(must(os.ReadFile(offered)), must(os.ReadFile(withheld))) {
		t.Error("labels that have nothing to do with the metre give another model if bars are offered")
	}
}

func TestATrainedModelHearsBars(t *testing.T) {
	if _, accuracy := trainOnWalks(t, false, byMetre); accuracy > 0.75 {
		t.Fatalf("the notes alone give an accuracy of %v", accuracy)
	}
	path, accuracy := trainOnWalks(t, true, byMetre)
	if accuracy < 0.9 {
		t.Errorf("with bars the accuracy is %v", accuracy)
	}
	e := engine.New(must(engine.InProcess(plugin, sdk.Options{"model": path})))
	checkFrameSize(t, e)

	notes, threeFour := walk(99, 3)
	_, fourFour := walk(99, 4)
	events := music.Events(notes, nil)
	classify := func(grid *music.Grid, options engine.Options) *engine.Report {
		return must(e.Classify(t.Context(), engine.MIDI(events, grid), options))
	}
	for want, grid := range map[string]*music.Grid{"in3": threeFour, "in4": fourFour} {
		report := classify(grid, engine.Options{Timeline: true})
		if last := report.Timeline[len(report.Timeline)-1]; report.Summary[0].Label != want || last.Label != want {
			t.Errorf("want %s, got %+v and at last %+v", want, report.Summary[0], last)
		}
	}

	// Live, the plugin hears the beats that training would track in the whole piece at once.
	piece := features.Block{Time: events[len(events)-1].Time, Events: events}
	series := must(features.Extract(piece, features.Events, features.TempoMap, features.Notes))
	predict := func(beats []style.Beat) []float32 {
		session := must(style.Load(path)).NewSession(0)
		session.SetBeats(beats)
		for change := range features.NoteChanges(series[2]) {
			session.Push(change)
		}
		return session.Predict()[0].Probabilities
	}
	beats, _ := style.NewBeatTracker(must(style.Load(path)).Rhythm, true).Push(series[0], series[1], piece.Time, true)
	live := classify(threeFour, engine.Options{AsLive: true}).Summary[0].Probabilities
	if !slices.Equal(live, predict(beats)) || slices.Equal(live, predict(nil)) {
		t.Errorf("live gives %v, tracked beats %v, and no beats %v", live, predict(beats), predict(nil))
	}
}

func TestAModelRunsTheRhythmWeightsThatItStores(t *testing.T) {
	path, _ := trainOnWalks(t, true, byMetre)
	var meta rhythm.Metadata
	other := must(nn.Decode(rhythm.Bundled(), rhythm.Kind, &meta))
	other.All()[0].Value.Data[0]++
	model := must(style.Load(path))
	model.RhythmWeights = must(nn.Encode(other.Params, nn.Header{Kind: rhythm.Kind, Meta: meta}))
	check(t, os.WriteFile(path, must(model.Encode()), 0o600))
	got, want := must(style.Load(path)).Rhythm.Version, must(rhythm.Decode(model.RhythmWeights)).Version
	if got != want || got == other.Version {
		t.Errorf("it runs rhythm %s; it stores %s, and %s is bundled", got, want, other.Version)
	}
}
