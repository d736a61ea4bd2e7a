package chord

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

func bundledModel(t testing.TB) *Model {
	t.Helper()
	model, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// hearInFrames gives the rows from first onwards in frames that end at random times.
func hearInFrames(r Recogniser, rows *features.Series, first int, longest float64, rng *rand.Rand) {
	end := rows.Times[rows.Len()-1]
	for time := 0.0; time < end; {
		time = min(time+longest*rng.Float64(), end)
		next := first
		for next < rows.Len() && rows.Times[next] <= time {
			next++
		}
		r.Hear(&features.Series{Width: rows.Width, Times: rows.Times[first:next], Values: rows.Values[first*rows.Width : next*rows.Width]}, time, time == end)
		first = next
	}
}

func semitonesOf(t testing.TB, samples []float32) *features.Series {
	t.Helper()
	series, err := features.Extract(features.Block{Samples: samples}, features.Semitones)
	if err != nil {
		t.Fatal(err)
	}
	return series[0]
}

func TestTheSizeOfFramesChangesNothing(t *testing.T) {
	m, rng := bundledModel(t), rand.New(rand.NewPCG(1, 1))
	p := exercise(rng, 900)
	p.scored = true
	p.vary(rng)
	var chords [][]music.Pitch
	for range 30 {
		_, pitches := randomChord(rng)
		chords = append(chords, pitches)
	}
	for medium, rows := range map[features.Medium]*features.Series{features.MIDI: p.changes(), features.Audio: semitonesOf(t, pluck(0.1, 0, chords...))} {
		for _, live := range []bool{true, false} {
			var heard [2]transcript
			var keys [2]Keys
			for i, longest := range []float64{0.1, 1e6} {
				r := m.Start(medium, live, &heard[i])
				hearInFrames(r, rows, 0, longest, rng)
				keys[i], _ = r.Key()
			}
			if len(heard[0].spans) < 20 || !reflect.DeepEqual(heard[0], heard[1]) || keys[0] != keys[1] {
				t.Errorf("%s, live %v: %d and %d answers differ", medium, live, len(heard[0].spans), len(heard[1].spans))
			}
		}
	}
}

// After a crash, a listener joins in the middle and hears notes end that it never heard begin.
func TestAnyPlayingFromAnyPointGivesAnswersInOrder(t *testing.T) {
	m, rng := bundledModel(t), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		p, pace := &piece{}, logBetween(rng, 0.001, 5)
		for range 1 + rng.IntN(40) {
			start := 20 * pace * rng.Float64()
			p.press(start, 0, start+pace*float64(rng.IntN(4)), music.Pitch(rng.IntN(128)))
			p.pedals = append(p.pedals, pedal(20*pace*rng.Float64(), rng.IntN(2) == 0))
		}
		changes := p.changes()
		for _, live := range []bool{true, false} {
			var heard transcript
			hearInFrames(m.Start(features.MIDI, live, &heard), changes, rng.IntN(changes.Len()), 3*pace, rng)
			for i := 1; i < len(heard.spans); i++ {
				if before := heard.spans[i-1]; heard.spans[i].Start < max(before.Start, before.End) {
					t.Fatalf("live %v: %v follows %v", live, heard.spans[i], before)
				}
			}
		}
	}
}

type counter struct{ chords int }

func (c *counter) Chord(Span)         { c.chords++ }
func (c *counter) Key(float64, *Keys) {}

func TestLivePlayDoesNotAllocate(t *testing.T) {
	var heard counter
	r, changes := bundledModel(t).Start(features.MIDI, true, &heard), exercise(rand.New(rand.NewPCG(1, 1)), 100).changes()
	length := changes.Times[changes.Len()-1]
	if n := testing.AllocsPerRun(3, func() {
		for i := range changes.Times {
			changes.Times[i] += length
		}
		r.Hear(changes, changes.Times[changes.Len()-1], false)
	}); n > 5 || heard.chords < 200 {
		t.Errorf("%v allocations for each 100 notes, and %d answers", n, heard.chords)
	}
}

