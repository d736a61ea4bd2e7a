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

// pushInFrames gives the rows from first onwards in frames that end at random times.
func pushInFrames(session Session, rows *features.Series, first int, longest float64, rng *rand.Rand) {
	end := rows.Times[rows.Len()-1]
	for time := 0.0; time < end; {
		time = min(time+longest*rng.Float64(), end)
		next := first
		for next < rows.Len() && rows.Times[next] <= time {
			next++
		}
		values := rows.Values[first*rows.Width : next*rows.Width]
		frame := &features.Series{Width: rows.Width, Times: rows.Times[first:next], Values: values}
		session.Push(Rows{frame}, time, time == end)
		first = next
	}
}

func randomVoicing(rng *rand.Rand) []music.Pitch {
	return voicing(music.Chord{Root: music.PitchClass(rng.IntN(12)), Quality: music.CommonQualities[rng.IntN(9)]})
}

// randomPlaying returns about count notes of uneven block chords, broken chords and melodies, some under the pedal.
func randomPlaying(rng *rand.Rand, count int) *piece {
	p := &piece{}
	for time := 1.0; len(p.notes) < count; time++ {
		pitches := randomVoicing(rng)
		p.press(time, []float64{0, 0.01, 0.2}[rng.IntN(3)], time+0.7+0.4*rng.Float64(), pitches...)
		if rng.IntN(4) == 0 {
			p.run(time, 0.25, pitches[0]+24, pitches[0]+26, pitches[1]+24)
		}
		p.pedals = append(p.pedals, pedal(time+0.03, false), pedal(time+0.1, rng.IntN(2) == 0))
	}
	return p
}

func semitonesOf(t testing.TB, samples []float32) *features.Series {
	t.Helper()
	series, err := features.Extract(features.Block{Samples: samples}, features.Semitones2)
	if err != nil {
		t.Fatal(err)
	}
	return series[0]
}

func TestTheSizeOfFramesChangesNothing(t *testing.T) {
	m, rng := bundledModel(t), rand.New(rand.NewPCG(1, 1))
	p := randomPlaying(rng, 900)
	var chords [][]music.Pitch
	for range 30 {
		chords = append(chords, randomVoicing(rng))
	}
	for medium, rows := range map[features.Medium]*features.Series{
		features.MIDI: p.changes(), features.Audio: semitonesOf(t, pluck(0.1, 0, chords...)),
	} {
		for _, live := range []bool{true, false} {
			var result [2]transcript
			var keys [2]KeyProbabilities
			for i, longest := range []float64{0.1, 1e6} {
				session := m.NewSession(medium, live, &result[i])
				pushInFrames(session, rows, 0, longest, rng)
				keys[i], _ = session.MainKey()
			}
			if len(result[0].spans) < 20 || !reflect.DeepEqual(result[0], result[1]) || keys[0] != keys[1] {
				t.Errorf("%s, live %v: %d and %d answers differ",
					medium, live, len(result[0].spans), len(result[1].spans))
			}
		}
	}
}

// After a crash, a listener joins in the middle and hears notes end that it never saw begin.
func TestAnyPlayingFromAnyPointGivesAnswersInOrder(t *testing.T) {
	m, rng := bundledModel(t), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		p, pace := &piece{}, 0.001*math.Pow(5000, rng.Float64())
		for range 1 + rng.IntN(40) {
			start := 20 * pace * rng.Float64()
			p.press(start, 0, start+pace*float64(rng.IntN(4)), music.Pitch(rng.IntN(128)))
			p.pedals = append(p.pedals, pedal(20*pace*rng.Float64(), rng.IntN(2) == 0))
		}
		changes := p.changes()
		for _, live := range []bool{true, false} {
			var result transcript
			pushInFrames(m.NewSession(features.MIDI, live, &result), changes, rng.IntN(changes.Len()), 3*pace, rng)
			for i := 1; i < len(result.spans); i++ {
				if before := result.spans[i-1]; result.spans[i].Start < max(before.Start, before.End) {
					t.Fatalf("live %v: %v follows %v", live, result.spans[i], before)
				}
			}
		}
	}
}

type counter struct{ chords int }

func (c *counter) Chord(Span)                     { c.chords++ }
func (c *counter) Key(float64, *KeyProbabilities) {}

func TestLivePlayDoesNotAllocate(t *testing.T) {
	var result counter
	session := bundledModel(t).NewSession(features.MIDI, true, &result)
	changes := randomPlaying(rand.New(rand.NewPCG(1, 1)), 100).changes()
	length := changes.Times[changes.Len()-1]
	if n := testing.AllocsPerRun(3, func() {
		for i := range changes.Times {
			changes.Times[i] += length
		}
		session.Push(Rows{changes}, changes.Times[changes.Len()-1], false)
	}); n > 5 || result.chords < 200 {
		t.Errorf("%v allocations for each 100 notes, and %d answers", n, result.chords)
	}
}

func TestViterbiIgnoresABriefGain(t *testing.T) {
	gains := func() nn.Matrix {
		return nn.Matrix{Rows: 6, Cols: 2, Data: []float32{1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1}}
	}
	for cost, want := range map[float32][]int{
		0.1: {0, 1, 0, 0, 1, 1}, 0.8: {0, 0, 0, 0, 1, 1}, 3: {0, 0, 0, 0, 0, 0},
	} {
		if got := viterbi(nil, gains(), 0, cost, slices.Repeat([]float32{1}, 6)); !slices.Equal(got, want) {
			t.Errorf("at a cost of %v: got %v, want %v", cost, got, want)
		}
	}
}
