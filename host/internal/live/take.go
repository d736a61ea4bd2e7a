package live

import (
	"slices"
	"sync"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/record"
	"github.com/tutti-midi/tutti/host/music"
)

const (
	takeSeconds = 3600
	takeEvents  = 1 << 18 // past which the older half is dropped
	takeTail    = 2       // seconds after the last event, for keys that are still down
)

// Take is a [Sink] that keeps in memory what was played since the last reset, so that it can be saved afterwards.
// A reset ends it only once another key is struck.
type Take struct {
	Discard
	mu     sync.Mutex
	events []music.Event
	now    float64
	ended  bool
}

// TakeName returns a file name for a take that is saved at some time.
func TakeName(saved time.Time) string { return saved.Format("take-2006-01-02-150405.mid") }

func isStrike(e music.Event) bool { return e.Kind == music.NoteOn }

// Events adds to the take.
func (t *Take) Events(events []music.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range events {
		if t.ended && isStrike(e) {
			t.events, t.ended = t.events[:0], false
		}
		if len(t.events) == takeEvents {
			t.events = slices.Delete(t.events, 0, takeEvents/2)
		}
		if e.Kind < music.Clock { // a clock runs whether or not anyone plays
			t.events = append(t.events, e)
		}
	}
}

// Update tells the take the time.
func (t *Take) Update(u engine.Update) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.now = max(t.now, u.Time)
}

// Reset lets the next key begin a new take.
func (t *Take) Reset(float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = slices.ContainsFunc(t.events, isStrike)
}

// IsEmpty reports whether no key has been struck.
func (t *Take) IsEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !slices.ContainsFunc(t.events, isStrike)
}

// MIDI returns the take's last hour as a MIDI file that begins with a note, or nil if it is empty.
func (t *Take) MIDI() []byte {
	t.mu.Lock()
	events, now := slices.Clone(t.events), t.now
	t.mu.Unlock()

	start, last := -1.0, -1.0 // of the strikes that are kept
	for _, e := range slices.Backward(events) {
		if isStrike(e) && e.Time > last-takeSeconds {
			start, last = e.Time, max(last, e.Time)
		}
	}
	if last < 0 {
		return nil
	}
	// Earlier controls stay, since the pedal or the sound may have been set before the first note.
	events = slices.DeleteFunc(events, func(e music.Event) bool {
		return e.Time < start && e.Kind <= music.NoteOff || e.Time > last+takeSeconds
	})
	end := events[len(events)-1].Time
	for i := range events {
		events[i].Time = max(events[i].Time-start, 0)
	}
	return record.Encode(events, min(max(now, end), end+takeTail)-start)
}
