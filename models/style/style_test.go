package style

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/exercise"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func changes(notes []music.Note) *features.Series {
	return must(features.Extract(features.Block{Events: music.Events(notes, nil)}, features.Notes))[0]
}

func tune(name string) []music.Note {
	return must(midifile.ReadFile(filepath.Join(testenv.Root(), "examples", "tunes", name+".mid"))).Notes
}

func listen(m *Model, notes []music.Note) *Session {
	session := m.NewSession(0)
	for change := range features.NoteChanges(changes(notes)) {
		session.Push(change)
	}
	return session
}

func predictAll(m *Model, notes []music.Note) []Prediction { return listen(m, notes).Predict() }

func predict(m *Model, notes []music.Note) Prediction { return predictAll(m, notes)[0] }

func TestAModelOfAnotherTokenizerIsRefused(t *testing.T) {
	m, path := must(Load("")), filepath.Join(t.TempDir(), "model")
	m.Tokenizer = "style-ear@0"
	if err := os.WriteFile(path, must(m.Encode()), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); !errors.Is(err, ErrTokenizer) || !strings.Contains(err.Error(), "style-ear@0") {
		t.Errorf("got %v", err)
	}
}

func TestExercisesAreRejected(t *testing.T) {
	m, rng := must(Load("")), rand.New(rand.NewPCG(77, 77))
	for kind, generate := range exercise.Generators {
		answered := 0
		for range 30 {
			notes := generate(rng)
			for len(notes) < 120 {
				notes = generate(rng)
			}
			if predict(m, notes).Abstain != Unfamiliar {
				answered++
			}
		}
		if answered > 2 {
			t.Errorf("%d of 30 exercises of kind %d got a genre", answered, kind)
		}
	}
}

func TestAFewRandomNotesGetNoConfidentGenre(t *testing.T) {
	m, rng := must(Load("")), rand.New(rand.NewPCG(78, 78))
	for _, length := range []int{30, 50, 100} {
		answered, confident := 0, 0
		for range 100 {
			notes, time := make([]music.Note, length), 0.0
			for i := range notes {
				time += augment.Uniform(rng, 0.05, 0.5)
				end := time + augment.Uniform(rng, 0.05, 0.8)
				notes[i] = music.Note{Start: time, End: end, Pitch: music.Pitch(36 + rng.IntN(60)), Velocity: 80}
			}
			if got := predict(m, notes); got.Abstain == "" {
				answered++
				if slices.Max(got.Probabilities) > 0.7 {
					confident++
				}
			}
		}
		t.Logf("%d notes: %d answered, %d above 70%%", length, answered, confident)
		if answered > 12 || confident > 3 {
			t.Errorf("of 100 runs of %d random notes, %d got a genre and %d a confident one",
				length, answered, confident)
		}
	}
}

func TestALoneTuneGetsNoRemarkOnItsBassOrChords(t *testing.T) {
	m := must(Load(""))
	for _, name := range []string{"minuet", "greensleeves", "ode-to-joy"} {
		got := predict(m, augment.MelodyOnly(music.Events(tune(name), nil), 1, 4))
		if got.Abstain == "" && len(got.Evidence) == 0 {
			t.Errorf("%s has no evidence", name)
		}
		for _, evidence := range got.Evidence {
			if regexp.MustCompile("bass|chord|texture|harmony|spacing").MatchString(evidence.Text) {
				t.Errorf("%s: %s", name, evidence.Text)
			}
		}
	}
}

func BenchmarkSession(b *testing.B) {
	m, notes := must(Load("")), []music.Note{}
	for _, name := range []string{"minuet", "prelude", "greensleeves"} {
		start := 1000 * float64(len(notes))
		for _, note := range tune(name) {
			note.Start, note.End = note.Start+start, note.End+start
			notes = append(notes, note)
		}
	}
	series := changes(notes)
	for b.Loop() {
		session := m.NewSession(0)
		for change := range features.NoteChanges(series) {
			session.Push(change)
		}
		session.Predict()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(notes)), "ns/note")
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		must(Load(""))
	}
}
