package tokenizer

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

func changesOf(t testing.TB, notes []music.Note, controls ...music.Event) []features.NoteChange {
	t.Helper()
	series, err := features.Extract(features.Block{Events: music.Events(notes, controls)}, features.Notes)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(features.NoteChanges(series[0]))
}

func tokenize(tok Tokenizer, changes []features.NoteChange) (onsets [][]Token) {
	for _, change := range changes {
		if onset := tok.Push(change); onset != nil {
			onsets = append(onsets, slices.Clone(onset.Tokens))
		}
	}
	return append(onsets, tok.Flush().Tokens)
}

// improvisation is chords and single notes on a grid, within reach of a pitch.
func improvisation(seed uint64, middle, reach int) (notes []music.Note) {
	rng, time := rand.New(rand.NewPCG(seed, 0)), 0.0
	for range 400 {
		for range 1 + rng.IntN(3)*rng.IntN(7)/2 {
			pitch := music.Pitch(min(max(middle+rng.IntN(2*reach+1)-reach, 0), 127))
			end, velocity := time+float64(1+rng.IntN(8))/8, uint8(1+rng.IntN(127))
			notes = append(notes, music.Note{Start: time, End: end, Pitch: pitch, Velocity: velocity})
		}
		time += float64(1+rng.IntN(3)*rng.IntN(4)) / 8
	}
	return notes
}

// Stored weights are indexed by token. The checksum is that of release 0.1.0.
func TestReleasedTokensNeverChange(t *testing.T) {
	onsets := tokenize(Tokenizer{Expression: true}, changesOf(t, improvisation(1, 60, 20)))
	if sum := crc32.ChecksumIEEE(fmt.Append(nil, onsets)); Vocabulary(false, false) != 4380 || sum != 723339221 {
		t.Errorf("the vocabulary has %d tokens, and the checksum is %d", Vocabulary(false, false), sum)
	}
}

var arranged = Tokenizer{Arrangement: true}

func TestTokensAreInvariant(t *testing.T) {
	changes := map[string]func(*music.Note){
		"a semitone up":     func(n *music.Note) { n.Pitch++ },
		"a tritone down":    func(n *music.Note) { n.Pitch -= 6 },
		"a ninth up":        func(n *music.Note) { n.Pitch += 14 },
		"slower":            func(n *music.Note) { n.Start *= 1.25; n.End *= 1.25 },
		"faster":            func(n *music.Note) { n.Start *= 0.75; n.End *= 0.75 },
		"flat velocity":     func(n *music.Note) { n.Velocity = 64 },
		"tracks by pitches": func(n *music.Note) { n.Track, n.Channel = uint16(n.Pitch%3), uint8(n.Pitch%5) },
	}
	for seed := range uint64(4) {
		notes := improvisation(seed, 60, 7*int(seed+1))
		want := tokenize(arranged, changesOf(t, notes))
		for name, change := range changes {
			changed := slices.Clone(notes)
			for i := range changed {
				change(&changed[i])
			}
			if got := tokenize(arranged, changesOf(t, changed)); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("seed %d: %s changes the tokens", seed, name)
			}
		}
		pedal := music.Event{Kind: music.Control, Number: music.Sustain, Value: 127}
		if got := tokenize(arranged, changesOf(t, notes, pedal)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("seed %d: the pedal changes the tokens", seed)
		}
	}
}

// A value past the end of its field would be read as a token of the next field.
func TestValuesStayInTheirFields(t *testing.T) {
	always := []field{
		ioiRatio, ioiRatios, ioiToMean, articulation, evenRun, keyFit, keyAway, chordNow, chordOfThree,
		scaleOfEight, classesOf16, density, densities, span, doublings, outerMotion, outerInKey, repetitionRun, compass,
		loudness, tempo, loopAge, loopRun,
	}
	for seed, reach := range []int{1, 5, 30, 80} {
		changes := changesOf(t, improvisation(uint64(seed), 64, reach))
		for _, tokens := range tokenize(Tokenizer{Expression: true, Arrangement: true}, changes) {
			counts := map[int]int{}
			for _, token := range tokens {
				counts[FieldOf(token)]++
			}
			for _, f := range always {
				if count := counts[FieldOf(f.first)]; count != 1 {
					t.Fatalf("field %d has %d tokens in an onset", FieldOf(f.first), count)
				}
			}
		}
	}
}