func TestBestPathIgnoresABriefGain(t *testing.T) {
	gains := func() nn.Matrix {
		return nn.Matrix{Rows: 6, Cols: 2, Data: []float32{1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1}}
	}
	for cost, want := range map[float32][]int{0.1: {0, 1, 0, 0, 1, 1}, 0.8: {0, 0, 0, 0, 1, 1}, 3: {0, 0, 0, 0, 0, 0}} {
		if got := bestPath(nil, gains(), 0, cost); !slices.Equal(got, want) {
			t.Errorf("at a cost of %v: got %v, want %v", cost, got, want)
		}
	}
}

// pluck makes a second of sound for each chord, from strings that are some semitones sharp.
func pluck(volume, sharp float64, chords ...[]music.Pitch) []float32 {
	samples := make([]float32, len(chords)*music.SampleRate)
	for i, pitches := range chords {
		for _, pitch := range pitches {
			for partial := 1.0; partial <= 5; partial++ {
				angle := 2 * math.Pi * partial * 440 * math.Exp2((float64(pitch)+sharp-69)/12) / music.SampleRate
				wave, turn := complex(volume/partial, 0), complex(math.Cos(angle), math.Sin(angle))*complex(1-partial/music.SampleRate, 0)
				for j := range music.SampleRate {
					wave *= turn
					samples[i*music.SampleRate+j] += float32(imag(wave))
				}
			}
		}
	}
	return samples
}

func TestSound(t *testing.T) {
	song := [][]music.Pitch{{67, 60, 64, 72}, {69, 60, 64, 69}, {69, 60, 65, 69}, {67, 62, 65, 71}, {67, 60, 64, 72}}
	rng := rand.New(rand.NewPCG(1, 1))
	wave := func(f func(seconds float64) float64) []float32 {
		samples := make([]float32, 6*music.SampleRate)
		for i := range samples {
			samples[i] = float32(f(float64(i) / music.SampleRate))
		}
		return samples
	}
	rumble := 0.0
	m := bundledModel(t)
	for name, test := range map[string]struct {
		samples []float32
		want    string
	}{
		"ukulele":     {pluck(0.1, 0, song...), "C Am F G7 C"},
		"quiet":       {pluck(0.001, 0, song...), "C Am F G7 C"},
		"out of tune": {pluck(0.1, 0.3, song...), "C Am F G7 C"},
		"silence":     {wave(func(float64) float64 { return 0 }), ""},
		"hiss":        {wave(func(float64) float64 { return rng.Float64() - 0.5 }), ""},
		"rumble":      {wave(func(float64) float64 { rumble = 0.99*rumble + 0.02*rng.NormFloat64(); return rumble }), ""},
		"mains buzz":  {wave(func(s float64) float64 { return 0.02 * (math.Mod(50*s, 1) - 0.5) }), ""},
		"one tone":    {wave(func(s float64) float64 { return 0.1 * math.Sin(2*math.Pi*440*s) }), ""},
	} {
		for _, live := range []bool{true, false} {
			var heard transcript
			r := m.Start(features.Audio, live, &heard)
			hearInFrames(r, semitonesOf(t, test.samples), 0, 1, rng)
			var settled transcript
			for time := 0.7; time < 5; time++ {
				settled.Chord(Span{Chord: heard.at(time)})
			}
			for _, span := range heard.spans {
				if span.Chord.Quality != music.NoChord && span.Pitches.Classes() != span.Chord.Classes() {
					t.Errorf("%s, live %v: %v has the pitches %v", name, live, span.Chord, slices.Collect(span.Pitches.All()))
				}
			}
			key, known := r.Key()
			if settled.names() != test.want || test.want == "" && (known || len(heard.spans) > 0) || known && key.Best() != (music.Key{}) {
				t.Errorf("%s, live %v: got %q in %v, want %q", name, live, heard.names(), key.Best(), test.want)
			}
		}
	}
}
