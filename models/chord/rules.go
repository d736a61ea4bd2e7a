package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

const (
	overlapSeconds   = 0.25 // how long the last chord's keys may stay down under the next
	holdSeconds      = 0.45 // keys that are held this long with nothing new are named as they stand
	pauseSeconds     = 0.4  // a block chord after a pause this long is named, even among melodies
	blockSeconds     = 0.3  // block chords that move faster than this may be a melody themselves
	slowSeconds      = 0.6  // block chords this far apart are no accompaniment figure
	alternateSeconds = 1.2  // a bass that goes to its fifth sooner than this is alternating
	runChords        = 3    // nor are so many new voicings in a row
	fullRun          = 6    // the longest run that is counted, and the count after a rest
	melodyGap        = 1.0  // notes that are more seconds apart than this make no melody
	repeatTimeout    = 20.0 // for how many seconds a player who has repeated a voicing is expected to again
	melodyTimeout    = 15.0 // for how many seconds a melody counts as going on, unless there is a rest
)

// onsetWindow is wide enough for a rolled chord.
var onsetWindow = music.OnsetWindow{Gap: 0.07}

// rules name the chord that a player holds, with [music.NameChord] and no network. Under a melody, the held notes are
// often foreign to the harmony. So the rules also detect melodies, and there name only isolated block chords.
type rules struct {
	inputs.Keyboard
	intervals  bool        // any two notes are named, and not only a fifth
	chord      music.Chord // the result, or no chord to leave it to the network
	chordStart float64     // when its first note was struck
	holdTimer  float64     // when to call nameHeld, if nothing changes first

	onset            keyOnset // the latest
	struck, released bool     // in this instant
	releasedAt       float64  // when a key last came up
	silencedAt       float64  // when a note last stopped sounding

	run        int     // rises with each new voicing and falls with a repeated one; any other onset ends it
	repeatedAt float64 // when a voicing was last struck twice in a row
	building   bool    // no key has come up since a rest

	voicing      music.PitchSet // sounding notes that belong to one chord, though their keys may be up
	voicingStart float64
	pedalledBass music.PitchSet // one or two notes that came before the chord, and that the pedal holds

	melodyNotes music.PitchSet // candidates: recent notes that were struck alone or in twos, and made no chord
	melodyAt    float64        // when such notes last moved by a step
	blockChords int            // how many came in a row before this onset
}

// A keyOnset is the keys that went down together, and their context.
type keyOnset struct {
	music.Onset
	keys        music.PitchSet
	afterPause  bool
	previous    music.PitchSet // the keys of the onset before
	slow        bool           // it comes at least slowSeconds after that one
	quick       bool           // it comes within alternateSeconds of that one
	overChord   bool           // a chord was down before it
	overBass    bool           // a bass was struck alone before it, and is still down
	simpleChord bool           // it left a triad, sixth or seventh under the fingers
	previousTop music.PitchSet // the top key of the onset before, if there was one
	sustained   bool           // its keys, and no others, have been down for holdSeconds
	passingNote bool           // it is one key, a step from previousTop, over a held chord
	chordTones  music.PitchSet // notes that have since stopped as part of a named chord
}

func newRules(settings *DecoderSettings) *rules {
	r := &rules{intervals: settings.Intervals, holdTimer: never, melodyAt: -never, repeatedAt: -never}
	r.onset.Latest, r.releasedAt, r.silencedAt = -never, -never, -never
	return r
}

func isChord(notes music.PitchSet) bool { return notes.Classes().Len() >= 3 }
func isEmpty(notes music.PitchSet) bool { return notes[0]|notes[1] == 0 }

// isBass reports whether some notes are one low note, alone or in octaves.
func isBass(notes music.PitchSet) bool {
	const highestBass = 54
	lowest, _ := notes.Lowest()
	return notes.Classes().Len() == 1 && lowest <= highestBass
}

// onsetHeld reports whether all the onset's keys are still down.
func (r *rules) onsetHeld() bool { return isEmpty(r.onset.keys.Without(r.Down)) }

