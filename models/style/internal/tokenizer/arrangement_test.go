package tokenizer

import (
	"cmp"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

// play repeats some chords, which last for the given quarter notes in turn.
func play(chords [][]music.Pitch, lengths ...float64) (notes []music.Note) {
	time := 0.0
	for i := range 96 {
		length := lengths[i%len(lengths)] / 2
		for _, pitch := range chords[i%len(chords)] {
			notes = append(notes, music.Note{Start: time, End: time + length, Pitch: pitch, Velocity: 80})
		}
		time += length
	}
	return notes
}

func histogram(t *testing.T, notes []music.Note) []float32 {
	counts := make([]float32, Vocabulary(false, true))
	for _, token := range slices.Concat(tokenize(arranged, changesOf(t, notes))...) {
		counts[token]++
	}
	return counts
}

func TestTheArrangementOnlyAppendsTokens(t *testing.T) {
	changes := changesOf(t, improvisation(2, 60, 20))
	plain := tokenize(Tokenizer{Expression: true}, changes)
	tok, i := Tokenizer{Expression: true, Arrangement: true}, 0
	for _, change := range changes {
		if onset := tok.Push(change); onset != nil {
			basic, added := onset.Tokens[:len(plain[i])], onset.Tokens[len(plain[i]):]
			if !slices.Equal(basic, plain[i]) || int(slices.Min(added)) < Vocabulary(true, false) {
				t.Fatalf("onset %d has %v and %v, and without the arrangement %v", i, basic, added, plain[i])
			}
			i++
		}
	}
}

func TestTheTuneIsFollowedOverAnAccompaniment(t *testing.T) {
	tune := play([][]music.Pitch{{72}, {74}, {76}, {79}, {77}, {74}}, 1)
	both := slices.Concat(tune, play([][]music.Pitch{{48}, {55, 64}}, 0.5), play([][]music.Pitch{{}, {52}}, 1))
	slices.SortStableFunc(both, func(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) })
	steps := func(notes []music.Note) []float32 {
		return histogram(t, notes)[tuneFields.step.first:][:tuneFields.step.size]
	}
	if alone, accompanied := steps(tune), steps(both); !slices.Equal(alone, accompanied) {
		t.Errorf("the tune's intervals are %v alone, and %v accompanied", alone, accompanied)
	}
}

func TestIdiomsAreFoundWhereTheyAre(t *testing.T) {
	type chords = [][]music.Pitch
	scale := chords{{60}, {62}, {64}, {65}, {67}, {69}, {71}, {69}, {67}, {65}, {64}, {62}}
	pentatonic := chords{{60}, {64}, {62}, {69}, {64}, {67}}
	hymn, stride := chords{{48, 64, 72}, {53, 69, 77}}, chords{{36}, {60, 64, 67}, {43}, {60, 64, 67}}
	for text, pair := range map[string][2][]music.Note{
		"a pentatonic tune":                  {play(pentatonic, 1), play(scale, 1)},
		"a tune that moves by step":          {play(scale, 1), play(pentatonic, 1)},
		"a long-short lilt":                  {play(scale, 2.0/3, 1.0/3), play(scale, 1)},
		"syncopated figures":                 {play(scale, 0.5, 0.5, 0.5, 1, 0.5, 1), play(scale, 1, 0.5, 0.5)},
		"parts that move together in chords": {play(hymn, 1), play(stride, 1)},
		"bass notes and chords by turns":     {play(stride, 1), play(hymn, 1)},
		"pure triads and open fifths":        {play(hymn, 1), play(chords{{48, 64, 71}}, 1)},
		"chords with added notes":            {play(chords{{48, 64, 71}}, 1), play(hymn, 1)},
		"a walking bass":                     {play(chords{{36, 72}, {40}, {43}, {45}}, 1), play(stride, 1, 2, 1)},
		"exact loops":                        {play(scale, 1), improvisation(1, 60, 20)},
	} {
		idiom := Idioms()[slices.IndexFunc(Idioms(), func(idiom Trait) bool { return idiom.More == text })]
		for i, notes := range pair {
			if count, enough := idiom.Count(histogram(t, notes)); (count > 0 && enough) != (i == 0) {
				t.Errorf("%s: example %d has %v tokens, and enough: %v", text, i, count, enough)
			}
		}
	}
}
