package tui

import (
	"strings"
	"time"

	"github.com/tutti-midi/tutti/host/music"
)

// noteKeys play a semitone each, up from C: the home row is the white keys.
const noteKeys = "awsedftgyhujkolp"

// Most terminals report no release, and repeat the last key that is held. These times stand in.
const (
	together = 80 * time.Millisecond   // keys this close are one chord, or one key that repeats
	ringing  = 1500 * time.Millisecond // after the last key, until all are released
)

const typedVelocity = 80

// computerKeyboard plays the computer keyboard.
type computerKeyboard struct {
	play     func(events ...music.Event)
	releases bool // the terminal reports them
	octave   int  // from middle C

	down    map[rune]music.PitchSet // by key, if releases are reported
	held    music.PitchSet
	chord   music.PitchSet // of the keys that came together
	lastKey rune
	lastAt  time.Time
}

// pitches returns what a key plays: a letter its note, and 1 to 7 the triad on that degree of C major.
func (k *computerKeyboard) pitches(key rune) (pitches music.PitchSet) {
	base := 60 + 12*k.octave
	if i := strings.IndexRune(noteKeys, key); i >= 0 {
		pitches.Put(music.Pitch(base + i))
	} else if key >= '1' && key <= '7' {
		for third := range 3 {
			pitches.Put(music.Pitch(base - 12 + pitchOfWhite(int(key-'1')+2*third)))
		}
	}
	return pitches
}

// letter returns the key that plays a pitch, or nothing.
func (k *computerKeyboard) letter(pitch int) string {
	if i := pitch - 60 - 12*k.octave; k.play != nil && i >= 0 && i < len(noteKeys) {
		return noteKeys[i : i+1]
	}
	return ""
}

func (k *computerKeyboard) shiftOctave(by int) { k.octave = min(max(k.octave+by, -2), 2) }

// press plays a key. Where releases are not reported, it ends the notes before it, unless it adds to them.
func (k *computerKeyboard) press(key rune, adds bool, now time.Time) {
	pitches := k.pitches(key)
	if k.play == nil || pitches.Len() == 0 {
		return
	}
	if k.releases {
		if _, repeats := k.down[key]; !repeats {
			k.down[key] = pitches
			k.change(pitches, pitches)
		}
		return
	}
	soon, repeats := now.Sub(k.lastAt) < together, key == k.lastKey
	k.lastKey, k.lastAt = key, now
	if soon && repeats {
		return
	}
	if !soon {
		k.chord = music.PitchSet{}
	}
	if adds {
		k.chord = k.held
	}
	ending := pitches
	for pitch := range k.held.All() {
		if !k.chord.Has(pitch) && !repeats {
			ending.Put(pitch)
		}
	}
	for pitch := range pitches.All() {
		k.chord.Put(pitch)
	}
	k.change(ending, pitches)
}

func (k *computerKeyboard) release(key rune) {
	k.change(k.down[key], music.PitchSet{})
	delete(k.down, key)
}

// fade releases everything once it has rung for long enough.
func (k *computerKeyboard) fade(now time.Time) {
	if !k.releases && now.Sub(k.lastAt) >= ringing {
		k.silence()
	}
}

func (k *computerKeyboard) silence() {
	clear(k.down)
	k.change(k.held, music.PitchSet{})
}

func (k *computerKeyboard) change(ending, starting music.PitchSet) {
	var events []music.Event
	for pitch := range ending.All() {
		if k.held.Has(pitch) {
			k.held.Remove(pitch)
			events = append(events, music.Event{Kind: music.NoteOff, Number: uint8(pitch)})
		}
	}
	for pitch := range starting.All() {
		k.held.Put(pitch)
		events = append(events, music.Event{Kind: music.NoteOn, Number: uint8(pitch), Value: typedVelocity})
	}
	if len(events) > 0 {
		k.play(events...)
	}
}
