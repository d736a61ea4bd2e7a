package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/sdktest"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/rhythm"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEngine() *engine.Engine { return engine.New(must(engine.InProcess(plugin, nil))) }

var file, live = engine.Options{Timeline: true}, engine.Options{AsLive: true}

func classify(t *testing.T, notes []music.Note, grid *music.Grid, options engine.Options) *engine.Report {
	return must(newEngine().Classify(t.Context(), engine.MIDI(music.Events(notes, nil), grid), options))
}

func beats(timeline []engine.Prediction) []engine.Prediction {
	return slices.DeleteFunc(slices.Clone(timeline), func(p engine.Prediction) bool {
		return p.Output != rhythm.BeatOutput || p.Abstain != ""
	})
}

func summary(report *engine.Report, output string) *engine.Prediction {
	return engine.Find(report.Summary, "rhythm", output)
}

// A band plays a bass note and then chords, over drums, with a new chord in each bar.
type band struct {
	bars, beats  int
	start, bpm   float64
	timingErrors float64 // their standard deviation
}

func (b band) notes() (notes []music.Note) {
	rng, length := rand.New(rand.NewPCG(1, 1)), 60/b.bpm
	for i := range b.bars * b.beats {
		play := func(offset, beats float64, drum bool, pitches ...int) {
			for _, pitch := range pitches {
				start := b.start + (float64(i)+offset)*length + b.timingErrors*rng.NormFloat64()
				n := music.Note{Start: start, End: start + beats*length, Pitch: music.Pitch(pitch), Velocity: 80}
				if drum {
					n.Drum, n.Channel = true, 9
				}
				notes = append(notes, n)
			}
		}
		root := []int{48, 53, 55, 50}[i/b.beats%4]
		play(0, 0.1, true, 42)
		play(0.5, 0.1, true, 42)
		switch position := i % b.beats; {
		case position == 0:
			play(0, 0.95*float64(b.beats), false, root-12)
			play(0, 0.1, true, 36)
		case position == 2 && b.beats == 4:
			play(0, 0.1, true, 36)
		default:
			play(0, 0.1, true, 38)
		}
		play(0, 0.7, false, root+12, root+16, root+19)
	}
	slices.SortStableFunc(notes, func(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) })
	return notes
}

// check requires every beat from some bar on, in its place.
func (b band) check(t *testing.T, timeline []engine.Prediction, firstBar int) {
	t.Helper()
	found := beats(timeline)
	for i := firstBar * b.beats; i < b.bars*b.beats; i++ {
		time := b.start + float64(i)*60/b.bpm
		for len(found) > 0 && found[0].Time < time-0.07 && i == firstBar*b.beats {
			found = found[1:]
		}
		if len(found) == 0 || math.Abs(found[0].Time-time) > 0.07 || int(found[0].Value) != i%b.beats+1 {
			t.Fatalf("beat %d at %.2f s is missing: the next is %v", i%b.beats+1, time, found[:min(len(found), 1)])
		}
		found = found[1:]
	}
}

func statedGrid(bpm float64, metres ...music.Metre) *music.Grid {
	return &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 60 / bpm}}, Metres: metres}
}

var commonTime = music.Metre{Beats: 4, Unit: 4}

func TestContract(t *testing.T) { sdktest.Check(t, plugin) }

func TestCommands(t *testing.T) { testscript.Run(t, testenv.Scripts(t, "testdata")) }

func TestPushedChordsAndUpbeats(t *testing.T) {
	for name, want := range map[string]band{
		"pushed":           {bars: 4, beats: 4, bpm: 120},
		"pickup-short-bar": {bars: 4, beats: 4, bpm: 100, start: 0.6},
		"pickup-unmarked":  {bars: 4, beats: 4, bpm: 100, start: 0.6},
	} {
		t.Run(name, func(t *testing.T) {
			f := must(midifile.ReadFile(filepath.Join("testdata", name+".mid")))
			report := classify(t, f.Notes, &f.Grid, file)
			want.check(t, report.Timeline, 0)
			if first := beats(report.Timeline)[0]; want.start > 0 && first.Display != "4 of 4" {
				t.Errorf("the upbeat is %q", first.Display)
			}
		})
	}
}

