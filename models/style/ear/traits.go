package ear

import (
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
)

// A Trait is something that a musician would remark on, and the tokens that show it.
type Trait struct {
	Much, Little string // the remark if there is more of it than usual, or less
	Tokens       []Token
}

// Traits returns the traits that tokens can show.
var Traits = sync.OnceValue(func() []Trait {
	return slices.Concat(lineTraits(), harmonyTraits(), textureTraits(), timeTraits(), expressionTraits())
})

// trait picks a field's tokens. The test gets a token's answers: all but the last, and the last, of which there are so many.
func trait(much, little string, f field, lastAnswers int, test func(first, last int) bool) Trait {
	t := Trait{Much: much, Little: little}
	for answer := range f.size {
		if test(answer/lastAnswers, answer%lastAnswers) {
			t.Tokens = append(t.Tokens, f.first+Token(answer))
		}
	}
	return t
}

// firstIn tests the first answer, and lastIn the last.
func firstIn(answers ...int) func(int, int) bool {
	return func(first, _ int) bool { return slices.Contains(answers, first) }
}

func lastIn(answers ...int) func(int, int) bool {
	return func(_, last int) bool { return slices.Contains(answers, last) }
}

func from(least int) func(int, int) bool { return func(first, _ int) bool { return first >= least } }

func always(int, int) bool { return true }

// classes tests a set type against the set that stands for it.
func classes(test func(music.ClassSet) bool) func(int, int) bool {
	var passes [setTypeCount]bool
	seen := int16(0)
	for set, setType := range setTypes {
		if setType > seen {
			passes[setType], seen = test(music.ClassSet(set)), setType
		}
	}
	return func(setType, _ int) bool { return passes[setType] }
}

func lineTraits() []Trait {
	size := func(class int) int { return max(class-7, 7-class) }
	run := func(a, b int) bool { return size(a) <= 2 && size(b) <= 2 && (a-7)*(b-7) > 0 }
	return []Trait{
		trait("a bass that runs by step", "a bass that seldom runs by step", bassSteps, 15, run),
		trait("wide leaps in the bass", "few wide leaps in the bass", bassSteps, 15, lastIn(0, 14)),
		trait("a repeated bass note", "a bass that seldom repeats a note", bassSteps, 15, lastIn(7)),
		trait("scale runs in the top line", "few scale runs in the top line", topSteps, 15, run),
		trait("a top line that leaps", "a top line that seldom leaps", topSteps, 15, func(_, b int) bool { return size(b) >= 6 }),
		trait("arpeggios", "few arpeggios", topSteps, 15, func(a, b int) bool {
			return min(size(a), size(b)) >= 3 && max(size(a), size(b)) <= 5 && (a-7)*(b-7) > 0
		}),
		trait("a rocking, Alberti-like bass", "little Alberti bass", bassSteps, 15, func(a, b int) bool { return size(a) >= 3 && a+b == 14 }),
		trait("chromatic lines", "few chromatic lines", voiceSteps, 15, func(a, b int) bool { return a == b && size(a) == 1 }),
		trait("trills and neighbour notes", "few trills or neighbour notes", voiceSteps, 15, func(a, b int) bool { return a+b == 14 && size(a) > 0 && size(a) <= 2 }),
		trait("repeated notes", "few repeated notes", voiceSteps, 15, func(a, b int) bool { return a == 7 && b == 7 }),
		trait("sequences by step", "few sequences", echo, 6, firstIn(atSecond)),
		trait("imitation at the fifth", "little imitation at the fifth", echo, 6, firstIn(atFifth)),
		trait("figures echoed at the octave", "few figures echoed at the octave", echo, 6, firstIn(atOctave)),
		trait("suspensions that resolve by step", "few suspensions", resolution, 9, func(was, step int) bool { return was == suspended && step == 3 }),
		trait("contrary motion", "little contrary motion", outerMotion, 10, func(a, b int) bool { return a != rests && b != rests && (a-4)*(b-4) < 0 }),
		trait("parallel thirds and sixths", "few parallel thirds or sixths", parallels, 2, firstIn(3, 4, 8, 9)),
		trait("parallel fifths and fourths", "few parallel fifths", parallels, 2, func(outer, same int) bool { return same == 1 && (outer == 5 || outer == 7) }),
	}
}

