package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

const (
	strikeGap      = 0.07 // keys this close together are one strike
	overlapSeconds = 0.25 // how long the last chord's keys may linger under the next
	dwellSeconds   = 0.45 // keys held this long with nothing new are meant as they stand
	pauseSeconds   = 0.4  // a block chord after a pause this long stands alone
	blockSeconds   = 0.3  // block chords that move faster than this may be a melody themselves
	melodySeconds  = 1.0  // notes further apart than this make no melody
	busySeconds    = 15.0 // how long a melody counts as going on, unless there is a rest
)

var never = math.Inf(1)

// hands names what the player holds, by theory alone. That is the answer when
// someone plays chords. Under a melody, held notes are often foreign to the
// harmony, so there it names only block chords that stand alone.
type hands struct {
	keyboard
	// chord is the exact name of what is held, or no chord to leave it to the network.
	chord music.Chord
	// since is when the chord's first note was struck.
	since float64
	// due is when to call settle, if nothing changes first.
	due float64

	strike         strike
	struck, lifted bool // in this instant
	liftedAt       float64
	dampedAt       float64

	gathered      music.PitchSet // notes that belong together, though their keys may be up
	gatheredSince float64
	bass          music.PitchSet // a pedalled bass that came before the chord

	loose    music.PitchSet // recent notes that were struck alone or in twos, and made no chord
	melodyAt float64        // when such notes last moved by a step
	blocks   int            // block chords in a row, before this strike
}

// strike is the latest keys that went down together.
type strike struct {
	keys        music.PitchSet
	first, last float64
	afterPause  bool
	overChord   bool           // a chord was down before it
	plain       bool           // it left a triad, sixth or seventh under the fingers
	above       music.PitchSet // the top key of the strike before
	passing     bool           // it is one key, to which that one moved by a step over a held chord
	explained   music.PitchSet // notes that have since died as part of a named chord
}

func newHands() *hands {
	return &hands{due: never, strike: strike{last: -never}, melodyAt: -never, liftedAt: -never}
}

func isChord(notes music.PitchSet) bool { return notes.Classes().Len() >= 3 }
func isEmpty(notes music.PitchSet) bool { return notes[0]|notes[1] == 0 }

// holding reports whether all the strike's keys are still down.
func (h *hands) holding() bool { return isEmpty(h.strike.keys.Without(h.down)) }

func (h *hands) hear(change features.NoteChange) {
	switch change.Kind {
	case features.Struck:
		if change.Time-h.strike.last > strikeGap || !h.holding() {
			h.listenForMelody(change.Time)
			h.beginStrike(change.Time)
		}
		h.strike.keys.Put(change.Pitch)
		h.strike.last, h.struck = change.Time, true
	case features.Released:
		h.lifted, h.liftedAt = true, change.Time
	case features.Silent:
		h.lifted, h.dampedAt = true, change.Time
		h.gathered.Remove(change.Pitch)
		h.bass.Remove(change.Pitch)
		if h.chord.Classes().Has(change.Pitch.Class()) {
			h.loose.Remove(change.Pitch)
			h.strike.explained.Put(change.Pitch)
		}
	}
	h.apply(change.Kind, change.Pitch)
}

// listenForMelody judges the strike that is over.
func (h *hands) listenForMelody(time float64) {
	switch s := &h.strike; {
	case isChord(s.keys):
		h.loose = music.PitchSet{}
		if h.blocks++; time-s.first < blockSeconds {
			h.blocks = 0
		}
	case s.plain && time-s.first > dwellSeconds:
		h.blocks = 0
	default:
		if s.passing && time-s.first < melodySeconds && !s.plain ||
			neighbours(s.keys, h.loose.Without(h.down)) || neighbours(s.keys.Without(h.down), h.loose) {
			h.melodyAt = s.last
		}
		h.loose, h.blocks = h.loose.Union(s.keys.Without(s.explained)), 0
	}
	if time-h.strike.last > melodySeconds {
		h.loose = music.PitchSet{}
	}
	if isEmpty(h.sounding) && time-h.dampedAt > restSeconds {
		h.melodyAt = -never
	}
}

// neighbours reports whether a pitch of one set lies a step from a pitch of the other.
func neighbours(a, b music.PitchSet) bool {
	for pitch := range a.All() {
		if b.Has(pitch-2) || b.Has(pitch-1) || b.Has(pitch+1) || b.Has(pitch+2) {
			return true
		}
	}
	return false
}

