package paper

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/chord/ukulele/dictionary"
)

func TestPatternIsTheEssays(t *testing.T) {
	// The essay's A major turns on G2 and C1.
	aMajor := music.Chord{Root: 9, Quality: music.Major}
	p, err := patternOf(dictionary.Entry{Chord: aMajor, Frets: ukulele.Fingering{2, 1, 0, 0}, BaseFret: 1})
	if err != nil || !slices.Equal(p.on, []int{1, c1}) || p.target != 1 {
		t.Errorf("got %+v (%v)", p, err)
	}
	if _, err := patternOf(dictionary.Entry{Frets: ukulele.Fingering{9, 9, 9, 9}, BaseFret: 1}); err == nil {
		t.Error("a fret below the diagram is accepted")
	}
}

func TestLearningFollowsTheGradient(t *testing.T) {
	const rate, nudge = 0.1, 1e-2
	for _, hidden := range []int{0, 3} {
		for _, p := range []pattern{{[]int{1, 5, 17}, 1}, {[]int{1, 5}, 0}} {
			n := newNetwork(rule{rate: rate, hidden: hidden}, rand.New(rand.NewPCG(1, 1)))
			var all []*float32
			for i := range n.units {
				n.units[i].mu = 0.3
				all = append(all, &n.units[i].mu, &n.units[i].weights[1])
			}
			errorAt := func(w *float32, shift float32) float32 {
				defer func(was float32) { *w = was }(*w)
				*w += shift
				miss := n.forward(p) - p.target
				return (miss*miss + p.target*n.z[hidden]*n.z[hidden]) / 2
			}
			var want []float32
			for _, w := range all {
				want = append(want, *w-rate*(errorAt(w, nudge)-errorAt(w, -nudge))/(2*nudge))
			}
			n.learn(p)
			for i, w := range all {
				if math.Abs(float64(*w-want[i])) > 5e-4 {
					t.Errorf("%d hidden, target %v, weight %d: got %v, want %v", hidden, p.target, i, *w, want[i])
				}
			}
		}
	}
}

func TestOnlyHiddenUnitsSolveTheFirstRows(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "chord/ukulele.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	entries, err := dictionary.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	converged := func(without []ukulele.Fingering, r rule) int {
		trial := trial{perChord: 3, without: without, rule: r}
		if err := trial.choosePatterns(entries); err != nil {
			t.Fatal(err)
		}
		if err := trial.run(t.Context(), Options{Starts: 12, Epochs: 2000, Seed: 1}); err != nil {
			t.Fatal(err)
		}
		return len(trial.runs)
	}
	setA, setB := converged(setAside, rule{rate: 0.1}), converged(nil, rule{rate: 0.1})
	hidden := converged(nil, rule{rate: 0.02, hidden: 3})
	if setA == 0 || setB > 0 || hidden < 10 {
		t.Errorf("of 12 starts, %d solve set A, %d set B, and %d set B with hidden units", setA, setB, hidden)
	}
}