func TestFiles(t *testing.T) {
	for name, c := range map[string]struct {
		band
		grid  *music.Grid
		metre string
	}{
		"a false grid":       {band{24, 4, 0.8, 104, 0.008}, statedGrid(120, commonTime), "4/4"},
		"no grid":            {band{24, 3, 0.8, 131, 0.008}, nil, "3/4"},
		"a waltz called 4/4": {band{24, 3, 0, 140, 0}, statedGrid(140, commonTime), "3/4"},
		"no time signature":  {band{24, 3, 0, 140, 0}, statedGrid(140), "3/4"},
		"five in a bar":      {band{12, 5, 0, 150, 0}, statedGrid(150, music.Metre{Beats: 5, Unit: 4}), "5/4"},
		"an hour":            {band{1800, 4, 0, 120, 0}, statedGrid(120, commonTime), "4/4"},
		"long and played":    {band{300, 4, 0.8, 104, 0.008}, nil, "4/4"},
	} {
		t.Run(name, func(t *testing.T) {
			report := classify(t, c.notes(), c.grid, file)
			c.check(t, report.Timeline, 0)
			tempo, metre := summary(report, rhythm.TempoOutput).Value, summary(report, rhythm.MetreOutput).Label
			if math.Abs(tempo-c.bpm) > 1 || metre != c.metre {
				t.Errorf("got %s at %v bpm", metre, tempo)
			}
			alone := classify(t, c.notes(), c.grid, engine.Options{})
			if got := summary(alone, rhythm.TempoOutput).Value; got != tempo {
				t.Errorf("the tempo is %v without a timeline, and %v with one", got, tempo)
			}
		})
	}
}

// jig is the first strain of The Irish Washerwoman, twice, in eighths of 0.18 s.
func jig() (notes []music.Note) {
	strain := []music.Pitch{
		71, 67, 67, 62, 67, 67, 71, 67, 71, 74, 72, 71, 72, 69, 69, 62, 69, 69, 72, 69, 72, 76, 74, 72,
		71, 67, 67, 62, 67, 67, 71, 67, 71, 74, 72, 71, 72, 71, 72, 69, 74, 72, 71, 67, 67, 67, 74, 72,
	}
	for i, pitch := range slices.Concat(strain, strain) {
		start := 0.18 * float64(i)
		notes = append(notes, music.Note{Start: start, End: start + 0.17, Pitch: pitch, Velocity: 80})
	}
	return notes
}

func TestALoneJigCountsDottedBeats(t *testing.T) {
	const bpm = 60 / 0.36
	for _, grid := range []*music.Grid{statedGrid(bpm, music.Metre{Beats: 6, Unit: 8}), statedGrid(bpm), nil} {
		report := classify(t, jig(), grid, file)
		band{bars: 16, beats: 2, bpm: 60 / 0.54}.check(t, report.Timeline, 0)
		if got := summary(report, rhythm.MetreOutput).Label; got != "6/8" {
			t.Errorf("with the grid %v, the metre is %s", grid, got)
		}
	}
}

func TestOddGridsDoNoHarm(t *testing.T) {
	notes := band{8, 4, 0, 120, 0}.notes()
	for _, bpm := range []float64{3.6, 120, 6e7} {
		for _, metre := range []music.Metre{{Beats: 1, Unit: 1 << 30}, {Beats: 255, Unit: 1}, {Beats: 7, Unit: 128}} {
			if report := classify(t, notes, statedGrid(bpm, metre), file); len(report.Timeline) > 1000 {
				t.Errorf("%v at %v bpm gets %d answers", metre, bpm, len(report.Timeline))
			}
		}
	}
}

func TestLiveFindsTheBar(t *testing.T) {
	for _, b := range []band{{24, 4, 0.8, 104, 0.008}, {24, 3, 0.8, 131, 0.008}} {
		b.check(t, classify(t, b.notes(), nil, live).Timeline, 8)
	}
}

func TestLiveMetreAgreesWithTheBeats(t *testing.T) {
	tune := must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples", "tunes", "greensleeves.mid")))
	counts := map[string]string{"2/4": "2", "6/8": "2", "3/4": "3", "9/8": "3", "4/4": "4", "12/8": "4"}
	metre := ""
	for _, p := range classify(t, tune.Notes, nil, live).Timeline {
		if p.Output == rhythm.MetreOutput {
			metre = p.Label
		} else if p.Output == rhythm.BeatOutput && metre != "" && !strings.HasSuffix(p.Display, counts[metre]) {
			t.Errorf("at %.2f s: %s in %s", p.Time, p.Display, metre)
		}
	}
	if metre == "" {
		t.Error("there is no metre at the end")
	}
}

