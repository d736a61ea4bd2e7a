// Package nn is the small neural-network library that tutti's models share.
//
// A model is a struct of layers, built by a function of a [Params]. It calls
// their Forward methods in order and their Backward methods in reverse; there is
// no automatic differentiation, and [CheckGradients] tests the result. The same
// function builds the network for every purpose:
//
//   - on [NewParams] it creates the weights;
//   - a [Trainer] calls it once for each shard of a batch;
//   - on [Params.Share] of the weights from [Load] it makes a session's own
//     network, which copies no weights.
//
// A layer owns the matrices that it returns, and reuses them in its next call, so
// it stops allocating once it has seen its largest batch, and serves one goroutine.
// Backward belongs to the latest Forward, whose input and output must be unchanged.
// It adds to the parameters' gradients, may overwrite the gradient that it is
// given, and returns the gradient at its input.
//
// A layer of your own takes its weights from [Params.Add], and computes with
// [MulAdd] and package kernel. Shapes that do not fit cause a panic.
package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A Param is a named matrix of weights.
type Param struct {
	Name  string
	Value Matrix
	Grad  Matrix // the loss's gradient so far; empty in a network that only predicts
	Decay bool   // whether weight decay applies: at first, if there are several rows
}

// Params is the set of a network's parameters.
type Params struct {
	list []*Param
	rng  *rand.Rand // nil if the set is complete
	err  error
}

// NewParams returns an empty set, to which layers add weights drawn from the seed.
func NewParams(seed uint64) *Params {
	return &Params{rng: rand.New(rand.NewPCG(seed, 0))}
}

// Add returns the parameter of that name. A set from [NewParams] creates it, and
// panics if the name is taken; a nil init leaves zeros. Any other set finds it;
// if it is missing or has another shape, the result is empty and [Params.Err] says so.
func (p *Params) Add(name string, rows, cols int, init Init) *Param {
	param := p.find(name)
	if p.rng == nil {
		if param != nil && param.Value.Rows == rows && param.Value.Cols == cols {
			return param
		}
		if p.err == nil {
			p.err = fmt.Errorf("the weights do not fit this network: they have no %q of %d by %d", name, rows, cols)
		}
		return &Param{Name: name}
	}
	if param != nil {
		panic(fmt.Sprintf("nn: two parameters are named %q; build a second network on Share or Fork", name))
	}
	param = &Param{Name: name, Value: NewMatrix(rows, cols), Grad: NewMatrix(rows, cols), Decay: rows > 1}
	if init != nil {
		init(param.Value, p.rng)
	}
	p.list = append(p.list, param)
	return param
}

// CopyIn adds parameters with the names and values of some others, as when several networks are to share a file.
func (p *Params) CopyIn(others ...*Param) {
	for _, other := range others {
		copy(p.Add(other.Name, other.Value.Rows, other.Value.Cols, nil).Value.Data, other.Value.Data)
	}
}

func (p *Params) find(name string) *Param {
	for _, param := range p.list {
		if param.Name == name {
			return param
		}
	}
	return nil
}

// Err reports the first parameter that a network asked for and the set lacks.
// Check it after first building a network on loaded weights.
func (p *Params) Err() error { return p.err }

// All returns the parameters in the order of their creation.
func (p *Params) All() []*Param { return p.list }

// Size returns the number of weights.
func (p *Params) Size() int {
	n := 0
	for _, param := range p.list {
		n += len(param.Value.Data)
	}
	return n
}

// Share returns a set with the very same weights and no gradients, on which to
// build a network that only predicts. It is cheap, and safe to call concurrently.
func (p *Params) Share() *Params {
	shared := &Params{list: make([]*Param, len(p.list))}
	for i, param := range p.list {
		shared.list[i] = &Param{Name: param.Name, Value: param.Value, Decay: param.Decay}
	}
	return shared
}

// Fork returns a set with the very same weights and gradients of its own.
func (p *Params) Fork() *Params {
	fork := p.Share()
	for _, param := range fork.list {
		param.Grad = NewMatrix(param.Value.Rows, param.Value.Cols)
	}
	return fork
}

// ZeroGrad sets every gradient to zero.
func (p *Params) ZeroGrad() {
	for _, param := range p.list {
		clear(param.Grad.Data)
	}
}

// An Init gives a new parameter its first values.
type Init func(m Matrix, rng *rand.Rand)

// Uniform draws values between -limit and limit.
func Uniform(limit float64) Init {
	return func(m Matrix, rng *rand.Rand) {
		for i := range m.Data {
			m.Data[i] = float32(limit * (2*rng.Float64() - 1))
		}
	}
}

// Normal draws values of mean zero and the given standard deviation.
func Normal(deviation float64) Init {
	return func(m Matrix, rng *rand.Rand) {
		for i := range m.Data {
			m.Data[i] = float32(deviation * rng.NormFloat64())
		}
	}
}

// FanIn draws uniform values of variance gain / rows, so that a product with the
// matrix multiplies the variance of its input by gain.
func FanIn(gain float64) Init {
	return func(m Matrix, rng *rand.Rand) { Uniform(math.Sqrt(3*gain/float64(m.Rows)))(m, rng) }
}