// continuesOnset reports whether a key that is struck at a time belongs to the latest onset.
func (r *rules) continuesOnset(time float64) bool {
	return r.onset.Includes(time, onsetWindow) && r.onsetHeld()
}

func (r *rules) add(change features.NoteChange) {
	switch change.Kind {
	case features.Struck:
		if !r.continuesOnset(change.Time) {
			r.detectMelody(change.Time)
			r.beginOnset(change.Time)
		}
		r.onset.Add(change.Time, onsetWindow)
		r.onset.keys.Put(change.Pitch)
		r.struck = true
	case features.Released:
		r.released, r.releasedAt, r.building = true, change.Time, false
	case features.Silent:
		r.released, r.silencedAt = true, change.Time
		r.voicing.Remove(change.Pitch)
		r.pedalledBass.Remove(change.Pitch)
		if r.chord.Quality != music.NoChord && r.chord.Classes().With(r.chord.BassClass()).Has(change.Pitch.Class()) {
			r.melodyNotes.Remove(change.Pitch)
			r.onset.chordTones.Put(change.Pitch)
		}
	}
	r.Apply(change)
}

// detectMelody classifies the onset that has just ended: as a block chord, as the completion of a held chord, or as
// notes that may belong to a melody.
func (r *rules) detectMelody(time float64) {
	switch o := &r.onset; {
	case isChord(o.keys):
		r.melodyNotes = music.PitchSet{}
		r.blockChords++
		if time-o.Start < blockSeconds {
			r.blockChords = 0
		}
	case o.simpleChord && time-o.Start > holdSeconds:
		r.blockChords = 0
	default:
		if o.passingNote && time-o.Start < melodyGap && !o.simpleChord ||
			stepApart(o.keys, r.melodyNotes.Without(r.Down)) || stepApart(o.keys.Without(r.Down), r.melodyNotes) {
			r.melodyAt = o.Latest
		}
		r.melodyNotes, r.blockChords = r.melodyNotes.Union(o.keys.Without(o.chordTones)), 0
	}
	if time-r.onset.Latest > melodyGap {
		r.melodyNotes = music.PitchSet{}
	}
	if isEmpty(r.Sounding) && time-r.silencedAt > restSeconds {
		r.melodyAt = -never
	}
}

// stepApart reports whether a pitch of one set lies a tone or a semitone from a pitch of the other.
func stepApart(a, b music.PitchSet) bool {
	for pitch := range a.All() {
		if b.Has(pitch-2) || b.Has(pitch-1) || b.Has(pitch+1) || b.Has(pitch+2) {
			return true
		}
	}
	return false
}

func (r *rules) beginOnset(time float64) {
	if pedalled := r.voicing.Without(r.Down); !isEmpty(pedalled) && !isChord(r.voicing.Union(r.onset.keys)) {
		r.pedalledBass = pedalled
	}
	switch {
	case r.onset.newVoicing():
		r.run = min(r.run+1, fullRun)
	case isChord(r.onset.keys):
		r.run = max(r.run-2, 0)
	default:
		r.run = 0
	}
	if isChord(r.onset.keys) && r.onset.keys == r.onset.previous {
		r.repeatedAt = time
	}
	top, found := r.onset.keys.Highest()
	r.onset = keyOnset{
		overChord: isChord(r.Down), overBass: isBass(r.Down) && r.Down == r.onset.keys,
		afterPause: isEmpty(r.Down) && time-r.releasedAt > pauseSeconds,
		previous:   r.onset.keys, slow: time-r.onset.Latest >= slowSeconds,
		quick: time-r.onset.Latest < alternateSeconds,
	}
	if isEmpty(r.Sounding) && time-r.silencedAt > restSeconds {
		r.building, r.onset.previous, r.run = true, music.PitchSet{}, fullRun
	}
	if found {
		r.onset.previousTop.Put(top)
	}
}