func TestLiveBeatsIgnoreTheFuture(t *testing.T) {
	notes := band{12, 4, 0.8, 104, 0.01}.notes()
	for cut := 5.0; cut < 20; cut += 0.77 {
		before := func(notes []music.Note) (all [][2]float64) {
			for _, beat := range beats(classify(t, notes, nil, live).Timeline) {
				if beat.Time <= cut {
					all = append(all, [2]float64{beat.Time, beat.Value})
				}
			}
			return all
		}
		other := slices.DeleteFunc(slices.Clone(notes), func(n music.Note) bool { return n.Start > cut })
		other = append(other, music.Note{Start: cut + 0.001, End: cut + 5, Pitch: 30, Velocity: 127})
		if got, want := before(other), before(notes); len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("up to %v s, the beats are %v or %v, depending on what follows", cut, got, want)
		}
	}
}

func TestALiveBeatComesInTheFrameThatReachesIt(t *testing.T) {
	heard, count := 0.0, 0
	session := must(newEngine().Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true,
		OnUpdate: func(u engine.Update) {
			for _, beat := range beats(u.Timeline) {
				count++
				if beat.Time <= heard || beat.Time > u.Time {
					t.Errorf("the beat at %v s came in the frame from %v to %v s", beat.Time, heard, u.Time)
				}
			}
			heard = u.Time
		},
	}))
	piece := engine.MIDI(music.Events(band{8, 4, 0.8, 104, 0.01}.notes(), nil), nil)
	if err := session.Replay(t.Context(), piece, math.Inf(1)); err != nil {
		t.Fatal(err)
	}
	session.End()
	if count < 24 {
		t.Errorf("only %d beats", count)
	}
}

func TestAGivenTempoAndAClockSetTheBeats(t *testing.T) {
	b := band{16, 4, 1, 190, 0} // heard unaided, so fast a tempo may be halved
	given := newEngine()
	given.Settings.BPM = b.bpm
	var pulses []music.Event
	for i := range 24 * b.bars * b.beats {
		pulses = append(pulses, music.Event{Time: b.start + float64(i)*60/b.bpm/24, Kind: music.Clock})
	}
	for _, options := range []engine.Options{file, live} {
		plain := engine.MIDI(music.Events(b.notes(), nil), nil)
		clocked := engine.MIDI(music.Events(b.notes(), pulses), nil)
		b.check(t, must(given.Classify(t.Context(), plain, options)).Timeline, 8)
		b.check(t, must(newEngine().Classify(t.Context(), clocked, options)).Timeline, 8)
	}
}

func TestALiveWaltzKeepsItsBeat(t *testing.T) {
	waltz := must(midifile.ReadFile("../../examples/tunes/greensleeves.mid"))
	timeline := classify(t, waltz.Notes, nil, live).Timeline
	for _, p := range timeline {
		if p.Output == rhythm.TempoOutput && p.Abstain == "" && math.Abs(p.Value-132) > 4 {
			t.Errorf("at %.1f s the tempo is %v, not 132", p.Time, p.Value)
		}
	}
	if got := len(beats(timeline)); got < 85 {
		t.Errorf("%d beats", got)
	}
}

func TestItAbstains(t *testing.T) {
	rng, time := rand.New(rand.NewPCG(1, 1)), 0.0
	var random []music.Note
	for range 200 {
		time += 0.05 + 0.7*rng.Float64()
		pitch := music.Pitch(40 + rng.IntN(45))
		random = append(random, music.Note{Start: time, End: time + 0.3, Pitch: pitch, Velocity: 80})
	}
	line := slices.Clone(random[:70])
	for i := range line[1:] {
		line[i].End, line[i+1].Pitch = line[i+1].Start, line[i].Pitch+music.Pitch(rng.IntN(5)-2)
	}
	for name, notes := range map[string][]music.Note{
		"nothing": nil, "two notes": random[:2], "random notes": random, "a legato line in free time": line,
		"a chord held for 20 hours": must(midifile.ReadFile("testdata/held20h.mid")).Notes,
	} {
		for _, options := range []engine.Options{file, live} {
			report := classify(t, notes, statedGrid(120, commonTime), options)
			if summary(report, rhythm.TempoOutput).Abstain == "" || len(beats(report.Timeline)) > len(notes)/20 {
				t.Errorf("%s, %+v: %d beats and %v", name, options, len(beats(report.Timeline)), report.Summary)
			}
		}
	}
}
