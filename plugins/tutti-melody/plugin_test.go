package main

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/melody"
	"github.com/tutti-midi/tutti/models/melody/train"
	"github.com/tutti-midi/tutti/models/monitor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEngine() *engine.Engine { return engine.New(must(engine.InProcess(plugin, nil))) }

func examplePath(name string) string { return filepath.Join(testenv.Root(), "examples", "tunes", name) }

func example(name string) *midifile.File { return must(midifile.ReadFile(examplePath(name))) }

func classify(file *midifile.File, options engine.Options) *engine.Report {
	return must(newEngine().Classify(context.Background(), engine.File(file), options))
}

// rolled returns a tune with a lower note just before each of its own, which the host's line revises.
func rolled(file *midifile.File) *midifile.File {
	var notes []music.Note
	for _, note := range train.Legato(must(melody.Line(file, melody.Feature))) {
		under := note
		under.Pitch -= 3
		note.Start += 0.01
		notes = append(notes, under, note)
	}
	return &midifile.File{Notes: notes, Grid: file.Grid}
}

func only(output string, predictions []engine.Prediction) []engine.Prediction {
	return slices.DeleteFunc(slices.Clone(predictions), func(p engine.Prediction) bool { return p.Output != output })
}

func mustMatch(t *testing.T, got, want []engine.Prediction) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d predictions, want %d", len(got), len(want))
	}
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	for i, w := range want {
		g := got[i]
		same := g.Output == w.Output && g.Time == w.Time && g.Abstain == w.Abstain &&
			math.Abs(g.Value-w.Value) < 1e-2 && slices.EqualFunc(g.Probabilities, w.Probabilities, near)
		if !same {
			t.Fatalf("prediction %d is\n%+v, want\n%+v", i, g.Prediction, w.Prediction)
		}
	}
}

func TestFrameSizeChangesNoAnswer(t *testing.T) {
	for _, file := range []*midifile.File{example("greensleeves.mid"), rolled(example("minuet.mid"))} {
		for i := range file.Notes { // one part has the same melody live and in a file
			file.Notes[i].Track, file.Notes[i].Channel = 0, 0
		}
		piecemeal := engine.Piece{Medium: features.MIDI, Blocks: func(yield func(*engine.Block, error) bool) {
			for events := file.Events(); len(events) > 0; {
				block := features.Block{Time: events[0].Time, Grid: &file.Grid}
				for len(events) > 0 && events[0].Time == block.Time {
					block.Events, events = append(block.Events, events[0]), events[1:]
				}
				block.End = len(events) == 0
				if !yield(&engine.Block{Block: block}, nil) {
					return
				}
			}
		}}
		for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
			got, want := must(newEngine().Classify(context.Background(), piecemeal, options)), classify(file, options)
			mustMatch(t, got.Timeline, want.Timeline)
			mustMatch(t, got.Summary, classify(file, engine.Options{}).Summary)
		}
	}
}

func TestLiveRevisionsEndWhereTheFileDoes(t *testing.T) {
	file := rolled(example("minuet.mid"))
	want := only(melody.PitchOutput, classify(file, engine.Options{Timeline: true}).Timeline)
	live := only(melody.PitchOutput, classify(file, engine.Options{AsLive: true}).Timeline)
	if len(live) <= len(want) {
		t.Fatal("no note was revised")
	}
	mustMatch(t, slices.DeleteFunc(live, func(p engine.Prediction) bool {
		return !slices.ContainsFunc(want, func(w engine.Prediction) bool { return w.Time == p.Time })
	}), want)
}

func TestCuttingAFileChangesNoEarlierPrediction(t *testing.T) {
	file := example("minuet.mid")
	for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
		whole := classify(file, options).Timeline
		for _, end := range []float64{0.1, 3.1, 9.6} {
			cut := *file
			cut.Notes = slices.DeleteFunc(slices.Clone(file.Notes), func(n music.Note) bool { return n.Start >= end })
			late := func(p engine.Prediction) bool { return p.Time >= end }
			got := slices.DeleteFunc(classify(&cut, options).Timeline, late)
			mustMatch(t, got, slices.DeleteFunc(slices.Clone(whole), late))
		}
	}
}

