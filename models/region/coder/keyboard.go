package coder

import "github.com/tutti-midi/tutti/host/music"

const (
	chordSeconds  = 0.035 // keys this close are struck together
	legatoSeconds = 0.15  // a key that comes up this soon after the next is no second voice

	portamento   = 65   // the controller
	slideSpan    = 3072 // of the bend's 16,384 values: three quarters of a semitone in the usual range
	slideSteps   = 3
	slideSeconds = 0.15 // the longest pause within a slide
)

// onset is a moment at which keys are struck.
type onset struct {
	time         float64
	struck, keys music.PitchSet // the new keys, and all that are down
	fresh, count int16          // their numbers, with each doubling
	bent, slides bool
}

// keyboard follows the keys and the bend wheels. Pedals are left out, since they make no second voice.
type keyboard struct {
	presses [128]int16
	down    music.PitchSet
	count   int16
	wheels  [16]wheel
}

// wheel is a channel's bend, and its present run in one direction.
type wheel struct {
	time               float64
	value, from, steps int
	gliding            bool // portamento is on
}

// hear adds an event to the onsets.
func (k *keyboard) hear(onsets []onset, e music.Event) []onset {
	if e.Drum {
		return onsets
	}
	last := &onset{}
	if len(onsets) > 0 {
		last = &onsets[len(onsets)-1]
	}
	switch w := &k.wheels[e.Channel&15]; {
	case e.Kind == music.NoteOn:
		if len(onsets) == 0 || e.Time-last.time > chordSeconds {
			onsets = append(onsets, onset{time: e.Time})
			last = &onsets[len(onsets)-1]
		}
		k.press(last, music.Pitch(e.Number&127))
		last.slides = last.slides || w.gliding
	case e.Kind == music.NoteOff:
		k.release(last, music.Pitch(e.Number&127), e.Time)
	case e.Kind == music.Bend:
		slid := w.move(int(e.Value)<<7+int(e.Number)-8192, e.Time)
		last.bent = last.bent || w.value != 0
		last.slides = last.slides || slid && k.count > 0
	case e.Kind == music.Control && e.Number == portamento:
		w.gliding = e.Value >= music.PedalDown
	}
	return onsets
}

func (k *keyboard) press(o *onset, pitch music.Pitch) {
	k.presses[pitch]++
	k.count++
	k.down.Put(pitch)
	o.struck.Put(pitch)
	o.keys, o.count = k.down, k.count
	o.fresh++
}

func (k *keyboard) release(o *onset, pitch music.Pitch, time float64) {
	if k.presses[pitch] == 0 {
		return
	}
	k.count--
	if k.presses[pitch]--; k.presses[pitch] == 0 {
		k.down.Remove(pitch)
	}
	if older := !o.struck.Has(pitch) || k.down.Has(pitch); older && o.count > o.fresh && time-o.time < legatoSeconds {
		o.count--
		if !k.down.Has(pitch) {
			o.keys.Remove(pitch)
		}
	}
}

// move reports whether the bend has just become a slide. One jump, as for a microtone, is none.
func (w *wheel) move(value int, time float64) bool {
	if time-w.time > slideSeconds || (value-w.value)*(w.value-w.from) < 0 {
		w.from, w.steps = w.value, 0
	}
	wasSlide := w.isSlide()
	w.steps += one(value != w.value)
	w.value, w.time = value, time
	return w.isSlide() && !wasSlide
}

func (w *wheel) isSlide() bool { return w.steps >= slideSteps && abs(w.value-w.from) >= slideSpan }
