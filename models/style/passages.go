package style

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/ear"
)

const (
	windowMoments = 24 // the most that the passage network judges at once
	passageHidden = 128
	rootFloor     = 0.01 // keeps the slope of a square root finite
)

// passageNet judges a few bars. Each moment is the rectified sum of its tokens'
// rows, and two dense layers read the square root of the moments' mean.
type passageNet struct {
	rows           *nn.Param
	hidden, output *nn.Dense
	drop           [2]nn.Dropout
	roots          nn.Matrix
}

func newPassageNet(p *nn.Params, width, outputs int) *passageNet {
	return &passageNet{
		rows:   p.Add("passage.rows", ear.Vocabulary(), width, nn.Normal(0.05)),
		hidden: nn.NewDense(p, "passage.hidden", width, passageHidden, nn.ReLU),
		output: nn.NewDense(p, "passage.output", passageHidden, outputs, nn.Linear),
		drop:   [2]nn.Dropout{{Rate: 0.2}, {Rate: 0.2}},
	}
}

// describe sets dst to a moment's vector.
func (n *passageNet) describe(dst []float32, tokens []ear.Token) {
	kernel.SumRows(dst, n.rows.Value.Data, tokens)
	kernel.ReLU(dst, dst)
}

// judge returns a row of logits for each row of mean moments. Rng is nil except in training.
func (n *passageNet) judge(means nn.Matrix, rng *rand.Rand) nn.Matrix {
	n.roots.Resize(means.Rows, means.Cols)
	kernel.Affine(n.roots.Data, 1, means.Data, rootFloor)
	kernel.Sqrt(n.roots.Data, n.roots.Data)
	hidden := n.hidden.Forward(n.drop[0].Forward(n.roots, rng))
	return n.output.Forward(n.drop[1].Forward(hidden, rng))
}

// backward turns the gradient at the logits into that at the means.
func (n *passageNet) backward(grad nn.Matrix) nn.Matrix {
	grad = n.drop[0].Backward(n.hidden.Backward(n.drop[1].Backward(n.output.Backward(grad))))
	for i, root := range n.roots.Data {
		grad.Data[i] *= 0.5 / root
	}
	return grad
}

// stages is how many times a window is judged in training, as more of it is heard.
const stages = 3

// passageBatch is windows of moments on their way through the network and back.
type passageBatch struct {
	net            *passageNet
	windows        passage // all of them, end to end
	ends           []int   // the moment that ends each stage of each window
	moments, means nn.Matrix
	sum            []float32
}

func (b *passageBatch) reset() {
	b.windows.tokens, b.windows.starts, b.ends = b.windows.tokens[:0], append(b.windows.starts[:0], 0), b.ends[:0]
}

// add takes count moments from first on, without the tokens of some fields.
func (b *passageBatch) add(p *passage, first, count int, deafTo uint64) {
	w := &b.windows
	start, kept := w.moments(), len(w.tokens)
	w.tokens = append(w.tokens, p.tokens[p.starts[first]:p.starts[first+count]]...)
	for i := range count {
		for _, token := range p.moment(first + i) {
			w.tokens[kept] = token
			kept += int(^deafTo >> (ear.FieldOf(token) & 63) & 1) // a branch would be mispredicted
		}
		w.starts = append(w.starts, int32(kept))
	}
	w.tokens = w.tokens[:kept]
	for stage := 1; stage <= stages; stage++ {
		b.ends = append(b.ends, start+(count*stage+stages-1)/stages)
	}
}

// span returns the moments that a row of means adds to the row before, and how many it covers in all.
func (b *passageBatch) span(row int) (first, end, count int) {
	start := 0
	if row >= stages {
		start = b.ends[row-row%stages-1]
	}
	if row > 0 {
		first = b.ends[row-1]
	}
	return first, b.ends[row], b.ends[row] - start
}

// forward returns a row of logits for each stage of each window.
func (b *passageBatch) forward(rng *rand.Rand) nn.Matrix {
	b.moments.Resize(b.windows.moments(), len(b.sum))
	b.means.Resize(len(b.ends), len(b.sum))
	for row := range b.ends {
		if row%stages == 0 {
			clear(b.sum)
		}
		first, end, count := b.span(row)
		for i := first; i < end; i++ {
			b.net.describe(b.moments.Row(i), b.windows.moment(i))
			kernel.Add(b.sum, b.sum, b.moments.Row(i))
		}
		kernel.Affine(b.means.Row(row), 1/float32(count), b.sum, 0)
	}
	return b.net.judge(b.means, rng)
}

func (b *passageBatch) backward(grad nn.Matrix) {
	grad = b.net.backward(grad)
	for row := len(b.ends) - 1; row >= 0; row-- {
		if row%stages == stages-1 {
			clear(b.sum)
		}
		first, end, count := b.span(row)
		kernel.AddScaled(b.sum, 1/float32(count), grad.Row(row))
		for i := first; i < end; i++ {
			moment := b.moments.Row(i)
			kernel.ReLUGrad(moment, b.sum, moment)
			kernel.AddToRows(b.net.rows.Grad.Data, moment, b.windows.moment(i))
		}
	}
}
