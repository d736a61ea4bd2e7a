// Package inputs is the front end of the rhythm model: it finds the onsets of MIDI and of audio, and turns those into
// a network's inputs.
package inputs

import (
	"math/bits"

	"github.com/tutti-midi/tutti/host/music"
)

// An Onset describes the notes that begin together. Its lengths are filled in later, as its keys are released.
type Onset struct {
	Time  float64 // the mean of its notes' times
	First float64 // the time of its first note
	Sound *Sound  // set for audio, which has none of the fields below

	pitches         [2]uint64
	drums           [drumClasses]uint8 // the greatest velocity of each class
	chroma          [12]uint8          // the number of notes of each pitch class
	channels        uint16
	notes           float32 // pitched ones
	velocity        uint8   // the greatest of a pitched note
	lowest, highest uint8

	// What has happened since the onset before.
	released           float32 // keys
	longestReleased    float32 // seconds
	rest               float32 // seconds with no key down
	pedalUp, pedalDown bool
	held               [2]uint64 // older keys that are still down

	longest, lowestLength, totalLength float32 // seconds
}

// The classes of General MIDI's drums.
const (
	otherDrum = iota
	kick
	snare
	closedHat
	pedalHat
	openHat
	ride
	crash
	tom
	drumClasses
)

var drumClass = [128]uint8{
	35: kick, 36: kick, 37: snare, 38: snare, 39: snare, 40: snare, 42: closedHat, 44: pedalHat, 46: openHat,
	51: ride, 53: ride, 59: ride, 49: crash, 52: crash, 55: crash, 57: crash,
	41: tom, 43: tom, 45: tom, 47: tom, 48: tom, 50: tom,
}

// A Grouper turns events into onsets. The zero value is ready for use.
type Grouper struct {
	Onsets []Onset // the complete ones

	window  music.Onset // it has no notes unless next is open
	next    Onset
	dropped int // onsets that have left Onsets

	keys        [16][128]int // for each key that is down, 1 + the number of its onset
	starts      [16][128]float64
	presses     [128]uint8
	down        [2]uint64
	lastRelease float64
	pedals      uint16
}

// Due returns when the open onset will be complete, if there is one.
func (g *Grouper) Due() (time float64, open bool) {
	return g.window.Start + music.ChordSeconds, g.window.Notes > 0
}

// Add takes the next event.
func (g *Grouper) Add(e *music.Event) {
	if g.window.Notes > 0 && !g.window.Includes(e.Time, music.ChordWindow) {
		g.Close()
	}
	switch {
	case e.Kind == music.NoteOn:
		g.press(e)
	case e.Kind == music.NoteOff && !e.Drum:
		g.release(e)
	case e.Kind == music.Control && e.Number == music.Sustain:
		channel, down := uint16(1)<<(e.Channel&15), e.Value >= music.PedalDown
		if down != (g.pedals&channel != 0) {
			g.pedals ^= channel
			g.next.pedalDown, g.next.pedalUp = g.next.pedalDown || down, g.next.pedalUp || !down
		}
	}
}

// Close completes the open onset, if there is one.
func (g *Grouper) Close() {
	if g.window.Notes == 0 {
		return
	}
	o := &g.next
	o.Time = o.First + o.Time/float64(g.window.Notes)
	o.held = [2]uint64{g.down[0] &^ o.pitches[0], g.down[1] &^ o.pitches[1]}
	g.Onsets = append(g.Onsets, *o)
	g.next, g.window = Onset{}, music.Onset{}
}

// Drop forgets the complete onsets.
func (g *Grouper) Drop() {
	g.dropped += len(g.Onsets)
	g.Onsets = g.Onsets[:0]
}

func (g *Grouper) press(e *music.Event) {
	o, pitch, channel := &g.next, e.Number&127, e.Channel&15
	if g.window.Add(e.Time, music.ChordWindow) {
		o.First = e.Time
		if g.down == [2]uint64{} {
			o.rest = float32(e.Time - g.lastRelease)
		}
	}
	o.Time += e.Time - o.First
	if e.Drum {
		o.drums[drumClass[pitch]] = max(o.drums[drumClass[pitch]], e.Value)
		return
	}
	if o.notes == 0 || pitch < o.lowest {
		o.lowest = pitch
	}
	o.notes++
	o.highest, o.velocity = max(o.highest, pitch), max(o.velocity, e.Value)
	o.chroma[pitch%12] = min(o.chroma[pitch%12]+1, 3)
	o.channels |= 1 << channel
	o.pitches[pitch/64] |= 1 << (pitch % 64)
	g.down[pitch/64] |= 1 << (pitch % 64)
	if g.keys[channel][pitch] == 0 {
		g.presses[pitch]++
	}
	g.keys[channel][pitch], g.starts[channel][pitch] = 1+g.dropped+len(g.Onsets), e.Time
}

func (g *Grouper) release(e *music.Event) {
	pitch := e.Number & 127
	key := &g.keys[e.Channel&15][pitch]
	if *key == 0 {
		return
	}
	index := *key - 1 - g.dropped
	*key, g.lastRelease = 0, e.Time
	g.presses[pitch]--
	if g.presses[pitch] == 0 {
		g.down[pitch/64] &^= 1 << (pitch % 64)
	}
	length := float32(e.Time - g.starts[e.Channel&15][pitch])
	g.next.released++
	g.next.longestReleased = max(g.next.longestReleased, length)
	if index < 0 {
		return
	}
	o := &g.next
	if index < len(g.Onsets) {
		o = &g.Onsets[index]
	}
	o.longest, o.totalLength = max(o.longest, length), o.totalLength+length
	if pitch == o.lowest {
		o.lowestLength = length
	}
}

func count(set [2]uint64) int { return bits.OnesCount64(set[0]) + bits.OnesCount64(set[1]) }

// span returns the lowest and highest of a set of pitches: 128 and -1 if it is empty.
func span(set [2]uint64) (lowest, highest int) {
	lowest, highest = bits.TrailingZeros64(set[0]), 63+bits.Len64(set[1])
	if set[0] == 0 {
		lowest += bits.TrailingZeros64(set[1])
	}
	if set[1] == 0 {
		highest = bits.Len64(set[0]) - 1
	}
	return lowest, highest
}

// Times returns the onsets' times.
func Times(onsets []Onset) []float64 {
	times := make([]float64, len(onsets))
	for i := range onsets {
		times[i] = onsets[i].Time
	}
	return times
}
