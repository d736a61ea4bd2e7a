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
	melodySeconds  = 1.0  // notes further apart than this make no melody
	busySeconds    = 4.0  // how long a melody counts as going on
)

var never = math.Inf(1)

// hands names what the player holds, by theory alone. That is the answer when
// someone plays chords. Under a melody, held notes are often foreign to the
// harmony, so there it names only chords that stand alone.
type hands struct {
	keyboard
	// chord is the exact name of what is held, or no chord to leave it to the network.
	chord music.Chord
	// since is when the chord's first note was struck.
	since float64
	// due is when to call settle, if nothing changes first.
	due float64

	strike                music.PitchSet // the latest keys that went down together
	strikeStart, struckAt float64
	olderChord            bool           // three classes were down before the strike
	gathered              music.PitchSet // notes that belong together, though their keys may be up
	gatheredSince         float64
	bass                  music.PitchSet // a pedalled bass that came before the chord
	loose                 music.PitchSet // recent notes that were struck alone or in twos
	melodyAt              float64
	blocks                int  // chords in a row with nothing between them
	rested                bool // the strike came out of silence
	quietSince            float64
	struck, lifted        bool // in this instant
}

func newHands() *hands {
	return &hands{due: never, struckAt: -never, melodyAt: -never, quietSince: -never}
}

func isChord(notes music.PitchSet) bool { return notes.Len() >= 3 && notes.Classes().Len() >= 3 }

func (h *hands) hear(change features.NoteChange) {
	if change.Kind == features.Struck {
		if change.Time-h.struckAt > strikeGap {
			h.beginStrike(change.Time)
		}
		h.strike.Put(change.Pitch)
		h.struckAt, h.struck = change.Time, true
	} else {
		h.lifted = true
	}
	h.apply(change)
	if change.Kind == features.Silent {
		h.gathered.Remove(change.Pitch)
		h.bass.Remove(change.Pitch)
	}
	if h.down == (music.PitchSet{}) && change.Kind == features.Released {
		h.quietSince = change.Time
	}
}

// beginStrike judges the strike that is over, and starts the next.
func (h *hands) beginStrike(time float64) {
	switch {
	case isChord(h.strike):
		if h.blocks++; time-h.strikeStart < tune("blockgap", 0.3) {
			h.blocks = 0
		}
		h.loose = music.PitchSet{}
	case neighbours(h.strike, without(h.loose, h.down)) || neighbours(without(h.strike, h.down), h.loose):
		h.melodyAt, h.blocks = h.struckAt, 0
		fallthrough
	default:
		h.loose, h.blocks = union(h.loose, h.strike), 0
	}
	if time-h.struckAt > melodySeconds {
		h.loose = music.PitchSet{}
	}
	if pedalled := without(h.gathered, h.down); pedalled.Len() > 0 && !isChord(h.gathered) {
		h.bass = pedalled
	}
	h.rested = h.down == (music.PitchSet{}) && time-h.quietSince > tune("rest", 0.4)
	h.strike, h.strikeStart, h.olderChord = music.PitchSet{}, time, isChord(h.down)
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

// calm reports whether the player is playing chords, and no melody.
func (h *hands) calm() bool {
	return h.strikeStart-h.melodyAt > busySeconds || h.blocks >= int(tune("blocks", 1)) && isChord(h.strike)
}

// review names the chord anew once all the changes of an instant are heard.
func (h *hands) review(time float64) {
	struck, lifted := h.struck, h.lifted
	h.struck, h.lifted = false, false
	if struck {
		h.gather()
	}
	if h.due = never; isChord(h.down) {
		h.due = time + dwellSeconds
	}
	switch {
	case !struck && (!lifted || time-h.struckAt > overlapSeconds || without(h.strike, h.down).Len() > 0):
	case h.calm() || h.rested && isChord(h.strike):
		h.name(h.notes())
	case struck:
		h.chord = music.Chord{}
	}
}

// settle names keys that have been held for a while. Notes under the pedal keep the name that they gave.
func (h *hands) settle() {
	h.due = never
	pedalled := without(without(h.gathered, h.down), h.bass)
	switch {
	case h.chord.Quality != music.NoChord && common(pedalled, h.strike).Len() > 0:
	case h.calm():
		h.name(h.overBass(h.down))
	case h.down == h.strike && tune("dwell", 1) > 0:
		h.name(h.down)
	}
}

func (h *hands) gather() {
	if h.gathered == (music.PitchSet{}) || isChord(h.strike) {
		h.gatheredSince = h.strikeStart
	}
	if isChord(h.down) || isChord(h.strike) {
		h.gathered = h.overBass(h.down)
	}
	h.gathered = union(h.gathered, common(h.strike, h.sounding))
}

// notes returns those that the player means as the chord.
func (h *hands) notes() music.PitchSet {
	lingering := without(h.down, h.strike)
	switch {
	case isChord(h.strike) && h.olderChord && (isChord(lingering) || !nameable(h.down)):
		return h.overBass(h.strike)
	case isChord(h.down) || isChord(h.strike):
		return h.overBass(union(h.down, h.strike))
	}
	return h.gathered
}

// overBass adds the pedalled bass, if it is below the notes.
func (h *hands) overBass(notes music.PitchSet) music.PitchSet {
	top, found := h.bass.Highest()
	if lowest, _ := notes.Lowest(); found && top < lowest {
		return union(notes, h.bass)
	}
	return notes
}

func nameable(notes music.PitchSet) bool {
	_, found := music.NameChord(notes)
	return found
}

func (h *hands) name(notes music.PitchSet) {
	chord, _ := music.NameChord(notes)
	// More than five notes are a chord only if the fingers hold them.
	if !isChord(notes) || notes.Classes().Len() > 5 && !isChord(h.down) {
		chord = music.Chord{}
	}
	h.chord, h.since = chord, h.gatheredSince
}
