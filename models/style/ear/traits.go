package ear

import (
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
)

// A Trait is something that a musician would remark on, and the tokens that show it.
type Trait struct {
	Much, Little string // the remark if there is more of it than usual, or less; few would remark on some absences
	NeedsParts   bool   // it says nothing of a tune played alone
	Tokens       []Token
}

// Traits returns the traits that tokens can show.
var Traits = sync.OnceValue(func() []Trait {
	ofParts := slices.Concat(partTraits(), harmonyTraits(), textureTraits())
	for i := range ofParts {
		ofParts[i].NeedsParts = true
	}
	return slices.Concat(lineTraits(), ofParts, timeTraits(), expressionTraits())
})

// HasParts reports whether some counts of tokens come from more than a tune played alone.
func HasParts(counts []float32) bool {
	var alone, together float32
	for answer, count := range counts[span.first:][:span.size] {
		if answer <= 1 { // legato steps overlap
			alone += count
		} else {
			together += count
		}
	}
	return together > alone/10
}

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

// size returns how far a graded step goes.
func size(class int) int { return max(class-7, 7-class) }

// run reports whether two graded steps go up or down a scale.
func run(a, b int) bool { return size(a) <= 2 && size(b) <= 2 && (a-7)*(b-7) > 0 }

func lineTraits() []Trait {
	return []Trait{
		trait("scale runs in the melody", "", topSteps, 15, run),
		trait("wide leaps in the melody", "a smooth melodic line", topSteps, 15, func(_, b int) bool { return size(b) >= 6 }),
		trait("arpeggios", "", topSteps, 15, func(a, b int) bool {
			return min(size(a), size(b)) >= 3 && max(size(a), size(b)) <= 5 && (a-7)*(b-7) > 0
		}),
		trait("chromatic lines", "diatonic lines", voiceSteps, 15, func(a, b int) bool { return a == b && size(a) == 1 }),
		trait("trills and neighbour notes", "plain, unornamented lines", voiceSteps, 15, func(a, b int) bool { return a+b == 14 && size(a) > 0 && size(a) <= 2 }),
		trait("repeated notes", "", voiceSteps, 15, func(a, b int) bool { return a == 7 && b == 7 }),
		trait("rising or falling sequences", "", echo, 6, firstIn(atSecond)),
		trait("figures echoed at the octave", "", echo, 6, firstIn(atOctave)),
	}
}

func partTraits() []Trait {
	return []Trait{
		trait("a running bass line", "", bassSteps, 15, run),
		trait("wide leaps in the bass", "a smooth bass line", bassSteps, 15, lastIn(0, 14)),
		trait("repeated bass notes", "a bass that keeps moving", bassSteps, 15, lastIn(7)),
		trait("Alberti-like broken chords", "", bassSteps, 15, func(a, b int) bool { return size(a) >= 3 && a+b == 14 }),
		trait("imitation at the fifth", "little imitation", echo, 6, firstIn(atFifth)),
		trait("suspensions", "", resolution, 9, func(was, step int) bool { return was == suspended && step == 3 }),
		trait("contrary motion", "", outerMotion, 10, func(a, b int) bool { return a != rests && b != rests && (a-4)*(b-4) < 0 }),
		trait("parallel thirds and sixths", "", parallels, 2, firstIn(3, 4, 8, 9)),
		trait("parallel fifths and fourths", "", parallels, 2, func(outer, same int) bool { return same == 1 && (outer == 5 || outer == 7) }),
	}
}

func harmonyTraits() []Trait {
	quality := func(kinds ...music.Quality) func(int, int) bool {
		return func(index, _ int) bool { return slices.Contains(kinds, qualities[index].Quality) }
	}
	seconds := func(set music.ClassSet) int { return (set & set.Add(1)).Len() + (set & set.Add(2)).Len() }
	return []Trait{
		trait("dominant sevenths", "", chordPosition, 4, quality(music.Dominant7)),
		trait("diminished sevenths", "", chordPosition, 4, quality(music.Diminished7)),
		trait("augmented chords", "", chordPosition, 4, quality(music.Augmented)),
		trait("seventh and ninth chords", "plain triads", chordPosition, 4, quality(music.Minor7, music.Major7, music.HalfDiminished7, music.Dominant9)),
		trait("six-four chords", "", chordPosition, 4, func(q, inversion int) bool { return q <= 1 && inversion == 2 }),
		trait("dense, dissonant chords", "consonant harmony", chordNow, 1, classes(func(set music.ClassSet) bool { return set.Len() >= 4 && seconds(set) >= 2 })),
		trait("chromatic harmony", "plain diatonic harmony", classesOf16, 1, from(9)),
		trait("tonic and dominant harmony", "harmony that avoids tonic and dominant", chordInKey, len(qualities), func(degree, q int) bool { return q <= 2 && (degree%12 == 0 || degree%12 == 7) }),
		trait("circle-of-fifths progressions", "", progression, families*families, firstIn(5)),
		trait("chords a third apart", "", progression, families*families, firstIn(3, 4, 8, 9)),
		trait("a quick harmonic rhythm", "a slow harmonic rhythm", chordLength, 1, firstIn(1, 2)),
		trait("cadences on the tonic", "few full closes", cadence, 3, firstIn(0, 12)),
		trait("half cadences", "", cadence, 3, firstIn(7, 19)),
		trait("remote modulations", "keeping to closely related keys", keyChanges, 4, firstIn(1, 6, 11)),
		trait("an elusive key", "a clear key", keyFit, 2, firstIn(0, 1, 2, 3)),
		trait("minor keys", "major keys", keyFit, 2, lastIn(1)),
	}
}

func textureTraits() []Trait {
	return []Trait{
		trait("full chords", "a lean texture", density, 5, from(3)),
		trait("parts moving against held notes", "", density, 5, lastIn(1, 2, 3, 4)),
		trait("octave doublings", "", doublings, 3, lastIn(1, 2)),
		trait("wide spacing", "close spacing", span, 1, from(13)),
		trait("a wide compass", "a narrow compass", compass, 1, from(17)),
	}
}

func timeTraits() []Trait {
	return []Trait{
		trait("long runs of even notes", "varied note values", evenRun, 3, from(7)),
		trait("dotted rhythms", "", gapChange, 1, firstIn(4)),
		trait("short, detached notes", "legato", touch, 3, firstIn(0, 1, 2)),
		trait("balanced phrases", "irregular phrases", phrase, 3, lastIn(0, 1)),
		trait("literal repetition", "little repetition", reprise, 2, always),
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