func TestASpreadChordIsOneOnset(t *testing.T) {
	var notes []music.Note
	for i, start := range []float64{1, 1.03, 1.06, 1.09, 1.12, 2} {
		notes = append(notes, music.Note{Start: start, End: 3, Pitch: music.Pitch(60 + i), Velocity: 80})
	}
	if got := len(tokenize(Tokenizer{}, changesOf(t, notes))); got != 3 {
		t.Errorf("got %d onsets, want 3: four notes, the late one and the last", got)
	}
}

func TestTraitsAreFoundWhereTheyAre(t *testing.T) {
	type chords = [][]music.Pitch
	plain := chords{{48, 64, 67}, {53, 60, 69}}
	for remark, example := range map[string]chords{
		"a running bass line":          {{48, 76}, {50, 76}, {52, 76}},
		"Alberti-like broken chords":   {{48}, {55}, {48}, {55}},
		"arpeggios":                    {{60}, {64}, {67}, {72}},
		"chromatic lines":              {{60}, {61}, {62}},
		"dominant sevenths":            {{43, 59, 62, 65}},
		"diminished sevenths":          {{47, 62, 65, 68}},
		"six-four chords":              {{55, 60, 64}},
		"dense, dissonant chords":      {{60, 61, 63, 66}},
		"octave doublings":             {{36, 48}},
		"chords a third apart":         {{48, 64, 67}, {52, 68, 71}},
		"parallel fifths and fourths":  {{48, 55}, {50, 57}},
		"contrary motion":              {{48, 72}, {47, 74}},
		"rising or falling sequences":  {{60}, {64}, {62}, {65}, {60}, {62}, {65}, {64}, {67}, {62}},
		"imitation at the fifth":       {{60}, {62}, {64}, {60}, {65}, {67}, {69}, {71}, {67}, {72}},
		"figures echoed at the octave": {{60}, {62}, {64}, {60}, {65}, {72}, {74}, {76}, {72}, {77}},
		"trills and neighbour notes":   {{60}, {62}, {60}, {62}},
	} {
		trait := Traits()[slices.IndexFunc(Traits(), func(trait Trait) bool { return trait.More == remark })]
		shows := func(example chords) bool {
			var notes []music.Note
			for i, chord := range example {
				for _, pitch := range chord {
					start := float64(i)
					notes = append(notes, music.Note{Start: start, End: start + 1, Pitch: pitch, Velocity: 80})
				}
			}
			tokens := slices.Concat(tokenize(Tokenizer{}, changesOf(t, notes))...)
			return slices.ContainsFunc(tokens, func(token Token) bool { return slices.Contains(trait.Tokens, token) })
		}
		if !shows(example) || shows(plain) {
			t.Errorf("%s: found in its example %v, in two plain chords %v", remark, shows(example), shows(plain))
		}
	}
	for _, trait := range Traits() {
		if len(trait.Tokens) == 0 {
			t.Errorf("%s has no tokens", trait.More)
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add([]byte{0, 0, 0, 127, 0, 9, 0, 1, 200, 64, 0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		tok, time := Tokenizer{Expression: true, Arrangement: true}, 0.0
		for ; len(data) >= 3; data = data[3:] {
			time += float64(data[2]) * float64(data[2]) / 1000
			onset := tok.Push(features.NoteChange{
				Time: time, Pitch: music.Pitch(data[0]), Kind: features.ChangeKind(data[1] % 3), Velocity: data[1],
			})
			if onset != nil && (slices.Min(onset.Tokens) < 0 ||
				int(slices.Max(onset.Tokens)) >= Vocabulary(false, true)) {
				t.Fatalf("tokens %v lie outside the vocabulary", onset.Tokens)
			}
		}
	})
}
