package chord

import (
	"math"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The network scores each root with every quality from Major to Dominant7Sus4,
// then as the bass, and as the tonic of a major and of a minor key.
const (
	qualities = int(music.Dominant7Sus4)
	outBass   = qualities
	outMajor  = qualities + 1
	outMinor  = qualities + 2
	outputs   = qualities + 3

	// chordSlots is the length of a row of chords. The network leaves those past a root's qualities empty.
	chordSlots  = 12 * outputs
	noChordSlot = qualities

	contextWidth = 32
)

func chordAt(slot int) music.Chord {
	if slot == noChordSlot {
		return music.Chord{}
	}
	return music.Chord{Root: music.PitchClass(slot / outputs), Quality: music.Quality(slot%outputs + 1)}
}

func slotOf(chord music.Chord) int {
	if chord.Quality == music.NoChord {
		return noChordSlot
	}
	return int(chord.Root)*outputs + int(chord.Quality) - 1
}

// step is what the network's input leaves out.
type step struct {
	time    float64
	struck  music.PitchSet
	silence float64     // when the last note died, if one did before the next step
	exact   music.Chord // the name by theory, where that overrules the network
}

// sheet is the network's input for a run of steps.
type sheet struct {
	ahead   bool // it may say what comes later
	steps   []step
	classes nn.Matrix // a row for each step: classInputs values for each pitch class
	cues    nn.Matrix // a row for each step
	dropped int       // steps that have left the front
}

func newSheet(ahead bool) sheet {
	s := sheet{ahead: ahead, classes: nn.Matrix{Cols: 12 * classInputs}, cues: nn.Matrix{Cols: cueInputs}}
	if ahead {
		const rows = windowSteps + aheadSteps + 1
		s.steps, s.classes.Data, s.cues.Data = make([]step, 0, rows), make([]float32, 0, rows*12*classInputs), make([]float32, 0, rows*cueInputs)
	}
	return s
}

func (s *sheet) last() *step { return &s.steps[len(s.steps)-1] }

// lastRows returns the last step's input.
func (s *sheet) lastRows() (*[12 * classInputs]float32, *[cueInputs]float32) {
	return (*[12 * classInputs]float32)(s.classes.Row(len(s.steps) - 1)), (*[cueInputs]float32)(s.cues.Row(len(s.steps) - 1))
}

// add appends a step with empty rows.
func (s *sheet) add(time float64) {
	s.steps = append(s.steps, step{time: time})
	for _, m := range [...]*nn.Matrix{&s.classes, &s.cues} {
		m.Data, m.Rows = slices.Grow(m.Data, m.Cols)[:len(m.Data)+m.Cols], m.Rows+1
		clear(m.Row(m.Rows - 1))
	}
	if _, cues := s.lastRows(); s.ahead {
		cues[cueAhead] = 1
	}
}

// drop forgets the first steps.
func (s *sheet) drop(n int) {
	s.dropped += n
	s.steps = s.steps[:copy(s.steps, s.steps[n:])]
	for _, m := range [...]*nn.Matrix{&s.classes, &s.cues} {
		m.Data, m.Rows = m.Data[:copy(m.Data, m.Data[n*m.Cols:])], m.Rows-n
	}
}

// shape is a network's size.
type shape struct {
	Width   int    `json:"width"`
	Reverse []bool `json:"reverse"` // for each memory; live play leaves the reverse ones out
}

// network scores chords, basses and keys for a run of steps. One set of weights
// serves live play and files: look-ahead adds inputs and reverse memories.
type network struct {
	embed    circular
	bias     *nn.Dense
	memories []*memory
	head     *nn.Dense

	ahead           bool
	embedded, dBias nn.Matrix
	bass, keys      nn.Matrix
	average         []float32
}

func newNetwork(p *nn.Params, name string, s shape) *network {
	n := &network{
		embed: circular{w: p.Add(name+".embed", 12*classInputs, s.Width, nn.FanIn(4))},
		bias:  nn.NewDense(p, name+".bias", cueInputs, s.Width, nn.Linear),
		head:  nn.NewDense(p, name+".head", s.Width, outputs, nn.Linear),
	}
	for i, reverse := range s.Reverse {
		n.memories = append(n.memories, newMemory(p, name+".memory"+strconv.Itoa(i), s.Width, reverse))
	}
	return n
}

// state has a row for each memory: its average before a run. That of a reverse memory stays zero.
type state = nn.Matrix

func (n *network) newState() state { return nn.NewMatrix(len(n.memories), 12*n.head.W.Value.Rows) }

// scores are logits, with a row for each step.
type scores struct{ chords, bass, keys nn.Matrix }

func (n *network) forward(classes, cues nn.Matrix, ahead bool, start state) scores {
	n.ahead = ahead
	x := n.input(classes, cues)
	for i, m := range n.memories {
		if ahead || !m.reverse {
			x = m.forward(x, cues, start.Row(i))
		}
	}
	return n.output(x)
}

// read is a quicker forward with look-ahead, for when there is nothing to learn.
// It moves the state on by the settled steps.
func (n *network) read(classes, cues nn.Matrix, settled int, state state) scores {
	x := n.input(classes, cues)
	for i, m := range n.memories {
		first := 0
		if !m.reverse {
			m.overwrite(x.Slice(0, 12*settled), cues.Slice(0, settled), state.Row(i))
			first = settled
		}
		n.average = append(n.average[:0], state.Row(i)...)
		m.overwrite(x.Slice(12*first, x.Rows), cues.Slice(first, cues.Rows), n.average)
	}
	return n.output(x)
}

func (n *network) input(classes, cues nn.Matrix) nn.Matrix {
	spread(&n.embedded, n.bias.Forward(cues))
	n.embed.addTo(n.embedded, classes.Reshape(12*classes.Rows, classInputs))
	kernel.ReLU(n.embedded.Data, n.embedded.Data)
	return n.embedded
}

func (n *network) output(x nn.Matrix) scores {
	y, steps := n.head.Forward(x), x.Rows/12
	n.bass.Resize(steps, 12)
	n.keys.Resize(steps, music.KeyCount)
	never := float32(math.Inf(-1))
	for t := range steps {
		bass, keys := (*[12]float32)(n.bass.Row(t)), (*[music.KeyCount]float32)(n.keys.Row(t))
		for root := range 12 {
			out := (*[outputs]float32)(y.Data[(12*t+root)*outputs:])
			bass[root], keys[root], keys[12+root] = out[outBass], out[outMajor], out[outMinor]
			out[outBass], out[outMajor], out[outMinor] = never, never, never
		}
	}
	return scores{y.Reshape(steps, chordSlots), n.bass, n.keys}
}

// remember copies the state after the first step of the last forward pass.
func (n *network) remember(dst state) {
	for i, m := range n.memories {
		if !m.reverse {
			copy(dst.Row(i), m.at(m.h, 0))
		}
	}
}

func (n *network) backward(grad scores) {
	dy := grad.chords.Reshape(12*grad.chords.Rows, outputs)
	for i := range dy.Rows {
		out, keys := dy.Row(i), grad.keys.Row(i/12)
		out[outBass], out[outMajor], out[outMinor] = grad.bass.Data[i], keys[i%12], keys[12+i%12]
	}
	dx := n.head.Backward(dy)
	for i := len(n.memories) - 1; i >= 0; i-- {
		if m := n.memories[i]; n.ahead || !m.reverse {
			dx = m.backward(dx)
		}
	}
	kernel.ReLUGrad(dx.Data, dx.Data, n.embedded.Data)
	n.embed.learn(dx)
	gather(&n.dBias, dx, 1)
	n.bias.Learn(n.dBias)
}

// normalise turns logits into probabilities.
func (s scores) normalise() {
	for t := range s.chords.Rows {
		for _, row := range [...][]float32{s.chords.Row(t), s.bass.Row(t), s.keys.Row(t)} {
			nn.Softmax(row, row, 1)
		}
	}
}

// Naming a chord exactly is worth 1. These are the further worths of the right root, and of the right mode as well.
const rootWorth, modeWorth = 1, 1

// credit turns the chords' probabilities into the expected worth of naming each, and sets that of naming none.
func credit(chords []float32, noChord float32) {
	for root := range 12 {
		p := (*[outputs]float32)(chords[root*outputs:])
		sum := rootWorth * kernel.Sum(p[:])
		kin := func(a, b, c music.Quality) {
			mode := modeWorth * (p[a-1] + p[b-1] + p[c-1])
			p[a-1], p[b-1], p[c-1] = p[a-1]+mode, p[b-1]+mode, p[c-1]+mode
		}
		kin(music.Major, music.Dominant7, music.Major7)
		kin(music.Minor, music.Minor7, music.MinorMajor7)
		for q := range qualities {
			p[q] += sum
		}
	}
	chords[noChordSlot] = noChord
}

// best returns the place of the greatest value.
func best(values []float32) int {
	top := kernel.Max(values)
	for i, value := range values {
		if value == top {
			return i
		}
	}
	return 0
}
