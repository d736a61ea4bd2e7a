package paper

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/models/monitor"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

func TestOneStepFollowsThePapersRule(t *testing.T) {
	song := Example{Group: 1}
	song.Coding[canto.Tempo] = canto.Of(5, 9)
	before, _ := Train(t.Context(), &monitor.Silent{}, []Example{song}, 3, 2, 0, 1)
	after, _ := Train(t.Context(), &monitor.Silent{}, []Example{song}, 3, 2, 1, 1)
	slow, moderate, fast := canto.Tempo.Index(5), canto.Tempo.Index(9), canto.Tempo.Index(11)
	for unit := range 6 {
		a := 1 / (1 + math.Exp(-float64(before.weights.Row(slow)[unit]+before.weights.Row(moderate)[unit])))
		want := 0.1 * a * (1 - a) * ([]float64{0, 1, 0}[unit%3] - a)
		for input, want := range map[int]float64{slow: want, moderate: want, bias: want, fast: 0} {
			got := float64(after.weights.Row(input)[unit] - before.weights.Row(input)[unit])
			if math.Abs(got-want) > 1e-6 {
				t.Errorf("unit %d, input %d: changed by %g, want %g", unit, input, got, want)
			}
		}
	}
}

func TestScoresAndWeights(t *testing.T) {
	songs := make([]Example, 2)
	songs[0].Coding[canto.Tempo] = canto.Of(5)
	songs[1].Coding[canto.Tempo], songs[1].Group = canto.Of(11), 1
	ensemble, _ := Train(t.Context(), &monitor.Silent{}, songs, 2, 3, 3000, 1)
	if w := ensemble.MeanWeights(0); w[canto.Tempo.Index(5)] < 2 || w[canto.Tempo.Index(11)] > -2 {
		t.Errorf("weights of slow and fast: %v, %v", w[canto.Tempo.Index(5)], w[canto.Tempo.Index(11)])
	}
	songs[1].Group = 0
	for _, got := range ensemble.Evaluate(songs) {
		if want := (Accuracy{0.5, 0.5, 0.5}); got != want {
			t.Errorf("with one of two songs mislabelled: %+v, want %+v", got, want)
		}
	}
}

// BenchmarkEpoch is one epoch of ten perceptrons, on as many songs as the paper has.
func BenchmarkEpoch(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	songs := make([]Example, 1603)
	for i := range songs {
		songs[i].Group = i % 6
		for line := range canto.Lines {
			for songs[i].Coding[line] == 0 {
				songs[i].Coding[line] = line.States() & canto.Of(rng.IntN(canto.HighestState+1))
			}
		}
	}
	b.ResetTimer()
	_, _ = Train(b.Context(), &monitor.Silent{}, songs, 6, EnsembleSize, b.N, 1)
}
