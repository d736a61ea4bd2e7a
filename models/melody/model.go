// Package melody foretells the next note of a tune: its pitch, and when it starts.
//
// The model sees only pitches and the times of key presses, and is told neither
// key nor tempo. An LSTM knows what melodies do in general. At each note it steers
// an attention over the tune so far, whose votes a small scorer weighs.
//
// Start with [Load] and [Model.NewFollower]. README.md is the model's card.
package melody

import (
	"cmp"
	_ "embed"
	"sync"

	"github.com/tutti-midi/tutti/models/nn"
)

//go:embed melody.weights
var embedded []byte

const kind = "melody"

// A Model is a trained network. It is safe for concurrent use.
type Model struct {
	Version string // names the weights
	weights *nn.Params
	corpus  corpus
	spare   sync.Pool // of followers
}

// Load reads a weights file or, if the path is empty, the bundled model.
func Load(path string) (*Model, error) {
	var m Model
	weights, err := nn.Load(path, embedded, kind, &m.corpus)
	if err != nil {
		return nil, err
	}
	m.Version, m.weights = weights.Version, weights.Params
	newNetwork(m.weights)
	return &m, cmp.Or(m.weights.Err(), m.corpus.check())
}

// NewFollower returns a follower at the start of a tune.
func (m *Model) NewFollower() *Follower {
	f, ok := m.spare.Get().(*Follower)
	if !ok {
		return newFollower(m.weights)
	}
	f.Reset()
	f.PitchOnly = false
	return f
}

// Recycle takes back a follower that is no longer used. Making one costs as much as hearing a short tune.
func (m *Model) Recycle(f *Follower) { m.spare.Put(f) }
