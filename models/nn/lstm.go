package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A State is an LSTM's memory of one sequence. The zero value is that at the start.
type State struct{ Hidden, Cell []float32 }

// Reset forgets the sequence.
func (s *State) Reset() {
	clear(s.Hidden)
	clear(s.Cell)
}

func (s *State) prepare(size int) {
	if s.Hidden == nil {
		s.Hidden, s.Cell = make([]float32, size), make([]float32, size)
	}
}

// LSTM is a long short-term memory. Use Forward and Backward to train it on a
// batch of sequences, and Run to predict. The columns of its parameters are the
// input, forget and output gates, then the candidate.
type LSTM struct {
	W, U, B *Param // weights on the input and on the hidden state, and biases

	// Forward works step by step on all the sequences that last so long, longest
	// first. Its matrices have their rows in that order.
	order   []int // sequences, longest first
	firsts  []int // for each sequence, its first row in the caller's order
	steps   []int // for each step, its first row; then the count of rows
	sources []int // for each row, the caller's row

	x, gates, squashed   Matrix // input; activated gates; tanh of the new cell
	hidden, cell         Matrix // the state before the step
	liveHidden, liveCell Matrix // a row for each sequence: its state, or in Backward that state's gradient
	y, dx, spare         Matrix
}

// NewLSTM returns a layer with the parameters name.w, name.u and name.b.
func NewLSTM(p *Params, name string, in, size int) *LSTM {
	remember := func(b Matrix, _ *rand.Rand) { kernel.Affine(b.Data[size:2*size], 0, b.Data[size:], 1) }
	return &LSTM{
		W: p.Add(name+".w", in, 4*size, FanIn(0.5)),
		U: p.Add(name+".u", size, 4*size, FanIn(0.33)),
		B: p.Add(name+".b", 1, 4*size, remember),
	}
}

// Size returns the number of units.
func (l *LSTM) Size() int { return l.U.Value.Rows }

// runBlock is how many steps share one product with the input weights in Run.
const runBlock = 32

// Run continues a sequence with a step for each row of x, and returns the hidden
// state after each. One row is a live step; many at once are faster and give the same.
func (l *LSTM) Run(state *State, x Matrix) Matrix {
	state.prepare(l.Size())
	l.y.Resize(x.Rows, l.Size())
	for first := 0; first < x.Rows; first += runBlock {
		l.project(x.Slice(first, min(first+runBlock, x.Rows)))
		for i := range l.gates.Rows {
			gates, y := l.gates.Row(i), l.y.Row(first+i)
			MulAdd(Vector(gates), Vector(state.Hidden), l.U.Value)
			advance(state.Hidden, state.Cell, y, gates)
			copy(y, state.Hidden)
		}
	}
	return l.y
}

func (l *LSTM) project(x Matrix) {
	l.gates.Repeat(l.B.Value.Data, x.Rows)
	MulAdd(l.gates, x, l.W.Value)
}

func split(gates []float32) (input, forget, output, candidate []float32) {
	n := len(gates) / 4
	return gates[:n], gates[n : 2*n], gates[2*n : 3*n], gates[3*n:]
}

// advance activates the gates, updates hidden and cell, and sets squashed to the cell's tanh.
func advance(hidden, cell, squashed, gates []float32) {
	input, forget, output, candidate := split(gates)
	kernel.Logistic(gates[:3*len(cell)], gates)
	kernel.Tanh(candidate, candidate)
	kernel.Mul(cell, cell, forget)
	kernel.Mul(squashed, input, candidate)
	kernel.Add(cell, cell, squashed)
	kernel.Tanh(squashed, cell)
	kernel.Mul(hidden, output, squashed)
}

// Forward returns the hidden state after each row of x, which holds sequences of
// the given lengths one after another, without padding. With nil states, each
// starts afresh. Otherwise sequence i continues from states[i] and updates it;
// no gradient passes between calls.
func (l *LSTM) Forward(x Matrix, lengths []int, states []State) Matrix {
	size := l.Size()
	l.arrange(lengths)
	x.mustBe(len(l.sources), l.W.Value.Rows)
	l.x.Resize(x.Rows, x.Cols)
	for row, source := range l.sources {
		copy(l.x.Row(row), x.Row(source))
	}
	l.project(l.x)
	for _, m := range []*Matrix{&l.hidden, &l.cell, &l.squashed, &l.y} {
		m.Resize(x.Rows, size)
	}
	l.liveHidden.Reset(len(lengths), size)
	l.liveCell.Reset(len(lengths), size)
	for i := range states {
		copy(l.liveHidden.Row(i), states[l.order[i]].Hidden)
		copy(l.liveCell.Row(i), states[l.order[i]].Cell)
	}
	for t := range len(l.steps) - 1 {
		l.forwardStep(l.steps[t], l.steps[t+1])
	}
	for i := range states {
		state := &states[l.order[i]]
		state.prepare(size)
		copy(state.Hidden, l.liveHidden.Row(i))
		copy(state.Cell, l.liveCell.Row(i))
	}
	return l.y
}

