package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

// The settings that the inner fold chooses among.
var (
	shrinkages  = []float64{0.05, 0.1, 0.2}
	sharpnesses = []float32{2, 4}
)

// The ridge penalties of the radial basis function network: on the function's norm, and on its weights.
const kernelRidge, weightRidge = 0.15, 0.01

var errSingular = errors.New("the prototypes cannot be fitted to these songs")

// prototypeSettings are the hyperparameters of [network.Prototypes].
type prototypeSettings struct {
	shrinkage   float64 // added to the diagonal of the covariance
	sharpness   float32 // gamma times the mean squared distance
	temperature float32 // of the radial basis function network
	shares      [2]float32
}

func (s *prototypeSettings) String() string {
	return fmt.Sprintf("shrinkage %g, sharpness %g, shares %.2f", s.shrinkage, s.sharpness, s.shares)
}

// choosePrototypes is a grid search for the ensemble with the least Brier score on held-out songs.
func choosePrototypes(
	ctx context.Context, n *network.Network, examples, heldOut []encodedExample,
) (best *prototypeSettings, err error) {
	labels, members := make([]int, len(heldOut)), make([][3][]float32, len(heldOut))
	for i, example := range heldOut {
		labels[i], members[i][2] = example.classes[0], n.Logits(example.coding)
		kernel.Exp(members[i][2], members[i][2])
	}
	mean, least := n.InputMean.Value.Data, math.Inf(1)
	inputs := inputsOf(heldOut, mean)
	for _, shrinkage := range shrinkages {
		for _, sharpness := range sharpnesses {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			s := &prototypeSettings{shrinkage: shrinkage, sharpness: sharpness, temperature: 1}
			p, config, err := s.fitOn(nn.NewParams(0), *n.Config, examples, mean)
			if err != nil {
				return nil, err
			}
			activations := p.Distances(inputs)
			network.RadialBasis(activations.Data, config.Gamma)
			s.temperature = nn.FitTemperature(p.Radial.Forward(activations), labels, nil)
			kernel.Affine(p.Radial.W.Value.Data, 1/s.temperature, p.Radial.W.Value.Data, 0)
			distances := p.Distances(inputs)
			for i := range members {
				members[i][0], members[i][1] = p.Classify(distances.Row(i))
			}
			if shares, loss := chooseShares(members, labels); loss < least {
				s.shares, best, least = shares, s, loss
			}
		}
	}
	if best == nil {
		return nil, errSingular
	}
	return best, nil
}

// chooseShares returns the shares of the first two members, each up to a half, that give the least Brier score.
// It takes each member's probabilities for each song.
func chooseShares(members [][3][]float32, labels []int) (best [2]float32, least float64) {
	const steps = 10
	least = math.Inf(1)
	for step := range (steps + 1) * (steps + 1) {
		first, second, loss := float32(step/(steps+1))/(2*steps), float32(step%(steps+1))/(2*steps), 0.0
		for i, p := range members {
			for label := range p[0] {
				miss := first*p[0][label] + second*p[1][label] + (1-first-second)*p[2][label]
				if label == labels[i] {
					miss--
				}
				loss += float64(miss * miss)
			}
		}
		if loss < least {
			best, least = [2]float32{first, second}, loss
		}
	}
	return best, least
}

func inputsOf(examples []encodedExample, mean []float32) nn.Matrix {
	codings := make([]canto.Coding, len(examples))
	for i := range examples {
		codings[i] = examples[i].coding
	}
	return network.Inputs(&nn.Matrix{}, codings, mean)
}

// fit adds prototypes to the parameters of a trained network.
func (s *prototypeSettings) fit(
	params *nn.Params, config network.Config, examples []encodedExample,
) (*network.PrototypeConfig, error) {
	mean := network.New(params.Share(), &config).InputMean.Value.Data
	_, fitted, err := s.fitOn(params, config, examples, mean)
	return fitted, err
}

