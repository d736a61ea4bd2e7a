package clip

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/models/nn"
)

func window(seconds, level, other float32) Window {
	w := Window{Seconds: seconds, Values: slices.Repeat([]float32{other}, len(columns))}
	w.Values[Level] = level
	return w
}

func TestDescribeWeighsByAmplitudeAndLength(t *testing.T) {
	got := Describe([]Window{window(0.5, -20, 1), window(0.5, -40, 12), window(0, -100, 99)})
	if mean, spread := got[0], got[len(columns)]; math.Hypot(float64(mean-2), float64(spread)-math.Sqrt(10)) > 1e-4 {
		t.Errorf("the mean is %v, and the spread %v", mean, spread)
	}
}

func TestSplitKeepsAllSoundAndLeavesNoShortSegment(t *testing.T) {
	for count, want := range map[int][]int{0: nil, 1: {1}, 29: {29}, 30: {20, 10}, 65: {20, 20, 25}} {
		var got []int
		windows := slices.Concat([]Window{window(0, -100, 0)}, slices.Repeat([]Window{window(0.5, -20, 0)}, count))
		for _, segment := range Split(windows) {
			got = append(got, len(segment))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d windows give %v", count, got)
		}
	}
}

func TestRecentStartsAfreshAfterSilence(t *testing.T) {
	var recent Recent
	var got []int
	for _, seconds := range []float32{0, 1, 1, 0, 1, 1, 0, 0, 0, 1} {
		recent.Add(window(seconds, -20, 0), 4)
		got = append(got, len(recent.Windows))
	}
	if want := []int{0, 1, 2, 3, 4, 4, 4, 4, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRegressorLearnsACurveAmongNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	examples := make([]Example, 500)
	for i := range examples {
		x := make([]float32, Width)
		for k := 2; k < 10; k++ {
			x[k] = float32(rng.NormFloat64())
		}
		examples[i] = Example{x, []float32{5 + x[2]*x[3]}, 1}
	}
	r, err := Fit(t.Context(), nn.NewParams(0), examples[100:], Settings{Gamma: 3, Ridge: 0.01, Reweight: true})
	if err != nil {
		t.Fatal(err)
	}
	var truth, errors []float64
	for _, e := range examples[:100] {
		outputs, _ := r.Predict(e.Description)
		truth = append(truth, float64(e.Targets[0]))
		errors = append(errors, math.Pow(float64(outputs[0]-e.Targets[0]), 2))
	}
	if unexplained := stat.Mean(errors, nil) / stat.Variance(truth, nil); !(unexplained < 0.4) {
		t.Errorf("%.2f of the variance is unexplained", unexplained)
	}
	importance := r.importance.Value.Data
	if min(importance[2], importance[3]) <= slices.Max(importance[4:]) {
		t.Errorf("the importances are %v", importance[:10])
	}
}
