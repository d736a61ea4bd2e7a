package ukulele

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func TestBundledNetworkOnFingeringsItNeverSaw(t *testing.T) {
	network := must(LoadNetwork(""))
	if a := network.Agreement(Patterns("valid")); a.First.Mean() < 0.99 || a.Third.Mean() < 0.99 {
		t.Errorf("agreement is %+v", a)
	}
}

func TestVerdictFollowsTheTuning(t *testing.T) {
	network := must(LoadNetwork(""))
	for _, c := range []struct {
		tuning, frets, chord string
		third                music.Quality
	}{
		{"standard", "0003", "C", music.Major}, {"standard", "14 12 12 12", "Am", music.Minor},
		{"baritone", "2000", "Em", music.Minor}, {"low-g", "0013", "Csus4", music.NoChord}, {"standard", "xxxx", "N", music.NoChord},
	} {
		judge, frets := network.NewJudge(must(ParseTuning(c.tuning))), fretsOf(c.frets)
		if got := judge.Verdict(frets); got.Chord != chordOf(c.chord) || got.Third() != c.third {
			t.Errorf("%+v: got %+v", c, got)
		}
		if testing.AllocsPerRun(10, func() { judge.Verdict(frets) }) > 0 {
			t.Error("a verdict allocates")
		}
	}
}

func TestTrainingLearns(t *testing.T) {
	agreement := func(steps int) float64 {
		path := filepath.Join(t.TempDir(), "weights")
		if err := os.WriteFile(path, must(Train(t.Context(), 1, steps)), 0o600); err != nil {
			t.Fatal(err)
		}
		return must(LoadNetwork(path)).Agreement(Patterns("valid")).First.Mean()
	}
	if before, after := agreement(1), agreement(1500); before > 0.5 || after < 0.85 {
		t.Errorf("agreement went from %.2f to %.2f", before, after)
	}
}

func BenchmarkVerdict(b *testing.B) {
	judge := must(LoadNetwork("")).NewJudge(Standard)
	for b.Loop() {
		judge.Verdict(Fingering{0, 2, 3, 2})
	}
}

func BenchmarkLoadNetwork(b *testing.B) {
	for b.Loop() {
		must(LoadNetwork(""))
	}
}
