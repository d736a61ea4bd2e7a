package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style"
)

// The shares of held-out music that the stack's thresholds let through: of all music, and of classical for a period.
// The stack has learnt from that music, so it keeps a little less of any other.
var (
	musicKept     = style.Threshold{Opening: 0.995, Whole: 0.995}
	classicalKept = style.Threshold{Opening: 0.98, Whole: 0.985}
)

// surelyMistaken is the share of other music's excerpts that the stack is sure to have a period.
const surelyMistaken = 0.03

// A stackExample is the stack's inputs for the first notes of a piece, or for the whole.
type stackExample struct {
	inputs []float32
	kind   style.Kind
	notes  int // how many of the first; 0 for the whole, and -1 for a later excerpt
}

// Join gives a model of periods a genre model, and fits the [style.Stack] on the outputs of both. Each piece of the
// genre corpus is scored by a genre model that was trained without its source, unless the main model has learnt it. The
// other examples are the accompaniments for validation, and new exercises.
func Join(ctx context.Context, main *style.Model, learnt []*Piece, g *GenreModels, seed uint64) (*style.Model, error) {
	seen := map[string]bool{}
	for _, piece := range learnt {
		seen[fingerprint(piece.Notes)] = true
	}
	var examples []stackExample
	for fold, genre := range g.folds {
		model, err := main.WithGenre(genre)
		if err != nil {
			return nil, err
		}
		for _, piece := range slices.Concat(g.corpus.sourcesOf(fold), where(g.corpus.Valid, isAccompaniment)) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if !seen[fingerprint(piece.Notes)] {
				examples = append(examples, stackExamples(model, piece, kindOf(piece))...)
			}
		}
	}
	if len(examples) == 0 {
		return nil, errors.New("the genres need some pieces that are not among those of the periods")
	}
	model, err := main.WithGenre(g.all)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 4))
	for i := range min(len(examples)/11, 1000) {
		pattern := exercise.Patterns[i%len(exercise.Patterns)]
		examples = append(examples, stackExamples(model, &Piece{Notes: pattern(rng)}, style.Pattern)...)
		examples = append(examples, stackExamples(model, &Piece{Notes: exercise.RandomNotes(rng)}, style.Random)...)
	}
	model.Stack = fitStack(examples)
	return model, nil
}

func kindOf(piece *Piece) style.Kind {
	switch piece.Labels[0] {
	case style.Classical:
		return style.ClassicalMusic
	case style.Hymn:
		return style.HymnMusic
	}
	return style.OtherMusic
}

// stackExamples runs a model on the first 32, 64, 128 and 256 notes, where there are more, on them all, and on 64 from
// the start of each later third.
func stackExamples(model *style.Model, piece *Piece, kind style.Kind) (examples []stackExample) {
	add := func(first, end, notes int) {
		session := model.NewSession(0)
		for change := range noteChanges(piece.Notes[first:end]) {
			session.Push(change)
		}
		strokes := sort.SearchFloat64s(piece.drums, piece.Notes[end-1].Start)
		if first > 0 {
			strokes -= sort.SearchFloat64s(piece.drums, piece.Notes[first].Start)
		}
		session.PushDrums(strokes)
		examples = append(examples, stackExample{session.StackInputs(), kind, notes})
	}
	all := len(piece.Notes)
	add(0, all, 0)
	for length := 32; length <= 256 && length < all; length *= 2 {
		add(0, length, length)
	}
	for third := 1; third < 3 && all >= 3*style.OpeningNotes; third++ {
		add(all*third/3, all*third/3+style.OpeningNotes, -1)
	}
	return examples
}

// fitStack fits the weights, and then the thresholds on openings of 64 notes and on whole pieces.
func fitStack(examples []stackExample) *style.Stack {
	stack := fitStackWeights(examples)
	threshold := func(
		kept style.Threshold, score func(style.Posterior) float32, kinds ...style.Kind,
	) style.Threshold {
		scores := map[int][]float32{}
		for _, e := range examples {
			if slices.Contains(kinds, e.kind) {
				scores[e.notes] = append(scores[e.notes], score(stack.Predict(e.inputs)))
			}
		}
		return style.Threshold{
			Opening: reachedBy(kept.Opening, scores[style.OpeningNotes]), Whole: reachedBy(kept.Whole, scores[0]),
		}
	}
	stack.Music = threshold(musicKept, style.Posterior.Music, style.ClassicalMusic, style.HymnMusic, style.OtherMusic)
	stack.Classical = threshold(classicalKept, style.Posterior.Classical, style.ClassicalMusic)
	var others []float32
	for _, e := range examples {
		if e.kind == style.OtherMusic && e.notes > 0 {
			others = append(others, stack.Predict(e.inputs).HasPeriod())
		}
	}
	stack.Sure = reachedBy(surelyMistaken, others)
	return stack
}

// fitStackWeights minimises the cross-entropy with an L2 penalty. Class weights make the kinds count equally.
func fitStackWeights(examples []stackExample) *style.Stack {
	const penalty = 1e-3
	var counts [style.Kinds]float64
	for _, e := range examples {
		counts[e.kind]++
	}
	width := len(examples[0].inputs)
	stackOf := func(x []float64) *style.Stack {
		var stack style.Stack
		for i, weight := range x {
			stack.Weights[i/width] = append(stack.Weights[i/width], float32(weight))
		}
		return &stack
	}
	// evaluate returns the loss, and sets grad to its gradient.
	evaluate := func(grad, x []float64) float64 {
		floats.ScaleTo(grad, penalty, x)
		stack, loss := stackOf(x), penalty/2*floats.Dot(x, x)
		sums := make([]float32, len(x))
		for _, e := range examples {
			p := stack.Predict(e.inputs)
			loss -= math.Log(float64(p[e.kind])+1e-30) / counts[e.kind]
			p[e.kind]--
			for kind, residual := range p {
				kernel.AddScaled(sums[kind*width:][:width], residual/float32(counts[e.kind]), e.inputs)
			}
		}
		for i, sum := range sums {
			grad[i] += float64(sum)
		}
		return loss
	}
	x := make([]float64, int(style.Kinds)*width)
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return evaluate(make([]float64, len(x)), x) },
		Grad: func(grad, x []float64) { evaluate(grad, x) },
	}
	// A line search may fail near the minimum, and its result is still the best point so far.
	best, _ := optimize.Minimize(problem, x, &optimize.Settings{MajorIterations: 500}, &optimize.BFGS{})
	if best != nil {
		x = best.X
	}
	return stackOf(x)
}
