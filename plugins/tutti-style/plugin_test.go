package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var bundled = sync.OnceValue(func() *engine.Engine { return engine.New(must(engine.InProcess(plugin, nil))) })

func classify(piece engine.Piece, options engine.Options) *engine.Report {
	return must(bundled().Classify(context.Background(), piece, options))
}

// tune returns an example tune's notes, starting at a time.
func tune(name string, start float64) []music.Note {
	notes := must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples", "tunes", name+".mid"))).Notes
	for i := range notes {
		notes[i].Start += start
		notes[i].End += start
	}
	return notes
}

// backbeat returns a kick and a snare by turns, for some seconds.
func backbeat(seconds int) (notes []music.Note) {
	for i := range 4 * seconds {
		start, key := float64(i)/4, music.Pitch(36+i%2*2)
		drum := music.Note{Start: start, End: start + 0.1, Pitch: key, Velocity: 80, Channel: 9, Drum: true}
		notes = append(notes, drum)
	}
	return notes
}

func pieceOf(notes ...[]music.Note) engine.Piece {
	return engine.MIDI(music.Events(slices.Concat(notes...), nil), nil)
}

func TestFrameSizeChangesNoAnswer(t *testing.T) { checkFrameSize(t, bundled()) }

func checkFrameSize(t *testing.T, e *engine.Engine) {
	classify := func(piece engine.Piece, options engine.Options) *engine.Report {
		return must(e.Classify(t.Context(), piece, options))
	}
	large := pieceOf(tune("minuet", 0), backbeat(10), tune("prelude", 200))
	small := engine.Piece{Medium: features.MIDI, Blocks: func(yield func(*engine.Block, error) bool) {
		var last float64
		for block, err := range large.Moments {
			last = block.Time
			if !yield(&engine.Block{Block: block}, err) {
				return
			}
		}
		yield(&engine.Block{Block: features.Block{Time: last, End: true}}, nil)
	}}
	summary := classify(large, engine.Options{}).Summary
	for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
		want := classify(large, options)
		if got := classify(small, options); len(want.Timeline) < 30 || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: small frames give %d predictions, and large ones %d, or other ones",
				options, len(got.Timeline), len(want.Timeline))
		}
		otherBeats := options.AsLive && slices.Contains(e.Plugins[0].Spec.Inputs[0].Features, features.TempoMap)
		if !otherBeats && !reflect.DeepEqual(want.Summary, summary) {
			t.Errorf("%+v changes the summary", options)
		}
	}
}

func TestLiveAnswersFollowEachNoteAndStartAfresh(t *testing.T) {
	const restart = 300
	minuet := tune("minuet", restart)
	report := classify(pieceOf(tune("prelude", 0), minuet), engine.Options{AsLive: true})
	periods := slices.DeleteFunc(report.Timeline, func(p engine.Prediction) bool {
		return p.Output != style.Period || p.Time < restart
	})
	for _, note := range minuet {
		follows := func(p engine.Prediction) bool { return p.Time >= note.Start && p.Time < note.Start+0.25 }
		if !slices.ContainsFunc(periods, follows) {
			t.Fatalf("no answer follows the note at %v s", note.Start)
		}
	}
	if periods[0].Abstain != style.TooFewNotes {
		t.Errorf("after the silence it says %+v", periods[0])
	}
	alone, last := classify(pieceOf(minuet), engine.Options{}).Summary[1], periods[len(periods)-1]
	difference := math.Abs(last.Probability("baroque") - alone.Probability("baroque"))
	if last.Label != "baroque" || difference > 0.02 || len(last.Evidence) == 0 {
		t.Errorf("the minuet ends with %+v, and alone gets %+v", last.Prediction, alone.Prediction)
	}
}

func TestItAbstainsWithAReason(t *testing.T) {
	var scale []music.Note
	for i := range 60 {
		start, step := float64(i)/4, min(i%14, 14-i%14)
		pitch := []music.Pitch{60, 62, 64, 65, 67, 69, 71, 72}[step]
		scale = append(scale, music.Note{Start: start, End: start + 0.24, Pitch: pitch, Velocity: 80})
	}
	for reason, notes := range map[string][]music.Note{
		style.NoNotes: backbeat(15), style.TooFewNotes: scale[:5], style.Unfamiliar: scale,
	} {
		summary := classify(pieceOf(notes), engine.Options{}).Summary
		differs := func(p engine.Prediction) bool { return p.Abstain != reason }
		if len(summary) != 4 || slices.ContainsFunc(summary, differs) {
			t.Errorf("want %q four times, got %+v", reason, summary)
		}
	}
}

