package style

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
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

func TestACeilingLimitsOnlyItsOwnLabel(t *testing.T) {
	head := Head{Ceilings: []float32{0.75, 1}}
	for _, c := range []struct{ p, want []float32 }{
		{[]float32{1, 0}, []float32{0.75, 0.25}}, {[]float32{0.625, 0.375}, []float32{0.625, 0.375}},
		{[]float32{0, 1}, []float32{0, 1}},
	} {
		if head.limitConfidence(c.p); !slices.Equal(c.p, c.want) {
			t.Errorf("got %v, want %v", c.p, c.want)
		}
	}
}

func TestAFewChordsGetNoPeriod(t *testing.T) {
	var notes []music.Note
	for i, chord := range [][]music.Pitch{{48, 64, 67, 72}, {53, 65, 69, 72}, {55, 62, 67, 71}, {48, 64, 67, 72}} {
		for _, pitch := range chord {
			notes = append(notes, music.Note{Start: float64(2 * i), End: float64(2*i + 2), Pitch: pitch, Velocity: 80})
		}
	}
	if period := predictAll(must(Load("")), notes)[1]; period.Abstain == "" {
		t.Errorf("got %+v", period)
	}
}

func TestADoubtfulPeriodWaitsForMoreNotes(t *testing.T) {
	m := must(Load(""))
	m.Stack.Sure = 2
	session := listen(m, tune("minuet")[:100])
	if ended, soFar := session.Predict()[1], session.PredictSoFar()[1]; ended.Abstain != "" || soFar.Abstain == "" {
		t.Errorf("at the end it says %+v, and so far %+v", ended, soFar)
	}
}

func TestASurePeriodOutlastsADoubt(t *testing.T) {
	m := must(Load(""))
	session := listen(m, tune("minuet")[:100])
	for _, m.Stack.Sure = range []float32{0, 2} {
		if period := session.PredictSoFar()[1]; period.Abstain != "" {
			t.Errorf("with a level of %v it says %+v", m.Stack.Sure, period)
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

func TestAPeriodBesideAnotherGenreIsNeverFirm(t *testing.T) {
	m, hedged := must(Load("")), 0
	m.Stack.Classical, m.Stack.Sure = Threshold{}, 0
	for _, name := range []string{"minuet", "prelude", "greensleeves", "ode-to-joy"} {
		notes := tune(name)
		for length := 24; length <= min(len(notes), 96); length += 8 {
			got := predictAll(m, notes[:length])
			if got[1].Remark != IfClassical {
				continue
			}
			hedged++
			if slices.Max(got[1].Probabilities) > 0.63 || got[2].Abstain != NotClassical {
				t.Errorf("%d notes of %s get %+v and %+v", length, name, got[1], got[2])
			}
		}
	}
	if hedged == 0 {
		t.Error("no period was hedged")
	}
}

func TestAStackThatDoesNotSuitItsModelIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Model){
		"none": func(m *Model) { m.Stack = nil }, "short": func(m *Model) { m.Stack.Weights[Random] = []float32{1} },
	} {
		m, path := must(Load("")), filepath.Join(t.TempDir(), "model")
		spoil(m)
		if err := os.WriteFile(path, must(m.Encode()), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil {
			t.Errorf("%s: it was accepted", name)
		}
	}
}
