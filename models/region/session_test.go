package region

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/augment"
	exercises "github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/region/coder"
	"github.com/tutti-midi/tutti/models/region/internal/variant"
)

// line returns notes one after another. Each pair is a pitch and a length in quavers.
func line(pairs ...int) (notes []music.Note) {
	time := 0.0
	for pair := range slices.Chunk(pairs, 2) {
		end := time + 0.25*float64(pair[1])
		notes, time = append(notes, music.Note{Start: time, End: end, Pitch: music.Pitch(pair[0]), Velocity: 80}), end
	}
	return notes
}

// The openings of traditional tunes, with a feature that a musician would name first.
var tunes = []struct {
	name, region, evidence string
	notes                  []music.Note
}{
	{"Sakura", "East Asia", "five-note scale", line(
		69, 2, 69, 2, 71, 4, 69, 2, 69, 2, 71, 4, 69, 2, 71, 2, 72, 2, 71, 2, 69, 2, 71, 1, 69, 1, 65, 4,
		64, 2, 60, 2, 64, 2, 65, 2, 64, 2, 64, 1, 60, 1, 59, 4, 69, 2, 71, 2, 72, 2, 71, 2, 69, 2, 71, 1, 69, 1, 65, 4,
		64, 2, 60, 2, 64, 2, 65, 2, 64, 2, 64, 1, 60, 1, 59, 4, 69, 2, 69, 2, 71, 4, 69, 2, 69, 2, 71, 4,
		64, 2, 65, 2, 71, 1, 69, 1, 65, 2, 64, 8)},
	{"The Irish Washerwoman", "Europe", "outlines chords", line(
		74, 1, 72, 1, 71, 1, 67, 1, 67, 1, 62, 1, 67, 1, 67, 1, 71, 1, 67, 1, 71, 1, 74, 1, 72, 1, 71, 1,
		72, 1, 69, 1, 69, 1, 62, 1, 69, 1, 69, 1, 72, 1, 69, 1, 72, 1, 76, 1, 74, 1, 72, 1,
		71, 1, 67, 1, 67, 1, 62, 1, 67, 1, 67, 1, 71, 1, 67, 1, 71, 1, 74, 1, 72, 1, 71, 1,
		72, 1, 71, 1, 72, 1, 69, 1, 74, 1, 72, 1, 71, 1, 67, 1, 67, 1, 67, 3)},
	{"Mo Li Hua", "East Asia", "pentatonic scale", line(
		64, 2, 64, 1, 67, 1, 69, 1, 72, 1, 72, 1, 69, 1, 67, 2, 67, 1, 69, 1, 67, 4,
		67, 2, 67, 2, 67, 2, 64, 1, 67, 1, 69, 2, 69, 2, 67, 4, 64, 2, 62, 1, 64, 1, 67, 2, 64, 1, 62, 1,
		60, 2, 60, 1, 62, 1, 60, 4, 64, 1, 62, 1, 60, 1, 64, 1, 62, 3, 64, 1, 67, 2, 69, 1, 72, 1, 67, 4,
		62, 2, 64, 1, 67, 1, 62, 1, 64, 1, 60, 1, 57, 1, 55, 4, 57, 2, 60, 2, 62, 3, 64, 1,
		60, 1, 62, 1, 60, 1, 57, 1, 55, 8)},
	{"Hava Nagila", "Western Asia", "augmented seconds", line(
		64, 4, 64, 6, 68, 2, 65, 2, 64, 2, 68, 4, 68, 6, 71, 2, 69, 2, 68, 2, 69, 4, 69, 6, 72, 2, 71, 2, 69, 2,
		68, 4, 65, 1, 64, 1, 65, 2, 68, 8, 68, 2, 68, 4, 65, 2, 64, 2, 64, 2, 64, 4, 65, 2, 65, 4, 64, 2,
		62, 2, 62, 2, 62, 4, 62, 4, 65, 3, 64, 1, 62, 2, 62, 2, 69, 4, 68, 4, 65, 1, 64, 1, 65, 2, 64, 8)},
}