func (l *LSTM) arrange(lengths []int) {
	l.order, l.firsts, l.steps, l.sources = l.order[:0], l.firsts[:0], append(l.steps[:0], 0), l.sources[:0]
	rows := 0
	for i, length := range lengths {
		l.order, l.firsts = append(l.order, i), append(l.firsts, rows)
		rows += length
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return lengths[b] - lengths[a] })
	for t := 0; len(l.sources) < rows; t++ {
		for _, i := range l.order {
			if t >= lengths[i] {
				break
			}
			l.sources = append(l.sources, l.firsts[i]+t)
		}
		l.steps = append(l.steps, len(l.sources))
	}
}

func (l *LSTM) forwardStep(first, end int) {
	copy(l.hidden.Slice(first, end).Data, l.liveHidden.Data)
	copy(l.cell.Slice(first, end).Data, l.liveCell.Data)
	MulAdd(l.gates.Slice(first, end), l.hidden.Slice(first, end), l.U.Value)
	for row := first; row < end; row++ {
		hidden := l.liveHidden.Row(row - first)
		advance(hidden, l.liveCell.Row(row-first), l.squashed.Row(row), l.gates.Row(row))
		copy(l.y.Row(l.sources[row]), hidden)
	}
}

// Backward takes the gradient at the output and returns that at the input. It
// may be called once for each Forward.
func (l *LSTM) Backward(dy Matrix) Matrix {
	l.Learn(dy)
	l.spare.Reset(l.x.Rows, l.x.Cols)
	MulAddBT(l.spare, l.gates, l.W.Value)
	l.dx.Resize(l.x.Rows, l.x.Cols)
	for row, source := range l.sources {
		copy(l.dx.Row(source), l.spare.Row(row))
	}
	return l.dx
}

// Learn is Backward for a network's first layer, whose input needs no gradient.
func (l *LSTM) Learn(dy Matrix) {
	dy.mustBe(l.y.Rows, l.y.Cols)
	clear(l.liveHidden.Data)
	clear(l.liveCell.Data)
	l.spare.Transpose(l.U.Value)
	for t := len(l.steps) - 2; t >= 0; t-- {
		first, end := l.steps[t], l.steps[t+1]
		for row := first; row < end; row++ {
			dHidden := l.liveHidden.Row(row - first)
			kernel.Add(dHidden, dHidden, dy.Row(l.sources[row]))
			retreat(dHidden, l.liveCell.Row(row-first), l.cell.Row(row), l.squashed.Row(row), l.gates.Row(row))
			clear(dHidden)
		}
		MulAdd(l.liveHidden.Slice(0, end-first), l.gates.Slice(first, end), l.spare)
	}
	MulAddAT(l.U.Grad, l.hidden, l.gates)
	MulAddAT(l.W.Grad, l.x, l.gates)
	AddRows(l.B.Grad.Data, l.gates)
}

// retreat is the reverse of advance. It replaces the gates with the gradients at
// their net inputs, and moves dCell back a step. It spoils dHidden and squashed.
func retreat(dHidden, dCell, oldCell, squashed, gates []float32) {
	input, forget, output, candidate := split(gates)

	// hidden = output · tanh(cell)
	kernel.Mul(dHidden, dHidden, output)
	kernel.Affine(output, -1, output, 1)
	kernel.Mul(output, output, squashed)
	kernel.Mul(output, output, dHidden)
	kernel.TanhGrad(dHidden, dHidden, squashed)
	kernel.Add(dCell, dCell, dHidden)

	// cell = forget · oldCell + input · candidate
	dInput, dCandidate, dForget := dHidden, squashed, dHidden
	kernel.Mul(dInput, dCell, candidate)
	kernel.Mul(dCandidate, dCell, input)
	kernel.LogisticGrad(input, dInput, input)
	kernel.TanhGrad(candidate, dCandidate, candidate)
	kernel.Mul(dForget, dCell, oldCell)
	kernel.Mul(dCell, dCell, forget)
	kernel.LogisticGrad(forget, dForget, forget)
}
