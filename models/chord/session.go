package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

// restSeconds is how long a silence must last to end a chord.
const restSeconds = 2.0

// never is the time of a timer that is not set. Its negative is the time of what has not yet happened.
var never = math.Inf(1)

// A Session is the state for one piece.
type Session interface {
	// Push takes the rows up to a time. End says that the piece is over.
	Push(rows Rows, until float64, end bool)
	// MainKey predicts the key that has held longest. It reports false if there is too little to go on.
	MainKey() (KeyProbabilities, bool)
	// MainScale returns the mode of the whole piece, on a key's tonic.
	MainScale(key music.Key) music.Scale
	// KeyStatistics returns what MainKey is predicted from.
	KeyStatistics() KeyStatistics
}

// Rows are a stretch of a medium's features in [Config.Inputs], in that order. All but the first may be left out.
type Rows []*features.Series

// A Sink receives a session's predictions. Chords come in time order, and so do keys.
type Sink interface {
	// Chord is called for each chord of a file. Live, it is called for each struck key, with the same chord or
	// another, and with no chord after a silence.
	Chord(span Span)
	// Key is called when the local key's probabilities have changed.
	Key(time float64, probabilities *KeyProbabilities)
}

// A Span is a chord and when it holds.
type Span struct {
	Start, End float64 // End is 0 live, where a chord holds until the next
	Chord      music.Chord
	Pitches    music.PitchSet // the notes that make it
	Key        music.Key      // to spell it in
	Scale      music.Scale    // the present scale, on the tonic of the local key, if HasScale
	HasScale   bool

	held        bool // the rules named it
	offersNames bool
	likely      likelyChords
}

// NewSession returns a session that takes the medium's features in [Config.Inputs]. A live one predicts at once.
// Any other looks ahead, and so predicts late.
func (m *Model) NewSession(medium features.Medium, live bool, sink Sink) Session {
	b, keys := m.backends[medium], &keyTracker{sink: sink, classifier: &m.Config.Key, localSeconds: defaultLocalSeconds}
	if medium == features.Audio {
		keys.classes = 0xfff // the notes are not known, so the rejection threshold alone decides if there is a key
		if m.Config.Key.AudioMembers[finderMember] > 0 {
			keys.finder = m.newKeyFinder()
		}
	} else {
		keys.finder, keys.localSeconds = m.newKeyFinder(), m.Config.Key.LocalSeconds
	}
	switch {
	case medium == features.Audio && live:
		return &liveAudioSession{keys, newOnlineDecoder(b), inputs.NewAudioExtractor(false)}
	case medium == features.Audio:
		return &fileAudioSession{newWindowDecoder(b, keys), inputs.NewAudioExtractor(true)}
	case live:
		return newLiveNoteSession(b, keys)
	}
	return &fileNoteSession{
		windowDecoder: newWindowDecoder(b, keys), extractor: inputs.NewNoteExtractor(true), rules: newRules(b.settings),
	}
}

// eachInstant calls add for each note change. An instant is the changes that share a time: begin is called before
// each instant, and end after it. The extractor gets the other features as their time comes, with
// the lead of its clock added.
func (r Rows) eachInstant(
	e *inputs.NoteExtractor, lead *float64, begin, end func(time float64), add func(features.NoteChange),
) {
	context := inputs.NewContext(r[1:], e)
	notes := r[0]
	for i, time := range notes.Times {
		if i == 0 || notes.Times[i-1] != time {
			begin(time)
			context.Advance(time, *lead)
		}
		add(features.NoteChangeAt(notes, i))
		if i+1 == notes.Len() || notes.Times[i+1] != time {
			end(time)
		}
	}
	context.Advance(never, *lead)
}

// chordTones returns the pitches that belong to a chord.
func chordTones(pitches music.PitchSet, chord music.Chord) (kept music.PitchSet) {
	classes := chord.Classes().With(chord.BassClass())
	for pitch := range pitches.All() {
		if classes.Has(pitch.Class()) && chord.Quality != music.NoChord {
			kept.Put(pitch)
		}
	}
	return kept
}
