package melody

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

// A Follower hears one tune. Its time for a note, and its memory, do not grow with the tune.
type Follower struct {
	// PitchOnly saves the time that a forecast's Gaps take.
	PitchOnly bool

	net      *network
	place    Place
	forecast Forecast
	ahead    *history
	keys     [followBlock]music.Key
}

// A Place is all that a follower knows of its tune so far.
type Place struct {
	history *history
	state   nn.State
}

func newFollower(weights *nn.Params) *Follower {
	return &Follower{net: newNetwork(weights.Share()), place: Place{history: new(history)}}
}

// followBlock is how many notes go through the network together.
const followBlock = 64

// Hear takes the next notes, in time order, and gives the forecast after each to
// a function, which must not keep it. Many notes at once are faster and give the same.
func (f *Follower) Hear(notes []Note, each func(*Forecast)) {
	h := f.place.history
	for block := range slices.Chunk(notes, followBlock) {
		if len(block) == 1 {
			f.foretell(block[0], splitControls(f.read(h, block).Data))
			each(&f.forecast)
			continue
		}
		// The network reads the whole block before it scores the first note, so it needs a history of its own.
		if f.ahead == nil {
			f.ahead = new(history)
		}
		*f.ahead = *h
		settings := f.read(f.ahead, block)
		h.longEcho, h.shortEcho = f.ahead.longEcho, f.ahead.shortEcho
		for i, note := range block {
			h.add(note)
			h.tally.key = f.keys[i]
			f.foretell(note, splitControls(settings.Row(i)))
			each(&f.forecast)
		}
	}
}

// read adds notes to a history, sets keys, and returns a row of controls for each.
func (f *Follower) read(h *history, block []Note) nn.Matrix {
	n := f.net
	n.bags.Reset()
	for i, note := range block {
		h.add(note)
		h.encode(&n.bags)
		f.keys[i] = h.tally.key
	}
	return n.control.Forward(n.lstm.Run(&f.place.state, n.embedding.Forward(&n.bags)))
}

func (f *Follower) foretell(note Note, c controls) {
	s, h := f.net.scorer, f.place.history
	f.forecast.After, f.forecast.Key, f.forecast.lastGap = note, h.key(), float64(h.gap)
	s.scorePitches(h, &c)
	nn.Softmax(s.pitchLogits[:], s.pitchLogits[:], 1)
	f.forecast.Pitches.place(h.pitch, s.pitchLogits[:])
	if !f.PitchOnly {
		s.scoreGaps(h, &c)
		nn.Softmax(f.forecast.Gaps[:], s.gapLogits[:], 1)
	}
}

// Save copies the follower's place, to come back to.
func (f *Follower) Save(place *Place) { place.copy(&f.place) }

// Reset goes back to the start of a tune.
func (f *Follower) Reset() {
	*f.place.history = history{}
	f.place.state.Reset()
}

// Restore goes back to a saved place.
func (f *Follower) Restore(place *Place) { f.place.copy(place) }

func (p *Place) copy(from *Place) {
	if p.history == nil {
		p.history = new(history)
	}
	*p.history = *from.history
	if from.state.Hidden == nil {
		p.state.Reset()
		return
	}
	p.state.Hidden = append(p.state.Hidden[:0], from.state.Hidden...)
	p.state.Cell = append(p.state.Cell[:0], from.state.Cell...)
}

// surprises starts afresh, and returns the bits of each note but the first.
func (f *Follower) surprises(notes []Note) []float64 {
	f.Reset()
	bits := make([]float64, 0, len(notes))
	f.Hear(notes[:len(notes)-1], func(forecast *Forecast) {
		bits = append(bits, forecast.Pitches.Surprise(notes[len(bits)+1].Pitch))
	})
	return bits
}
