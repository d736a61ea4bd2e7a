package web

import (
	"math"
	"sync"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
)

const takenOver = "Another page has taken over the recording, OSC and thru. Reset to take them back."

// Relay passes on the newest live session. It joins the sessions' events into
// one performance, with a reset between each and the next. Its functions must not block.
type Relay struct {
	Update func(engine.Update)
	Events func([]music.Event)
	Reset  func(time float64)
	Hush   func() // the session is over, whatever keys are down

	mu      sync.Mutex
	current *outbox // of the session that is passed on
	played  bool    // it has had events
	origin  float64 // its time 0 in the performance
	now     float64 // in the performance
	held    map[[2]uint8]music.Event
	shifted []music.Event
}

// follow turns to a new session. It returns the session's options with the relay added, and what to call at its end.
func (r *Relay) follow(out *outbox, options engine.LiveOptions) (_ engine.LiveOptions, leave func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.add(message{Type: "notice", Notice: takenOver})
		r.Hush()
	}
	if r.played {
		r.origin = (math.Ceil(r.now/engine.Resolution) + 1) * engine.Resolution
		r.release()
		r.Reset(r.origin)
	}
	r.current, r.played, r.now, r.held = out, false, r.origin, map[[2]uint8]music.Event{}

	ifCurrent := func(pass func()) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.current == out {
			pass()
		}
	}
	onUpdate, onEvents := options.OnUpdate, options.OnEvents
	options.OnUpdate = func(u engine.Update) {
		onUpdate(u)
		ifCurrent(func() {
			r.now = max(r.now, r.origin+u.Time)
			r.Update(u)
		})
	}
	options.OnEvents = func(events []music.Event) {
		onEvents(events)
		ifCurrent(func() { r.play(events) })
	}
	return options, func() {
		ifCurrent(func() {
			r.current = nil
			r.Hush()
		})
	}
}

func (r *Relay) play(events []music.Event) {
	r.played, r.shifted = true, r.shifted[:0]
	for _, e := range events {
		e.Time += r.origin
		r.shifted, r.now = append(r.shifted, e), max(r.now, e.Time)
		switch key := [2]uint8{e.Channel, e.Number}; {
		case e.Kind == music.NoteOn:
			r.held[key] = e
		case e.Kind == music.NoteOff:
			delete(r.held, key)
		case e.Kind == music.Control && e.Number == music.Sustain:
			r.held[[2]uint8{e.Channel, math.MaxUint8}] = e // no key has that number
		}
	}
	r.Events(r.shifted)
}

// release lifts the keys and pedals that a session left down.
func (r *Relay) release() {
	for _, e := range r.held {
		if e.Time, e.Value = r.origin, 0; e.Kind == music.NoteOn {
			e.Kind = music.NoteOff
		}
		r.Events([]music.Event{e})
	}
}

// End stops passing on the session that is under way, and returns the length of the performance.
func (r *Relay) End() float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current, r.played = nil, false
	return r.now
}
