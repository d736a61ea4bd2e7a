package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style"
)

// A sampler draws pieces for training, and holds their targets.
type sampler struct {
	*style.Config
	pieces       []*Piece
	cumulative   []float64   // the running sum of the pieces' sampling weights
	targets      [][]int     // for each head, each piece's label or nn.Ignore
	classWeights [][]float64 // for each head, of each label
}

func newSampler(c *style.Config, pieces []*Piece) *sampler {
	weights := samplingWeights(pieces, c.IsGenreModel())
	s := &sampler{Config: c, pieces: pieces, cumulative: floats.CumSum(make([]float64, len(pieces)), weights)}
	for i, head := range c.Heads {
		targets, frequencies := make([]int, len(pieces)), make([]float64, len(head.Labels))
		for k, piece := range pieces {
			targets[k] = slices.Index(head.Labels, piece.Labels[i])
			if targets[k] != nn.Ignore {
				frequencies[targets[k]] += weights[k]
			}
		}
		s.targets, s.classWeights = append(s.targets, targets), append(s.classWeights, classWeights(head, frequencies))
	}
	return s
}

// samplingWeights balances the main labels, and gives each kind of outlier 0.35 of a label's weight. Within a label,
// long pieces count for more, those of large works and prolific composers for less, and scores and performances for
// nearly the same in all. Within a genre, only those of large sources count for less. Classical music is the most
// varied, and is drawn more often; class weights make up for that.
func samplingWeights(pieces []*Piece, genres bool) []float64 {
	weights := slices.Repeat([]float64{1}, len(pieces))
	// balance divides each weight by a power of its group's total within the main label.
	balance := func(power float64, group func(*Piece) any) {
		totals := map[[2]any]float64{}
		for i, p := range pieces {
			totals[[2]any{p.Labels[0], group(p)}] += weights[i]
		}
		for i, p := range pieces {
			weights[i] /= math.Pow(totals[[2]any{p.Labels[0], group(p)}], power)
		}
	}
	if genres {
		balance(0.6, func(p *Piece) any { return p.source })
	} else {
		for i, p := range pieces {
			weights[i] = math.Sqrt(float64(min(len(p.Notes), 2000)))
		}
		balance(0.25, func(p *Piece) any { return p.Work })
		balance(0.3, func(p *Piece) any { return p.Composer })
		balance(0.8, func(p *Piece) any { return p.Performed })
	}
	for i, p := range pieces {
		weights[i] *= cmp.Or(p.weight, 1)
	}
	balance(1, func(p *Piece) any { return p.Labels[0] == "" && p.Labels[len(p.Labels)-1] == style.Exercise })
	for i, p := range pieces {
		if p.Labels[0] == "" {
			weights[i] *= 0.35
		} else if genres && p.Labels[0] == style.Classical {
			weights[i] *= 2.5
		}
	}
	return weights
}

func (s *sampler) draw(rng *rand.Rand) int {
	return sort.SearchFloat64s(s.cumulative, rng.Float64()*s.cumulative[len(s.cumulative)-1])
}

// classWeights returns the labels' inverse frequencies, up to 5, or 1 for all if the head is unweighted.
func classWeights(head style.Head, frequencies []float64) []float64 {
	weights, mean := slices.Repeat([]float64{1}, len(frequencies)), floats.Sum(frequencies)/float64(len(frequencies))
	for i, frequency := range frequencies {
		if !head.Unweighted && frequency > 0 {
			weights[i] = min(mean/frequency, 5)
		}
	}
	return weights
}

// auxiliaryWeight multiplies the loss of each head but the main one.
const auxiliaryWeight = 0.2

// A multiHeadLoss is the sum of the heads' class-weighted cross-entropies.
type multiHeadLoss struct {
	*sampler
	smoothing float32 // label smoothing, for the main head alone

	grad, headLogits, headGrad nn.Matrix
}

// loss returns the summed loss and its gradient. Pieces gives the piece that each row of logits is about.
func (l *multiHeadLoss) loss(logits nn.Matrix, pieces []int) (loss float64, grad nn.Matrix) {
	l.grad.Reset(logits.Rows, logits.Cols)
	targets, weights := make([]int, len(pieces)), make([]float32, len(pieces))
	headWeight, smoothing := 1.0, l.smoothing
	for head := range l.Heads {
		for row, piece := range pieces {
			targets[row] = l.targets[head][piece]
			weights[row] = float32(headWeight * l.classWeights[head][max(targets[row], 0)])
		}
		first, end := l.Columns(head)
		l.headLogits.Columns(logits, first, end)
		loss += nn.CrossEntropy{Smoothing: smoothing, Weights: weights}.Loss(&l.headGrad, l.headLogits, targets)
		kernel.AddBlock(l.grad.Data[first:], logits.Cols, l.headGrad.Data, end-first, logits.Rows, end-first)
		headWeight, smoothing = auxiliaryWeight, 0
	}
	return loss, l.grad
}
