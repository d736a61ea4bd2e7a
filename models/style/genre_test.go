package style

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

func TestHallmarksAreTraits(t *testing.T) {
	traits := slices.Concat(tokenizer.Traits(), tokenizer.Idioms())
	for _, genre := range Genres {
		if len(hallmarks[genre]) == 0 {
			t.Errorf("%s has no hallmarks", genre)
		}
		for _, text := range hallmarks[genre] {
			if !slices.ContainsFunc(traits, func(t tokenizer.Trait) bool { return t.More == text || t.Less == text }) {
				t.Errorf("%s: no trait is called %q", genre, text)
			}
		}
	}
}

func TestOnlyClassicalMusicGetsAPeriod(t *testing.T) {
	m := must(Load(""))
	for name, want := range map[string]struct{ genre, reason string }{
		"minuet": {Classical, ""}, "prelude": {Classical, ""}, "greensleeves": {"folk", NotClassical},
	} {
		got := predictAll(m, tune(name))
		genre, period := got[0], got[1]
		if genre.Abstain != "" || Genres[argmax(genre.Probabilities)] != want.genre || len(genre.Evidence) == 0 {
			t.Errorf("%s: want %s with evidence, got %+v", name, want.genre, genre)
		}
		if period.Abstain != want.reason || want.reason == "" && Periods[argmax(period.Probabilities)] != "baroque" {
			t.Errorf("%s: its period is %+v", name, period)
		}
	}
}

func TestBlockChordsAreSeldomAFirmHymn(t *testing.T) {
	m, rng, firm := must(Load("")), rand.New(rand.NewPCG(79, 79)), 0
	for range 100 {
		if got := predict(m, exercise.Progression(rng)); got.Abstain == "" && slices.Max(got.Probabilities) > 0.8 {
			firm++
		}
	}
	if firm > 3 {
		t.Errorf("%d of 100 progressions got a firm genre", firm)
	}
}

func TestJazzAndGameMusicAreNeverFirm(t *testing.T) {
	for i, genre := range Genres {
		p, want := make([]float32, len(Genres)), float32(1)
		p[i] = 1
		limitConfidence(p)
		if genre == "jazz" || genre == "game" {
			want = 0.75
		}
		if rest := (1 - want) / 7; p[i] < want-1e-6 || p[i] > want+1e-6 || slices.Min(p) < rest-1e-6 {
			t.Errorf("%s gets %v", genre, p)
		}
	}
}

func TestTheComposerIsOfThePeriodShown(t *testing.T) {
	c := Config{Heads: []Head{
		{Labels: []string{"old", "new"}}, {Labels: []string{"a", "b", "c"}, Within: []string{"old", "new", "old"}},
	}}
	logits := Logits{Notes: 256, Window: []float32{0, 0, 0, 9, -30}, Histogram: make([]float32, 5)}
	got := c.Auxiliary(1, logits, []float32{0.75, 0.25})
	if got[0] < 0.874 || got[0] > 0.876 || got[1] != 0 || got[2] < 0.124 || got[2] > 0.126 {
		t.Errorf("got %v, want 0.875, 0 and 0.125", got)
	}
}

func TestAGenreModelOfOtherLabelsIsRefused(t *testing.T) {
	m := must(Load(""))
	m.Genre.Heads[0].Labels[0] = "polka"
	if _, err := New(m.Config, m.params); err == nil {
		t.Error("it was accepted")
	}
}

func TestTheGenreModelDoesNotChangeThePeriodsLogits(t *testing.T) {
	m := must(Load(""))
	config := m.Config
	config.Genre = nil
	notes := tune("prelude")
	with, without := listen(m, notes).Logits(), listen(must(New(config, m.params)), notes).Logits()
	if !slices.Equal(with.Window, without.Window) || !slices.Equal(with.Histogram, without.Histogram) {
		t.Error("they differ")
	}
}