func harmonyTraits() []Trait {
	quality := func(kinds ...music.Quality) func(int, int) bool {
		return func(index, _ int) bool { return slices.Contains(kinds, qualities[index].Quality) }
	}
	seconds := func(set music.ClassSet) int { return (set & set.Add(1)).Len() + (set & set.Add(2)).Len() }
	return []Trait{
		trait("dominant sevenths", "few dominant sevenths", chordPosition, 4, quality(music.Dominant7)),
		trait("diminished sevenths", "few diminished sevenths", chordPosition, 4, quality(music.Diminished7)),
		trait("augmented chords", "few augmented chords", chordPosition, 4, quality(music.Augmented)),
		trait("added sevenths and ninths", "few added sevenths or ninths", chordPosition, 4, quality(music.Minor7, music.Major7, music.HalfDiminished7, music.Dominant9)),
		trait("six-four chords", "few six-four chords", chordPosition, 4, func(q, inversion int) bool { return q <= 1 && inversion == 2 }),
		trait("dense, dissonant chords", "few dissonant chords", chordNow, 1, classes(func(set music.ClassSet) bool { return set.Len() >= 4 && seconds(set) >= 2 })),
		trait("chromatic harmony", "plain diatonic harmony", classesOf16, 1, from(9)),
		trait("tonic and dominant harmony", "little plain tonic and dominant", chordInKey, len(qualities), func(degree, q int) bool { return q <= 2 && (degree%12 == 0 || degree%12 == 7) }),
		trait("roots that fall by fifths", "few falling fifths", progression, families*families, firstIn(5)),
		trait("roots that move by thirds", "few roots a third apart", progression, families*families, firstIn(3, 4, 8, 9)),
		trait("quick changes of chord", "slow changes of chord", chordLength, 1, firstIn(1, 2)),
		trait("cadences on the tonic", "few cadences on the tonic", cadence, 3, firstIn(0, 12)),
		trait("half cadences", "few half cadences", cadence, 3, firstIn(7, 19)),
		trait("remote modulations", "modulation to near keys only", keyChanges, 4, firstIn(1, 6, 11)),
		trait("an elusive key", "a clear key", keyFit, 2, firstIn(0, 1, 2, 3)),
		trait("the minor mode", "the major mode", keyFit, 2, lastIn(1)),
	}
}

func textureTraits() []Trait {
	return []Trait{
		trait("full chords", "a lean texture", density, 5, from(3)),
		trait("voices that move against held notes", "few held notes", density, 5, lastIn(1, 2, 3, 4)),
		trait("octave doublings", "few octave doublings", doublings, 3, lastIn(1, 2)),
		trait("wide spacing", "close spacing", span, 1, from(13)),
		trait("a wide compass", "a narrow compass", compass, 1, from(17)),
	}
}

func timeTraits() []Trait {
	return []Trait{
		trait("long runs of even notes", "few runs of even notes", evenRun, 3, from(7)),
		trait("dotted rhythms", "few dotted rhythms", gapChange, 1, firstIn(4)),
		trait("short, detached notes", "legato", touch, 3, firstIn(0, 1, 2)),
		trait("balanced phrases", "irregular phrases", phrase, 3, lastIn(0, 1)),
		trait("literal repetition", "little literal repetition", reprise, 2, always),
	}
}

func expressionTraits() []Trait {
	return []Trait{
		trait("loud playing", "soft playing", loudness, 1, from(10)),
		trait("strong accents", "an even touch", loudnessChange, 1, firstIn(0, 8)),
		trait("a melody brought out", "evenly voiced chords", topBalance, 1, from(6)),
		trait("quick notes", "a slow pace", tempo, 1, firstIn(0, 1, 2, 3, 4, 5, 6, 7)),
		trait("high notes", "few high notes", absolutePitch, 1, from(20)),
		trait("deep notes", "few deep notes", absolutePitch, 1, firstIn(5, 6, 7, 8, 9, 10)),
		trait("spread chords", "chords struck together", spread, 1, from(4)),
		trait("rubato", "strict time", rubato, 1, from(4)),
	}
}
