package network

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Histogram is a multinomial logistic regression on the standardised [Hellinger] map of a token histogram.
type Histogram struct {
	Mean, Scale *nn.Param // these standardise the inputs, and are set by FitScale
	RMS         *nn.Param // each input's root mean square in training
	Output      *nn.Dense
	input       nn.Matrix
}

// NewHistogram builds the model on p.
func NewHistogram(p *nn.Params, tokens, outputs int) *Histogram {
	return &Histogram{
		Mean:   p.Add("profile.mean", 1, tokens, nil),
		Scale:  p.Add("profile.scale", 1, tokens, nil),
		RMS:    p.Add("profile.usual", 1, tokens, nil),
		Output: nn.NewDense(p, "profile.output", tokens, outputs, nn.Linear),
	}
}

// Hellinger sets dst to the square root of each count's share of the total, which must be above zero.
func Hellinger(dst, counts []float32) {
	kernel.Affine(dst, 1/kernel.Sum(counts), counts, 0)
	kernel.Sqrt(dst, dst)
}

// Standardise returns Hellinger maps as the output layer takes them, without any tokens that it lacks.
func (n *Histogram) Standardise(inputs ...[]float32) nn.Matrix {
	n.input.Resize(len(inputs), n.Mean.Value.Cols)
	for i, input := range inputs {
		row := n.input.Row(i)
		copy(row, input)
		kernel.AddScaled(row, -1, n.Mean.Value.Data)
		kernel.Mul(row, row, n.Scale.Value.Data)
	}
	return n.input
}

// FitScale estimates the standardisation from a sample. The epsilon keeps rare tokens from being scaled up too far.
func (n *Histogram) FitScale(inputs [][]float32, epsilon float64) {
	const shrink = 32
	mean, scale, share := n.Mean.Value.Data, n.Scale.Value.Data, 1/float32(len(inputs))
	squares := make([]float32, len(mean))
	for _, input := range inputs {
		kernel.Mul(squares, input, input)
		kernel.AddScaled(mean, share, input)
		kernel.AddScaled(scale, share, squares)
	}
	kernel.Sqrt(n.RMS.Value.Data, scale)
	for i, meanSquare := range scale {
		deviation := math.Sqrt(float64(max(meanSquare-mean[i]*mean[i], 0)))
		scale[i] = float32(1 / (shrink * (deviation + epsilon)))
	}
}

// Forward returns the logits for a token histogram.
func (n *Histogram) Forward(counts []float32) []float32 {
	n.input.Resize(1, len(counts))
	Hellinger(n.input.Data, counts)
	return n.Output.Forward(n.Standardise(n.input.Data)).Data
}
