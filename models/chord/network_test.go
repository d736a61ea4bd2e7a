package chord

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

func TestGradients(t *testing.T) {
	for _, ahead := range []bool{false, true} {
		rng := rand.New(rand.NewPCG(1, 2))
		params := nn.NewParams(1)
		l := newLearner(params, shape{Width: 16, Reverse: []bool{false, true, false}})
		p := exercise(rng, 4).excerpt(0, 6)
		p.keys = labels[music.Key]{{0, 100, music.Key{Tonic: 2}}}
		lesson := noteLesson(p, variation{stretch: 1}, ahead, rng)
		if err := nn.CheckGradients(params, func() float64 {
			return l.learn(lesson).Sum
		}); err != nil {
			t.Errorf("ahead %v: %v", ahead, err)
		}
	}
}

func TestTransposingTheInputTransposesTheScores(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(nn.NewParams(1), "test", shape{Width: 16, Reverse: []bool{false, true}})
	l := noteLesson(exercise(rng, 20), variation{stretch: 1}, true, rng)
	var plain, moved nn.Matrix
	plain.Join(n.forward(l.classes, l.cues, true, n.newState()).keys)
	var low, high nn.Matrix
	low.Columns(l.classes, 0, 7*classInputs)
	high.Columns(l.classes, 7*classInputs, l.classes.Cols)
	moved.Join(high, low) // a fourth higher
	keys := n.forward(moved, l.cues, true, n.newState()).keys
	for i, want := range plain.Data {
		if got := keys.Data[i/12*12+(i+5)%12]; math.Abs(float64(got-want)) > 1e-3 {
			t.Fatalf("score %d is %v, want %v", i, got, want)
		}
	}
}

func TestReadingInBlocksEqualsOneForwardPass(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(nn.NewParams(1), "test", shape{Width: 16, Reverse: []bool{false, true, false}})
	l := noteLesson(exercise(rng, 60), variation{stretch: 1}, true, rng)
	want := slices.Clone(n.forward(l.classes, l.cues, true, n.newState()).chords.Data)
	const settled = blockSteps + 3
	wantState, state := slices.Clone(n.memories[2].at(n.memories[2].h, settled-1)), n.newState()
	if got := n.read(l.classes, l.cues, settled, state).chords.Data; !slices.Equal(got, want) {
		t.Error("the scores differ")
	}
	if !slices.Equal(state.Row(2), wantState) || slices.Max(state.Row(1)) != 0 {
		t.Error("the state is not that after the settled steps")
	}
}