func (h *hands) beginStrike(time float64) {
	if pedalled := h.gathered.Without(h.down); !isEmpty(pedalled) && !isChord(h.gathered.Union(h.strike.keys)) {
		h.bass = pedalled
	}
	top, found := h.strike.keys.Highest()
	h.strike = strike{first: time, overChord: isChord(h.down), afterPause: isEmpty(h.down) && time-h.liftedAt > pauseSeconds}
	if found {
		h.strike.above.Put(top)
	}
}

// calm reports whether the player is playing chords, and no melody.
func (h *hands) calm() bool {
	return h.strike.first-h.melodyAt > busySeconds || h.blocks > 0 && isChord(h.strike.keys)
}

// trusted reports whether the latest strike is to be named as it stands.
func (h *hands) trusted() bool { return h.calm() || h.strike.afterPause && isChord(h.strike.keys) }

// review names the chord anew once all the changes of an instant are heard.
func (h *hands) review(time float64) {
	struck, fresh := h.struck, time-h.strike.last <= overlapSeconds
	uncovered := h.lifted && fresh && h.holding() // older keys have come up from under the strike
	h.struck, h.lifted = false, false
	if struck {
		h.gather()
	}
	chord := isChord(h.down)
	if h.due = never; chord || h.down == h.strike.keys && h.down.Len() > 1 {
		h.due = time + dwellSeconds
	}
	if chord && fresh && !h.strike.plain {
		name, found := music.NameChord(h.down)
		h.strike.plain = found && name.Quality <= music.Minor6 && name.Classes().Has(name.BassClass())
	}
	if s := &h.strike; fresh && h.holding() {
		s.passing = s.keys.Len() == 1 && isChord(h.down.Without(s.keys)) && neighbours(s.keys, s.above.Without(h.down))
	}
	if (struck || uncovered) && h.trusted() {
		h.name(h.notes())
	} else if struck {
		h.chord = music.Chord{}
	}
}

// settle names keys that have been held for a while. Notes under the pedal keep the name that they gave.
func (h *hands) settle() {
	h.due = never
	pedalled := h.gathered.Without(h.down).Without(h.bass)
	switch {
	case h.chord.Quality != music.NoChord && !isEmpty(pedalled.Common(h.strike.keys)):
	case !isChord(h.down):
		if fifth, _ := music.NameChord(h.down); h.calm() && fifth.Quality == music.Power && fifth.Bass == 0 && h.down == h.sounding {
			h.chord, h.since = fifth, h.strike.first
		}
	case h.calm():
		h.name(h.overBass(h.down))
	case h.down == h.strike.keys:
		h.name(h.down)
	}
}

func (h *hands) gather() {
	block := isChord(h.strike.keys)
	if isEmpty(h.gathered) || block && isEmpty(h.bass) {
		h.gatheredSince = h.strike.first
	}
	// A new note under a pedalled chord is the bass of the next.
	lowest, _ := h.strike.keys.Lowest()
	bottom, _ := h.gathered.Lowest()
	if isChord(h.gathered) && !isChord(h.down) && lowest < bottom && !h.chord.Classes().Has(lowest.Class()) {
		h.gathered, h.gatheredSince = music.PitchSet{}, h.strike.first
	}
	if block || isChord(h.down) {
		h.gathered = h.overBass(h.down)
	}
	h.gathered = h.gathered.Union(h.strike.keys.Common(h.sounding))
}

// notes returns those that the player means as the chord.
func (h *hands) notes() music.PitchSet {
	keys := h.strike.keys
	if isChord(keys) && h.strike.overChord {
		if _, nameable := music.NameChord(h.down); !nameable || isChord(h.down.Without(keys)) {
			return h.overBass(keys)
		}
	}
	if isChord(h.down) || isChord(keys) {
		return h.overBass(h.down.Union(keys))
	}
	return h.gathered
}

// overBass adds the pedalled bass, if it is below the notes.
func (h *hands) overBass(notes music.PitchSet) music.PitchSet {
	top, found := h.bass.Highest()
	if lowest, _ := notes.Lowest(); found && top < lowest {
		return notes.Union(h.bass)
	}
	return notes
}

func (h *hands) name(notes music.PitchSet) {
	h.chord, h.since = music.Chord{}, h.gatheredSince
	// More than five notes are a chord only if the fingers hold them.
	if isChord(notes) && (notes.Classes().Len() <= 5 || isChord(h.down)) {
		h.chord, _ = music.NameChord(notes)
	}
}
