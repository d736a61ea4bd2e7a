package melody

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/models/nn"
)

// A tune grows less surprising as it repeats itself, so it is compared with as
// many notes of each training tune: LeastNotes, twice that, and so on.
const (
	LeastNotes = 8
	lengths    = 8
	quantiles  = 51
)

// A corpus holds, for each length, the quantiles of the training tunes' mean surprise.
type corpus struct {
	Surprise [lengths][quantiles]float32 `json:"surprise"`
}

func describeCorpus(weights *nn.Params, tunes []Tune) (c corpus) {
	f := newFollower(weights)
	f.PitchOnly = true
	var means [lengths][]float64
	for _, tune := range tunes {
		bits := f.surprises(tune.Notes)
		for i := range means {
			opening := bits[:min(LeastNotes<<i-1, len(bits))]
			means[i] = append(means[i], floats.Sum(opening)/float64(len(opening)))
		}
	}
	for i := range means {
		slices.Sort(means[i])
		for q := range quantiles {
			c.Surprise[i][q] = float32(stat.Quantile(float64(q)/(quantiles-1), stat.LinInterp, means[i], nil))
		}
	}
	return c
}

func (c *corpus) check() error {
	for _, row := range c.Surprise {
		if !slices.IsSorted(row[:]) || row[quantiles-1] <= 0 {
			return errors.New("the model's table of typicality is missing or out of order")
		}
	}
	return nil
}

// Typicality returns the percentage of training tunes that are more surprising,
// over as many notes, than one with this mean surprise in bits.
func (m *Model) Typicality(bits float64, notes int) float64 {
	place := min(max(math.Log2(float64(notes)/LeastNotes), 0), lengths-1)
	shorter := min(int(place), lengths-2)
	share := place - float64(shorter)
	return 100 * (1 - (1-share)*rank(&m.corpus.Surprise[shorter], bits) - share*rank(&m.corpus.Surprise[shorter+1], bits))
}

// rank returns the share of a distribution that lies below a value.
func rank(table *[quantiles]float32, value float64) float64 {
	i, _ := slices.BinarySearch(table[:], float32(value))
	switch i {
	case 0:
		return 0
	case quantiles:
		return 1
	}
	low, high := float64(table[i-1]), float64(table[i])
	return (float64(i-1) + min((value-low)/(high-low), 1)) / (quantiles - 1)
}
