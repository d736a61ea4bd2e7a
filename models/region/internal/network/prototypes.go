package network

import (
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// PrototypeConfig holds the settings of [Prototypes], which training chooses on held-out songs.
type PrototypeConfig struct {
	Gamma float32 `json:"gamma"` // a radial basis function is exp(-Gamma × the squared distance)
	// Shares are those of the discriminant and of the radial basis functions in the ensemble, when all lines are coded.
	Shares [2]float32 `json:"shares"`
}

// Prototypes classifies a song by its Mahalanobis distance from the mean song of each class of the finest head, such
// as a society. Two classifiers use the distances: a linear discriminant over those classes, and a radial basis
// function network over the labels.
type Prototypes struct {
	Whitening *nn.Param // turns the covariance within classes into the identity
	// Centres has a whitened mean in each column, and as its bias minus half the mean's squared length.
	Centres   *nn.Dense
	LogPriors *nn.Param
	Radial    *nn.Dense

	config           *Config
	inputs, whitened nn.Matrix
}

// NewPrototypes builds the classifiers on the parameters.
func NewPrototypes(p *nn.Params, c *Config) *Prototypes {
	classes := len(c.Heads[len(c.Heads)-1])
	return &Prototypes{
		Whitening: p.Add("prototypes.whitening", canto.StateCount, canto.StateCount, nil),
		Centres:   nn.NewDense(p, "prototypes.centres", canto.StateCount, classes, nn.Linear),
		LogPriors: p.Add("prototypes.priors", 1, classes, nil),
		Radial:    nn.NewDense(p, "prototypes.radial", classes, len(c.Labels), nn.Linear),
		config:    c,
	}
}

// Inputs returns a row for each coding, as [Network.Embed] encodes it but unscaled. An uncoded line is at its mean.
func Inputs(dst *nn.Matrix, codings []canto.Coding, mean []float32) nn.Matrix {
	dst.Resize(len(codings), canto.StateCount)
	for i := range codings {
		centre(dst.Row(i), &codings[i], mean)
	}
	return *dst
}

// Distances returns the squared distance of each row of [Inputs] from each centre.
func (p *Prototypes) Distances(inputs nn.Matrix) nn.Matrix {
	p.whitened.Reset(inputs.Rows, inputs.Cols)
	nn.MulAdd(p.whitened, inputs, p.Whitening.Value)
	distances := p.Centres.Forward(p.whitened)
	for i := range distances.Rows {
		kernel.Affine(distances.Row(i), -2, distances.Row(i), kernel.Dot(p.whitened.Row(i), p.whitened.Row(i)))
	}
	return distances
}

// Classify returns both classifiers' probabilities for each label, from a row of distances, which it overwrites.
func (p *Prototypes) Classify(distances []float32) (discriminant, radial []float32) {
	classes := make([]float32, len(distances))
	kernel.Affine(classes, -0.5, distances, 0)
	kernel.Add(classes, classes, p.LogPriors.Value.Data)
	nn.Softmax(classes, classes, 1)
	discriminant = make([]float32, len(p.config.Labels))
	for class, label := range p.config.Heads[len(p.config.Heads)-1] {
		discriminant[label] += classes[class]
	}
	RadialBasis(distances, p.config.Prototypes.Gamma)
	radial = make([]float32, len(discriminant))
	nn.Softmax(radial, p.Radial.Forward(nn.Vector(distances)).Data, 1)
	return discriminant, radial
}

// RadialBasis turns squared distances into activations, in place.
func RadialBasis(distances []float32, gamma float32) {
	kernel.Affine(distances, -gamma, distances, 0)
	kernel.Exp(distances, distances)
}

// mix moves the network's probabilities towards both classifiers'. A distance needs most of the lines, so their shares
// fall to nothing as the coded lines fall to half.
func (p *Prototypes) mix(probabilities []float32, coding canto.Coding, mean []float32) {
	weight := 2*float32(len(coding.Lines()))/float32(len(p.config.Lines)) - 1
	if weight <= 0 {
		return
	}
	shares := p.config.Prototypes.Shares
	discriminant, radial := p.Classify(p.Distances(Inputs(&p.inputs, []canto.Coding{coding}, mean)).Data)
	kernel.Blend(probabilities, 1-weight*(shares[0]+shares[1]), weight*shares[0], discriminant)
	kernel.AddScaled(probabilities, weight*shares[1], radial)
}
