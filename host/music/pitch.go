// Package music is tutti's vocabulary: pitches, keys, chords, notes and the
// events of a performance. Times are seconds from the start of the piece.
package music

import (
	"iter"
	"math/bits"
	"strconv"
)

// Pitch is a MIDI note number, 0 to 127. Middle C is 60.
type Pitch uint8

// Class returns the pitch without its octave.
func (p Pitch) Class() PitchClass { return PitchClass(p % 12) }

// String returns the name and octave, such as "C4" for middle C.
func (p Pitch) String() string { return p.Class().String() + strconv.Itoa(int(p)/12-1) }

// PitchClass counts semitones above C, 0 to 11.
type PitchClass uint8

var classNames = [12]string{"C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"}

// String returns the one spelling that labels use, whatever the key.
func (c PitchClass) String() string { return classNames[c] }

// Add moves the class up by some semitones, or down if they are negative.
func (c PitchClass) Add(semitones int) PitchClass {
	return PitchClass((int(c) + semitones%12 + 12) % 12)
}

// Above returns how many semitones c lies above other, 0 to 11.
func (c PitchClass) Above(other PitchClass) int { return int(c+12-other) % 12 }

// ClassSet is a set of pitch classes: bit k stands for class k.
type ClassSet uint16

// Classes returns the set of the given pitch classes.
func Classes(classes ...PitchClass) ClassSet {
	var set ClassSet
	for _, c := range classes {
		set = set.With(c)
	}
	return set
}

// With returns the set with c added.
func (s ClassSet) With(c PitchClass) ClassSet { return s | 1<<c }

// Has reports whether c is in the set.
func (s ClassSet) Has(c PitchClass) bool { return s>>c&1 != 0 }

// Len returns the number of classes in the set.
func (s ClassSet) Len() int { return bits.OnesCount16(uint16(s)) }

// Add moves every class up by some semitones, or down if they are negative.
func (s ClassSet) Add(semitones int) ClassSet {
	n := PitchClass(0).Add(semitones)
	return (s<<n | s>>(12-n)) & 0xfff
}

// All yields the classes from C upwards.
func (s ClassSet) All() iter.Seq[PitchClass] {
	return func(yield func(PitchClass) bool) {
		for rest := uint16(s); rest != 0; rest &= rest - 1 {
			if !yield(PitchClass(bits.TrailingZeros16(rest))) {
				return
			}
		}
	}
}

// PitchSet is a set of pitches. The zero value is empty.
type PitchSet [2]uint64

// Put adds p to the set.
func (s *PitchSet) Put(p Pitch) { s[p>>6&1] |= 1 << (p & 63) }

// Remove takes p out of the set.
func (s *PitchSet) Remove(p Pitch) { s[p>>6&1] &^= 1 << (p & 63) }

// Has reports whether p is in the set.
func (s PitchSet) Has(p Pitch) bool { return s[p>>6&1]>>(p&63)&1 != 0 }

// Len returns the number of pitches in the set.
func (s PitchSet) Len() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Union returns the pitches that are in either set.
func (s PitchSet) Union(other PitchSet) PitchSet { return PitchSet{s[0] | other[0], s[1] | other[1]} }

// Common returns the pitches that are in both sets.
func (s PitchSet) Common(other PitchSet) PitchSet { return PitchSet{s[0] & other[0], s[1] & other[1]} }

// Without returns the pitches that are not in the other set.
func (s PitchSet) Without(other PitchSet) PitchSet {
	return PitchSet{s[0] &^ other[0], s[1] &^ other[1]}
}

// Lowest returns the lowest pitch, and false if the set is empty.
func (s PitchSet) Lowest() (Pitch, bool) {
	if s[0] != 0 {
		return Pitch(bits.TrailingZeros64(s[0])), true
	}
	return Pitch(64 + bits.TrailingZeros64(s[1])&63), s[1] != 0
}

// Highest returns the highest pitch, and false if the set is empty.
func (s PitchSet) Highest() (Pitch, bool) {
	if s[1] != 0 {
		return Pitch(63 + bits.Len64(s[1])), true
	}
	return Pitch(max(bits.Len64(s[0])-1, 0)), s[0] != 0
}

// Classes returns the pitch classes of the set's pitches.
func (s PitchSet) Classes() ClassSet {
	// Lay the pitches from 60 and from 120 over those from 0, then fold those five octaves into one.
	const fiveOctaves = 1<<60 - 1
	f := (s[0] | s[0]>>60 | s[1]<<4 | s[1]>>56) & fiveOctaves
	return ClassSet((f | f>>12 | f>>24 | f>>36 | f>>48) & 0xfff)
}

// All yields the pitches from the lowest upwards.
func (s PitchSet) All() iter.Seq[Pitch] {
	return func(yield func(Pitch) bool) {
		for half, rest := range s {
			for ; rest != 0; rest &= rest - 1 {
				if !yield(Pitch(half*64 + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}
