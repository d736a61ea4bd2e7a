package train

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

// song has a tune in C major on track 1, under higher chords on track 2, and a bass on track 3.
func song() (notes, tune []music.Note) {
	for i := range 32 {
		note := func(pitch music.Pitch, track uint16) music.Note {
			return music.Note{Start: float64(i) / 2, End: float64(i+1) / 2, Pitch: pitch, Velocity: 80, Track: track}
		}
		tune = append(tune, note([]music.Pitch{60, 64, 67, 64}[i%4], 1))
		notes = append(notes, tune[i], note(72, 2), note(76, 2), note(79, 2), note(36+7*music.Pitch(i%2), 3))
	}
	return notes, tune
}

func TestTheTuneIsFoundUnderChords(t *testing.T) {
	notes, want := song()
	if got, single := tuneOf(notes); !single || !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPartsAreDroppedWhole(t *testing.T) {
	notes, _ := song()
	rng, sizes := rand.New(rand.NewPCG(1, 1)), map[int]bool{}
	for range 100 {
		sizes[len(dropParts(notes, rng))] = true
	}
	if len(sizes) != 4 || !sizes[64] || !sizes[96] || !sizes[128] || !sizes[160] {
		t.Errorf("the results have %v notes", sizes)
	}
}

func TestAnAccompanimentFitsItsTune(t *testing.T) {
	_, tune := song()
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		parts := splitParts(accompany(tune, rng))
		if len(parts) != 2 || !slices.Equal(parts[0], tune) {
			t.Fatalf("the tune is lost, or has nothing added: %v", parts)
		}
		for _, note := range parts[1] {
			if !music.Classes(0, 4, 7).Has(music.PitchClass(note.Pitch%12)) || note.Pitch > 62 {
				t.Fatalf("a broken chord of C major is accompanied by %v", note.Pitch)
			}
		}
	}
}
