package tokenizer

import (
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A Trait is a musical property that can be named as evidence, with the tokens that show it.
type Trait struct {
	More, Less string // the text for more of it than usual, and for less, which is empty if not worth reporting
	NeedsParts bool   // it does not apply to an unaccompanied melody
	Tokens     []Token

	field field   // that of its tokens, if it has a least
	least float32 // the share of the field that it needs
}

// Count returns how many of a histogram's tokens show the trait, and whether they are enough to speak of.
func (t *Trait) Count(counts []float32) (count float32, enough bool) {
	for _, token := range t.Tokens {
		count += counts[token]
	}
	return count, count >= t.least*kernel.Sum(counts[t.field.first:][:t.field.size])
}

// Traits returns the traits that tokens can show.
var Traits = sync.OnceValue(func() []Trait {
	ofParts := slices.Concat(partTraits(), harmonyTraits(), textureTraits())
	for i := range ofParts {
		ofParts[i].NeedsParts = true
	}
	return slices.Concat(lineTraits(), ofParts, timeTraits(), expressionTraits(), barTraits())
})

// HasParts reports whether a histogram of tokens comes from more than an unaccompanied melody.
func HasParts(counts []float32) bool {
	var alone, together float32
	for value, count := range counts[span.first:][:span.size] {
		if value <= 1 { // the notes of a legato step overlap
			alone += count
		} else {
			together += count
		}
	}
	return together > alone/10
}

// A predicate tests a value of a field, split into its last factor and the product of those before.
type predicate func(first, last int) bool

// trait selects the tokens of a field that pass a test.
func trait(more, less string, f field, test predicate) Trait {
	result := Trait{More: more, Less: less}
	for value := range f.size {
		if test(value/f.last, value%f.last) {
			result.Tokens = append(result.Tokens, f.first+Token(value))
		}
	}
	return result
}

func firstIn(values ...int) predicate {
	return func(first, _ int) bool { return slices.Contains(values, first) }
}

func lastIn(values ...int) predicate {
	return func(_, last int) bool { return slices.Contains(values, last) }
}

func atLeast(least int) predicate { return func(first, _ int) bool { return first >= least } }

// stepSize returns the distance of a stepBin from the unison.
func stepSize(bin int) int { return max(bin-7, 7-bin) }

// These test two successive intervals, as stepBin gives them.
func sameWay(a, b int) bool   { return (a-7)*(b-7) > 0 }
func scaleRun(a, b int) bool  { return stepSize(a) <= 2 && stepSize(b) <= 2 && sameWay(a, b) }
func semitones(a, b int) bool { return a == b && stepSize(a) == 1 }
func neighbour(a, b int) bool { return a+b == 14 && stepSize(a) > 0 && stepSize(a) <= 2 }
func alberti(a, b int) bool   { return a+b == 14 && stepSize(a) >= 3 }
func arpeggio(a, b int) bool {
	return min(stepSize(a), stepSize(b)) >= 3 && max(stepSize(a), stepSize(b)) <= 5 && sameWay(a, b)
}

func lineTraits() []Trait {
	return []Trait{
		trait("scale runs in the melody", "", topSteps, scaleRun),
		trait("wide leaps in the melody", "a smooth melodic line", topSteps, lastIn(0, 1, 13, 14)),
		trait("arpeggios", "", topSteps, arpeggio),
		trait("chromatic lines", "diatonic lines", voiceSteps, semitones),
		trait("trills and neighbour notes", "plain, unornamented lines", voiceSteps, neighbour),
		trait("repeated notes", "", voiceSteps, func(a, b int) bool { return a == 7 && b == 7 }),
		trait("rising or falling sequences", "", motif, firstIn(atSecond)),
		trait("figures echoed at the octave", "", motif, firstIn(atOctave)),
	}
}

func partTraits() []Trait {
	contrary := func(a, b int) bool { return a != noMotion && b != noMotion && (a-4)*(b-4) < 0 }
	perfect := func(outer, same int) bool { return same == 1 && (outer == 5 || outer == 7) }
	return []Trait{
		trait("a running bass line", "", bassSteps, scaleRun),
		trait("wide leaps in the bass", "a smooth bass line", bassSteps, lastIn(0, 14)),
		trait("repeated bass notes", "a bass that keeps moving", bassSteps, lastIn(7)),
		trait("Alberti-like broken chords", "", bassSteps, alberti),
		trait("imitation at the fifth", "little imitation", motif, firstIn(atFifth)),
		trait("suspensions", "", resolution, func(was, step int) bool { return was == suspended && step == 3 }),
		trait("contrary motion", "", outerMotion, contrary),
		trait("parallel thirds and sixths", "", parallels, firstIn(3, 4, 8, 9)),
		trait("parallel fifths and fourths", "", parallels, perfect),
	}
}

func harmonyTraits() []Trait {
	quality := func(kinds ...music.Quality) predicate {
		return func(index, _ int) bool { return slices.Contains(kinds, qualities[index].Quality) }
	}
	var clustered [setTypeCount]bool // four or more pitch classes, with two or more seconds among them
	for set := range music.ClassSet(len(setTypes)) {
		clustered[setTypes[set]] = set.Len() >= 4 && (set&set.Add(1)).Len()+(set&set.Add(2)).Len() >= 2
	}
	cluster := func(setType, _ int) bool { return clustered[setType] }
	extended := quality(music.Minor7, music.Major7, music.HalfDiminished7, music.Dominant9)
	tonicOrDominant := func(degree, q int) bool { return q <= 2 && (degree%12 == 0 || degree%12 == 7) }
	return []Trait{
		trait("dominant sevenths", "", chordPosition, quality(music.Dominant7)),
		trait("diminished sevenths", "", chordPosition, quality(music.Diminished7)),
		trait("augmented chords", "", chordPosition, quality(music.Augmented)),
		trait("seventh and ninth chords", "plain triads", chordPosition, extended),
		trait("six-four chords", "", chordPosition, func(q, inversion int) bool { return q <= 1 && inversion == 2 }),
		trait("dense, dissonant chords", "consonant harmony", chordNow, cluster),
		trait("chromatic harmony", "plain diatonic harmony", classesOf16, atLeast(9)),
		trait("tonic and dominant harmony", "harmony that avoids tonic and dominant", chordInKey, tonicOrDominant),
		trait("circle-of-fifths progressions", "", progression, firstIn(5)),
		trait("chords a third apart", "", progression, firstIn(3, 4, 8, 9)),
		trait("a quick harmonic rhythm", "a slow harmonic rhythm", chordLength, firstIn(1, 2)),
		trait("cadences on the tonic", "few full closes", cadence, firstIn(0, 12)),
		trait("half cadences", "", cadence, firstIn(7, 19)),
		trait("remote modulations", "keeping to closely related keys", keyChanges, firstIn(1, 6, 11)),
		trait("an elusive key", "a clear key", keyFit, firstIn(0, 1, 2, 3)),
		trait("minor keys", "major keys", keyFit, lastIn(1)),
	}
}

func textureTraits() []Trait {
	return []Trait{
		trait("full chords", "a lean texture", density, atLeast(3)),
		trait("parts moving against held notes", "", density, lastIn(1, 2, 3, 4)),
		trait("octave doublings", "", doublings, lastIn(1, 2)),
		trait("wide spacing", "close spacing", span, atLeast(13)),
		trait("a wide compass", "a narrow compass", compass, atLeast(17)),
	}
}

func timeTraits() []Trait {
	return []Trait{
		trait("long runs of even notes", "varied note values", evenRun, atLeast(7)),
		trait("dotted rhythms", "", ioiRatio, firstIn(4)),
		trait("short, detached notes", "legato", articulation, firstIn(0, 1, 2)),
		trait("balanced phrases", "irregular phrases", phrase, lastIn(0, 1)),
		trait("literal repetition", "little repetition", repetition, atLeast(0)),
	}
}

func barTraits() []Trait {
	syncopated := func(phase, ioi int) bool { return phase > 1 && phase < phases-1 && phase+ioi > phases+1 }
	longDownbeat := func(place, duration int) bool { return place%strengths == downbeat && duration >= 5 }
	return []Trait{
		trait("two beats to the bar", "", metreNow, firstIn(duple)),
		trait("three beats to the bar", "", metreNow, firstIn(triple)),
		trait("four beats to the bar", "", metreNow, firstIn(quadruple)),
		trait("beats divided in three", "beats divided in two", metreNow, lastIn(1)),
		trait("syncopation", "", beatRhythm, syncopated),
		trait("long notes on the downbeat", "", barRhythm, longDownbeat),
	}
}

func expressionTraits() []Trait {
	return []Trait{
		trait("loud playing", "soft playing", loudness, atLeast(10)),
		trait("strong accents", "an even touch", loudnessChange, firstIn(0, 8)),
		trait("a melody brought out", "evenly voiced chords", topBalance, atLeast(6)),
		trait("quick notes", "a slow pace", tempo, firstIn(0, 1, 2, 3, 4, 5, 6, 7)),
		trait("high notes", "few high notes", absolutePitch, atLeast(20)),
		trait("deep notes", "few deep notes", absolutePitch, firstIn(5, 6, 7, 8, 9, 10)),
		trait("spread chords", "chords struck together", spread, atLeast(4)),
		trait("rubato", "strict time", rubato, atLeast(4)),
	}
}