func (s *prototypeSettings) fitOn(
	params *nn.Params, config network.Config, examples []encodedExample, mean []float32,
) (*network.Prototypes, *network.PrototypeConfig, error) {
	config.Prototypes = &network.PrototypeConfig{Shares: s.shares}
	p, inputs := network.NewPrototypes(params, &config), inputsOf(examples, mean)
	centres, err := fitCentres(p, &config, inputs, examples, s.shrinkage)
	if err != nil {
		return nil, nil, err
	}

	// Kernel ridge regression on one-hot labels, with the centres as its basis (the Nyström method).
	activations := p.Distances(inputs)
	meanDistance := kernel.Sum(activations.Data) / float32(len(activations.Data))
	config.Prototypes.Gamma = s.sharpness / max(meanDistance, 1)
	network.RadialBasis(activations.Data, config.Prototypes.Gamma)
	gram, targets := nn.NewMatrix(centres.Rows, centres.Rows), mat.NewDense(centres.Rows, len(config.Labels), nil)
	nn.MulAddAT(gram, activations, activations)
	for i, example := range examples {
		for centre, activation := range activations.Row(i) {
			targets.RawRowView(centre)[example.classes[0]] += float64(activation)
		}
	}
	between := p.Distances(centres)
	network.RadialBasis(between.Data, config.Prototypes.Gamma)
	kernel.AddScaled(gram.Data, kernelRidge, between.Data)
	var cholesky mat.Cholesky
	var weights mat.Dense
	if !cholesky.Factorize(symmetric(gram, 1, weightRidge)) || cholesky.SolveTo(&weights, targets) != nil {
		return nil, nil, errSingular
	}
	for i, weight := range weights.RawMatrix().Data {
		p.Radial.W.Value.Data[i] = float32(weight) / s.temperature
	}
	return p, config.Prototypes, nil
}

// fitCentres sets the whitening, the centres and their priors, and returns the centres before whitening. A centre is
// its class's mean, shrunk towards its label's mean by the weight of one song.
func fitCentres(
	p *network.Prototypes, config *network.Config, inputs nn.Matrix, examples []encodedExample, shrinkage float64,
) (nn.Matrix, error) {
	finest := len(config.Heads) - 1
	means := func(head int) (nn.Matrix, []float32) {
		sums, counts := nn.NewMatrix(len(config.Heads[head]), inputs.Cols), make([]float32, len(config.Heads[head]))
		for i, example := range examples {
			class := example.classes[head]
			counts[class]++
			kernel.Blend(sums.Row(class), 1-1/counts[class], 1/counts[class], inputs.Row(i))
		}
		return sums, counts
	}
	labelMeans, _ := means(0)
	centres, counts := means(finest)

	residuals, scatter := inputs, nn.NewMatrix(inputs.Cols, inputs.Cols)
	residuals.Data = slices.Clone(inputs.Data)
	for i, example := range examples {
		kernel.AddScaled(residuals.Row(i), -1, centres.Row(example.classes[finest]))
	}
	nn.MulAddAT(scatter, residuals, residuals)
	freedom := float32(len(examples))
	for class, label := range config.Heads[finest] {
		freedom -= min(counts[class], 1)
		kernel.Blend(centres.Row(class), counts[class]/(counts[class]+1), 1/(counts[class]+1), labelMeans.Row(label))
		p.LogPriors.Value.Data[class] = float32(math.Log(float64(counts[class]) + 1e-3))
	}
	var cholesky mat.Cholesky
	var inverse mat.TriDense
	if !cholesky.Factorize(symmetric(scatter, 1/float64(max(freedom, 1)), shrinkage)) ||
		inverse.InverseTri(cholesky.RawU()) != nil {
		return centres, errSingular
	}
	for i := range p.Whitening.Value.Data {
		p.Whitening.Value.Data[i] = float32(inverse.At(i/inputs.Cols, i%inputs.Cols))
	}

	whitened := nn.NewMatrix(centres.Rows, centres.Cols)
	nn.MulAdd(whitened, centres, p.Whitening.Value)
	p.Centres.W.Value.Transpose(whitened)
	for class := range whitened.Rows {
		p.Centres.B.Value.Data[class] = -kernel.Dot(whitened.Row(class), whitened.Row(class)) / 2
	}
	return centres, nil
}

// symmetric returns a multiple of a symmetric matrix, with a ridge added to its diagonal.
func symmetric(m nn.Matrix, scale, ridge float64) *mat.SymDense {
	values := make([]float64, len(m.Data))
	for i, value := range m.Data {
		values[i] = scale * float64(value)
	}
	for i := range m.Rows {
		values[i*m.Cols+i] += ridge
	}
	return mat.NewSymDense(m.Rows, values)
}
