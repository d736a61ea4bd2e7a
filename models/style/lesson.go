package style

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A Piece is music to learn from.
type Piece struct {
	Notes     []music.Note // pitched, in onset order; at least one
	Answers   []string     // to each question, or "" where there is none
	Work      string       // shared by the versions of one work, which stay together
	Composer  string       // may be empty
	Performed bool

	profiles [][]float32 // of some excerpts; every fold of a cross-validation shares them
}

// A lesson is pieces made ready for training.
type lesson struct {
	*Design
	pieces  []*Piece
	shares  []float64   // the running sum of each piece's chance to be drawn
	labels  [][]int     // for each question, of each piece
	weights [][]float64 // for each question, of each label
}

func newLesson(d *Design, pieces []*Piece) *lesson {
	l, chances := &lesson{Design: d, pieces: pieces}, chances(pieces)
	l.shares = floats.CumSum(make([]float64, len(pieces)), chances)
	for i, question := range d.Questions {
		labels, drawn := make([]int, len(pieces)), make([]float64, len(question.Labels))
		for k, piece := range pieces {
			if labels[k] = slices.Index(question.Labels, piece.Answers[i]); labels[k] != nn.Ignore {
				drawn[labels[k]] += chances[k]
			}
		}
		l.labels, l.weights = append(l.labels, labels), append(l.weights, question.evenOut(drawn))
	}
	return l
}

// chances draws the main labels equally, and each kind that the gate turns away less. Within a
// label, long pieces count for more, those of large works and prolific
// composers for less, and scores and performances for nearly the same.
func chances(pieces []*Piece) []float64 {
	weights := make([]float64, len(pieces))
	for i, p := range pieces {
		weights[i] = math.Sqrt(float64(min(len(p.Notes), 2000)))
	}
	damp := func(power float64, group func(*Piece) any) {
		totals := map[[2]any]float64{}
		for i, p := range pieces {
			totals[[2]any{p.Answers[0], group(p)}] += weights[i]
		}
		for i, p := range pieces {
			weights[i] /= math.Pow(totals[[2]any{p.Answers[0], group(p)}], power)
		}
	}
	damp(0.25, func(p *Piece) any { return p.Work })
	damp(0.3, func(p *Piece) any { return p.Composer })
	damp(0.8, func(p *Piece) any { return p.Performed })
	damp(1, func(p *Piece) any { return p.Answers[0] == "" && p.Answers[len(p.Answers)-1] == exercise })
	for i, p := range pieces {
		if p.Answers[0] == "" {
			weights[i] *= 0.35
		}
	}
	return weights
}

func (l *lesson) draw(rng *rand.Rand) int {
	return sort.SearchFloat64s(l.shares, rng.Float64()*l.shares[len(l.shares)-1])
}

// sideWeight is what each further question counts for beside the main one.
const sideWeight = 0.2

// A marker scores logits against the labels of the pieces that they are about.
type marker struct {
	*lesson
	smoothing float32 // of the main question's labels
	of        []int   // the piece of each row

	grad, part, partGrad nn.Matrix
	truth                []int
	rowWeights           []float32
}

// mark returns the summed loss and its gradient.
func (m *marker) mark(logits nn.Matrix) (loss float64, grad nn.Matrix) {
	m.grad.Reset(logits.Rows, logits.Cols)
	weight, smoothing := 1.0, m.smoothing
	for question := range m.Questions {
		m.truth, m.rowWeights = m.truth[:0], m.rowWeights[:0]
		for _, piece := range m.of {
			label := m.labels[question][piece]
			m.truth = append(m.truth, label)
			m.rowWeights = append(m.rowWeights, float32(weight*m.weights[question][max(label, 0)]))
		}
		first, end := m.columns(question)
		m.part.Columns(logits, first, end)
		loss += nn.CrossEntropy{Smoothing: smoothing, Weights: m.rowWeights}.Loss(&m.partGrad, m.part, m.truth)
		kernel.AddBlock(m.grad.Data[first:], logits.Cols, m.partGrad.Data, end-first, logits.Rows, end-first)
		weight, smoothing = sideWeight, 0
	}
	return loss, m.grad
}

// evenOut returns a weight for each label that makes up for how often it comes, unless the question is natural.
func (q *Question) evenOut(counts []float64) []float64 {
	const most = 5
	weights, mean := make([]float64, len(counts)), floats.Sum(counts)/float64(len(counts))
	for i, count := range counts {
		if weights[i] = 1; !q.Natural && count > 0 {
			weights[i] = min(mean/count, most)
		}
	}
	return weights
}
