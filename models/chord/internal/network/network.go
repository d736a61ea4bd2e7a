// Package network is the chord model's recurrent network.
//
// Its layers have twelve rows for each time step, one for each root, and share their weights over them. So it is
// equivariant to transposition: what it learns in one key holds in all.
package network

import (
	"math"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Shape is a network's size and outputs, as a weights file stores them.
type Shape struct {
	Width     int      `json:"width"`                // the units for each root
	Reverse   []bool   `json:"reverse"`              // for each recurrent layer, whether it runs backwards in time
	Qualities []string `json:"qualities,omitempty"`  // as in Harte labels; without them, [BasicQualities]
	StepHeads bool     `json:"step_heads,omitempty"` // it also predicts changes of chord, and the texture
	// How many of the features it reads, for each pitch class and for the step. Without them, it reads the fewest.
	Chroma int `json:"chroma,omitempty"`
	Global int `json:"global,omitempty"`

	HarmonicUnits int  `json:"harmonic_units,omitempty"` // of a layer that reads the spectra of audio, if it has one
	NoChordHead   bool `json:"no_chord_head,omitempty"`  // no chord is one of its classes
}

func (s Shape) inputs() (chroma, global int) {
	return max(s.Chroma, inputs.FewestChroma), max(s.Global, inputs.FewestGlobal)
}

// Valid reports whether a network of this shape can run.
func (s Shape) Valid() bool {
	return s.Width >= mixedChannels && s.Chroma <= inputs.ChromaWidth && s.Global <= inputs.GlobalWidth &&
		!slices.Contains(s.Vocabulary().Qualities, music.NoChord)
}

// Vocabulary returns the chords that a network of this shape can name.
func (s Shape) Vocabulary() *Vocabulary {
	if len(s.Qualities) == 0 {
		return newVocabulary(BasicQualities, s)
	}
	qualities := make([]music.Quality, len(s.Qualities))
	for i, label := range s.Qualities {
		if chord, err := music.ParseChord("C:" + label); err == nil {
			qualities[i] = chord.Quality
		}
	}
	return newVocabulary(qualities, s)
}

// A Network predicts the chord, the bass and the key at each time step. One set of weights serves files and live
// play: without look-ahead, the reverse layers are skipped. It is for one goroutine, and each call reuses the memory
// of the last one's [Outputs].
type Network struct {
	*Vocabulary
	stepHeads, noChordHead bool
	harmonic               *harmonicLayer // or nil
	embedChroma            circularConv
	embedGlobal            *nn.Dense
	layers                 []*recurrent
	head                   *nn.Dense

	lookAhead                 bool // of the last Forward
	global, embedded, dGlobal nn.Matrix
	out                       Outputs
	scratchState              []float32
}

// New builds a network on the parameters whose names start with a prefix.
func New(p *nn.Params, prefix string, s Shape) *Network {
	v := s.Vocabulary()
	chroma, global := s.inputs()
	n := &Network{
		Vocabulary:  v,
		stepHeads:   s.StepHeads,
		noChordHead: s.NoChordHead,
		embedChroma: circularConv{w: p.Add(prefix+".embed", 12*chroma, s.Width, nn.FanIn(4))},
		embedGlobal: nn.NewDense(p, prefix+".bias", global, s.Width, nn.Linear),
		head:        nn.NewDense(p, prefix+".head", s.Width, v.headWidth, nn.Linear),
	}
	if s.HarmonicUnits > 0 {
		n.harmonic = newHarmonicLayer(p, prefix+".harmonic", s.HarmonicUnits, s.Width)
	}
	for i, reverse := range s.Reverse {
		n.layers = append(n.layers, newRecurrent(p, prefix+".memory"+strconv.Itoa(i), s.Width, global, reverse))
	}
	return n
}

// Initialise prepares new weights for training. It spreads the gates' biases, so that the units' time constants range
// from a step or two to a long passage.
func (n *Network) Initialise() {
	for _, layer := range n.layers {
		bias := layer.gateBias.B.Value.Data
		for i := range bias {
			bias[i] = -4.5 * float32(i) / float32(len(bias))
		}
		for _, w := range [...]*nn.Param{layer.gateBias.W, layer.outBias.W} {
			kernel.Affine(w.Value.Data, 0.2, w.Value.Data, 0)
		}
	}
}

// State has a row for each recurrent layer: its hidden state before a run. That of a reverse layer stays zero.
type State = nn.Matrix

// NewState returns the state at the start of a piece.
func (n *Network) NewState() State { return nn.NewMatrix(len(n.layers), 12*n.head.W.Value.Rows) }

// Outputs are the logits of the tasks, with a row for each step.
type Outputs struct {
	Chords, Bass, Keys nn.Matrix
	// These have no rows without [Shape.StepHeads]. The columns of Changes are for the same chord and for a new one.
	Changes, Textures nn.Matrix
}

// Softmax turns the logits into probabilities.
func (o Outputs) Softmax() {
	for _, m := range [...]nn.Matrix{o.Chords, o.Bass, o.Keys, o.Changes, o.Textures} {
		for t := range m.Rows {
			nn.Softmax(m.Row(t), m.Row(t), 1)
		}
	}
}

// Forward runs a sequence from a state, which it leaves unchanged.
func (n *Network) Forward(s *inputs.Sequence, start State) Outputs {
	n.lookAhead = s.LookAhead
	x, global := n.embed(s, s.Global.Rows)
	for i, layer := range n.layers {
		if n.lookAhead || !layer.reverse {
			x = layer.forward(x, global, start.Row(i))
		}
	}
	return n.output(x)
}

// SaveState copies out the state after the first step of the last Forward.
func (n *Network) SaveState(dst State) {
	for i, layer := range n.layers {
		if !layer.reverse {
			copy(dst.Row(i), layer.at(layer.h, 0))
		}
	}
}

// Infer is a quicker Forward with look-ahead over the first window steps, which keeps nothing for Backward.
// It advances the state by hop steps, to where the next window starts.
func (n *Network) Infer(s *inputs.Sequence, window, hop int, state State) Outputs {
	x, global := n.embed(s, window)
	for i, layer := range n.layers {
		first := 0
		if !layer.reverse {
			layer.forwardInPlace(x.Slice(0, 12*hop), global.Slice(0, hop), state.Row(i))
			first = hop
		}
		n.scratchState = append(n.scratchState[:0], state.Row(i)...)
		layer.forwardInPlace(x.Slice(12*first, x.Rows), global.Slice(first, window), n.scratchState)
	}
	return n.output(x)
}

// embed returns the embedding of a sequence's first steps, and their global features.
func (n *Network) embed(s *inputs.Sequence, steps int) (x, global nn.Matrix) {
	n.global.Columns(s.Global.Slice(0, steps), 0, n.embedGlobal.W.Value.Rows)
	broadcast(&n.embedded, n.embedGlobal.Forward(n.global))
	n.embedChroma.addTo(n.embedded, s.Chroma.Slice(0, steps).Reshape(12*steps, inputs.ChromaWidth))
	if n.harmonic != nil {
		n.harmonic.addTo(n.embedded, s.Spectra.Slice(0, steps))
	}
	kernel.ReLU(n.embedded.Data, n.embedded.Data)
	return n.embedded, n.global
}

// output runs the head, moves all but the chords' logits out of its rows, and masks their places.
func (n *Network) output(x nn.Matrix) Outputs {
	y, steps, out := n.head.Forward(x), x.Rows/12, &n.out
	out.Chords = y.Reshape(steps, 12*n.headWidth)
	out.Bass.Resize(steps, 12)
	out.Keys.Resize(steps, music.KeyCount)
	if n.stepHeads {
		out.Changes.Reset(steps, 2)
		out.Textures.Reset(steps, int(Textures))
	}
	var noChord float32
	for i := range y.Rows {
		t, root, rest := i/12, i%12, y.Row(i)[len(n.Qualities):]
		keys := out.Keys.Row(t)
		out.Bass.Data[i], keys[root], keys[12+root] = rest[outBass], rest[outMajor], rest[outMinor]
		if n.stepHeads {
			out.Changes.Data[2*t+1] += rest[outChange] / 12
			for texture, logit := range rest[outTexture:][:Textures] {
				out.Textures.Data[t*int(Textures)+texture] += logit / 12
			}
		}
		noChord += rest[len(rest)-1] / 12
		for j := range rest {
			rest[j] = masked
		}
		if n.noChordHead && root == 11 {
			out.Chords.Row(t)[n.ClassOf(music.Chord{})], noChord = noChord, 0
		}
	}
	return *out
}

var masked = float32(math.Inf(-1))

// Backward takes the gradient at the logits of a Forward from a new state, and adds to the parameters' gradients.
func (n *Network) Backward(grad Outputs) {
	dy := grad.Chords.Reshape(12*grad.Chords.Rows, n.headWidth)
	var noChord float32
	for i := range dy.Rows {
		t, root, rest := i/12, i%12, dy.Row(i)[len(n.Qualities):]
		if root == 0 {
			noChord = rest[0]
		}
		if n.noChordHead {
			rest[len(rest)-1] = noChord / 12
		}
		keys := grad.Keys.Row(t)
		rest[outBass], rest[outMajor], rest[outMinor] = grad.Bass.Data[i], keys[root], keys[12+root]
		if n.stepHeads {
			rest[outChange] = grad.Changes.Row(t)[1] / 12
			kernel.Affine(rest[outTexture:][:Textures], 1.0/12, grad.Textures.Row(t), 0)
		}
	}
	dx := n.head.Backward(dy)
	for i := len(n.layers) - 1; i >= 0; i-- {
		if layer := n.layers[i]; n.lookAhead || !layer.reverse {
			dx = layer.backward(dx)
		}
	}
	kernel.ReLUGrad(dx.Data, dx.Data, n.embedded.Data)
	n.embedChroma.learn(dx)
	if n.harmonic != nil {
		n.harmonic.learn(dx)
	}
	sumRoots(&n.dGlobal, dx, 1)
	n.embedGlobal.Learn(n.dGlobal)
}
