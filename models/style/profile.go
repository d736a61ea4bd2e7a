package style

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/ear"
)

// profileNet is a linear model of a profile: the square root of each token's share of all that were heard.
type profileNet struct {
	mean, scale *nn.Param // these standardise a profile, and are not learnt
	usual       *nn.Param // the root of each token's mean share
	output      *nn.Dense
	input       nn.Matrix
}

func newProfileNet(p *nn.Params, outputs int) *profileNet {
	return &profileNet{
		mean:   p.Add("profile.mean", 1, ear.Vocabulary(), nil),
		scale:  p.Add("profile.scale", 1, ear.Vocabulary(), nil),
		usual:  p.Add("profile.usual", 1, ear.Vocabulary(), nil),
		output: nn.NewDense(p, "profile.output", ear.Vocabulary(), outputs, nn.Linear),
	}
}

// profileOf sets dst to the profile of some counts of tokens, not all zero.
func profileOf(dst, counts []float32) {
	kernel.Affine(dst, 1/kernel.Sum(counts), counts, 0)
	kernel.Sqrt(dst, dst)
}

// standardise returns the profiles as the output layer takes them.
func (n *profileNet) standardise(profiles ...[]float32) nn.Matrix {
	n.input.Resize(len(profiles), ear.Vocabulary())
	for i, profile := range profiles {
		row := n.input.Row(i)
		copy(row, profile)
		kernel.AddScaled(row, -1, n.mean.Value.Data)
		kernel.Mul(row, row, n.scale.Value.Data)
	}
	return n.input
}

// fitScale learns to standardise profiles like these. Rare tokens are not scaled all the way up.
func (n *profileNet) fitScale(profiles [][]float32) {
	const leastDeviation, shrink = 0.004, 32
	mean, scale, share := n.mean.Value.Data, n.scale.Value.Data, 1/float32(len(profiles))
	squares := make([]float32, len(mean))
	for _, profile := range profiles {
		kernel.Mul(squares, profile, profile)
		kernel.AddScaled(mean, share, profile)
		kernel.AddScaled(scale, share, squares)
	}
	kernel.Sqrt(n.usual.Value.Data, scale)
	for i, meanSquare := range scale {
		deviation := math.Sqrt(float64(max(meanSquare-mean[i]*mean[i], 0)))
		scale[i] = float32(1 / (shrink * (deviation + leastDeviation)))
	}
}

// judge returns the logits for some counts of tokens.
func (n *profileNet) judge(counts []float32) []float32 {
	n.input.Resize(1, len(counts))
	profileOf(n.input.Data, counts)
	return n.output.Forward(n.standardise(n.input.Data)).Data
}
