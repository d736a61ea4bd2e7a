package network

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
)

// The classes of the two rejection networks.
const (
	Traditional = iota // the melody of a traditional song, or a texture that is at most a plain accompaniment
	Composed
	Exercise // only of a melody
)

// NotesConfig describes the model for notes.
type NotesConfig struct {
	Inputs int `json:"inputs"`
	Hidden int `json:"hidden"` // units of each network
	// Learnt are the labels that have a class of their own. One more class stands for all the others.
	Learnt []int `json:"learnt"`
	// CodingWeight multiplies the log probabilities from the coding, which are then added to the logits.
	CodingWeight float32 `json:"coding_weight"`
	Temperature  float32 `json:"temperature"`
	// Smoothing is the least share of the probability that is spread over all labels, for unknown traditions.
	Smoothing float32 `json:"smoothing"`
	// Threshold is the least product of the two probabilities of [Traditional] that gets an answer.
	Threshold float32 `json:"threshold"`
}

func (c *NotesConfig) isValid(labels int) bool {
	badLabel := func(label int) bool { return label < 0 || label >= labels }
	return c.Inputs == len(descriptor.All) && c.Temperature > 0 && !slices.ContainsFunc(c.Learnt, badLabel)
}

// Class returns the class that stands for a label.
func (c *NotesConfig) Class(label int) int {
	if class := slices.Index(c.Learnt, label); class >= 0 {
		return class
	}
	return len(c.Learnt)
}

// Prior returns what the coding's log probabilities add to the logit of each class.
func (c *NotesConfig) Prior(coded []float32) []float32 {
	prior := slices.Repeat([]float32{1e-9}, len(c.Learnt)+1)
	for label, logProbability := range coded {
		prior[c.Class(label)] += float32(math.Exp(float64(logProbability)))
	}
	kernel.Log(prior, prior)
	kernel.Affine(prior, c.CodingWeight, prior, 0)
	return prior
}

// Probabilities turns the logits of the classes into probabilities of the labels. The coding's log probabilities
// divide the last class among its labels. The less probably traditional the music is, the more is spread over all.
func (c *NotesConfig) Probabilities(logits, coded []float32, traditional float32) []float32 {
	classes, totals := make([]float32, len(logits)), make([]float32, len(logits))
	nn.Softmax(classes, logits, c.Temperature)
	probabilities := make([]float32, len(coded))
	kernel.Exp(probabilities, coded)
	for label, probability := range probabilities {
		totals[c.Class(label)] += probability
	}
	for label := range probabilities {
		probabilities[label] *= classes[c.Class(label)] / totals[c.Class(label)]
	}
	kept := (1 - c.Smoothing) * float32(math.Sqrt(float64(traditional)))
	// The sum is under 1 if every label is learnt.
	kernel.Affine(probabilities, kept/kernel.Sum(probabilities), probabilities, (1-kept)/float32(len(coded)))
	return probabilities
}

// A Classifier is a network with one hidden layer, on a range of standardised features.
type Classifier struct {
	First, End     int // the range
	Mean, Scale    *nn.Param
	ClassMeans     *nn.Param // of the standardised features, with a row for each class
	Hidden, Output *nn.Dense

	inputs nn.Matrix
}

func newClassifier(p *nn.Params, name string, first, end, hidden, classes int) *Classifier {
	width := end - first
	return &Classifier{
		First: first, End: end, Mean: p.Add(name+".mean", 1, width, nil), Scale: p.Add(name+".scale", 1, width, nil),
		ClassMeans: p.Add(name+".class_means", classes, width, nil),
		Hidden:     nn.NewDense(p, name+".hidden", width, hidden, nn.ReLU),
		Output:     nn.NewDense(p, name+".output", hidden, classes, nn.Linear),
	}
}

// NewRegions builds the network over [NotesConfig.Learnt] and the rest.
func NewRegions(p *nn.Params, c *NotesConfig) *Classifier {
	return newClassifier(p, "notes.regions", 0, descriptor.First(descriptor.Repetition), c.Hidden, len(c.Learnt)+1)
}

// NewMelody builds the network that tells a traditional melody from a composed one and from an exercise.
func NewMelody(p *nn.Params, c *NotesConfig) *Classifier {
	return newClassifier(p, "notes.melody", 0, descriptor.First(descriptor.Texture), c.Hidden, Exercise+1)
}

// NewTexture builds the network that tells a plain accompaniment, or none, from composed parts.
func NewTexture(p *nn.Params, c *NotesConfig) *Classifier {
	return newClassifier(p, "notes.texture", descriptor.First(descriptor.Texture), c.Inputs, c.Hidden, Composed+1)
}

// Standardise returns the inputs for each piece's features.
func (c *Classifier) Standardise(batch ...[]float32) nn.Matrix {
	c.inputs.Resize(len(batch), c.End-c.First)
	for i, values := range batch {
		row := c.inputs.Row(i)
		copy(row, values[c.First:c.End])
		kernel.AddScaled(row, -1, c.Mean.Value.Data)
		kernel.Mul(row, row, c.Scale.Value.Data)
	}
	return c.inputs
}

// Logits returns a row for each piece's features.
func (c *Classifier) Logits(batch ...[]float32) nn.Matrix {
	return c.Output.Forward(c.Hidden.Forward(c.Standardise(batch...)))
}

// Probabilities returns those of one piece. They hold until the next call.
func (c *Classifier) Probabilities(values []float32) []float32 {
	logits := c.Logits(values).Data
	nn.Softmax(logits, logits, 1)
	return logits
}

// Notes is the model for notes.
type Notes struct{ Regions, Melody, Texture *Classifier }

// NewNotes builds it on the parameters.
func NewNotes(p *nn.Params, c *NotesConfig) *Notes {
	return &Notes{NewRegions(p, c), NewMelody(p, c), NewTexture(p, c)}
}

// Traditional returns the probability that both the melody and the texture are traditional.
func (n *Notes) Traditional(values []float32) float32 {
	return n.Melody.Probabilities(values)[Traditional] * n.Texture.Probabilities(values)[Traditional]
}
