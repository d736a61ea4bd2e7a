// Package rhythm finds the beats, the bars, the tempo and the metre of MIDI and audio, in files and live.
//
// A recurrent network gives each onset's place in the beat and in the bar, and a decoder finds the beats that agree
// best with those and with the onsets' times.
//
// Start with [Load], and [Model.NewFileSession], [Model.NewLiveSession] or [Model.NewAudioSession]. README.md is the
// model's card.
package rhythm

import (
	_ "embed"
	"errors"
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

//go:embed rhythm.weights
var embedded []byte

// Kind is the kind of the model's weights file.
const Kind = "rhythm"

// The plugin's outputs.
const (
	TempoOutput = "tempo"
	MetreOutput = "metre"
	BeatOutput  = "beat"
)

// Metadata is what a weights file holds beside the networks' weights.
type Metadata struct {
	Shape   network.Shape     `json:"shape"`
	Decoder decode.Parameters `json:"decoder"`
	Audio   *Metadata         `json:"audio,omitempty"` // the same for audio, if the model hears it
}

// A Model is a trained network with its decoder for MIDI, and perhaps another for audio. It is safe for concurrent use.
type Model struct {
	Version     string // names the weights
	midi, audio *branch
}

// A branch is the network and the decoder for one medium.
type branch struct {
	*Metadata
	weights  *nn.Params
	networks sync.Pool // of those that files have finished with, for the sake of their memory
}

func newBranch(weights *nn.Params, meta *Metadata, audio bool) (*branch, error) {
	s := meta.Shape
	if min(s.Embedding, s.Forward, s.Mixer, s.Backward) < 1 || s.Audio != audio || !meta.Decoder.Valid() {
		return nil, errors.New("the model's shape or its decoder's constants are out of range")
	}
	b := &branch{Metadata: meta, weights: weights}
	network.New(weights, s)
	b.networks.New = func() any { return network.New(weights.Share(), s) }
	return b, weights.Err()
}

// Load reads a weights file or, if the path is empty, the bundled model.
func Load(path string) (*Model, error) { return load(path, embedded) }

// Bundled returns the bundled weights file, for another model to store.
func Bundled() []byte { return slices.Clone(embedded) }

// Decode reads the contents of a weights file.
func Decode(data []byte) (*Model, error) { return load("", data) }

func load(path string, data []byte) (*Model, error) {
	var meta Metadata
	weights, err := nn.Load(path, data, Kind, &meta)
	if err != nil {
		return nil, err
	}
	m := &Model{Version: weights.Version}
	if m.midi, err = newBranch(weights.Params, &meta, false); err == nil && meta.Audio != nil {
		m.audio, err = newBranch(weights.Params, meta.Audio, true)
	}
	return m, err
}

// MIDI returns the weights, and the metadata for MIDI, from which training for audio starts.
func (m *Model) MIDI() (*nn.Params, Metadata) { return m.midi.weights, *m.midi.Metadata }

// A Session takes one piece of MIDI, in time order, and passes its answers to a Sink.
type Session interface {
	// Add takes an event.
	Add(event *music.Event)
	// AddBeat takes a beat from outside, such as from a clock. Such beats replace those that the model would find.
	AddBeat(time, bpm float64)
	// Advance says that everything up to a time has been added.
	Advance(time float64)
	// End says that the piece is over, and sums it up.
	End(time float64) Summary
}

// A Sink receives answers in time order. Tempo, Metre and Abstain hold until they are replaced.
type Sink interface {
	Beat(time float64, position, beats int)
	Tempo(time, bpm float64)
	// Metre gets none while the likeliest has another number of beats than the present bar.
	Metre(time float64, metres Metres)
	Abstain(time float64, reason string)
}

// A Summary is the answer for a whole piece.
type Summary struct {
	Abstain string // why there is none
	BPM     float64
	Metre   Metres
	Remark  string // how the answer differs from what the file states
}

// The reasons to abstain.
const (
	tooLittle = "too little music to find a beat in"
	noPulse   = "no steady beat: this sounds like free time"
	vagueSolo = "no clear beat in this one voice or instrument"
)

// FewestOnsets is the least that a beat is looked for in.
const FewestOnsets = 4

// reasonToAbstain words an abstention after so many onsets.
func reasonToAbstain(onsets int, solo bool) string {
	switch {
	case onsets < 16:
		return tooLittle
	case solo:
		return vagueSolo
	}
	return noPulse
}
