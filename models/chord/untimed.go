package chord

import "github.com/tutti-midi/tutti/host/features"

// No finger lifts a key within briefSeconds, but notes that are piped in all at once come so.
// They are heard as if each lasted untimedSeconds.
const briefSeconds, untimedSeconds = 0.003, 0.5

// clock runs ahead where notes have no timing. It is an Audience that passes on true times.
type clock struct {
	audience   Audience
	lead       float64 // how far ahead it is
	leapt, now float64 // the true times of its last leap and of the present
}

// pacer plays live notes by such a clock.
type pacer struct {
	*liveNotes
	clock *clock
}

func newPacer(e *ear, keys *keyTracker) *pacer {
	c := &clock{audience: keys.audience}
	keys.audience = c
	return &pacer{&liveNotes{keyTracker: keys, stepper: newStepper(false), hands: newHands(), guesser: newGuesser(e), rest: never, waiting: never}, c}
}

func (p *pacer) Hear(notes *features.Series, until float64, end bool) {
	instants(notes, p.reach, func(time float64) { p.review(time + p.clock.lead) }, p.pace)
	if p.reach(until); end {
		p.finish(until + p.clock.lead)
	}
}

func (p *pacer) reach(time float64) {
	p.clock.now = time
	p.pass(time + p.clock.lead)
}

func (p *pacer) pace(change features.NoteChange) {
	held := change.Time + p.clock.lead - p.hands.strike.last
	if change.Kind == features.Released && change.Length < briefSeconds && 0 < held && held < briefSeconds {
		p.clock.lead, p.clock.leapt = p.clock.lead+untimedSeconds, change.Time
		p.reach(change.Time)
	}
	change.Time += p.clock.lead
	p.hear(change)
}

func (c *clock) trueTime(time float64) float64 { return min(max(time-c.lead, c.leapt), c.now) }

func (c *clock) Chord(span Span) {
	span.Start = c.trueTime(span.Start)
	c.audience.Chord(span)
}

func (c *clock) Key(time float64, probabilities *Keys) {
	c.audience.Key(c.trueTime(time), probabilities)
}
