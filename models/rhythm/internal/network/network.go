// Package network is the rhythm model's neural network. A forward LSTM over the causal inputs serves live play. For
// files, a backward LSTM over its states and the look-ahead inputs adds what comes later.
package network

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// Shape holds the widths of the layers.
type Shape struct {
	Embedding int `json:"embedding"`
	Forward   int `json:"forward"`
	Mixer     int `json:"mixer"`
	Backward  int `json:"backward"`

	Audio bool `json:"audio,omitempty"` // it hears audio, not MIDI
}

// AudioPrefix begins the names of the parameters of a network for audio.
const AudioPrefix = "audio."

// sizes returns the numbers of causal and look-ahead inputs.
func (s Shape) sizes() (causal, ahead int) {
	if s.Audio {
		return inputs.SoundCausalSize, inputs.SoundAheadSize
	}
	return inputs.CausalSize, inputs.AheadSize
}

// outputs is the heads' total size, rounded up to a width that the processor likes.
const outputs = (decode.Ticks + decode.TempoBins + decode.BarStates + 4 + 7) / 8 * 8

// A Network serves one goroutine.
type Network struct {
	shape                      Shape
	embedding, mixer           *nn.Dense
	forward, backward          *nn.LSTM
	liveHead, fileHead         *nn.Dense
	causal, ahead              nn.Matrix
	joined, both, exponentials nn.Matrix
	activations                []decode.Activation
}

// New builds a network on a set of parameters.
func New(p *nn.Params, s Shape) *Network {
	causal, ahead := s.sizes()
	prefix := ""
	if s.Audio {
		prefix = AudioPrefix
	}
	return &Network{
		shape:     s,
		embedding: nn.NewDense(p, prefix+"embedding", causal, s.Embedding, nn.ReLU),
		forward:   nn.NewLSTM(p, prefix+"forward", s.Embedding, s.Forward),
		liveHead:  nn.NewDense(p, prefix+"live", s.Forward, outputs, nn.Linear),
		mixer:     nn.NewDense(p, prefix+"mixer", s.Embedding+s.Forward+ahead, s.Mixer, nn.ReLU),
		backward:  nn.NewLSTM(p, prefix+"backward", s.Mixer, s.Backward),
		fileHead:  nn.NewDense(p, prefix+"file", s.Forward+s.Backward, outputs, nn.Linear),
	}
}

// resize makes room for the inputs of so many onsets.
func (n *Network) resize(onsets int) {
	causal, ahead := n.shape.sizes()
	n.causal.Resize(onsets, causal)
	n.ahead.Resize(onsets, ahead)
}

// A State is what the causal half of the network keeps of a piece. The zero value is its start.
type State struct {
	encoder inputs.Encoder
	lstm    nn.State
}

// Step gives the activation of the next onset, from the past alone.
func (n *Network) Step(state *State, onset *inputs.Onset, a *decode.Activation) {
	n.resize(1)
	state.encoder.Encode(n.causal.Data, onset)
	logits := n.liveHead.Forward(n.forward.Run(&state.lstm, n.embedding.Forward(n.causal)))
	n.activate(a, onset.Time, logits.Data)
}

// A long passage is run in windows, which bounds the memory. Each has a margin of context at both ends.
const window, margin = 768, 48

// Run returns the activations of a passage, with look-ahead. They last until its next call.
func (n *Network) Run(onsets []inputs.Onset) []decode.Activation {
	n.activations = slices.Grow(n.activations[:0], len(onsets))[:len(onsets)]
	for first := 0; first < len(onsets); first += window {
		end, from := min(first+window, len(onsets)), max(first-margin, 0)
		logits := n.logits(onsets[from:min(end+margin, len(onsets))])
		for i := first; i < end; i++ {
			n.activate(&n.activations[i], onsets[i].Time, logits.Row(i-from))
		}
	}
	return n.activations
}

func (n *Network) logits(onsets []inputs.Onset) nn.Matrix {
	n.resize(len(onsets))
	inputs.Encode(n.causal, n.ahead, onsets)
	embedded := n.embedding.Forward(n.causal)
	earlier := n.forward.Run(&nn.State{}, embedded)
	n.joined.Join(embedded, earlier, n.ahead)
	later := reverse(n.backward.Run(&nn.State{}, reverse(n.mixer.Forward(n.joined))))
	n.both.Join(earlier, later)
	return n.fileHead.Forward(n.both)
}

// activate takes the log-softmax of each head.
func (n *Network) activate(a *decode.Activation, time float64, logits []float32) {
	n.exponentials.Resize(1, outputs)
	powers := n.exponentials.Data
	kernel.Exp(powers, logits)
	a.Time = time
	for _, head := range a.Heads() {
		sum := float32(1e-20)
		for _, power := range powers[:len(head)] {
			sum += power
		}
		logSum := float32(math.Log(float64(sum)))
		for i := range head {
			head[i] = logits[i] - logSum
		}
		logits, powers = logits[len(head):], powers[len(head):]
	}
}

// reverse turns the order of a matrix's rows around, in place.
func reverse(m nn.Matrix) nn.Matrix {
	for i := range m.Rows / 2 {
		a, b := m.Row(i), m.Row(m.Rows-1-i)
		for j := range a {
			a[j], b[j] = b[j], a[j]
		}
	}
	return m
}