func TestAccuracy(t *testing.T) {
	set, whole, opening := must(dataset.Open(testenv.Data(t, "style"))), train.Variant{}, train.Variant{Notes: 64}
	items, variants := must(set.Split(dataset.Valid)), []train.Variant{whole, opening}
	var m monitor.Silent
	evaluation := must(train.Evaluate(t.Context(), &m, bundled(), set, items, variants, engine.Options{}))
	if len(m.Skipped) > 0 {
		t.Fatal(m.Skipped)
	}
	results := evaluation.Results
	for variant, least := range map[train.Variant]float64{whole: 0.89, opening: 0.72} {
		if got := evaluation.Outcomes(variant, style.Period).Confusion(style.Periods).Balanced(); got < least {
			t.Errorf("%+v: balanced accuracy %.3f, want %v", variant, got, least)
		}
	}
	periods := evaluation.Outcomes(whole, style.Period)
	var right metrics.Mean
	for i, composer := range evaluation.Outcomes(whole, style.Composer) {
		if composer.Abstain != "" {
			continue
		}
		right.Count(composer.Label == composer.Truth, 1)
		namesake := slices.IndexFunc(set.Items, func(item *dataset.Item) bool {
			return item.Get(style.Composer) == composer.Label
		})
		if period := set.Items[namesake].Get(style.Period); period != periods[i].Label {
			t.Errorf("%s is %q, and sounds like %s", composer.Item.Path, periods[i].Label, composer.Label)
		}
	}
	if right.Weight < 80 || right.Mean() < 0.75 {
		t.Errorf("%v composers are named, and %.2f of them rightly", right.Weight, right.Mean())
	}

	t.Run("eval agrees with classify", func(t *testing.T) {
		for i := 0; i < len(results); i += 60 {
			path := filepath.Join(t.TempDir(), "piece.mid")
			if err := os.WriteFile(path, must(io.ReadAll(must(results[i].Item.Open()))), 0o600); err != nil {
				t.Fatal(err)
			}
			for variant, flags := range map[train.Variant][]string{whole: nil, opening: {"--first-notes", "64"}} {
				args := append([]string{"classify", "--plugins", "style", "--format", "jsonl", path}, flags...)
				run := exec.Command(filepath.Join(testenv.Bin(t), "tutti"), args...)
				run.Env = []string{"HOME=" + t.TempDir()}
				var line struct{ Summary []answer }
				if err := json.Unmarshal(must(run.Output()), &line); err != nil {
					t.Fatal(err)
				}
				if want := results[i].Summary[variant]; !slices.EqualFunc(line.Summary, want, answer.equals) {
					t.Errorf("classify gives %v, and eval %v", line.Summary, want)
				}
			}
		}
	})
}

func TestGenres(t *testing.T) {
	set, whole, opening := must(dataset.Open(testenv.Data(t, "genre"))), train.Variant{}, train.Variant{Notes: 64}
	evaluate := func(split string) *train.Evaluation {
		items, variants := must(set.Split(split)), []train.Variant{whole, opening}
		return must(train.Evaluate(t.Context(), &monitor.Silent{}, bundled(), set, items, variants, engine.Options{}))
	}
	valid := evaluate(dataset.Valid)
	for variant, least := range map[train.Variant]float64{whole: 0.9, opening: 0.81} {
		if got := valid.Outcomes(variant, style.Genre).Confusion(style.Genres).Balanced(); got < least {
			t.Errorf("%+v: balanced accuracy %.3f, want %v", variant, got, least)
		}
	}
	var withPeriod, withEvidence metrics.Mean
	periods := valid.Outcomes(whole, style.Period)
	for i, genre := range valid.Outcomes(whole, style.Genre) {
		withEvidence.Count(len(genre.Evidence) > 0, 1)
		if genre.Truth != style.Classical && genre.Truth != style.Hymn {
			withPeriod.Count(periods[i].Abstain == "", 1)
		}
		fits := genre.Label == style.Classical || genre.Label == style.Hymn
		if periods[i].Abstain == "" && fits == (periods[i].Remark == style.IfClassical) {
			t.Errorf("%s is %s, and its period has the remark %q", genre.Item.Path, genre.Label, periods[i].Remark)
		}
	}
	if withPeriod.Mean() > 0.15 || withEvidence.Mean() < 0.95 {
		t.Errorf("%.2f of other music gets a period, and %.2f of genres evidence",
			withPeriod.Mean(), withEvidence.Mean())
	}
	for _, genre := range evaluate("probe").Outcomes(whole, style.Genre) {
		if genre.Probability(genre.Label) >= 0.8 {
			t.Errorf("%s, of no genre that the model knows, is firmly %s", genre.Item.Path, genre.Label)
		}
	}
}