// chordal reports whether the player is playing chords, and no melody.
func (r *rules) chordal() bool {
	return r.onset.Start-r.melodyAt > melodyTimeout || r.blockChords > 0 && isChord(r.onset.keys)
}

// nameAtOnce reports whether the latest onset is named without waiting for it to be held.
func (r *rules) nameAtOnce() bool { return r.chordal() || r.onset.afterPause && isChord(r.onset.keys) }

// intent says how plainly the player means the chord.
func (r *rules) intent() inputs.Intent {
	o := &r.onset
	noMelody, isNew := o.Start-r.melodyAt > melodyTimeout, o.newVoicing()
	slow, newClasses := isNew && o.slow && isChord(o.previous), (o.keys.Classes() &^ o.previous.Classes()).Len()
	switch {
	case r.building:
		return inputs.Certain
	case o.onlyBassMoved():
		return inputs.Unclear
	case noMelody && isNew && (r.run == fullRun || newClasses > 1 && (slow || r.run > runChords)):
		return inputs.Marked
	case slow || isNew && o.afterPause, noMelody && isChord(o.keys) && (r.run >= runChords || r.run > 0 && isNew):
		return inputs.Plain
	}
	return inputs.Unclear
}

// onlyBassMoved reports whether the onset is the chord before, with its bass a semitone lower, or without its low bass,
// or soon after with that bass's fifth in its place.
func (o *keyOnset) onlyBassMoved() bool {
	bass, _ := o.previous.Lowest()
	gone, added := o.previous.Without(o.keys), o.keys.Without(o.previous)
	falls := added.Len() == 1 && added.Has(bass-1)
	alternates := added.Len() == 1 && (added.Has(bass-5) || added.Has(bass+7)) && o.quick
	return gone.Len() == 1 && gone.Has(bass) && (falls || (isEmpty(added) || alternates) && bass < lowestVoice)
}

// newVoicing reports whether the onset is a block chord that does not follow its bass, and in which more than the
// bass has moved. Soon after another chord, a part of that one is not new.
func (o *keyOnset) newVoicing() bool {
	upper := func(keys music.PitchSet) music.PitchSet {
		lowest, _ := keys.Lowest()
		keys.Remove(lowest)
		return keys
	}
	now, before := upper(o.keys), upper(o.previous)
	return isChord(o.keys) && !isBass(o.previous) && (!isEmpty(now.Without(before)) || o.slow && now != before)
}

// unfinished reports whether more keys of the onset are likely to come: they are coming one after another, and either
// lack a third, or are part of the last voicing, from a player who repeats them.
func (r *rules) unfinished() bool {
	o := &r.onset
	lacksThird := r.chord.Quality.Intervals()&music.Classes(2, 3, 4, 5) == 0
	restruck := o.Start-r.repeatedAt < repeatTimeout && o.keys != o.previous && isEmpty(o.keys.Without(o.previous))
	return o.Latest > o.Start && r.chord.Quality != music.NoChord && (lacksThird || restruck)
}

// endInstant updates the chord once all the changes of an instant have been added.
func (r *rules) endInstant(time float64) {
	o := &r.onset
	recent := time-o.Latest <= overlapSeconds
	struck, uncovered := r.struck, r.released && recent && r.onsetHeld() // older keys have come up from under the onset
	r.struck, r.released, r.holdTimer = false, false, never
	if struck {
		r.updateVoicing()
	}
	chordDown := isChord(r.Down)
	if chordDown || r.Down == o.keys && r.Down.Len() > 1 {
		r.holdTimer = time + holdSeconds
	}
	if chordDown && recent && !o.simpleChord {
		o.simpleChord = isSimple[r.Down.Classes()]
	}
	if recent && r.onsetHeld() {
		o.passingNote = o.keys.Len() == 1 && isChord(r.Down.Without(o.keys)) &&
			stepApart(o.keys, o.previousTop.Without(r.Down))
	}
	if (struck || uncovered) && r.nameAtOnce() {
		r.name(r.intendedNotes())
	} else if struck {
		r.chord = music.Chord{}
	}
}

