// Package chord names the chords and the key of music as it is heard.
//
// A small recurrent network reads notes or sound, with look-ahead for a file and none
// for live play. Theory overrules it where the player simply holds a chord, so
// such a chord gets its exact name. Start with [Load], then [Model.Start].
package chord

import (
	_ "embed" // for the weights
	"fmt"
	"runtime"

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
	ears    map[features.Medium]*ear
}

// ear is the network for one medium.
type ear struct {
	build func() *network
	// spare holds a workspace for each core, since more could not be busy at once.
	spare chan *workspace
	// doubt is the least worth at which a chord is named.
	doubt float32
	notes bool // it is given the notes, so it can tell the bass and the pitches
}

// Inputs names the feature that the model reads of each medium.
var Inputs = map[features.Medium]features.ID{features.MIDI: features.Notes, features.Audio: features.Semitones}

func newModel(params *nn.Params, meta meta) *Model {
	m := &Model{params: params, meta: meta, ears: map[features.Medium]*ear{}}
	for medium := range Inputs {
		e := &ear{spare: make(chan *workspace, runtime.GOMAXPROCS(0))}
		e.build = func() *network { return newNetwork(params.Share(), string(medium), meta.shape) }
		for range cap(e.spare) {
			e.spare <- &workspace{}
		}
		m.ears[medium] = e
	}
	m.ears[features.MIDI].notes = true
	m.ears[features.Audio].doubt = 0.5
	return m
}

type meta struct {
	shape
	Key keyJudge `json:"key"`
}

// Load reads a weights file, or the bundled model if the path is empty.
func Load(path string) (*Model, error) {
	var meta meta
	weights, err := nn.Load(path, bundled, weightsKind, &meta)
	if err != nil {
		return nil, err
	}
	for medium := range Inputs {
		newNetwork(weights.Params, string(medium), meta.shape)
	}
	if err := weights.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if meta.Width < sharedChannels || !(meta.Key.Temperature > 0) {
		return nil, fmt.Errorf("%s: the model's settings are out of range", path)
	}
	m := newModel(weights.Params, meta)
	m.Version = weights.Version
	return m, nil
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	return nn.Encode(m.params, nn.Header{Kind: weightsKind, Features: []features.ID{features.Notes, features.Semitones}, Meta: m.meta})
}

// Start returns a recogniser of the medium's feature in [Inputs]. A live one answers
// at once. Any other looks ahead, and so answers late.
func (m *Model) Start(medium features.Medium, live bool, audience Audience) Recogniser {
	keys := &keyTracker{audience: audience, judge: &m.meta.Key}
	switch ear := m.ears[medium]; {
	case medium == features.Audio && live:
		return &liveSound{keyTracker: keys, spectra: newSpectra(false), guesser: newGuesser(ear)}
	case medium == features.Audio:
		return &soundFile{decoder: newDecoder(ear, keys), spectra: newSpectra(true)}
	case live:
		return newPacer(ear, keys)
	default:
		return &noteFile{decoder: newDecoder(ear, keys), stepper: newStepper(true), hands: newHands()}
	}
}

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
