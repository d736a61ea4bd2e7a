package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style"
)

func TestBreakEven(t *testing.T) {
	mixed := []answer{{0.3, -1}, {0.9, 1}, {0.8, -1}, {0.7, 1}, {0.6, 1}, {0.5, -1}, {0.2, 1}}
	if got := breakEven(mixed); got >= 0.6 || got < 0.59 {
		t.Errorf("got %v, want just under 0.6", got)
	}
	if got := breakEven([]answer{{0.9, -1}, {0.8, 1}}); got != never {
		t.Errorf("answers that never gain give %v", got)
	}
}

func TestAThresholdKeepsItsShare(t *testing.T) {
	var results []heldOut
	for i := range 100 {
		scored := func(notes float32, score int) style.Logits {
			return style.Logits{Notes: notes, Window: []float32{float32(score)}}
		}
		results = append(results, heldOut{whole: scored(900, i), excerpts: []style.Logits{scored(64, 1000+i)}})
	}
	got := keeping(0.75, results, func(l style.Logits) float32 {
		return l.Window[0]
	})
	if *got != (style.Threshold{Opening: 1025, Whole: 25}) {
		t.Errorf("got %+v", got)
	}
}

func TestCalibrationFindsTheTrueBias(t *testing.T) {
	config := style.Config{Heads: []style.Head{{Labels: []string{"a", "b"}}}}
	rng, p := rand.New(rand.NewPCG(1, 1)), make([]float32, 2)
	var results []heldOut
	for range 3000 {
		x, label := 2*float32(rng.NormFloat64()), "a"
		nn.Softmax(p, []float32{0, x + 1}, 1)
		if rng.Float32() < p[1] {
			label = "b"
		}
		logits := style.Logits{Notes: 256, Window: []float32{0, x}, Histogram: []float32{0, 0}}
		results = append(results, heldOut{piece: &Piece{Labels: []string{label}}, whole: logits})
	}
	fitWithBias(&config, 0, results, false)
	if bias := config.Heads[0].Bias; math.Abs(float64(bias[1]-bias[0]-1)) > 0.15 {
		t.Errorf("got %v, want a difference of 1", bias)
	}
}

// Each of ten composers keeps to an interval of their own. The schools either differ in rhythm, or in nothing.
func TestTheSchoolAnswersOnlyIfItHoldsForNewComposers(t *testing.T) {
	for _, learnable := range []bool{true, false} {
		c := &Corpus{Config: style.Config{Heads: []style.Head{
			{Labels: []string{"old", "new"}}, {ID: style.School, Labels: []string{"0", "1"}},
		}}}
		for composer := range 10 {
			school, rhythm := composer%2, 1.0
			if learnable {
				rhythm += 2 * float64(school)
			}
			piece := &Piece{Labels: []string{"old", fmt.Sprint(school)}, Composer: fmt.Sprint(composer)}
			for i := range 60 {
				start := float64(i/2) + float64(i%2)*rhythm/(1+rhythm)
				pitch := music.Pitch(60 + i%2*(1+composer))
				piece.Notes = append(piece.Notes, music.Note{
					Start: start, End: start + 0.2, Pitch: pitch, Velocity: 80,
				})
			}
			c.Train = append(c.Train, piece)
		}
		if err := c.makeHistograms(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		if err := calibrateSchool(t.Context(), &c.Config, 1, c.Train, 1); err != nil {
			t.Fatal(err)
		}
		if head := c.Heads[1]; (head.Threshold.Whole < 1 && head.Ensemble[2] > -1) != learnable {
			t.Errorf("learnable %v: the ensemble is %v, and the threshold %v", learnable, head.Ensemble, head.Threshold)
		}
	}
}
