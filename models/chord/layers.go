package chord

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The layers work on twelve rows for each step, one for each root, with the same
// weights. So transposing the input transposes the answer, and no key is learnt apart.

// circular shows each root the first few values of all twelve, starting from its own.
type circular struct {
	w           *nn.Param
	twice, grad nn.Matrix // a row for each step: those values twice over
}

func (c *circular) channels() int { return c.w.Value.Rows / 12 }

// addTo adds the layer's output to dst.
func (c *circular) addTo(dst, x nn.Matrix) {
	w, n := c.w.Value, c.channels()
	c.twice.Resize(x.Rows/12, 2*w.Rows)
	for t := range c.twice.Rows {
		row, from := c.twice.Row(t), x.Data[12*t*x.Cols:]
		if n == x.Cols {
			copy(row[:w.Rows], from)
		} else {
			for channel := range n {
				for root := range 12 {
					row[root*n+channel] = from[root*x.Cols+channel]
				}
			}
		}
		copy(row[w.Rows:], row)
	}
	for root := range 12 {
		kernel.BLAS{}.Sgemm(blas.NoTrans, blas.NoTrans, c.twice.Rows, w.Cols, w.Rows,
			1, c.twice.Data[root*n:], c.twice.Cols, w.Data, w.Cols, 1, dst.Data[root*w.Cols:], 12*w.Cols)
	}
}

func (c *circular) learn(dy nn.Matrix) {
	g := c.w.Grad
	for root := range 12 {
		kernel.BLAS{}.Sgemm(blas.Trans, blas.NoTrans, g.Rows, g.Cols, c.twice.Rows,
			1, c.twice.Data[root*c.channels():], c.twice.Cols, dy.Data[root*g.Cols:], 12*g.Cols, 1, g.Data, g.Cols)
	}
}

// backward learns, and adds the gradient at the input to dx.
func (c *circular) backward(dx, dy nn.Matrix) {
	c.learn(dy)
	w, n := c.w.Value, c.channels()
	c.grad.Reset(c.twice.Rows, c.twice.Cols)
	for root := range 12 {
		kernel.BLAS{}.Sgemm(blas.NoTrans, blas.Trans, c.grad.Rows, w.Rows, w.Cols,
			1, dy.Data[root*w.Cols:], 12*w.Cols, w.Data, w.Cols, 1, c.grad.Data[root*n:], c.grad.Cols)
	}
	for i := range dx.Rows {
		grad := c.grad.Row(i / 12)[i%12*n:]
		for channel := range n {
			dx.Data[i*dx.Cols+channel] += grad[channel] + grad[w.Rows+channel]
		}
	}
}

// spread makes dst twelve copies of each row of perStep.
func spread(dst *nn.Matrix, perStep nn.Matrix) {
	n := perStep.Cols
	dst.Reset(12*perStep.Rows, n)
	for t := range perStep.Rows {
		kernel.AddBlock(dst.Data[12*t*n:], n, perStep.Row(t), 0, 12, n)
	}
}

// gather makes dst the sum of each step's twelve rows, times a factor.
func gather(dst *nn.Matrix, x nn.Matrix, factor float32) {
	dst.Reset(x.Rows/12, x.Cols)
	for t := range dst.Rows {
		kernel.AddBlock(dst.Row(t), 0, x.Data[12*t*x.Cols:], x.Cols, 12, x.Cols)
	}
	kernel.Affine(dst.Data, factor, dst.Data, 0)
}

// sharedChannels is how many values of its memory each root shows to the others.
const sharedChannels = 2

// memory keeps a running average of its input, at a rate that a gate sets for
// each value, and compares the present with it. A context, from the cues and the
// mean of all roots, tells the gate when the harmony is likely to change.
type memory struct {
	reverse                    bool // it runs from the future to the past
	context, gateBias, outBias *nn.Dense
	gate, present, past        *nn.Param
	others                     circular

	x, mean, joined, z, h, y nn.Matrix // z is the gate, and h the average
	dx, dh, dz, perStep      nn.Matrix
}

func newMemory(p *nn.Params, name string, width int, reverse bool) *memory {
	nearIdentity := func(m nn.Matrix, rng *rand.Rand) {
		nn.FanIn(0.1)(m, rng)
		for i := range m.Rows {
			m.Row(i)[i]++
		}
	}
	return &memory{
		reverse:  reverse,
		context:  nn.NewDense(p, name+".context", width+cueInputs, contextWidth, nn.ReLU),
		gateBias: nn.NewDense(p, name+".gate_bias", contextWidth, width, nn.Linear),
		outBias:  nn.NewDense(p, name+".out_bias", contextWidth, width, nn.Linear),
		gate:     p.Add(name+".gate", width, width, nn.FanIn(0.3)),
		present:  p.Add(name+".present", width, width, nearIdentity),
		past:     p.Add(name+".past", width, width, nn.FanIn(0.5)),
		others:   circular{w: p.Add(name+".others", 12*sharedChannels, width, nn.FanIn(0.2))},
	}
}

