package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// To keep the name steady, another must be worth more by a margin. For a
// moment after each key, while more of a chord may come, the margins are wider.
const (
	chordMargin, bassMargin      = 0.7, 0.6
	hastyMargin, hastyBassMargin = 2.2, 0.9
	waitSeconds                  = 0.03
)

// liveNotes answers on every key, from the past alone.
type liveNotes struct {
	*keyTracker
	*guesser
	stepper *stepper
	hands   *hands

	changed bool // the last step has changed in this instant
	struck  bool
	chord   music.Chord    // the answer
	phrase  music.ClassSet // the classes heard since the last rest
	rest    float64        // when the silence becomes a rest
	waiting float64        // when a change that waits for the rest of its strike is told
}

// finish gives any answer that was waiting for more keys, and counts the last step.
func (l *liveNotes) finish(time float64) {
	if l.waiting != never {
		l.waiting = never
		l.answer(time, false)
	}
	if len(l.stepper.steps) > 0 {
		l.add(l.opinion.keys.Data, l.chord, weightOf(time-l.stepper.last().time))
	}
}

// pass does what falls due before a time.
func (l *liveNotes) pass(time float64) {
	if due := l.waiting; due < time {
		l.waiting = never
		l.answer(due, false)
	}
	if due := l.hands.due; due < time {
		l.hands.settle()
		l.answer(due, false)
	}
	if due := l.rest; due < time {
		l.rest, l.phrase, l.hands.chord = never, 0, music.Chord{}
		l.answer(due, false)
	}
}

func (l *liveNotes) hear(change features.NoteChange) {
	l.note(change)
	l.hands.hear(change)
	if l.stepper.hear(change) && len(l.stepper.steps) > 1 {
		l.commit()
		l.add(l.opinion.keys.Data, l.chord, weightOf(change.Time-l.stepper.steps[0].time))
		l.stepper.drop(1)
	}
	l.changed = l.changed || l.stepper.open
	if change.Kind == features.Struck {
		l.struck = true
		l.phrase = l.phrase.With(change.Pitch.Class())
	}
}

func (l *liveNotes) review(time float64) {
	exact := l.hands.chord
	l.hands.review(time)
	if l.changed {
		l.stepper.describe()
		l.consider(&l.stepper.sheet)
		l.tell(time, l.with(l.opinion.keys.Data, 0.5))
		if l.struck {
			l.waiting = time + waitSeconds
			if l.hands.calm() {
				l.waiting = time + strikeGap
			}
		}
	}
	if l.changed || l.hands.chord != exact {
		l.answer(time, l.struck)
	}
	l.changed, l.struck = false, false
	if l.rest = never; isEmpty(l.hands.sounding) && l.phrase != 0 {
		l.rest = time + restSeconds
	}
}

// answer tells the audience the chord, if it has changed or they are owed an answer.
func (l *liveNotes) answer(time float64, owed bool) {
	chord := l.choose()
	if chord != l.chord || owed {
		l.chord = chord
		l.audience.Chord(Span{Start: time, Chord: chord, Pitches: tones(l.hands.sounding, chord), Key: l.told.Best()})
	}
}

func (l *liveNotes) choose() music.Chord {
	switch {
	case l.chord.Quality == music.NoChord:
		l.reconsider(0, bassMargin)
	case l.waiting != never:
		l.reconsider(hastyMargin, hastyBassMargin)
	default:
		l.reconsider(chordMargin, bassMargin)
	}
	switch exact := l.hands.chord; {
	case l.waiting != never && l.chord.Quality != music.NoChord && l.hands.calm() && !isChord(l.hands.down) && !isChord(l.hands.strike.keys):
		return l.chord // these may be the first keys of the next chord, or the pedal may be about to change
	case exact.Quality != music.NoChord:
		return exact
	case l.phrase.Len() < 3:
		return music.Chord{}
	case l.chord.Quality == music.NoChord:
	case l.waiting != never && l.hands.calm():
		return l.chord
	case l.guess.Root == l.chord.Root && l.hands.calm() && l.stepper.last().struck.Classes()&^l.chord.Classes() == 0:
		return l.chord // its notes are being played one by one
	}
	return l.guess
}

// guesser runs a network a step at a time.
type guesser struct {
	network *network
	doubt   float32
	state   state  // before the last step
	opinion scores // of the last step, with the chords' worths
	guess   music.Chord
}

func newGuesser(e *ear) *guesser {
	n := e.build()
	return &guesser{network: n, doubt: e.doubt, state: n.newState()}
}

// consider forms an opinion of a sheet's one step, which may be revised until commit.
func (g *guesser) consider(s *sheet) {
	g.opinion = g.network.forward(s.classes, s.cues, false, g.state)
	g.opinion.normalise()
	credit(g.opinion.chords.Data, g.doubt)
}

func (g *guesser) commit() { g.network.remember(g.state) }

// reconsider keeps the guess, and its bass, unless another is better by a margin.
func (g *guesser) reconsider(margin, forBass float32) {
	worth, bass := g.opinion.chords.Data, g.opinion.bass.Data
	top := best(worth)
	if fuller := chordAt(top); fuller.Root == g.guess.Root && g.guess.Quality != music.NoChord && g.guess.Classes()&^fuller.Classes() == 0 {
		margin /= 3 // the chord is filling in
	}
	if worth[top]-worth[slotOf(g.guess)] > margin {
		g.guess = chordAt(top)
	}
	for class := range g.guess.Classes().All() {
		if bass[class] > bass[g.guess.BassClass()]+forBass {
			g.guess = g.guess.Over(class)
		}
	}
}
