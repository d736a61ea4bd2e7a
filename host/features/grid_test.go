package features

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func gridOf(notes []music.Note, grid *music.Grid) (beats []GridBeat) {
	rows := must(Extract(Block{Events: music.Events(notes, nil), Grid: grid}, Grid))[0]
	for i := range rows.Times {
		beats = append(beats, GridAt(rows, i))
	}
	return beats
}

var steadyGrid = &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 0.5}}}

func TestGridCountsBarsThroughChanges(t *testing.T) {
	grid := &music.Grid{
		Tempos: []music.Tempo{{QuarterSeconds: 0.5}, {Time: 2, Quarter: 4, QuarterSeconds: 1}},
		Metres: []music.Metre{{Beats: 3, Unit: 4}, {Time: 3, Quarter: 5, Beats: 6, Unit: 8}},
	}
	want := []GridBeat{
		{0.5, 2, 3, 120, 1}, {1, 3, 3, 120, 2}, {1.5, 1, 3, 120, 3}, {2, 2, 3, 60, 4},
		{3, 1, 2, 40, 5}, {4.5, 2, 2, 40, 6.5}, {6, 1, 2, 40, 8},
	}
	if got := gridOf(march(nil, 0, 120, 13), grid); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestGridIsGivenOnlyWhereTheNotesFollowIt(t *testing.T) {
	notes, chance := march(nil, 0, 120, 40), rand.New(rand.NewPCG(4, 4))
	for i := range notes {
		notes[i].Start = max(notes[i].Start+0.015*chance.NormFloat64(), 0)
	}
	beats := gridOf(march(notes, 20, 97, 100), steadyGrid)
	if len(beats) < 35 || beats[0].Time > 3 || beats[len(beats)-1].Time > 40 || beats[0].Position != 0 {
		t.Errorf("with a click until 20 s, the beats are %v", beats)
	}
	if live := gridOf(notes, nil); live != nil {
		t.Errorf("live, the beats are %v", live)
	}
}

func TestGridBoundsAnAbsurdTempo(t *testing.T) {
	grid := &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 1e-6}}}
	if n := len(gridOf(march(nil, 0, 120, 20), grid)); n > 200 {
		t.Errorf("%d beats in 10 s", n)
	}
}

func TestGridAccuracy(t *testing.T) {
	split, limit := measured()
	c := openCorpus(t, styleData)
	for _, source := range []struct {
		name        string
		least, most float64
	}{{"dcml", 0.95, 1}, {"quartets", 0.95, 1}, {"lieder", 0.95, 1}, {"maestro", 0, 0.01}, {"supra", 0, 0.01}} {
		paths, covered := c.paths(source.name, split, limit), 0.0
		for _, path := range paths {
			file := c.midi(path)
			seconds := 0.0
			for _, beat := range gridOf(file.Notes, &file.Grid) {
				seconds += 60 / beat.BPM
			}
			covered += math.Min(seconds/(file.Duration-file.Notes[0].Start), 1) / float64(len(paths))
		}
		t.Logf("%-8s %3d pieces: the grid is given for %.1f%% of the time", source.name, len(paths), 100*covered)
		if covered < source.least || covered > source.most {
			t.Errorf("want from %v to %v", source.least, source.most)
		}
	}
}
