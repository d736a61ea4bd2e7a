package ear

import (
	"github.com/tutti-midi/tutti/host/music"
)

// A set's type is its shape, whatever its transposition. There are 352.
const setTypeCount = 352

var (
	chordNow      = newField(setTypeCount)
	chordOfThree  = newField(setTypeCount) // all that sounded in the last three moments
	scaleOfEight  = newField(setTypeCount)
	classesOf16   = newField(12)
	chordInKey    = newField(24 * len(qualities))      // a new chord's root in the key; its quality
	chordPosition = newField(len(qualities) * 4)       // its quality; its inversion
	progression   = newField(12 * families * families) // the root's step; the families before and after
	chordLength   = newField(12)                       // moments since the chord changed
	cadence       = newField(24 * 3)                   // on a long moment: the bass in the key; the top is its octave, its third or neither
)

// The chords that the ear names, and the family of each.
var qualities = [...]struct {
	music.Quality
	family int
}{
	{music.Major, major}, {music.Minor, minor}, {music.Dominant7, dominant}, {music.Diminished, diminished},
	{music.Diminished7, diminished}, {music.HalfDiminished7, coloured}, {music.Minor7, coloured},
	{music.Major7, coloured}, {music.Augmented, coloured}, {music.Dominant9, dominant},
}

const (
	major = iota
	minor
	dominant
	diminished
	coloured
	families
)

var setTypes = func() (types [4096]int16) {
	count := int16(0)
	for set := range music.ClassSet(4096) {
		if set == 0 || types[set] != 0 {
			continue
		}
		count++
		for semitones := range 12 {
			types[set.Add(semitones)] = count
		}
	}
	return types
}()

type chordName struct {
	known              bool
	quality, inversion uint8
	root               uint8 // above the bass
}

// chordNames is indexed by the classes above the bass.
var chordNames = func() (names [4096]chordName) {
	for index, q := range qualities {
		chord := music.Chord{Quality: q.Quality}
		inversion := 0
		for bass := range chord.Classes().All() {
			for _, set := range []music.ClassSet{chord.Classes(), chord.Essential()} {
				if name := &names[set.Add(-int(bass))]; !name.known && set.Has(bass) {
					*name = chordName{true, uint8(index), uint8(min(inversion, 3)), uint8(classAbove(0, int(bass)))}
				}
			}
			inversion++
		}
	}
	return names
}()

type harmony struct {
	classes       [16]music.ClassSet // of the latest moments, in a ring
	basses        [16]int
	root, quality int
	since         int // the moment at which the chord began; 0 before the first
}

func (e *Ear) hearHarmony(s *sound) {
	h := &e.harmony
	h.classes[e.count&15], h.basses[e.count&15] = s.classes, s.bass
	var heard [16]music.ClassSet // all that sounded in the last 1, 2, 3... moments
	var all music.ClassSet
	for back := range heard {
		all |= h.classes[(e.count-back)&15]
		heard[back] = all
	}
	e.say(chordNow, int(setTypes[s.classes&0xfff]))
	e.say(chordOfThree, int(setTypes[heard[2]&0xfff]))
	e.say(scaleOfEight, int(setTypes[heard[7]&0xfff]))
	e.say(classesOf16, all.Len()-1)

	// A broken chord is gathered until it has three classes.
	back, bass := 0, s.bass
	for back < min(3, e.count-1) && heard[back].Len() < 3 {
		back++
		bass = min(bass, h.basses[(e.count-back)&15])
	}
	if name := chordNames[heard[back].Add(-bass)]; name.known {
		e.hearChord((bass+int(name.root))%12, name)
	}
	if e.rhythm.gap > 2.3*e.rhythm.pace {
		e.say(cadence, e.tonality.degree(s.bass)*3+[12]int{0, 2, 2, 1, 1, 2, 2, 2, 2, 2, 2, 2}[classAbove(s.top, s.bass)])
	}
}

func (e *Ear) hearChord(root int, name chordName) {
	h, quality := &e.harmony, int(name.quality)
	if h.since > 0 && root == h.root && quality == h.quality {
		return
	}
	degree := e.tonality.degree(root)
	e.say(chordInKey, degree*len(qualities)+quality)
	e.say(chordPosition, quality*4+int(name.inversion))
	if h.since > 0 {
		e.say(progression, (classAbove(root, h.root)*families+qualities[h.quality].family)*families+qualities[quality].family)
		e.say(chordLength, ageClass(e.count-h.since))
	}
	h.root, h.quality, h.since = root, quality, e.count
}