func TestOutputsAgreeWithEachOther(t *testing.T) {
	file := example("ode-to-joy.mid")
	report, notes := classify(file, engine.Options{Timeline: true}), must(melody.Line(file, melody.Feature))
	near := func(what string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) < 1e-3) {
			t.Fatalf("%s is %v, want %v", what, got, want)
		}
	}
	var bits float64
	for i, note := range notes[:len(notes)-1] {
		at := func(output string, time float64) *engine.Prediction {
			return &report.Timeline[slices.IndexFunc(report.Timeline, func(p engine.Prediction) bool {
				return p.Output == output && p.Time == time
			})]
		}
		pitches, from := at(melody.PitchOutput, note.Time).Probabilities, int(note.Pitch)
		change := 1 - float64(pitches[from])
		var octaves float64
		for pitch := (from + 2) % 12; pitch < 128; pitch += 12 {
			octaves += float64(pitches[pitch])
		}
		near("a step up", at(melody.IntervalOutput, note.Time).Probability("step up"),
			float64(pitches[from+1]+pitches[from+2])/change)
		near("a pitch class", at(melody.ClassOutput, note.Time).Probability(note.Pitch.Class().Add(2).String()),
			octaves/change)
		begin := at(melody.BeginOutput, note.Time).Probability(melody.Yes)
		near("note_begin", begin, at(melody.DurationOutput, note.Time).Probability("1"))
		near("note_change", at(melody.ChangeOutput, note.Time).Probability(melody.Yes), begin*change)
		surprise := at(melody.SurpriseOutput, notes[i+1].Time).Value
		near("surprise", surprise, -math.Log2(float64(pitches[notes[i+1].Pitch])))
		bits += surprise
	}
	near("the mean surprise", engine.Find(report.Summary, "melody", melody.SurpriseOutput).Value,
		bits/float64(len(notes)-1))
}

func TestWrongNotesLowerTypicalityAndAreNamed(t *testing.T) {
	notes := must(melody.Line(example("ode-to-joy.mid"), melody.Feature))
	typicality := func() *engine.Prediction {
		report := classify(&midifile.File{Notes: train.Legato(notes)}, engine.Options{})
		return engine.Find(report.Summary, "melody", melody.TypicalityOutput)
	}
	right := typicality()
	notes[20].Pitch = 80
	if wrong := typicality(); wrong.Value > right.Value-5 || !strings.Contains(wrong.Evidence[0].Text, "G#5") {
		t.Errorf("typicality went from %.0f to %.0f, because of %v", right.Value, wrong.Value, wrong.Evidence)
	}
}

func TestItAbstainsWithoutAMelody(t *testing.T) {
	drums := &midifile.File{Notes: []music.Note{{End: 1, Pitch: 36, Velocity: 90, Channel: 9, Drum: true}}}
	for _, file := range []*midifile.File{{}, drums} {
		summary := classify(file, engine.Options{Timeline: true}).Summary
		if len(summary) != 2 || summary[0].Abstain == "" || summary[1].Abstain == "" {
			t.Errorf("the summary is %+v", summary)
		}
	}
}

