package variant

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// The voices of a chord.
const (
	bass = 1 << iota
	root
	third
	fifth
	sixth
	tenth
	triad = root | third | fifth
)

// patterns are plain accompaniments: the voices that are struck on each beat of a bar.
var patterns = [][]int{
	{triad}, {triad}, {bass | triad}, {root | fifth | tenth}, {root | fifth | tenth}, {bass | third | fifth},
	{root | fifth}, {triad, triad}, {bass, triad}, {bass, triad, triad}, {bass, third | fifth, bass, third | fifth},
	{root, fifth, third, fifth}, {root}, {root | fifth, root | fifth, root | sixth, root | sixth},
}

// A chord is a major or minor triad.
type chord struct{ root, third int }

// chordsOfKey are those of C major and A minor, the commonest in folk music first.
var chordsOfKey = []chord{{0, 4}, {7, 4}, {9, 3}, {5, 4}, {2, 3}, {4, 4}, {4, 3}, {2, 4}}

// chordsFor returns the chords of a line's key.
func chordsFor(line []music.Note) []chord {
	tonic, chords := majorTonic(line), slices.Clone(chordsOfKey)
	for i := range chords {
		chords[i].root = (chords[i].root + tonic) % 12
	}
	return chords
}

// Chords returns a pattern of chords that would accompany a line.
func Chords(line []music.Note, rng *rand.Rand) []music.Note {
	return harmonise(line, chordsFor(line), patterns[rng.IntN(len(patterns))], rng)
}

// Accompanied returns a line with a plain accompaniment below it, on a track of its own: [Chords] in 70% of draws, and
// otherwise a drone or a second voice that keeps to the line's rhythm.
func Accompanied(line []music.Note, rng *rand.Rand) []music.Note {
	var added []music.Note
	switch rng.IntN(10) {
	case 0:
		added = harmonise(line, []chord{bestChord(chordsFor(line), line)}, []int{root | fifth}, rng)
	case 1, 2:
		added = secondVoice(line, rng)
	default:
		added = Chords(line, rng)
	}
	for i := range added {
		added[i].Channel, added[i].Track = (line[0].Channel+1)%8, line[0].Track+1
	}
	return inOrder(slices.Concat(line, added))
}

// secondVoice doubles a line at the octave, or in thirds and sixths.
func secondVoice(line []music.Note, rng *rand.Rand) (notes []music.Note) {
	scale := music.Scale{Tonic: music.PitchClass(majorTonic(line))}.Classes()
	inOctaves, steps := rng.IntN(3) == 0, 2
	for _, note := range line {
		if inOctaves {
			steps = 7
		} else if rng.IntN(5) == 0 {
			steps = []int{2, 2, 3, 4, 5, 5}[rng.IntN(6)]
		}
		for left := steps; left > 0 && note.Pitch > 0; {
			note.Pitch--
			if scale.Has(note.Pitch.Class()) {
				left--
			}
		}
		notes = append(notes, note)
	}
	return notes
}

// harmonise plays a pattern in each bar, on the chord that fits best.
func harmonise(line []music.Note, chords []chord, pattern []int, rng *rand.Rand) (notes []music.Note) {
	if len(line) < 2 {
		return nil
	}
	var gaps []float64
	lowest := int(line[0].Pitch)
	for i, note := range line[1:] {
		gaps, lowest = append(gaps, note.Start-line[i].Start), min(lowest, int(note.Pitch))
	}
	slices.Sort(gaps)
	bar := max(gaps[len(gaps)/2], 0.1) * []float64{2, 3, 3, 4, 4, 6, 8}[rng.IntN(7)]
	for bar < 0.2*float64(len(pattern)+1) {
		bar *= 2
	}
	floor := max(lowest-16-rng.IntN(9), 24)
	// A bar begins on a note, since the line's own bar lines are not known.
	for rest := line; len(rest) > 0; {
		count, start, end := 1, rest[0].Start, rest[0].Start+bar
		for count < len(rest) && rest[count].Start < end-0.01 {
			count++
		}
		if count < len(rest) {
			end = min(rest[count].Start, start+2*bar)
		}
		c, beat := bestChord(chords, rest[:count]), (end-start)/float64(len(pattern))
		low := floor + (c.root-floor%12+12)%12
		for i, voices := range pattern {
			for voice, pitch := range []int{low - 12, low, low + c.third, low + 7, low + 9, low + 12 + c.third} {
				if pitch >= lowest {
					pitch -= 12
				}
				if at := start + beat*float64(i); voices>>voice&1 == 1 {
					notes = append(notes, music.Note{
						Start: at, End: at + 0.95*beat, Pitch: music.Pitch(pitch), Velocity: 70,
					})
				}
			}
		}
		rest = rest[count:]
	}
	return notes
}

// majorTonic returns the tonic of the major scale that a line spends most time in.
func majorTonic(line []music.Note) (tonic int) {
	best := -1.0
	for class := range 12 {
		if seconds := timeOn(music.Scale{Tonic: music.PitchClass(class)}.Classes(), line); seconds > best {
			best, tonic = seconds, class
		}
	}
	return tonic
}

// bestChord returns the first of the chords that the notes spend most time on.
func bestChord(chords []chord, notes []music.Note) chord {
	fit := func(c chord) float64 {
		return timeOn(music.Classes(0, music.PitchClass(c.third), 7).Add(c.root), notes)
	}
	return slices.MaxFunc(chords, func(a, b chord) int { return cmp.Compare(fit(a), fit(b)) })
}

func timeOn(classes music.ClassSet, notes []music.Note) (seconds float64) {
	for _, note := range notes {
		if classes.Has(note.Pitch.Class()) {
			seconds += note.End - note.Start
		}
	}
	return seconds
}
