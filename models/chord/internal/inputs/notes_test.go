package inputs

import (
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

func sequenceOf(t *testing.T, notes []music.Note, grid *music.Grid) *Sequence {
	t.Helper()
	rows, err := features.Extract(features.Block{Events: music.Events(notes, nil), Grid: grid}, NoteFeatures...)
	if err != nil {
		t.Fatal(err)
	}
	e := NewNoteExtractor(true)
	context := NewContext(rows[1:], e)
	for change := range features.NoteChanges(rows[0]) {
		context.Advance(change.Time, 0)
		e.Add(change)
	}
	e.CloseStep()
	return &e.Sequence
}

func TestPartsTellATunesThirdFromTheChords(t *testing.T) {
	const c, e, g = 0, 4, 7
	for _, channels := range [][3]uint8{{0, 1, 2}, {0, 0, 0}} {
		var notes []music.Note
		for beat := range 4 {
			for i, pitches := range [][]music.Pitch{{36}, {48, 55}, {76}} {
				for _, pitch := range pitches {
					start := float64(beat)
					notes = append(notes,
						music.Note{Start: start, End: start + 0.9, Pitch: pitch, Velocity: 80, Channel: channels[i]})
				}
			}
		}
		row, isBand := sequenceOf(t, notes, nil).Chroma.Row(3), channels[1] != 0
		for feature, classes := range map[int]music.ClassSet{
			chromaBassPart: music.Classes(c), chromaChordPart: music.Classes(c, g), chromaLinePart: music.Classes(e),
		} {
			for class := range music.PitchClass(12) {
				if got := row[int(class)*ChromaWidth+feature]; (got > 0) != (isBand && classes.Has(class)) {
					t.Errorf("channels %v: feature %d of %v is %v", channels, feature, class, got)
				}
			}
		}
	}
}

func TestBarsCountOnlyWhereTheNotesFollowThem(t *testing.T) {
	grid := &music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 0.5}}, Metres: []music.Metre{{Beats: 3, Unit: 4}}}
	rng := rand.New(rand.NewPCG(1, 1))
	var steady, free []music.Note
	for i := range 60 {
		start := 0.5 * float64(i)
		steady = append(steady, music.Note{Start: start, End: start + 0.1, Pitch: 60, Velocity: 80})
		start += 0.3 * rng.Float64()
		free = append(free, music.Note{Start: start, End: start + 0.1, Pitch: 60, Velocity: 80})
	}
	onGrid, offGrid := sequenceOf(t, steady, grid).Global, sequenceOf(t, free, grid).Global
	for i := 40; i < 60; i++ {
		if got := onGrid.Row(i)[globalBar+barOnDownbeat]; (got > 0.9) != (i%3 == 0) {
			t.Errorf("beat %d has %v for a downbeat", i, got)
		}
		if trust := offGrid.Row(i)[globalBar+barTrust]; trust > 0.2 {
			t.Errorf("free onset %d trusts the grid by %v", i, trust)
		}
	}
}
