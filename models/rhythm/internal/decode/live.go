package decode

import "math"

const (
	liveMemory = 32   // onsets
	coastBeats = 8.5  // how long the beats go on after the last onset
	overdue    = 0.07 // seconds after which a beat that was not foreseen is left out
	leastGap   = 0.55 // between beats, as a share of one
)

// A Filter predicts each beat from the onsets before it.
type Filter struct {
	Summary
	tracker tracker

	due, last       float64 // the times of the next beat, which may be infinite, and of the one before
	seconds         float64 // a beat's length
	givenUntil      float64 // beats come from outside until then
	bars            barScores
	current, coming beatEvidence
}

// NewFilter returns a filter at the start of a piece.
func (m *Mode) NewFilter() *Filter {
	never := math.Inf(-1)
	return &Filter{
		Summary: Summary{memory: liveMemory}, tracker: tracker{Mode: m},
		due: math.Inf(1), last: never, givenUntil: never,
	}
}

// Push takes an onset, which became known at a time. The beats before then must have been taken with Next.
func (f *Filter) Push(a *Activation, now float64) {
	f.tracker.settled = f.onsets >= liveMemory/2
	f.tracker.push(a)
	f.addOnset(a, f.tracker.gain)
	coming := f.last + f.seconds
	if now > f.givenUntil {
		h := &f.tracker.beam[f.tracker.best]
		f.seconds = float64(h.period)
		previous := a.Time - float64(h.since) - f.seconds*float64(h.tick%Ticks)/Ticks
		earliest := max(now-overdue, f.last+leastGap*f.seconds)
		coming = previous + f.seconds*math.Ceil((earliest-previous)/f.seconds)
		f.due = max(coming, now)
		// A beat that was left out still counts in the bar.
		if missed := coming - f.seconds; missed > f.last+leastGap*f.seconds {
			f.beat(missed)
		}
	}
	switch { // an onset of audio may become known after the next beat was given, and then counts for none
	case a.Time > coming-early:
		f.coming.add(a, true)
	case a.Time > f.last-early || now-a.Time < early:
		f.current.add(a, a.Time < f.last+early)
	}
}

// Due returns the time of the next beat, as things stand. It is infinite if none is expected.
func (f *Filter) Due() float64 { return f.due }

// Next returns the beat that is due.
func (f *Filter) Next() Beat {
	beat := f.beat(f.due)
	f.due += f.seconds
	if f.due > f.tracker.time+coastBeats*f.seconds {
		f.due = math.Inf(1)
	}
	return beat
}

// Give takes a beat from outside, such as from a clock, and places it in the bar. While such beats come, the filter
// predicts none.
func (f *Filter) Give(time, seconds float64) Beat {
	f.seconds, f.due, f.givenUntil = seconds, math.Inf(1), time+1.5*seconds
	return f.beat(time)
}

func (f *Filter) beat(time float64) Beat {
	f.addBeat(&f.current)
	_, metre := f.tracker.Metre(&f.Summary)
	usual, _ := metre.Pulse()
	f.bars.observe(f.tracker.Mode, &f.current, usual)
	f.bars.advance(f.tracker.Mode)
	f.current, f.coming, f.last = f.coming, beatEvidence{}, time
	scores := f.bars
	scores.observe(f.tracker.Mode, &f.current, usual)
	state := argmax(scores[:])
	return Beat{Time: time, Seconds: f.seconds, Position: barPositions[state], Beats: barLengths[state]}
}
