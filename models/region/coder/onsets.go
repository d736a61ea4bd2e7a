package coder

import "github.com/tutti-midi/tutti/host/music"

const (
	legatoSeconds = 0.15 // a key that comes up this soon after the next is legato, not a second voice

	portamento   = 65   // the controller
	slideSpan    = 3072 // of the bend's 16,384 values: three quarters of a semitone in the usual range
	slideSteps   = 3
	slideSeconds = 0.15 // the longest pause within a slide
)

var onsetWindow = music.OnsetWindow{Spread: music.ChordSeconds}

// Onset is the notes that begin together, and the keys that are down then.
type Onset struct {
	Time                   float64
	Struck, Down           music.PitchSet // the new keys, and all that are down
	struckCount, downCount int16          // their numbers, counting a pitch once for each part that plays it
	bent, slides           bool
}

// onsetTracker groups events into onsets, following the keys and the pitch bend. It ignores the pedals, since a note
// that they hold is no second voice.
type onsetTracker struct {
	current   music.Onset
	presses   [128]int16
	down      music.PitchSet
	downCount int16
	bends     [16]bendTracker
}

// bendTracker follows a channel's pitch bend, and its present run in one direction.
type bendTracker struct {
	time               float64
	value, from, steps int
	portamentoOn       bool
}

// add adds an event to the onsets.
func (t *onsetTracker) add(onsets []Onset, e music.Event) []Onset {
	if e.Drum {
		return onsets
	}
	last := &Onset{}
	if len(onsets) > 0 {
		last = &onsets[len(onsets)-1]
	}
	bend := &t.bends[e.Channel&15]
	switch {
	case e.Kind == music.NoteOn:
		if t.current.Add(e.Time, onsetWindow) {
			onsets = append(onsets, Onset{Time: e.Time})
			last = &onsets[len(onsets)-1]
		}
		t.press(last, music.Pitch(e.Number&127))
		last.slides = last.slides || bend.portamentoOn
	case e.Kind == music.NoteOff:
		t.release(last, music.Pitch(e.Number&127), e.Time)
	case e.Kind == music.Bend:
		slid := bend.move(int(e.Value)<<7+int(e.Number)-8192, e.Time)
		last.bent = last.bent || bend.value != 0
		last.slides = last.slides || slid && t.downCount > 0
	case e.Kind == music.Control && e.Number == portamento:
		bend.portamentoOn = e.Value >= music.PedalDown
	}
	return onsets
}

func (t *onsetTracker) press(o *Onset, pitch music.Pitch) {
	t.presses[pitch]++
	t.downCount++
	t.down.Put(pitch)
	o.Struck.Put(pitch)
	o.Down, o.downCount = t.down, t.downCount
	o.struckCount++
}

func (t *onsetTracker) release(o *Onset, pitch music.Pitch, time float64) {
	if t.presses[pitch] == 0 {
		return
	}
	t.downCount--
	t.presses[pitch]--
	if t.presses[pitch] == 0 {
		t.down.Remove(pitch)
	}
	// A key from an earlier onset that comes up just after this one only overlapped it in legato.
	older := !o.Struck.Has(pitch) || t.down.Has(pitch)
	if older && o.downCount > o.struckCount && time-o.Time < legatoSeconds {
		o.downCount--
		if !t.down.Has(pitch) {
			o.Down.Remove(pitch)
		}
	}
}

// move reports whether the bend has just become a slide. A single jump, as for a microtone, is not one.
func (bend *bendTracker) move(value int, time float64) bool {
	if time-bend.time > slideSeconds || (value-bend.value)*(bend.value-bend.from) < 0 {
		bend.from, bend.steps = bend.value, 0
	}
	wasSlide := bend.isSlide()
	bend.steps += indicator(value != bend.value)
	bend.value, bend.time = value, time
	return bend.isSlide() && !wasSlide
}

func (bend *bendTracker) isSlide() bool {
	return bend.steps >= slideSteps && abs(bend.value-bend.from) >= slideSpan
}
