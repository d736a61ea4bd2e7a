package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/models/style"
)

// Between unit Gaussians at -1 and 1, the log odds are twice the input.
func TestTheStackFindsTheOddsOfTwoGaussians(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []stackExample
	for i := range 4000 {
		kind, mean := style.OtherMusic, -1.0
		if i%4 == 0 {
			kind, mean = style.ClassicalMusic, 1
		}
		examples = append(examples, stackExample{inputs: []float32{float32(mean + rng.NormFloat64()), 1}, kind: kind})
	}
	stack := fitStack(examples)
	for _, x := range []float64{-1, 0, 0.5} {
		got, want := stack.Predict([]float32{float32(x), 1}).Classical(), 1/(1+math.Exp(-2*x))
		if math.Abs(float64(got)-want) > 0.03 {
			t.Errorf("at %v the probability is %v, want %v", x, got, want)
		}
	}
	// The 1.5th percentile of classical music is 2.17 deviations under its mean.
	if got, want := stack.Classical.Whole, 1/(1+math.Exp(2*1.17)); math.Abs(float64(got)-want) > 0.025 {
		t.Errorf("the threshold is %v, want %v", got, want)
	}
}
