package network

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// circularConv is a circular convolution over the twelve roots. It reads the first few channels of its input.
type circularConv struct {
	w           *nn.Param
	twice, grad nn.Matrix // a row for each step: those channels twice over, so that each rotation is contiguous
}

func (c *circularConv) channels() int { return c.w.Value.Rows / 12 }

// addTo adds the layer's output to dst.
func (c *circularConv) addTo(dst, x nn.Matrix) {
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

func (c *circularConv) learn(dy nn.Matrix) {
	g := c.w.Grad
	for root := range 12 {
		kernel.BLAS{}.Sgemm(blas.Trans, blas.NoTrans, g.Rows, g.Cols, c.twice.Rows,
			1, c.twice.Data[root*c.channels():], c.twice.Cols, dy.Data[root*g.Cols:], 12*g.Cols, 1, g.Data, g.Cols)
	}
}

// backward adds to the weights' gradient, and adds the gradient at the input to dx.
func (c *circularConv) backward(dx, dy nn.Matrix) {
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

// broadcast makes dst twelve copies of each row of perStep.
func broadcast(dst *nn.Matrix, perStep nn.Matrix) {
	n := perStep.Cols
	dst.Reset(12*perStep.Rows, n)
	for t := range perStep.Rows {
		kernel.AddBlock(dst.Data[12*t*n:], n, perStep.Row(t), 0, 12, n)
	}
}

// sumRoots makes dst the sum of each step's twelve rows, times a factor.
func sumRoots(dst *nn.Matrix, x nn.Matrix, factor float32) {
	dst.Reset(x.Rows/12, x.Cols)
	for t := range dst.Rows {
		kernel.AddBlock(dst.Row(t), 0, x.Data[12*t*x.Cols:], x.Cols, 12, x.Cols)
	}
	kernel.Affine(dst.Data, factor, dst.Data, 0)
}

const (
	mixedChannels = 2  // how many channels of its hidden state each root shows to the others
	contextWidth  = 32 // the size of the context that all roots share
)

// recurrent is a minimal gated recurrent layer, whose gate does not depend on the hidden state:
//
//	c = ReLU(dense(mean of x over the roots, global features))
//	z = logistic(x·gate + gateBias(c))
//	h = (1-z)h + zx
//	y = ReLU(x·input + h·hidden + mix(h) + outBias(c))
//
// The context c lets the gates of all roots open together where the harmony is likely to change.
type recurrent struct {
	reverse                    bool // it runs backwards in time
	context, gateBias, outBias *nn.Dense
	gate, input, hidden        *nn.Param
	mix                        circularConv

	x, mean, joined, z, h, y nn.Matrix
	dx, dh, dz, perStep      nn.Matrix
}

func newRecurrent(p *nn.Params, name string, width, global int, reverse bool) *recurrent {
	nearIdentity := func(m nn.Matrix, rng *rand.Rand) {
		nn.FanIn(0.1)(m, rng)
		for i := range m.Rows {
			m.Row(i)[i]++
		}
	}
	return &recurrent{
		reverse:  reverse,
		context:  nn.NewDense(p, name+".context", width+global, contextWidth, nn.ReLU),
		gateBias: nn.NewDense(p, name+".gate_bias", contextWidth, width, nn.Linear),
		outBias:  nn.NewDense(p, name+".out_bias", contextWidth, width, nn.Linear),
		gate:     p.Add(name+".gate", width, width, nn.FanIn(0.3)),
		input:    p.Add(name+".present", width, width, nearIdentity),
		hidden:   p.Add(name+".past", width, width, nn.FanIn(0.5)),
		mix:      circularConv{w: p.Add(name+".others", 12*mixedChannels, width, nn.FanIn(0.2))},
	}
}

// at returns the twelve rows of the i-th step in the layer's own direction.
func (r *recurrent) at(of nn.Matrix, i int) []float32 {
	if r.reverse {
		i = of.Rows/12 - 1 - i
	}
	return of.Data[12*i*of.Cols:][:12*of.Cols]
}

// forward starts from a hidden state, which it leaves unchanged.
func (r *recurrent) forward(x, global nn.Matrix, state []float32) nn.Matrix {
	r.x = x
	sumRoots(&r.mean, x, 1.0/6)
	r.joined.Join(r.mean, global)
	context := r.context.Forward(r.joined)

	broadcast(&r.z, r.gateBias.Forward(context))
	nn.MulAdd(r.z, x, r.gate.Value)
	kernel.Logistic(r.z.Data, r.z.Data)
	r.h.Resize(x.Rows, x.Cols)
	for i := range global.Rows {
		h := r.at(r.h, i)
		kernel.Approach(h, state, r.at(x, i), r.at(r.z, i))
		state = h
	}

	broadcast(&r.y, r.outBias.Forward(context))
	nn.MulAdd(r.y, x, r.input.Value)
	nn.MulAdd(r.y, r.h, r.hidden.Value)
	r.mix.addTo(r.y, r.h)
	kernel.ReLU(r.y.Data, r.y.Data)
	return r.y
}

// blockSteps is how many steps have activations that fit in the processor's cache together.
const blockSteps = 16

// forwardInPlace is forward for inference. It replaces x with the output, a block at a time, and advances the state.
func (r *recurrent) forwardInPlace(x, global nn.Matrix, state []float32) {
	for done := 0; done < global.Rows; done += blockSteps {
		first, end := done, min(done+blockSteps, global.Rows)
		if r.reverse {
			first, end = global.Rows-end, global.Rows-first
		}
		block := x.Slice(12*first, 12*end)
		copy(block.Data, r.forward(block, global.Slice(first, end), state).Data)
		copy(state, r.at(r.h, end-first-1))
	}
}

// backward is backpropagation through time, after a forward pass from a hidden state of zeros.
func (r *recurrent) backward(dy nn.Matrix) nn.Matrix {
	kernel.ReLUGrad(dy.Data, dy.Data, r.y.Data)
	r.dx.Reset(dy.Rows, dy.Cols)
	r.dh.Reset(dy.Rows, dy.Cols)
	backwardProduct(r.dx, dy, r.x, r.input)
	backwardProduct(r.dh, dy, r.h, r.hidden)
	r.mix.backward(r.dh, dy)
	sumRoots(&r.perStep, dy, 1)
	dContext := r.outBias.Backward(r.perStep)

	r.dz.Resize(dy.Rows, dy.Cols)
	for i := dy.Rows/12 - 1; i >= 0; i-- {
		dh, dz, dx := r.at(r.dh, i), r.at(r.dz, i), r.at(r.dx, i)
		kernel.Mul(dz, dh, r.at(r.z, i)) // for a moment, the part that goes to x
		kernel.Add(dx, dx, dz)
		if i > 0 {
			before := r.at(r.dh, i-1)
			kernel.Add(before, before, dh)
			kernel.AddScaled(before, -1, dz)
			kernel.Affine(dz, -1, r.at(r.h, i-1), 0)
			kernel.Add(dz, dz, r.at(r.x, i))
		} else {
			copy(dz, r.at(r.x, i))
		}
		kernel.Mul(dz, dz, dh)
		kernel.LogisticGrad(dz, dz, r.at(r.z, i))
	}
	backwardProduct(r.dx, r.dz, r.x, r.gate)
	sumRoots(&r.perStep, r.dz, 1)
	kernel.Add(dContext.Data, dContext.Data, r.gateBias.Backward(r.perStep).Data)

	r.perStep.Columns(r.context.Backward(dContext), 0, dy.Cols)
	broadcast(&r.dz, r.perStep)
	kernel.AddScaled(r.dx.Data, 1.0/6, r.dz.Data)
	return r.dx
}

// backwardProduct takes dy, the gradient at x·w, and adds to those at x and w.
func backwardProduct(dx, dy, x nn.Matrix, w *nn.Param) {
	nn.MulAddAT(w.Grad, x, dy)
	nn.MulAddBT(dx, dy, w.Value)
}