// nameHeld names the keys that have been down for holdSeconds.
func (r *rules) nameHeld() {
	r.holdTimer, r.onset.sustained = never, r.Down == r.onset.keys
	pedalled := r.voicing.Without(r.Down).Without(r.pedalledBass)
	switch {
	case r.chord.Quality != music.NoChord && !isEmpty(pedalled.Common(r.onset.keys)):
		// The pedal holds some of the chord's notes, so its name stands.
	case !isChord(r.Down):
		if pair := r.pair(); r.chordal() && pair.Quality != music.NoChord {
			r.chord, r.chordStart = pair, r.onset.Start
		}
	case r.chordal():
		r.name(r.withPedalledBass(r.Down))
	case r.Down == r.onset.keys:
		r.name(r.Down)
	}
}

// pair returns the name of two pitch classes that are held alone, or no chord.
func (r *rules) pair() music.Chord {
	if pair := intervalOf(r.Down); r.Down == r.Sounding && (r.intervals || pair.Quality == music.Power) {
		return pair
	}
	return music.Chord{}
}

// updateVoicing adds the onset to the voicing, or starts another with it.
func (r *rules) updateVoicing() {
	block := isChord(r.onset.keys)
	if isEmpty(r.voicing) || block && isEmpty(r.pedalledBass) {
		r.voicingStart = r.onset.Start
	}
	// A new note below a pedalled chord is the bass of the next.
	lowest, _ := r.onset.keys.Lowest()
	bottom, _ := r.voicing.Lowest()
	if isChord(r.voicing) && !isChord(r.Down) && lowest < bottom && !r.chord.Classes().Has(lowest.Class()) {
		r.voicing, r.voicingStart = music.PitchSet{}, r.onset.Start
	}
	if block || isChord(r.Down) {
		r.voicing = r.withPedalledBass(r.Down)
	}
	r.voicing = r.voicing.Union(r.onset.keys.Common(r.Sounding))
}

// intendedNotes returns the notes that the player means as the chord, without any left over from the last one.
func (r *rules) intendedNotes() music.PitchSet {
	keys := r.onset.keys
	if isChord(keys) && r.onset.overChord {
		if _, nameable := music.NameChord(r.Down); !nameable || isChord(r.Down.Without(keys)) {
			return r.withPedalledBass(keys)
		}
	}
	if isChord(r.Down) || isChord(keys) {
		return r.withPedalledBass(r.Down.Union(keys))
	}
	return r.voicing
}

// withPedalledBass adds the pedalled bass, if it is below the notes.
func (r *rules) withPedalledBass(notes music.PitchSet) music.PitchSet {
	top, found := r.pedalledBass.Highest()
	if lowest, _ := notes.Lowest(); found && top < lowest {
		return notes.Union(r.pedalledBass)
	}
	return notes
}

func (r *rules) name(notes music.PitchSet) {
	r.chord, r.chordStart = music.Chord{}, r.voicingStart
	// More than five notes are a chord only if the fingers hold them.
	if isChord(notes) && (notes.Classes().Len() <= 5 || isChord(r.Down)) {
		r.chord, _ = music.NameChord(notes)
	}
	// An eleventh that comes alone over a held major chord is more often a melody's.
	if q := r.chord.Quality; r.onset.overChord && r.onset.keys.Len() == 1 && q.Third() == music.Major &&
		notes.Classes().Has(r.chord.Root.Add(5)) {
		r.chord = music.Chord{}
	}
}

// isSimple holds whether some notes are a triad, a sixth or a seventh.
var isSimple = func() (simple [1 << 12]bool) {
	for root := range music.PitchClass(12) {
		for _, quality := range music.CommonQualities[:16] { // up to Minor6
			c := music.Chord{Root: root, Quality: quality}
			simple[c.Classes()], simple[c.Essential()] = true, true
		}
	}
	return simple
}()