func TestEvalEqualsScoringClassify(t *testing.T) {
	dir, file := t.TempDir(), example("minuet.mid")
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(examplePath(""))); err != nil {
		t.Fatal(err)
	}
	items := dataset.Filter(must(dataset.Open(dir)).Items, func(item *dataset.Item) bool {
		return filepath.Base(item.Path) == "minuet.mid"
	})
	e := newEngine()
	want := *must(train.Evaluate(t.Context(), &monitor.Silent{}, e, items, train.AsWritten, false))["examples"]

	cmd := exec.Command(filepath.Join(testenv.Bin(t), "tutti"),
		"classify", "--plugins", "melody", "--format", "jsonl", "--timeline", examplePath("minuet.mid"))
	var result struct {
		Timeline []struct {
			Output, Label string
			Time          float64
			Probabilities map[string]float32
		}
	}
	if err := json.Unmarshal(must(cmd.Output()), &result); err != nil {
		t.Fatal(err)
	}
	timeline := make([]engine.Prediction, len(result.Timeline))
	for i, line := range result.Timeline {
		p := &timeline[i]
		p.Output, p.Time, p.Label = line.Output, line.Time, line.Label
		p.Labels = e.Plugins[0].Spec.Output(line.Output).Labels
		for pitch := range 128 {
			p.Probabilities = append(p.Probabilities, max(line.Probabilities[strconv.Itoa(pitch)], 1e-4))
		}
	}
	line := must(melody.Line(file, melody.Feature))
	got := train.EvaluateTimeline(timeline, line, file.Grid.Tempos[0].QuarterSeconds/4)
	if math.Abs(got.Bits.Mean()-want.Bits.Mean()) < 1e-3 {
		got.Bits = want.Bits
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("classify scores\n%+v, and eval\n%+v", got, want)
	}
}

func TestAccuracy(t *testing.T) {
	var items []*dataset.Item
	for part := range slices.Chunk(must(must(dataset.Open(testenv.Data(t, "melody"))).Split(dataset.Valid)), 8) {
		items = append(items, part[0])
	}
	means := func(a train.Augmentation) (bits, begin float64) {
		scores := must(train.Evaluate(t.Context(), &monitor.Silent{}, newEngine(), items, a, false))
		for _, score := range scores {
			bits += score.Bits.Mean() / float64(len(scores))
			begin += score.Begin.Balanced() / float64(len(scores))
		}
		return bits, begin
	}
	bits, begin := means(train.AsWritten)
	loose, _ := means(train.Augmentation{Speed: 1, Transpose: 5, Jitter: 0.02})
	if bits > 1.56 || begin < 0.9 || loose > bits+0.05 {
		t.Errorf("%.3f bits, %.3f when moved and loosely timed, and note_begin %.3f", bits, loose, begin)
	}
}

func TestCommands(t *testing.T) { testscript.Run(t, testenv.Scripts(t, "testdata")) }

// BenchmarkClassify times a long tune through the engine, the host's features included.
func BenchmarkClassify(b *testing.B) {
	tune := must(melody.Line(example("greensleeves.mid"), melody.Feature))
	var notes []melody.Note
	for start := 0.0; len(notes) < 5000; start = notes[len(notes)-1].Time + 1 {
		for _, note := range tune {
			notes = append(notes, melody.Note{Time: start + note.Time, Pitch: note.Pitch})
		}
	}
	e, piece := newEngine(), engine.MIDI(music.Events(train.Legato(notes), nil), nil)
	for name, options := range map[string]engine.Options{
		"summary": {}, "timeline": {Timeline: true}, "live": {AsLive: true},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(e.Classify(context.Background(), piece, options))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(notes)), "ns/note")
		})
	}
}

// A jig's beat is six sixteenths long, so a quarter of a tracked beat would be wrong.
func TestLiveStepsAreTheSixteenthsOfAJig(t *testing.T) {
	const sixteenth = 0.11
	var notes []melody.Note
	for i, time := 0, 0.0; i < 80; i++ {
		notes = append(notes, melody.Note{Time: time, Pitch: []music.Pitch{62, 66, 69, 74, 69}[i%5]})
		time += sixteenth * []float64{2, 2, 2, 4, 2}[i%5]
	}
	timeline := classify(&midifile.File{Notes: train.Legato(notes)}, engine.Options{AsLive: true}).Timeline
	if s := train.EvaluateTimeline(timeline, notes, sixteenth); s.Begin.Balanced() < 0.9 || s.Duration.Mean() < 0.8 {
		t.Errorf("note_begin scores %.2f, and next_duration %.2f", s.Begin.Balanced(), s.Duration.Mean())
	}
}
