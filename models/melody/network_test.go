package melody

import (
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

// wander returns a random tune of steps, with few lengths of note.
func wander(length int, rng *rand.Rand) []Note {
	notes := []Note{{0, 64}}
	for len(notes) < length {
		last := notes[len(notes)-1]
		pitch := min(max(int(last.Pitch)+rng.IntN(7)-3, 55), 76)
		notes = append(notes, Note{last.Time + 0.25*float64(1+rng.IntN(2)), music.Pitch(pitch)})
	}
	return notes
}

func TestGradients(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	params := nn.NewParams(1)
	l := newLearner(params)
	l.initialise(rng)
	tunes := [][]Note{wander(10, rng), wander(3, rng)}
	err := nn.CheckGradients(params, func() float64 {
		loss, _ := l.learn(tunes, rand.New(rand.NewPCG(2, 2)))
		return loss
	})
	if err != nil {
		t.Error(err)
	}
}

func bundled(t testing.TB) *Model {
	t.Helper()
	model, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	return model
}