func TestADrumKitTellsAgainstAPeriod(t *testing.T) {
	notes := tune("prelude", 0)[:64]
	alone := classify(pieceOf(notes), engine.Options{}).Summary[1]
	backed := classify(pieceOf(notes, backbeat(15)), engine.Options{}).Summary[1]
	if alone.Abstain != "" || backed.Probability(alone.Label) > alone.Probability(alone.Label)-0.1 {
		t.Errorf("alone it gets %+v, and with drums %+v", alone.Prediction, backed.Prediction)
	}
}

// TestLivePeriods counts the updates that name a period in the first ten seconds of playing.
func TestLivePeriods(t *testing.T) {
	for _, c := range []struct {
		set, source string
		least, most float64
	}{{"chord", "pop909", 0, 0.05}, {"band", "rwc-guitar", 0, 0.25}, {"style", "maestro", 0.3, 1}} {
		items := dataset.Filter(must(must(dataset.Open(testenv.Data(t, c.set))).Split(dataset.Valid)),
			func(item *dataset.Item) bool { return item.Get("source") == c.source })
		timelines := must(dataset.MapMIDI(t.Context(), &monitor.Silent{}, items,
			func(_ *dataset.Item, file *midifile.File) ([]engine.Prediction, error) {
				piece := engine.MIDI(engine.FirstNotes(file.Events(), 300), nil)
				return classify(piece, engine.Options{AsLive: true}).Timeline, nil
			}))
		var named metrics.Mean
		for _, timeline := range timelines {
			for _, p := range timeline {
				if p.Output == style.Period && p.Time < timeline[0].Time+10 {
					named.Count(p.Abstain == "", 1)
				}
			}
		}
		t.Logf("%s: %.1f%% of %v updates", c.source, 100*named.Mean(), named.Weight)
		if named.Weight == 0 || named.Mean() < c.least || named.Mean() > c.most {
			t.Errorf("%s: want from %v to %v", c.source, c.least, c.most)
		}
	}
}

func TestBackingTracksAreMusic(t *testing.T) {
	set, whole := must(dataset.Open(testenv.Data(t, "band"))), train.Variant{}
	want := map[string]string{"mma-jazz": "jazz", "mma-rock": "pop"}
	items := dataset.Filter(must(set.Split(dataset.Valid)), func(item *dataset.Item) bool {
		return want[item.Get("source")] != ""
	})
	variants, m := []train.Variant{whole}, &monitor.Silent{}
	evaluation := must(train.Evaluate(t.Context(), m, bundled(), set, items, variants, engine.Options{}))
	var right metrics.Mean
	for _, genre := range evaluation.Outcomes(whole, style.Genre) {
		right.Count(genre.Label == want[genre.Item.Get("source")], 1)
	}
	if right.Weight == 0 || right.Mean() < 0.7 {
		t.Errorf("%.2f of %v tracks get their genre", right.Mean(), right.Weight)
	}
}

// compose is the scripts' command "compose FOLDER KIND COUNT". It writes tunes that move by steps or by leaps.
func compose(ts *testscript.TestScript, _ bool, args []string) {
	var count int
	_, err := fmt.Sscan(args[2], &count)
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o777))
	moves := map[string][]int{"steps": {-2, -1, 1, 2}, "leaps": {-7, -5, 5, 7}}[args[1]]
	for i := range count {
		rng, pitch := rand.New(rand.NewPCG(uint64(i), uint64(len(args[0])))), 64
		var notes []music.Note
		for beat := range 30 {
			pitch = min(max(pitch+moves[rng.IntN(len(moves))], 30), 100)
			start := float64(beat) / 2
			notes = append(notes, music.Note{Start: start, End: start + 0.5, Pitch: music.Pitch(pitch), Velocity: 80})
		}
		var file strings.Builder
		ts.Check(midifile.Write(&file, music.Events(notes, nil), nil))
		ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), fmt.Sprint(i, ".mid")), []byte(file.String()), 0o600))
	}
}

func TestCommands(t *testing.T) {
	scripts := testenv.Scripts(t, "testdata")
	scripts.Cmds = map[string]func(*testscript.TestScript, bool, []string){"compose": compose}
	testscript.Run(t, scripts)
}

// An answer is a prediction as classify writes it.
type answer struct {
	Output, Label, Remark, Abstain string
	Probabilities                  map[string]float64
	Evidence                       []sdk.Evidence
}

func (a answer) equals(p engine.Prediction) bool {
	for i, label := range p.Labels {
		if i < len(p.Probabilities) && math.Abs(a.Probabilities[label]-float64(p.Probabilities[i])) > 1e-4 {
			return false
		}
	}
	return a.Output == p.Output && a.Label == p.Label && a.Remark == p.Remark && a.Abstain == p.Abstain &&
		slices.Equal(a.Evidence, p.Evidence)
}
