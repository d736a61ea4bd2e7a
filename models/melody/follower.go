package melody

import (
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
)

// A Follower hears one tune. Its time for a note, and its memory, do not grow with the tune.
type Follower struct {
	// PitchOnly saves the time that a forecast's Gaps take.
	PitchOnly bool

	net      *network
	place    Place
	forecast Forecast
}

// A Place is all that a follower knows of its tune so far.
type Place struct {
	// The network reads several notes before it scores the first of them, and each has its history.
	read, scored *history
	state        nn.State
}

func newFollower(weights *nn.Params) *Follower {
	return &Follower{net: newNetwork(weights.Share()), place: Place{read: new(history), scored: new(history)}}
}

// followBlock is how many notes go through the network together.
const followBlock = 64

// Hear takes the next notes, in time order, and gives the forecast after each to
// a function, which must not keep it. Many notes at once are faster and give the same.
func (f *Follower) Hear(notes []Note, each func(*Forecast)) {
	n, p := f.net, &f.place
	for block := range slices.Chunk(notes, followBlock) {
		n.bags.Reset()
		for _, note := range block {
			p.read.add(note)
			p.read.encode(&n.bags)
		}
		settings := n.control.Forward(n.lstm.Run(&p.state, n.embedding.Forward(&n.bags)))
		for i, note := range block {
			p.scored.add(note)
			f.foretell(note, splitControls(settings.Row(i)))
			each(&f.forecast)
		}
	}
}

func (f *Follower) foretell(note Note, c controls) {
	s, h := f.net.scorer, f.place.scored
	f.forecast.After, f.forecast.lastGap = note, float64(h.gap)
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
	*f.place.read, *f.place.scored = history{}, history{}
	f.place.state.Reset()
}

// Restore goes back to a saved place.
func (f *Follower) Restore(place *Place) { f.place.copy(place) }

func (p *Place) copy(from *Place) {
	if p.read == nil {
		p.read, p.scored = new(history), new(history)
	}
	*p.read, *p.scored = *from.read, *from.scored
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
