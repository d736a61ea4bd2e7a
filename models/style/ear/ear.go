// Package ear describes music moment by moment, in terms that depend on
// neither its key nor its tempo. It hears when keys go down and come up.
// Pedals, instruments, tracks and bar lines never reach it.
package ear

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// Version names the meaning of tokens, on which trained models depend.
const Version = "style-ear@1"

const (
	// Notes form one moment while each follows the last within chordGap seconds, for chordSpread in all.
	chordGap    = 0.0351
	chordSpread = 0.1001
	// A note is held through a moment if it lasts for this share of it. Legato overlaps are shorter.
	heldShare = 0.62
)

// Moment describes a note or chord, up to the next one.
type Moment struct {
	Notes  int     // how many were struck
	Tokens []Token // what happened, from a fixed vocabulary
}

// Ear follows one piece. The zero value is ready to use, and a copy
// can be finished without harm to the original.
type Ear struct {
	// Expression adds loudness, tempo, absolute pitch and fine timing.
	Expression bool

	moment Moment
	count  int // of moments so far

	start, lastOnset float64
	struck           music.PitchSet // in the open moment
	down, lifted     music.PitchSet // lifted since the moment began
	keys             [128]struct {
		pressed, released float64
		velocity          uint8
	}

	rhythm     rhythm
	tonality   tonality
	harmony    harmony
	texture    texture
	voices     voices
	form       form
	register   register
	expression expression
}

// sound is a finished moment, as each part of the ear hears it.
type sound struct {
	time                   float64
	struck, held, sounding music.PitchSet
	bass, top              int // of what sounds
	notes                  int // how many were struck
	classes                music.ClassSet
}

// Hear takes the next change. If that ends a moment, it returns the moment,
// which is valid until the next call. Otherwise it returns nil.
func (e *Ear) Hear(change features.NoteChange) *Moment {
	pitch, time := change.Pitch&127, change.Time
	if change.Kind == features.Released && e.down.Has(pitch) {
		e.down.Remove(pitch)
		e.lifted.Put(pitch)
		e.keys[pitch].released = time
	}
	if change.Kind != features.Struck {
		return nil
	}
	var ended *Moment
	if time-e.lastOnset > chordGap || time-e.start > chordSpread {
		ended = e.end(time)
	}
	if e.struck == (music.PitchSet{}) {
		e.start = time
	}
	e.lastOnset = time
	e.struck.Put(pitch)
	e.down.Put(pitch)
	e.lifted.Remove(pitch)
	e.keys[pitch].pressed, e.keys[pitch].velocity = time, change.Velocity
	return ended
}

// Finish returns the last moment of the piece, or nil if it had no notes.
func (e *Ear) Finish() *Moment { return e.end(e.start + max(e.rhythm.gap, chordSpread)) }

// end describes the open moment, which lasted until the given time.
func (e *Ear) end(time float64) *Moment {
	if e.struck == (music.PitchSet{}) {
		return nil
	}
	s := e.sound(time)
	e.moment.Notes, e.moment.Tokens = s.notes, e.moment.Tokens[:0]
	e.count++
	e.hearRhythm(&s, time-e.start)
	e.hearKey(&s)
	e.hearHarmony(&s)
	e.hearTexture(&s)
	e.hearVoices(&s)
	e.hearForm(&s)
	e.hearRegister(&s)
	if e.Expression {
		e.hearExpression(&s)
	}
	e.struck, e.lifted = music.PitchSet{}, music.PitchSet{}
	return &e.moment
}

func (e *Ear) sound(end float64) sound {
	s := sound{time: e.start, struck: e.struck, sounding: e.struck.Union(e.down), notes: e.struck.Len()}
	for pitch := range e.lifted.All() {
		if e.keys[pitch].released >= e.start+heldShare*(end-e.start) {
			s.sounding.Put(pitch)
		}
	}
	s.held = s.sounding.Without(s.struck)
	bass, _ := s.sounding.Lowest()
	top, _ := s.sounding.Highest()
	s.bass, s.top, s.classes = int(bass), int(top), classesOf(s.sounding)
	return s
}

// classesOf is PitchSet.Classes by folding octaves together, which has no loop to mispredict.
func classesOf(set music.PitchSet) music.ClassSet {
	x := set[0]&(1<<60-1) | (set[0]>>60|set[1]<<4)&(1<<60-1) | set[1]>>56
	return music.ClassSet(x|x>>12|x>>24|x>>36|x>>48) & 0xfff
}

// window returns the 64 pitches of a set from lowest upwards, as bits. Lowest may be negative.
func window(set music.PitchSet, lowest int) uint64 {
	switch {
	case lowest < 0:
		return set[0] << uint(-lowest)
	case lowest < 64:
		return set[0]>>uint(lowest) | set[1]<<uint(64-lowest)
	}
	return set[1] >> uint(lowest-64)
}

// octaves rounds the base-2 logarithm of a positive number. No simple ratio lies on a boundary.
func octaves(x float64) int { return int(math.Float64bits(x*math.Sqrt2)>>52) - 1023 }

// centred brings a value within reach of zero, and counts from the lowest.
func centred(value, reach int) int { return min(max(value, -reach), reach) + reach }

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// classAbove returns an interval without its octaves, 0 to 11.
func classAbove(pitch, other int) int { return int(uint(pitch-other+132) % 12) }
