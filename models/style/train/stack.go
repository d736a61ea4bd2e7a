package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/style"
)

// The shares of held-out music that the stack's thresholds let through: of all music, and of classical for a period.
var (
	musicKept     = style.Threshold{Opening: 0.995, Whole: 0.995}
	classicalKept = style.Threshold{Opening: 0.98, Whole: 0.975}
)

// A stackExample is the stack's inputs for the first notes of a piece, or for the whole.
type stackExample struct {
	inputs []float32
	kind   style.Kind
	notes  int // 0 for the whole
}

// Join gives a model of periods a genre model, and fits the [style.Stack] on the outputs of both. Each piece of the
// genre corpus is heard by a genre model that was trained without its source, unless the main model has learnt it. The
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
				examples = append(examples, stackExamples(model, piece.Notes, kindOf(piece))...)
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
	for i := range min(len(examples)/8, 1000) {
		pattern := exercise.Patterns[i%len(exercise.Patterns)]
		examples = append(examples, stackExamples(model, pattern(rng), style.Pattern)...)
		examples = append(examples, stackExamples(model, exercise.RandomNotes(rng), style.Random)...)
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

// stackExamples runs a model on the first 32, 64, 128 and 256 notes, where there are more, and on them all.
func stackExamples(model *style.Model, notes []music.Note, kind style.Kind) (examples []stackExample) {
	for _, length := range []int{32, 64, 128, 256, 0} {
		if length >= len(notes) {
			continue
		}
		session, part := model.NewSession(0), notes
		if length > 0 {
			part = notes[:length]
		}
		for change := range noteChanges(part) {
			session.Push(change)
		}
		examples = append(examples, stackExample{session.StackInputs(), kind, length})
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
		for _, e := range examples {
			p := stack.Predict(e.inputs)
			loss -= math.Log(float64(p[e.kind])+1e-30) / counts[e.kind]
			p[e.kind]--
			for kind, residual := range p {
				for i, input := range e.inputs {
					grad[kind*width+i] += float64(residual*input) / counts[e.kind]
				}
			}
		}
		return loss
	}
	x := make([]float64, int(style.Kinds)*width)
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return evaluate(make([]float64, len(x)), x) },
		Grad: func(grad, x []float64) { evaluate(grad, x) },
	}
	// A line search may fail near the minimum, and its result is still the best point so far.
	best, _ := optimize.Minimize(problem, x, &optimize.Settings{MajorIterations: 300}, &optimize.BFGS{})
	if best != nil {
		x = best.X
	}
	return stackOf(x)
}
