// Package network has the region model's classifiers, which inference and training share.
package network

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// Kind identifies the region model's weights files.
const Kind = "region"

// CalibratedSizes are the numbers of coded lines that each have a softmax temperature.
var CalibratedSizes = [...]int{1, 5, 17, canto.LineCount}

// Config is the metadata of a weights file.
type Config struct {
	Labels []string     `json:"labels"`
	Places [][2]float64 `json:"places,omitempty"` // latitude and longitude of each label
	Lines  []canto.Line `json:"lines"`            // those that it was trained on
	Hidden int          `json:"hidden"`
	// Heads has, for each classification head, the label that each of its classes belongs to.
	Heads        [][]int                       `json:"levels"`
	Temperatures [len(CalibratedSizes)]float32 `json:"temperatures"`

	Prototypes *PrototypeConfig `json:"prototypes,omitempty"` // nil if the songs had no finer classes
	Notes      *NotesConfig     `json:"notes,omitempty"`      // nil if it was trained on no tunes
}

// IsValid reports whether the fields agree with each other and with the code book.
func (c *Config) IsValid() bool {
	badLabel := func(label int) bool { return label < 0 || label >= len(c.Labels) }
	badLine := func(line canto.Line) bool { return line < 1 || line > canto.LineCount }
	if c.Notes != nil && !c.Notes.isValid(len(c.Labels)) {
		return false
	}
	return len(c.Heads) > 0 && len(c.Heads[0]) == len(c.Labels) && slices.Min(c.Temperatures[:]) > 0 &&
		!slices.ContainsFunc(slices.Concat(c.Heads...), badLabel) && !slices.ContainsFunc(c.Lines, badLine)
}

// Temperature interpolates the softmax temperature for a number of coded lines, which is at least 1.
func (c *Config) Temperature(lines int) float32 {
	i, _ := slices.BinarySearch(CalibratedSizes[1:], lines)
	low, high := CalibratedSizes[i], CalibratedSizes[i+1]
	share := float32(lines-low) / float32(high-low)
	return (1-share)*c.Temperatures[i] + share*c.Temperatures[i+1]
}

// Network has one hidden layer and a hierarchy of classification heads: the first over the labels, and the others
// over finer classes within them, such as societies. The finer heads keep a region's many styles apart.
type Network struct {
	Config     *Config
	InputMean  *nn.Param // over the training songs
	Hidden     *nn.Dense
	Dropout    nn.Dropout
	Heads      []*nn.Dense
	PlaceHead  *nn.Dense   // regresses the society's position, as an auxiliary task in training
	Prototypes *Prototypes // further members of the ensemble, or nil

	inputs nn.Matrix
}

// New builds a network on the parameters.
func New(p *nn.Params, c *Config) *Network {
	n := &Network{
		Config:    c,
		InputMean: p.Add("usual", 1, canto.StateCount, nil),
		Hidden:    nn.NewDense(p, "hidden", canto.StateCount, c.Hidden, nn.ReLU),
		PlaceHead: nn.NewDense(p, "place", c.Hidden, 3, nn.Linear),
	}
	for i, classes := range c.Heads {
		width := (len(classes) + 15) / 16 * 16 // padded for the vector kernels
		n.Heads = append(n.Heads, nn.NewDense(p, "level"+strconv.Itoa(i), c.Hidden, width, nn.Linear))
	}
	if c.Prototypes != nil {
		n.Prototypes = NewPrototypes(p, c)
	}
	return n
}

// Embed returns the hidden activations, a row for each coding. A random source turns dropout on.
func (n *Network) Embed(batch []canto.Coding, random *rand.Rand) nn.Matrix {
	n.inputs.Resize(len(batch), canto.StateCount)
	for i := range batch {
		encode(n.inputs.Row(i), &batch[i], n.InputMean.Value.Data)
	}
	return n.Dropout.Forward(n.Hidden.Forward(n.inputs), random)
}

// Logits returns each label's log probability before temperature scaling. The heads are an ensemble: each one's
// probabilities are summed by label, and the sums are averaged.
func (n *Network) Logits(coding canto.Coding) []float32 {
	hidden := n.Embed([]canto.Coding{coding}, nil)
	sums := make([]float32, len(n.Config.Labels))
	for head, labels := range n.Config.Heads {
		probabilities := n.Heads[head].Forward(hidden).Data[:len(labels)]
		nn.Softmax(probabilities, probabilities, 1)
		for class, label := range labels {
			sums[label] += probabilities[class]
		}
	}
	kernel.Affine(sums, 1/float32(len(n.Heads)), sums, 0)
	if n.Prototypes != nil {
		n.Prototypes.mix(sums, coding, n.InputMean.Value.Data)
	}
	kernel.Affine(sums, 1, sums, 1e-9)
	kernel.Log(sums, sums)
	return sums
}
