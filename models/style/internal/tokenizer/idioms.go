package tokenizer

import (
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
)

// Idioms returns the traits that only the tokens of an arrangement show.
var Idioms = sync.OnceValue(func() []Trait {
	ofParts := accompanimentIdioms()
	for i := range ofParts {
		ofParts[i].NeedsParts = true
	}
	return append(tuneIdioms(), ofParts...)
})

// idiom is a trait whose words are true only if it makes up some share of its field.
func idiom(text string, least float32, f field, test predicate) Trait {
	t := trait(text, "", f, test)
	t.field, t.least = f, least
	return t
}

func tuneIdioms() []Trait {
	var pentatonic, chromatic [setTypeCount]bool
	for set := range music.ClassSet(len(setTypes)) {
		inScale := set&^music.Classes(0, 2, 4, 7, 9) == 0
		pentatonic[setTypes[set]] = pentatonic[setTypes[set]] || inScale && set.Len() >= 4
		chromatic[setTypes[set]] = set.Len() >= 8
	}
	longShort := func(before, ratio int) bool {
		return before+ratio >= 7 && before+ratio <= 9 && (before-evenRatio)*(ratio-evenRatio) < 0
	}
	// Lengths of 2, 1 and 2 tatums, or of 3, 3 and 2, put a long note off the beat in simple time.
	syncopated := func(before, last int) bool {
		return slices.Contains([][3]int{{3, 1, 3}, {4, 4, 3}}, [3]int{before / 7, before % 7, last})
	}
	return []Trait{
		idiom("a pentatonic tune", 0.45, tuneScale, func(set, _ int) bool { return pentatonic[set] }),
		idiom("a chromatic tune", 0.2, tuneScale, func(set, _ int) bool { return chromatic[set] }),
		idiom("a tune that moves by step", 0.5, tuneFields.step, firstIn(11, 12, 14, 15)),
		idiom("repeated notes in the tune", 0.2, tuneFields.step, firstIn(13)),
		idiom("a tune of narrow range", 0.6, tuneFields.compass, firstIn(1, 2, 3, 4)),
		idiom("a wide-ranging tune", 0.4, tuneFields.compass, atLeast(7)),
		idiom("a long-short lilt", 0.25, tuneFields.ratios, longShort),
		idiom("syncopated figures", 0.03, tuneRhythm, syncopated),
		idiom("a tune in even notes", 0.45, tuneFields.ratios, func(a, b int) bool { return a == evenRatio && a == b }),
		idiom("short phrases between rests", 0.04, tuneFields.rest, func(sounded, length int) bool {
			return sounded <= 1 && length == 4
		}),
		idiom("phrases that come round again", 0.3, tuneFields.run, atLeast(4)),
		idiom("a line that seldom repeats itself", 0.85, tuneFields.run, firstIn(0)),
		idiom("exact loops", 0.3, loopRun, atLeast(8)),
	}
}

func accompanimentIdioms() []Trait {
	const minorSecond, majorSecond, thirds, fifth, tritone, sevenths = 1, 2, 4 | 8, 16, 32, 32 | 64
	oomPah := func(before, now int) bool {
		afterbeat := func(layers int) bool { return layers&(bassLayer|innerLayer) == innerLayer }
		return before&bassLayer != 0 && afterbeat(now) || afterbeat(before&7) && now&bassLayer != 0
	}
	const all = tuneLayer | innerLayer | bassLayer
	together := func(before, now int) bool { return before&7 == all && now == all }
	apart := func(before, now int) bool { return before&7 != now && before&7 != all && now != all }
	triadic := func(classes, _ int) bool {
		return classes&(minorSecond|majorSecond|tritone) == 0 && classes&(thirds|fifth) != 0
	}
	dissonant := func(classes, _ int) bool { return classes&minorSecond != 0 && classes&thirds != 0 }
	walking := func(even, contour int) bool { return even >= 4 && contour != 2 }
	return []Trait{
		idiom("a walking bass", 0.4, bassFields.even, walking),
		idiom("a bass riff", 0.4, bassFields.run, atLeast(6)),
		idiom("bass notes and chords by turns", 0.3, layers, oomPah),
		idiom("parts that move together in chords", 0.35, layers, together),
		idiom("independent parts", 0.3, layers, apart),
		idiom("pure triads and open fifths", 0.7, intervalClasses, triadic),
		idiom("chords with added notes", 0.15, intervalClasses, dissonant),
		idiom("sevenths over the bass", 0.6, chordOverBass, func(over, _ int) bool { return over&sevenths != 0 }),
	}
}
