package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

// debounceSeconds is how long after each key more of a chord may come.
const debounceSeconds = 0.03

// debounceBassMargin is the hysteresis of the bass until then, in probability.
const debounceBassMargin = 0.9

// A liveNoteSession predicts on every struck key, from the past alone. Its times are those of its clock.
type liveNoteSession struct {
	*keyTracker
	decoder   *onlineDecoder
	extractor *inputs.NoteExtractor
	rules     *rules
	clock     *virtualClock

	changed, struck bool        // in this instant, the last step has changed, and a key has gone down
	chord           music.Chord // the last prediction
	tensions        liveTensions
	bassSteps       uint8          // a bit for each of the latest steps, newest lowest: it had a bass note
	wasVoiced       bool           // the step before had no melody
	sinceRest       music.ClassSet // the pitch classes struck since the last rest
	restTimer       float64        // when the silence becomes a rest
	debounceTimer   float64        // when to stop waiting for more keys
}

func newLiveNoteSession(b *backend, keys *keyTracker) *liveNoteSession {
	clock := &virtualClock{sink: keys.sink}
	keys.sink = clock
	return &liveNoteSession{
		keyTracker: keys, decoder: newOnlineDecoder(b), extractor: inputs.NewNoteExtractor(false),
		rules: newRules(b.settings), clock: clock, restTimer: never, debounceTimer: never,
	}
}

func (s *liveNoteSession) Push(rows Rows, until float64, end bool) {
	rows.eachInstant(s.extractor, &s.clock.lead, s.runTimers, s.endInstant, s.add)
	s.runTimers(until)
	if !end {
		return
	}
	until += s.clock.lead
	if s.debounceTimer != never {
		s.debounceTimer = never
		s.emitChord(until, false)
	}
	if len(s.extractor.Steps) > 0 {
		s.endStep(until)
	}
}

// endStep counts the extractor's first step, which lasted until a time.
func (s *liveNoteSession) endStep(time float64) {
	step := &s.extractor.Steps[0]
	s.wasVoiced = s.decoder.context.voiced
	s.addStep(keyStep{s.decoder.out.Keys.Data, s.chord, step.Struck, s.wasVoiced, inputs.StepWeight(time - step.Time)})
	s.tensions.endStep()
	s.bassSteps <<= 1
	if lowest, found := step.Struck.Lowest(); found && (lowest < lowestVoice-3 || isBass(step.Struck)) {
		s.bassSteps |= 1
	}
}

// runTimers does what falls due before a real time.
func (s *liveNoteSession) runTimers(realTime float64) {
	s.clock.now = realTime
	time := realTime + s.clock.lead
	if due := s.debounceTimer; due < time {
		s.debounceTimer = never
		s.emitChord(due, false)
	}
	if due := s.rules.holdTimer; due < time {
		s.rules.nameHeld()
		s.emitChord(due, false)
	}
	if due := s.restTimer; due < time {
		s.restTimer, s.sinceRest, s.rules.chord = never, 0, music.Chord{}
		s.emitChord(due, false)
	}
}

func (s *liveNoteSession) add(change features.NoteChange) {
	if s.clock.skipIfUntimed(change, s.rules.onset.Latest) {
		s.runTimers(change.Time)
	}
	change.Time += s.clock.lead
	s.addNote(change)
	s.rules.add(change)
	if s.extractor.Add(change) && len(s.extractor.Steps) > 1 {
		s.endStep(change.Time)
		s.decoder.commit(&s.extractor.Sequence)
	}
	s.changed = s.changed || s.extractor.Open
	if change.Kind == features.Struck {
		s.struck, s.sinceRest = true, s.sinceRest.With(change.Pitch.Class())
	}
}

