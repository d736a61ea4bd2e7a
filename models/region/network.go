package region

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// neighbourShare is how much of a state on a scale spills into the next, and so on from there.
const neighbourShare = 0.5

// spread has each state's pattern over the inputs, of length 1.
var spread = sync.OnceValue(func() nn.Matrix {
	patterns := nn.NewMatrix(canto.StateCount, canto.StateCount)
	for line := range canto.Lines {
		for state := range line.States().All() {
			row := patterns.Row(line.Index(state))
			for other := range line.States().All() {
				if steps := math.Abs(float64(line.Index(other) - line.Index(state))); steps == 0 || line.IsScale() {
					row[line.Index(other)] = float32(math.Pow(neighbourShare, steps))
				}
			}
			kernel.Affine(row, 1/float32(math.Sqrt(float64(kernel.Dot(row, row)))), row, 0)
		}
	}
	return patterns
})

// encode sets the inputs for a coding. A coded line gives its pattern less the usual one, and any other
// gives zeros. The whole is scaled so that few lines drive the hidden units as hard as many.
func encode(inputs []float32, coding *canto.Coding, usual []float32) {
	clear(inputs)
	patterns, lines := spread(), 0
	for line := range canto.Lines {
		if coding[line] == 0 {
			continue
		}
		lines++
		first := line.Index(0)
		own := inputs[first : first+line.States().Len()]
		for i := range own {
			own[i] = -usual[first+i]
		}
		for state := range coding[line].All() {
			for i, value := range patterns.Row(line.Index(state))[first:][:len(own)] {
				own[i] += value
			}
		}
	}
	kernel.Affine(inputs, float32(math.Sqrt(canto.LineCount/float64(max(lines, 3)))), inputs, 0)
}

// network has one hidden layer, and an output layer for each level of grouping: regions, and finer
// groups within them. A region is many styles, which the finer levels keep apart.
type network struct {
	*design
	usual   *nn.Param // the mean input of the training songs
	hidden  *nn.Dense
	dropout nn.Dropout
	levels  []*nn.Dense
	place   *nn.Dense // for training alone: guessing a society's position teaches the hidden units geography

	inputs nn.Matrix
}

// design is what a weights file says of its network.
type design struct {
	Labels []string     `json:"labels"`
	Places [][2]float64 `json:"places,omitempty"` // latitude and longitude of each label
	Lines  []canto.Line `json:"lines"`            // those that it learnt
	Hidden int          `json:"hidden"`
	// Levels has, for each level, the label that each of its groups belongs to.
	Levels [][]int `json:"levels"`
	// Temperatures calibrate the answers for each of calibratedSizes.
	Temperatures [len(calibratedSizes)]float32 `json:"temperatures"`
}

// calibratedSizes are numbers of lines.
var calibratedSizes = [...]int{1, 5, 17, canto.LineCount}

func newNetwork(p *nn.Params, d *design) *network {
	n := &network{
		design: d,
		usual:  p.Add("usual", 1, canto.StateCount, nil),
		hidden: nn.NewDense(p, "hidden", canto.StateCount, d.Hidden, nn.ReLU),
		place:  nn.NewDense(p, "place", d.Hidden, 3, nn.Linear),
	}
	for i, groups := range d.Levels {
		// Spare units round the width up to one that the vector code is quick at.
		n.levels = append(n.levels, nn.NewDense(p, "level"+strconv.Itoa(i), d.Hidden, (len(groups)+15)/16*16, nn.Linear))
	}
	return n
}

// activate returns the hidden units' activities, a row for each coding. Only training gives a random source.
func (n *network) activate(codings []canto.Coding, random *rand.Rand) nn.Matrix {
	n.inputs.Resize(len(codings), canto.StateCount)
	for i := range codings {
		encode(n.inputs.Row(i), &codings[i], n.usual.Value.Data)
	}
	return n.dropout.Forward(n.hidden.Forward(n.inputs), random)
}

// logits returns the logarithm of each label's probability, before calibration: the mean over
// the levels of what their groups add up to.
func (n *network) logits(codings []canto.Coding) nn.Matrix {
	hidden := n.activate(codings, nil)
	sums := nn.NewMatrix(len(codings), len(n.Labels))
	for level, groups := range n.Levels {
		outputs := n.levels[level].Forward(hidden)
		for i := range codings {
			shares, sum := outputs.Row(i)[:len(groups)], sums.Row(i)
			nn.Softmax(shares, shares, 1)
			for group, label := range groups {
				sum[label] += shares[group]
			}
		}
	}
	kernel.Affine(sums.Data, 1/float32(len(n.Levels)), sums.Data, 1e-9)
	kernel.Log(sums.Data, sums.Data)
	return sums
}

// temperature interpolates for a number of lines, which is at least 1.
func (d *design) temperature(lines int) float32 {
	above, _ := slices.BinarySearch(calibratedSizes[1:], lines)
	low, high := calibratedSizes[above], calibratedSizes[above+1]
	share := float32(lines-low) / float32(high-low)
	return (1-share)*d.Temperatures[above] + share*d.Temperatures[above+1]
}
