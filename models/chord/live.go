package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// live answers on every key, from the past alone.
type live struct {
	model    *Model
	audience Audience
	network  *network
	state    state // before the last step
	stepper  *stepper
	hands    *hands
	keys     keyTracker

	opinion scores // of the last step
	changed bool   // the last step has changed in this instant
	struck  bool
	guess   music.Chord    // the network's
	chord   music.Chord    // the answer
	phrase  music.ClassSet // the classes heard since the last rest
	rest    float64        // when the silence becomes a rest
	waiting float64        // when a change that waits for the rest of its strike is told
}

// Live returns a recogniser of [features.Notes] that answers at once.
func (m *Model) Live(audience Audience) Recogniser {
	n := m.network()
	return &live{
		model: m, audience: audience, network: n, state: n.newState(),
		stepper: newStepper(false), hands: newHands(), rest: never, waiting: never,
	}
}

func (l *live) Hear(notes *features.Series, until float64, end bool) {
	instants(notes, l.pass, l.review, l.hear)
	l.pass(until)
	if end && len(l.stepper.steps) > 0 {
		l.keys.add(l.opinion.keys.Data, weightOf(until-l.stepper.last().time))
	}
}

func (l *live) Key() (Keys, bool) { return l.keys.main(l.model.meta.KeyTemperature) }

// pass does what falls due before a time.
func (l *live) pass(time float64) {
	if due := l.waiting; due < time {
		l.waiting = never
		l.answer(due, false)
	}
	if due := l.hands.due; due < time {
		l.hands.settle()
		l.answer(due, false)
	}
	if due := l.rest; due < time {
		l.rest, l.phrase, l.guess, l.hands.chord = never, 0, music.Chord{}, music.Chord{}
		l.answer(due, false)
	}
}

func (l *live) hear(change features.NoteChange) {
	l.hands.hear(change)
	if l.stepper.hear(change) && len(l.stepper.steps) > 1 {
		l.network.remember(l.state, 0)
		l.keys.add(l.opinion.keys.Data, weightOf(change.Time-l.stepper.steps[0].time))
		l.stepper.drop(1)
	}
	l.changed = l.changed || l.stepper.open
	if change.Kind == features.Struck {
		l.struck = true
		l.phrase, l.keys.classes = l.phrase.With(change.Pitch.Class()), l.keys.classes.With(change.Pitch.Class())
	}
}

func (l *live) review(time float64) {
	l.hands.review(time)
	if l.changed {
		l.stepper.describe()
		l.opinion = l.network.forward(l.stepper.classes, l.stepper.cues, false, l.state)
		l.opinion.normalise()
		credit(l.opinion.chords.Data)
		keys := l.keys.with(l.opinion.keys.Data, 0.5)
		l.keys.tell(l.audience, time, &keys)
		if l.struck {
			l.waiting = time + tune("wait", 0.03)
		}
	}
	l.answer(time, l.struck)
	l.changed, l.struck = false, false
	if l.rest = never; l.hands.sounding.Len() == 0 {
		l.rest = time + restSeconds
	}
}

// answer tells the audience the chord, if it has changed or they are owed an answer.
func (l *live) answer(time float64, owed bool) {
	chord := l.choose()
	if chord != l.chord || owed {
		l.chord = chord
		l.audience.Chord(Span{Start: time, Chord: chord, Pitches: tones(l.hands.sounding, chord), Key: l.keys.told.Best()})
	}
}

func (l *live) choose() music.Chord {
	if l.phrase.Len() < 3 {
		return music.Chord{}
	}
	l.guess = l.reconsider()
	switch exact := l.hands.chord; {
	case exact.Quality != music.NoChord:
		return exact
	case l.chord.Quality == music.NoChord:
	case l.waiting != never:
		return l.chord
	case l.guess.Root == l.chord.Root && l.hands.calm() && l.stepper.last().struck.Classes()&^l.chord.Classes() == 0:
		return l.chord // its notes are being played one by one
	}
	return l.guess
}

// reconsider keeps the network's guess unless another is clearly better.
func (l *live) reconsider() music.Chord {
	worth, bass := l.opinion.chords.Data, l.opinion.bass.Data
	guess := chordAt(best(worth))
	if old := l.guess; old.Quality != music.NoChord && worth[slotOf(guess)]-worth[slotOf(old)] < float32(tune("margin", 0.3)) {
		guess = old
	}
	for class := range guess.Classes().All() {
		if bass[class] > bass[guess.BassClass()]+float32(tune("bassmargin", 0.3)) {
			guess = guess.Over(class)
		}
	}
	return guess
}
