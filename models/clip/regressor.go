package clip

import (
	"context"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Shape is the size of a [Regressor], for its weights file.
type Shape struct{ Examples, Outputs int }

// A Regressor is kernel ridge regression with a Gaussian kernel on standardised descriptions.
// It is safe for concurrent use.
type Regressor struct {
	Shape
	mean, deviation, importance *nn.Param // of each element of a description
	examples                    *nn.Param // a column for each, as the kernel takes them
	coefficients, bias          *nn.Param
	norms                       []float32 // each example's squared length
}

// NewRegressor builds one on p.
func NewRegressor(p *nn.Params, shape Shape) *Regressor {
	r := &Regressor{
		Shape: shape,
		mean:  p.Add("clip.mean", 1, Width, nil), deviation: p.Add("clip.deviation", 1, Width, nil),
		importance:   p.Add("clip.importance", 1, Width, nil),
		examples:     p.Add("clip.examples", Width, shape.Examples, nil),
		coefficients: p.Add("clip.coefficients", shape.Outputs, shape.Examples, nil),
		bias:         p.Add("clip.bias", 1, shape.Outputs, nil),
	}
	if p.Err() == nil {
		r.measure()
	}
	return r
}

func (r *Regressor) measure() {
	r.norms = make([]float32, r.Examples)
	for i := range Width {
		for k, x := range r.examples.Value.Row(i) {
			r.norms[k] += x * x
		}
	}
}

// Standardise returns a description's z-scores, clipped softly at 3.
func (r *Regressor) Standardise(description []float32) []float32 {
	const limit = 3
	z := slices.Clone(description)
	kernel.AddScaled(z, -1, r.mean.Value.Data)
	kernel.Div(z, z, r.deviation.Value.Data)
	kernel.Affine(z, 1.0/limit, z, 0)
	kernel.Tanh(z, z)
	kernel.Affine(z, limit, z, 0)
	return z
}

func (r *Regressor) inputs(description []float32) []float32 {
	x := r.Standardise(description)
	kernel.Mul(x, x, r.importance.Value.Data)
	return x
}

// similarities returns the kernel's value for each row of inputs and each example.
func (r *Regressor) similarities(x nn.Matrix) nn.Matrix {
	k := nn.NewMatrix(x.Rows, r.Examples)
	nn.MulAdd(k, x, r.examples.Value)
	for i := range x.Rows {
		row := k.Row(i)
		kernel.Affine(row, 2, row, -kernel.Dot(x.Row(i), x.Row(i)))
		kernel.AddScaled(row, -1, r.norms)
		kernel.Exp(row, row)
	}
	return k
}

// Predict returns the outputs for a description, and the kernel's value for each example.
func (r *Regressor) Predict(description []float32) (outputs, similarities []float32) {
	similarities = r.similarities(nn.Vector(r.inputs(description))).Data
	outputs = slices.Clone(r.bias.Value.Data)
	for i := range outputs {
		outputs[i] += kernel.Dot(similarities, r.coefficients.Value.Row(i))
	}
	return outputs, similarities
}

// An Example is a description with the outputs that it should get.
type Example struct {
	Description, Targets []float32
	Weight               float32
}

// Settings are the hyperparameters of a [Regressor].
type Settings struct {
	Gamma, Ridge float32 // the kernel is exp(-Gamma d), where d is the mean squared difference of the z-scores
	Spreads      float32 // the importance of a description's standard deviations, beside 1 for its means
	Level        float32 // and that of its level
	Reweight     bool    // fit again, with more importance for the inputs on which the outputs depend most
}

// Fit adds a regressor to p. Time and memory grow with the square of the number of examples.
func Fit(ctx context.Context, p *nn.Params, examples []Example, s Settings) (*Regressor, error) {
	r := NewRegressor(p, Shape{len(examples), len(examples[0].Targets)})
	r.fitScales(examples, s)
	x, gram, err := r.fitCoefficients(ctx, examples, s)
	if err != nil || !s.Reweight {
		return r, err
	}
	importance := r.importance.Value.Data
	kernel.Mul(importance, importance, r.sensitivities(x, gram))
	kernel.Sqrt(importance, importance)
	_, _, err = r.fitCoefficients(ctx, examples, s)
	return r, err
}

// fitCoefficients also returns the examples' inputs, and their kernel matrix with the ridge on its diagonal.
func (r *Regressor) fitCoefficients(ctx context.Context, examples []Example, s Settings) (x, gram nn.Matrix, _ error) {
	importance := r.importance.Value.Data
	kernel.Affine(importance, float32(math.Sqrt(float64(s.Gamma/kernel.Dot(importance, importance)))), importance, 0)
	x = nn.NewMatrix(len(examples), Width)
	targets := nn.NewMatrix(r.Outputs, len(examples))
	for i, e := range examples {
		copy(x.Row(i), r.inputs(e.Description))
		for output, target := range e.Targets {
			targets.Row(output)[i] = target - r.bias.Value.Data[output]
		}
	}
	r.examples.Value.Transpose(x)
	r.measure()
	gram = r.similarities(x)
	for i, e := range examples {
		gram.Row(i)[i] += s.Ridge / e.Weight
	}
	clear(r.coefficients.Value.Data)
	return x, gram, solve(ctx, r.coefficients.Value, gram, targets)
}

// sensitivities is proportional to the root mean square of the outputs' gradients at some of the examples, for each
// input: the diagonal of the average gradient outer product.
func (r *Regressor) sensitivities(x, gram nn.Matrix) []float32 {
	const mostRows = 2000 // of gradients
	var weights nn.Matrix
	var at []int
	for i := 0; i < r.Examples*r.Outputs; i += (r.Examples*r.Outputs)/mostRows + 1 {
		at = append(at, i)
	}
	weights.Resize(len(at), r.Examples)
	for row, i := range at {
		kernel.Mul(weights.Row(row), gram.Row(i%r.Examples), r.coefficients.Value.Row(i/r.Examples))
	}
	gradients, squares := nn.NewMatrix(len(at), Width), slices.Repeat([]float32{1e-12}, Width)
	nn.MulAdd(gradients, weights, x)
	for row, i := range at {
		gradient := gradients.Row(row)
		kernel.AddScaled(gradient, -kernel.Sum(weights.Row(row)), x.Row(i%r.Examples))
		kernel.Mul(gradient, gradient, gradient)
		kernel.Add(squares, squares, gradient)
	}
	kernel.Sqrt(squares, squares)
	return squares
}

// fitScales fits the bias, and what turns a description into the kernel's inputs.
func (r *Regressor) fitScales(examples []Example, s Settings) {
	mean, deviation, importance := r.mean.Value.Data, r.deviation.Value.Data, r.importance.Value.Data
	var total float32
	for _, e := range examples {
		total += e.Weight
	}
	for _, e := range examples {
		kernel.AddScaled(mean, e.Weight/total, e.Description)
		kernel.AddScaled(r.bias.Value.Data, e.Weight/total, e.Targets)
	}
	for i := range Width {
		var variance float32
		for _, e := range examples {
			variance += e.Weight / total * (e.Description[i] - mean[i]) * (e.Description[i] - mean[i])
		}
		// The offsets keep what is constant within the precision of stored weights from looking unusual.
		deviation[i], importance[i] = float32(math.Sqrt(float64(variance)))+0.002*max(mean[i], -mean[i])+0.001, 1
		if i >= len(columns) {
			importance[i] = s.Spreads
		}
	}
	importance[Level] = s.Level
}

// solve solves x a = b for each row of b by conjugate gradients, from an x of zeros. It overwrites b with the residual.
func solve(ctx context.Context, x, a, b nn.Matrix) error {
	const maxSteps, tolerance = 300, 1e-7 // of the mean squared residual
	directions, products := nn.Matrix{Rows: b.Rows, Cols: b.Cols, Data: slices.Clone(b.Data)}, nn.Matrix{}
	for step, done := 0, false; step < maxSteps && !done && ctx.Err() == nil; step++ {
		products.Reset(b.Rows, b.Cols)
		nn.MulAdd(products, directions, a)
		done = true
		for i := range b.Rows {
			residual, direction := b.Row(i), directions.Row(i)
			before := kernel.Dot(residual, residual)
			if before < tolerance*float32(b.Cols) {
				continue
			}
			size := before / kernel.Dot(direction, products.Row(i))
			kernel.AddScaled(x.Row(i), size, direction)
			kernel.AddScaled(residual, -size, products.Row(i))
			kernel.Blend(direction, kernel.Dot(residual, residual)/before, 1, residual)
			done = false
		}
	}
	return ctx.Err()
}
