// Package tokenizer turns notes into the style model's discrete inputs. It groups notes into onsets, and describes each
// onset with tokens that are invariant to key and tempo. It uses the times at which keys go down and come up and, if
// it is given any, the beats. It uses no pedals, instruments or tracks.
//
// IOI stands for inter-onset interval: the seconds from an onset to the next.
package tokenizer

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// Version names the meaning of the tokens. It is stored with a model's weights, which depend on it.
const Version = "style-ear@1"

var onsetWindow = music.OnsetWindow{Gap: 0.0351, Spread: 0.1001}

// A note is held through an onset if it lasts for this share of the IOI. Legato overlaps are shorter.
const heldShare = 0.62

// An Onset describes a note or chord, up to the next one.
type Onset struct {
	Notes  int // how many different pitches were struck
	Tokens []Token
}

// A Tokenizer holds the state for one piece. The zero value is ready to use, and a copy can be flushed without harm
// to the original.
type Tokenizer struct {
	// Expression adds tokens for loudness, tempo, absolute pitch and fine timing.
	Expression bool
	// Beats, in time order, add tokens for the metre and the place in the bar. They must hold the last two beats up to
	// each note that is pushed.
	Beats []Beat
	// Arrangement adds tokens for the tune, the bass line and the parts between them.
	Arrangement bool

	out   Onset
	count int // of finished onsets

	group        music.Onset    // the open onset
	place        place          // of the open onset
	struck       music.PitchSet // in the open onset
	down, lifted music.PitchSet // lifted since it began
	keys         [128]struct {
		pressed, released float64
		velocity          uint8
	}

	rhythm      rhythm
	tonality    tonality
	harmony     harmony
	texture     texture
	voices      voices
	form        form
	register    register
	expression  expression
	arrangement arrangement
}

// A sonority is what sounded during a finished onset.
type sonority struct {
	time                   float64
	struck, held, sounding music.PitchSet
	bass, top              int // of what sounds
	notes                  int // how many were struck
	classes                music.ClassSet
}

// Push takes the next change. If that ends an onset it returns the onset, which is valid until the next call.
// Otherwise it returns nil.
func (t *Tokenizer) Push(change features.NoteChange) *Onset {
	pitch, time := change.Pitch&127, change.Time
	if change.Kind == features.Released && t.down.Has(pitch) {
		t.down.Remove(pitch)
		t.lifted.Put(pitch)
		t.keys[pitch].released = time
	}
	if change.Kind != features.Struck {
		return nil
	}
	var ended *Onset
	if !t.group.Includes(time, onsetWindow) {
		ended = t.end(time)
		t.place = placeAt(t.Beats, time)
	}
	t.group.Add(time, onsetWindow)
	t.struck.Put(pitch)
	t.down.Put(pitch)
	t.lifted.Remove(pitch)
	t.keys[pitch].pressed, t.keys[pitch].velocity = time, change.Velocity
	return ended
}

// Flush returns the last onset of the piece, or nil if it had no notes.
func (t *Tokenizer) Flush() *Onset {
	return t.end(t.group.Start + max(t.rhythm.ioi, onsetWindow.Spread))
}

// end tokenizes the open onset, which lasted until the given time.
func (t *Tokenizer) end(time float64) *Onset {
	if t.struck == (music.PitchSet{}) {
		return nil
	}
	s := t.sonority(time)
	t.out.Notes, t.out.Tokens = s.notes, t.out.Tokens[:0]
	t.count++
	t.emitRhythm(&s, time-s.time)
	t.emitKey(&s)
	t.emitHarmony(&s)
	t.emitTexture(&s)
	t.emitVoices(&s)
	t.emitForm(&s)
	t.emitRegister(&s)
	t.emitBar(&s, time-s.time)
	if t.Expression {
		t.emitExpression(&s)
	}
	if t.Arrangement {
		t.emitArrangement(&s)
	}
	t.struck, t.lifted = music.PitchSet{}, music.PitchSet{}
	return &t.out
}

func (t *Tokenizer) emit(f field, value int) {
	t.out.Tokens = append(t.out.Tokens, f.first+Token(value))
}

func (t *Tokenizer) sonority(end float64) sonority {
	s := sonority{time: t.group.Start, struck: t.struck, sounding: t.struck.Union(t.down), notes: t.struck.Len()}
	for pitch := range t.lifted.All() {
		if t.keys[pitch].released >= s.time+heldShare*(end-s.time) {
			s.sounding.Put(pitch)
		}
	}
	s.held = s.sounding.Without(s.struck)
	bass, _ := s.sounding.Lowest()
	top, _ := s.sounding.Highest()
	s.bass, s.top, s.classes = int(bass), int(top), s.sounding.Classes()
	return s
}

// pitchBits returns the 64 pitches of a set from lowest upwards, as bits. Lowest may be negative.
func pitchBits(set music.PitchSet, lowest int) uint64 {
	switch {
	case lowest < 0:
		return set[0] << uint(-lowest)
	case lowest < 64:
		return set[0]>>uint(lowest) | set[1]<<uint(64-lowest)
	}
	return set[1] >> uint(lowest-64)
}

// roundLog2 rounds the base-2 logarithm of a positive number. No simple ratio lies on a boundary.
func roundLog2(x float64) int { return int(math.Float64bits(x*math.Sqrt2)>>52) - 1023 }

// signedBin clamps a value to the range from -reach to reach, and numbers that range from 0.
func signedBin(value, reach int) int { return min(max(value, -reach), reach) + reach }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// classAbove returns an interval modulo the octave, from 0 to 11.
func classAbove(pitch, other int) int { return int(uint(pitch-other+132) % 12) }