// initialise gives the gates a range of rates, from a step or two to a long passage.
func (m *memory) initialise() {
	bias := m.gateBias.B.Value.Data
	for i := range bias {
		bias[i] = -4.5 * float32(i) / float32(len(bias))
	}
	for _, w := range [...]*nn.Param{m.gateBias.W, m.outBias.W} {
		kernel.Affine(w.Value.Data, 0.2, w.Value.Data, 0)
	}
}

// at returns the twelve rows of the i-th step in the layer's own direction.
func (m *memory) at(of nn.Matrix, i int) []float32 {
	if m.reverse {
		i = of.Rows/12 - 1 - i
	}
	return of.Data[12*i*of.Cols:][:12*of.Cols]
}

// forward starts from an average of twelve rows, which it leaves as it is.
func (m *memory) forward(x, cues nn.Matrix, average []float32) nn.Matrix {
	m.x = x
	gather(&m.mean, x, 1.0/6)
	m.joined.Join(m.mean, cues)
	context := m.context.Forward(m.joined)

	spread(&m.z, m.gateBias.Forward(context))
	nn.MulAdd(m.z, x, m.gate.Value)
	kernel.Logistic(m.z.Data, m.z.Data)
	m.h.Resize(x.Rows, x.Cols)
	for i := range cues.Rows {
		h := m.at(m.h, i)
		kernel.Approach(h, average, m.at(x, i), m.at(m.z, i))
		average = h
	}

	spread(&m.y, m.outBias.Forward(context))
	nn.MulAdd(m.y, x, m.present.Value)
	nn.MulAdd(m.y, m.h, m.past.Value)
	m.others.addTo(m.y, m.h)
	kernel.ReLU(m.y.Data, m.y.Data)
	return m.y
}

// blockSteps is how many steps have their working fit in the processor's cache.
const blockSteps = 16

// overwrite is forward for a long run with nothing to learn. It replaces x with the
// output, a block at a time, and moves the average on.
func (m *memory) overwrite(x, cues nn.Matrix, average []float32) {
	for done := 0; done < cues.Rows; done += blockSteps {
		first, end := done, min(done+blockSteps, cues.Rows)
		if m.reverse {
			first, end = cues.Rows-end, cues.Rows-first
		}
		block := x.Slice(12*first, 12*end)
		copy(block.Data, m.forward(block, cues.Slice(first, end), average).Data)
		copy(average, m.at(m.h, end-first-1))
	}
}

func difference(dst, x, y []float32) {
	kernel.Affine(dst, -1, y, 0)
	kernel.Add(dst, dst, x)
}

// backward follows a forward pass that started from an average of zeros.
func (m *memory) backward(dy nn.Matrix) nn.Matrix {
	kernel.ReLUGrad(dy.Data, dy.Data, m.y.Data)
	m.dx.Reset(dy.Rows, dy.Cols)
	m.dh.Reset(dy.Rows, dy.Cols)
	backProduct(m.dx, dy, m.x, m.present)
	backProduct(m.dh, dy, m.h, m.past)
	m.others.backward(m.dh, dy)
	gather(&m.perStep, dy, 1)
	dContext := m.outBias.Backward(m.perStep)

	m.dz.Resize(dy.Rows, dy.Cols)
	for i := dy.Rows/12 - 1; i >= 0; i-- {
		dh, dz, dx := m.at(m.dh, i), m.at(m.dz, i), m.at(m.dx, i)
		kernel.Mul(dz, dh, m.at(m.z, i)) // for a moment, the part that goes to x
		kernel.Add(dx, dx, dz)
		if i > 0 {
			before := m.at(m.dh, i-1)
			kernel.Add(before, before, dh)
			kernel.AddScaled(before, -1, dz)
			difference(dz, m.at(m.x, i), m.at(m.h, i-1))
		} else {
			copy(dz, m.at(m.x, i))
		}
		kernel.Mul(dz, dz, dh)
		kernel.LogisticGrad(dz, dz, m.at(m.z, i))
	}
	backProduct(m.dx, m.dz, m.x, m.gate)
	gather(&m.perStep, m.dz, 1)
	kernel.Add(dContext.Data, dContext.Data, m.gateBias.Backward(m.perStep).Data)

	m.perStep.Columns(m.context.Backward(dContext), 0, dy.Cols)
	spread(&m.dz, m.perStep)
	kernel.AddScaled(m.dx.Data, 1.0/6, m.dz.Data)
	return m.dx
}

// backProduct takes dy, the gradient at x·w, and adds to those at x and w.
func backProduct(dx, dy, x nn.Matrix, w *nn.Param) {
	nn.MulAddAT(w.Grad, x, dy)
	nn.MulAddBT(dx, dy, w.Value)
}
