// Package chord names the chords and the key of music as it is heard.
//
// A small recurrent network reads notes, with look-ahead for a file and none
// for live play. Theory overrules it where the player simply holds a chord, so
// such a chord gets its exact name. Start with [Load], then [Model.Live] or [Model.File].
package chord

import (
	_ "embed" // for the weights
	"errors"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

//go:embed chord.weights
var bundled []byte

const weightsKind = "chord"

// restSeconds is how long a silence must last to end a chord.
const restSeconds = 2.0

// Model is a trained recogniser. It is safe for concurrent use.
type Model struct {
	Version string
	params  *nn.Params
	meta    meta
	spare   sync.Pool // of *workspace
}

type meta struct {
	shape
	// KeyTemperature calibrates the key of a whole piece.
	KeyTemperature float32 `json:"key_temperature"`
}

// Load reads a weights file, or the bundled model if the path is empty.
func Load(path string) (*Model, error) {
	m := &Model{}
	weights, err := nn.Load(path, bundled, weightsKind, &m.meta)
	if err != nil {
		return nil, err
	}
	if m.meta.Width < 16 || !(m.meta.KeyTemperature > 0) {
		return nil, errors.New(path + ": the model's settings are out of range")
	}
	m.Version, m.params = weights.Version, weights.Params
	newNetwork(m.params, m.meta.shape)
	return m, m.params.Err()
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	return nn.Encode(m.params, nn.Header{Kind: weightsKind, Features: []features.ID{features.Notes}, Meta: m.meta})
}

func (m *Model) network() *network { return newNetwork(m.params.Share(), m.meta.shape) }

// Span is a chord and when it holds.
type Span struct {
	Start, End float64 // End is 0 live, where a chord holds until the next
	Chord      music.Chord
	Pitches    music.PitchSet // the notes that make it
	Key        music.Key      // to spell it in
}

// An Audience is told what a recogniser hears. Chords come in time order, and so do keys.
type Audience interface {
	// Chord is called for each chord of a file. Live, it is called on each key,
	// with the same chord or another, and with no chord after a silence.
	Chord(span Span)
	// Key is called when the present key's probabilities have moved.
	Key(time float64, probabilities *Keys)
}

// A Recogniser follows one piece.
type Recogniser interface {
	// Hear takes the rows up to a time. End says that the piece is over.
	Hear(rows *features.Series, until float64, end bool)
	// Key returns the main key of all that was heard, and false if there is too little to tell.
	Key() (Keys, bool)
}

// instants calls hear for each note change, and then done once for all those that share a time.
func instants(notes *features.Series, before, done func(time float64), hear func(features.NoteChange)) {
	for i, time := range notes.Times {
		if i == 0 || notes.Times[i-1] != time {
			before(time)
		}
		hear(features.NoteChangeAt(notes, i))
		if i+1 == notes.Len() || notes.Times[i+1] != time {
			done(time)
		}
	}
}

// tones returns the pitches that belong to a chord.
func tones(pitches music.PitchSet, chord music.Chord) (kept music.PitchSet) {
	classes := chord.Classes().With(chord.BassClass())
	for pitch := range pitches.All() {
		if classes.Has(pitch.Class()) && chord.Quality != music.NoChord {
			kept.Put(pitch)
		}
	}
	return kept
}