func (s *liveNoteSession) endInstant(realTime float64) {
	time, before := realTime+s.clock.lead, s.rules.chord
	s.rules.endInstant(time)
	if s.changed {
		s.extractor.WriteStep()
		s.decoder.predict(&s.extractor.Sequence)
		s.emitKey(time, s.localAfter(s.decoder.out.Keys.Data, openStepSeconds))
		if s.struck {
			s.debounceTimer = time + debounceSeconds
			if s.rules.chordal() && s.decoder.settings.held(s.decoder.out, 0, s.intent()) {
				s.debounceTimer = time + onsetWindow.Gap
			}
		}
	}
	if s.changed || s.rules.chord != before {
		s.emitChord(time, s.struck)
	}
	s.changed, s.struck, s.restTimer = false, false, never
	if isEmpty(s.rules.Sounding) && s.sinceRest != 0 {
		s.restTimer = time + restSeconds
	}
}

// intent is that of the rules, except that a marked chord stands once the player stops on it after quick changes,
// which the network may have heard as one harmony.
func (s *liveNoteSession) intent() inputs.Intent {
	intent := s.extractor.Last().Meaning(s.rules.intent())
	if o := &s.rules.onset; intent == inputs.Marked && o.sustained && !o.slow {
		return inputs.Certain
	}
	return intent
}

// emitChord sends the chord to the sink if it has changed, or in any case if repeat is set.
func (s *liveNoteSession) emitChord(time float64, repeat bool) {
	if chord := s.choose(); chord != s.chord || repeat {
		s.chord = chord
		span := s.decoder.span(time, chord, chordTones(s.rules.Sounding, chord), s.keyTracker)
		span.held = chord == s.rules.chord
		s.sink.Chord(span)
	}
}

// choose decides between the last prediction, the rules' chord and the network's.
func (s *liveNoteSession) choose() music.Chord {
	d, r := s.decoder, s.rules
	debouncing, named := s.debounceTimer != never, s.chord.Quality != music.NoChord
	struck, voiced := s.extractor.Last().Struck, d.context.voiced || s.wasVoiced
	alternating := s.bassSteps&1 == 0 && s.bassSteps&(s.bassSteps>>1) == 0 // between bass and chords, as in stride
	awaitsVoicing := named && voiced && alternating && isBass(struck) && !isChord(r.Sounding) &&
		d.likely[0].Probability < d.settings.MinGuess
	switch {
	case awaitsVoicing:
	case !named:
		d.choose(0, d.settings.BassMargin)
	case debouncing:
		d.choose(d.settings.DebounceMargin, debounceBassMargin)
	default:
		d.choose(d.settings.ChordMargin, d.settings.BassMargin)
	}
	predicted := s.tensions.name(d.chord, struck, d.context.voiced)
	held := d.settings.held(d.out, 0, s.intent())
	amongChords := named && r.chordal() && held
	switch {
	case amongChords && debouncing && !isChord(r.Down) && !isChord(r.onset.keys):
		return s.chord // these may be the first keys of the next chord, or the pedal may be about to change
	case debouncing && d.out.Textures.Rows > 0 && r.unfinished():
		return s.chord
	case voiced && debouncing && r.onset.overBass && r.chord.Bass != 0:
		return s.chord // part of a voicing over its bass may look like another chord
	case r.chord.Quality != music.NoChord && held, !debouncing && d.settings.accepts(r.chord, s.intent(), d.out, 0):
		return r.chord
	case s.sinceRest.Len() < 3:
		return s.choosePair(debouncing)
	case (amongChords || voiced) && debouncing, awaitsVoicing:
		return s.chord
	case amongChords && d.chord.Root == s.chord.Root && struck.Classes()&^s.chord.Classes() == 0:
		return s.chord // its notes are being played one by one
	case r.chord == s.chord && predicted.Root == s.chord.Root && predicted.Classes()&^s.chord.Classes() == 0 &&
		d.out.Textures.Rows > 0:
		return s.chord // the network names less of the notes that are still held
	}
	return predicted
}

// choosePair names the first two pitch classes since a rest, once they have been struck together.
func (s *liveNoteSession) choosePair(debouncing bool) music.Chord {
	switch pair := s.rules.pair(); {
	case !s.decoder.settings.Intervals || s.sinceRest.Len() < 2:
		return music.Chord{}
	case !debouncing && pair.Quality != music.NoChord && s.rules.onset.keys.Classes().Len() == 2:
		return pair
	}
	return s.chord
}
