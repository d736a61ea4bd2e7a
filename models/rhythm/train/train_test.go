package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func TestFMeasureMatchesOneToOne(t *testing.T) {
	truth := []label{{time: 1, position: 1}, {time: 2, position: 2}, {time: 3, position: 1}, {time: 4, position: 2}}
	found := []label{{time: 0.95, position: 1}, {time: 1.05}, {time: 2.08, position: 1}, {time: 3.06, position: 2}}
	if got, want := compare(truth, found), (scores{beats: 0.5, downbeats: 0.5}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBarsAreCountedBetweenDownbeats(t *testing.T) {
	got, err := parseBeats([]byte("0.5 3\n1 1\n1.5 -1\n2 3\n\n2.5 1\n3 2\n"))
	want := []label{{0.5, 3, 0, false}, {1, 1, 3, false}, {1.5, 2, 3, false}, {2, 3, 3, false}, {2.5, 1, 3, false},
		{3, 2, 3, false}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v", got, err)
	}
	if _, err := parseBeats([]byte("1 1\nNaN 2\n")); err == nil {
		t.Error("a time that is no number was accepted")
	}
}

func TestLabelsFollowTheNotesThroughRubato(t *testing.T) {
	s := &passage{}
	for i := range 80 {
		time := 1 + 0.3*float64(i)
		s.notes = append(s.notes, music.Note{Start: time, End: time + 0.2, Pitch: 60, Velocity: 80})
		if i%2 == 0 {
			s.beats = append(s.beats, label{time: time})
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	s.humanise(1, rng)
	s.changeTempo(rng)
	for i, labels := range s.example(rng).Labels[:78] {
		if phase := labels[0]; i%2 == 0 && phase != 0 || i%2 == 1 && (phase < 4 || phase > 8) {
			t.Errorf("note %d has phase %d", i, phase)
		}
	}
}

func TestLogisticRegressionFindsTheOdds(t *testing.T) {
	var choices []choice
	for i := range 400 {
		choices = append(choices, yesOrNo([]float64{1}, i%4 > 0))
	}
	if got := fitLogit(choices)[0]; math.Abs(got-math.Log(3)) > 0.01 {
		t.Errorf("three to one gives the logit %v", got)
	}
}

func TestStrummingKeepsTheChordAndTheBeats(t *testing.T) {
	for seed := range uint64(20) {
		s := &passage{}
		for i := range 33 {
			s.beats = append(s.beats, label{time: 0.5 * float64(i), position: i%4 + 1, beats: 4})
		}
		for _, pitch := range []music.Pitch{45, 60, 64} {
			s.notes = append(s.notes, music.Note{End: 16, Pitch: pitch})
		}
		if !s.strum(rand.New(rand.NewPCG(seed, 1))) {
			t.Fatalf("seed %d: no accompaniment", seed)
		}
		for _, n := range s.notes {
			if !slices.Contains([]music.Pitch{9, 0, 4}, n.Pitch%12) || n.Pitch < 40 || n.End <= n.Start {
				t.Errorf("seed %d: %+v is no note of A minor on a guitar", seed, n)
			}
		}
		if first := s.notes[0].Start; math.Abs(first) > tolerance {
			t.Errorf("seed %d: the first stroke is at %v s", seed, first)
		}
	}
}