func loaded(t testing.TB) *Model {
	model, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func sessionOf(t testing.TB, model *Model, notes []music.Note) *Session {
	events := music.Events(notes, nil)
	block := features.Block{Time: events[len(events)-1].Time, End: true, Events: events}
	series, err := features.Extract(block, model.Features...)
	if err != nil {
		t.Fatal(err)
	}
	s := model.NewSession()
	s.Add(series)
	return s
}

func classify(t *testing.T, model *Model, notes []music.Note) sdk.Prediction {
	return sessionOf(t, model, notes).Predict(coder.Whole)
}

func TestKnownTunes(t *testing.T) {
	model := loaded(t)
	for _, tune := range tunes {
		got := classify(t, model, tune.notes)
		cites := func(words string) bool {
			return slices.ContainsFunc(got.Evidence, func(e sdk.Evidence) bool {
				return e.Weight > 0 && strings.Contains(e.Text, words)
			})
		}
		if got.Label != tune.region || !cites(tune.evidence) {
			t.Errorf("%s: %+v", tune.name, got)
		}
	}
}

func TestKeyOctaveTempoAndVelocityChangeNothing(t *testing.T) {
	model, rng := loaded(t), rand.New(rand.NewPCG(1, 1))
	for _, tune := range tunes {
		want := classify(t, model, tune.notes)
		for semitones := -25; semitones < 25; semitones += 7 {
			notes := slices.Clone(tune.notes)
			augment.Transpose(notes, semitones)
			augment.Timing{Stretch: augment.Uniform(rng, 0.8, 2)}.Apply(notes, rng)
			augment.Dynamics{Noise: 15}.Apply(notes, rng)
			got := classify(t, model, notes)
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }
			if !slices.EqualFunc(got.Probabilities, want.Probabilities, near) {
				t.Errorf("%s moved by %d: %v, want %v", tune.name, semitones, got.Probabilities, want.Probabilities)
			}
		}
	}
}

func TestATuneKeepsItsRegionSungOrAccompanied(t *testing.T) {
	const trials, least = 40, 32
	model := loaded(t)
	for _, tune := range tunes {
		for name, vary := range map[string]func([]music.Note, *rand.Rand) []music.Note{
			"sung": variant.Sung, "accompanied": variant.Accompanied,
		} {
			right := 0
			for trial := range uint64(trials) {
				rng := rand.New(rand.NewPCG(2, trial))
				if classify(t, model, vary(tune.notes, rng)).Label == tune.region {
					right++
				}
			}
			if right < least {
				t.Errorf("%s, %s: right in %d of %d", tune.name, name, right, trials)
			}
		}
	}
}

func TestExercisesAreRejected(t *testing.T) {
	const trials, most = 300, 12
	model, rng, answered := loaded(t), rand.New(rand.NewPCG(3, 3)), 0
	for trial := range trials {
		notes := exercises.Generators[trial%len(exercises.Generators)](rng)
		if classify(t, model, variant.Played(notes, rng)).Abstain == "" {
			answered++
		}
	}
	if answered > most {
		t.Errorf("%d of %d exercises get a region", answered, trials)
	}
}

func TestARiffIsRejected(t *testing.T) {
	riff := line(slices.Repeat([]int{64, 6, 64, 2, 67, 3, 64, 3, 62, 2, 60, 8, 59, 8}, 4)...)
	if got := classify(t, loaded(t), riff); got.Abstain != exercise {
		t.Errorf("%+v", got)
	}
}

func TestEveryStateOfATuneHasWords(t *testing.T) {
	for _, line := range coder.TuneLines {
		for state := range line.States().All() {
			if playerWords[line][state] == "" {
				t.Errorf("%v has no words for state %d", line, state)
			}
		}
	}
}

// BenchmarkPredict is the work of a live answer on a minute of playing, when its coding has not changed.
func BenchmarkPredict(b *testing.B) {
	var notes []music.Note
	for i := range 5 {
		for _, note := range tunes[1].notes {
			note.Start, note.End = note.Start+12.5*float64(i), note.End+12.5*float64(i)
			notes = append(notes, note)
		}
	}
	s := sessionOf(b, loaded(b), notes)
	for b.Loop() {
		s.Predict(60)
	}
}
