package features_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// improvisation has chords, rolled chords, repeats, rests, pedalling and a drum.
func improvisation(random *rand.Rand) []music.Event {
	var notes []music.Note
	var pedals []music.Event
	for time := 0.0; len(notes) < 300; {
		time += []float64{0, 0, 0.004, 0.03, 0.125, 0.25, 0.25, 0.5, 3}[random.IntN(9)]
		notes = append(notes, music.Note{
			Start: time, End: time + float64(random.IntN(8))/8,
			Pitch: music.Pitch(40 + random.IntN(40)), Velocity: uint8(1 + random.IntN(127)),
			Channel: uint8(random.IntN(2)),
		})
		if len(notes)%10 == 0 {
			drum := music.Note{Start: time, End: time + 0.1, Pitch: 38, Velocity: 80, Channel: 9, Drum: true}
			notes = append(notes, drum)
		}
		if random.IntN(6) == 0 {
			pedals = append(pedals, music.Event{
				Time: time + 0.01, Kind: music.Control,
				Number: uint8(64 + 2*random.IntN(2)), Value: uint8(random.IntN(128)),
			})
		}
	}
	return music.Events(notes, pedals)
}

// inBlocks extracts a feature from blocks of random lengths up to some seconds.
func inBlocks(
	t *testing.T, events []music.Event, id features.ID, cadence features.Cadence, random *rand.Rand, longest float64,
) *features.Series {
	t.Helper()
	pipeline := features.NewPipeline(features.Settings{})
	rows, err := pipeline.Request(id, cadence)
	if err != nil {
		t.Fatal(err)
	}
	var all features.Series
	end := events[len(events)-1].Time
	for block := (features.Block{}); !block.End; {
		block.Time = min(block.Time+longest*(0.5+random.Float64())/1.5, end)
		n := 0
		for n < len(events) && events[n].Time <= block.Time {
			n++
		}
		block.Events, events, block.End = events[:n], events[n:], block.Time == end
		pipeline.Feed(&block)
		all.Extend(rows)
	}
	return &all
}

func TestBlockSizeChangesNothing(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		events := improvisation(random)
		for _, feature := range features.Catalogue {
			if feature.Medium != features.MIDI || feature.FileOnly {
				continue
			}
			for _, cadence := range []features.Cadence{{}, {AtEnd: true}, {Every: 0.25}, {Every: 2, Window: true}} {
				whole := inBlocks(t, events, feature.ID, cadence, random, math.Inf(1))
				if whole.Len() == 0 || len(whole.Values) != whole.Len()*len(feature.Columns) ||
					!slices.IsSorted(whole.Times) {
					t.Fatalf("%s %+v: %d rows and %d values, or out of order",
						feature.ID, cadence, whole.Len(), len(whole.Values))
				}
				for _, longest := range []float64{0.01, 1.5} {
					cut := inBlocks(t, events, feature.ID, cadence, random, longest)
					if !slices.Equal(cut.Times, whole.Times) || !slices.Equal(cut.Values, whole.Values) {
						t.Errorf("%s %+v differs in blocks of %g s (seed %d)", feature.ID, cadence, longest, seed)
					}
				}
			}
		}
	}
}

func TestChromaWeighsBySoundingTime(t *testing.T) {
	events := script("0 on 48, 0 on 64, 1 off 64, 3 off 48, 3 on 67, 4 off 67")
	if row := extractOne(t, events, features.Chroma).Row(0); row[0] != 0.6 || row[4] != 0.2 || row[7] != 0.2 {
		t.Errorf("chroma is %v", row)
	}
	if row := extractOne(t, events, features.BassChroma).Row(0); row[0] != 0.75 || row[7] != 0.25 {
		t.Errorf("bass chroma is %v", row)
	}
	windows := inBlocks(t, events, features.BassChroma, features.Cadence{Every: 3, Window: true},
		rand.New(rand.NewPCG(1, 1)), 9)
	if !slices.Equal(windows.Times, []float64{3, 4}) || windows.Row(0)[0] != 1 || windows.Row(1)[7] != 1 {
		t.Errorf("windows are %v", windows)
	}
}

func TestKeyOfTheExampleTunes(t *testing.T) {
	for name, want := range map[string]string{
		"minuet": "G:maj", "greensleeves": "A:min", "prelude": "C:maj", "ode-to-joy": "D:maj",
	} {
		file, err := midifile.ReadFile("../../examples/tunes/" + name + ".mid")
		if err != nil {
			t.Fatal(err)
		}
		key, fit := features.KeyAt(extractOne(t, file.Events(), features.Key), 0)
		if key.String() != want || fit < 0.8 {
			t.Errorf("%s is in %v (fit %.2f), want %s", name, key, fit, want)
		}
	}
}

func TestFileOnlyFeaturesAreAbsentLive(t *testing.T) {
	events := improvisation(rand.New(rand.NewPCG(1, 2)))
	for _, feature := range features.Catalogue {
		if feature.FileOnly && extractOne(t, events, feature.ID).Len() > 0 {
			t.Errorf("%s has rows without a file", feature.ID)
		}
	}
}
