package network

import (
	"math"
	"sync"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// neighbourDecay is the factor by which a state's input falls with each step along an ordinal line.
const neighbourDecay = 0.5

// StateVectors has a row of unit length for each state. It is one-hot, but on an ordinal line it is smoothed over the
// neighbouring states.
var StateVectors = sync.OnceValue(func() nn.Matrix {
	vectors := nn.NewMatrix(canto.StateCount, canto.StateCount)
	for line := range canto.Lines {
		for state := range line.States().All() {
			row := vectors.Row(line.Index(state))
			for other := range line.States().All() {
				steps := math.Abs(float64(line.Index(other) - line.Index(state)))
				if steps == 0 || line.IsOrdinal() {
					row[line.Index(other)] = float32(math.Pow(neighbourDecay, steps))
				}
			}
			kernel.Affine(row, 1/float32(math.Sqrt(float64(kernel.Dot(row, row)))), row, 0)
		}
	}
	return vectors
})

// encode sets the network's inputs for a coding. They are scaled so that their norm does not grow with the number of
// coded lines.
func encode(inputs []float32, coding *canto.Coding, mean []float32) {
	coded := centre(inputs, coding, mean)
	kernel.Affine(inputs, float32(math.Sqrt(canto.LineCount/float64(max(coded, 3)))), inputs, 0)
}

// centre gives a coded line the sum of its states' vectors less the mean, and any other zeros. It counts the former.
func centre(inputs []float32, coding *canto.Coding, mean []float32) (coded int) {
	clear(inputs)
	vectors := StateVectors()
	for line := range canto.Lines {
		if coding[line] == 0 {
			continue
		}
		coded++
		first := line.Index(0)
		lineInputs := inputs[first : first+line.States().Len()]
		for i := range lineInputs {
			lineInputs[i] = -mean[first+i]
		}
		for state := range coding[line].All() {
			for i, value := range vectors.Row(line.Index(state))[first:][:len(lineInputs)] {
				lineInputs[i] += value
			}
		}
	}
	return coded
}
