package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style"
)

// A heldOut is a model's logits for a piece that it was not trained on.
type heldOut struct {
	piece    *Piece
	whole    style.Logits
	excerpts []style.Logits
	openings int // how many of the excerpts start the piece; they come first
}

// countTruths counts the pieces of each main label.
func countTruths(results []heldOut) map[string]float64 {
	counts := map[string]float64{}
	for _, r := range results {
		counts[r.piece.Labels[0]]++
	}
	return counts
}

// runHeldOut runs a model on a whole piece, and on excerpts of 16, 32... 512 notes from the start of each third.
// The later thirds have the beats of live tracking.
func runHeldOut(model *style.Model, piece *Piece) heldOut {
	const shortest, longest = 16, 512
	r := heldOut{piece: piece}
	for third := range 3 {
		notes, beats := piece.Notes, piece.fileBeats
		if third > 0 {
			notes = notes[len(notes)*third/3:]
			notes, beats = notes[:min(len(notes), longest)], piece.liveBeats
		}
		session, count, next := model.NewSession(0), 0, shortest
		session.SetBeats(beats)
		for change := range noteChanges(notes) {
			session.Push(change)
			if change.Kind == features.Struck {
				count++
			}
			if count == next && count <= longest {
				r.excerpts, next = append(r.excerpts, session.Logits()), 2*next
			}
		}
		if third == 0 {
			r.whole, r.openings = session.Logits(), len(r.excerpts)
		}
	}
	return r
}

// calibrate fits each head's ensemble weights by minimising the cross-entropy, with an L2 penalty towards a prior.
func calibrate(c *style.Config, results []heldOut) {
	const penalty = 2
	prior := style.Ensemble{-0.5, -0.3, -0.2, 0.7}
	for i := range c.Heads {
		head := &c.Heads[i]
		first, _ := c.Columns(i)
		scratch := make([]float32, len(head.Labels))
		problem := optimize.Problem{Func: func(x []float64) float64 {
			total := penalty * math.Pow(floats.Distance(x, prior[:], 2), 2)
			for _, r := range results {
				if label := slices.Index(head.Labels, r.piece.Labels[i]); label != nn.Ignore {
					total += r.loss((*style.Ensemble)(x), scratch, first, label)
				}
			}
			return total
		}}
		head.Ensemble = prior
		best, err := optimize.Minimize(problem, prior[:], &optimize.Settings{FuncEvaluations: 200}, nil)
		if err == nil {
			head.Ensemble = style.Ensemble(best.X)
		}
	}
}

// fitOpeningBias fits the main head's bias for openings, which are plainer than what follows and so sound earlier than
// they are. It is gradient descent on the cross-entropy of the first 32 to 128 notes. The labels count equally.
func fitOpeningBias(c *style.Config, results []heldOut) {
	const steps, rate, penalty = 200, 0.5, 0.05
	head, counts := &c.Heads[0], countTruths(results)
	head.OpeningBias = make([]float32, len(head.Labels))
	for range steps {
		grad := make([]float32, len(head.Labels))
		kernel.AddScaled(grad, penalty, head.OpeningBias)
		for _, r := range results {
			label := slices.Index(head.Labels, r.piece.Labels[0])
			for _, logits := range r.excerpts[:r.openings] {
				if label != nn.Ignore && logits.Notes > 16 && logits.Notes <= 128 {
					p := c.Probabilities(0, logits)
					p[label]--
					weight := float32(1 / (counts[r.piece.Labels[0]] * float64(len(head.Labels))))
					kernel.AddScaled(grad, weight*logits.Opening(), p)
				}
			}
		}
		kernel.AddScaled(head.OpeningBias, -rate, grad)
	}
}

// calibrateGenres fits the ensemble weights of a genre model's heads together with a bias for each label, and then the
// threshold. New sources tend to be taken for the most varied genres, which the bias corrects. The genres count
// equally, and the rejection head keeps the outliers' small share.
func calibrateGenres(c *style.Config, results []heldOut) {
	for i := range c.Heads {
		fitWithBias(c, i, results, i == 0)
	}
	fitRejection(c, results)
}

// fitWithBias minimises a head's mean cross-entropy, with an L2 penalty on the bias. A whole piece counts for as much
// as all its excerpts of 32 to 128 notes.
func fitWithBias(c *style.Config, index int, results []heldOut, balanced bool) {
	const parameters = len(style.Ensemble{})
	head, penalty := &c.Heads[index], 1e-4
	first, _ := c.Columns(index)
	results = where(results, func(r heldOut) bool { return r.piece.Labels[index] != "" })
	counts := map[string]int{}
	for _, r := range results {
		counts[r.piece.Labels[index]]++
	}
	if balanced {
		penalty = 0.05
	}
	type example struct {
		logits style.Logits
		label  int
		weight float64
	}
	var examples []example
	for _, r := range results {
		name, weight := r.piece.Labels[index], 0.5/float64(len(results))
		if balanced {
			weight = 0.5 / float64(counts[name]*len(counts))
		}
		label := slices.Index(head.Labels, name)
		short := where(r.excerpts, func(l style.Logits) bool { return l.Notes > 16 && l.Notes <= 128 })
		examples = append(examples, example{r.whole, label, weight})
		for _, logits := range short {
			examples = append(examples, example{logits, label, weight / float64(len(short))})
		}
	}
	scratch := make([]float32, len(head.Labels))
	loss := func(x []float64) float64 {
		ensemble, bias := (*style.Ensemble)(x), x[parameters:]
		total := penalty * floats.Dot(bias, bias)
		for _, e := range examples {
			ensemble.Combine(scratch, e.logits, first)
			for k := range scratch {
				scratch[k] += float32(bias[k])
			}
			target := float64(scratch[e.label])
			total += e.weight * (nn.Softmax(scratch, scratch, 1) - target)
		}
		return total
	}
	// The loss is in single precision, so the differences need a wide step.
	gradient := func(grad, x []float64) { fd.Gradient(grad, loss, x, &fd.Settings{Formula: fd.Central, Step: 1e-3}) }
	x := make([]float64, parameters+len(head.Labels))
	settings := &optimize.Settings{MajorIterations: 30, GradientThreshold: 1e-4}
	// A line search may fail near the minimum, and its result is still the best point so far.
	if best, _ := optimize.Minimize(optimize.Problem{Func: loss, Grad: gradient}, x, settings, nil); best != nil {
		x = best.X
	}
	head.Ensemble, head.Bias = style.Ensemble(x), nil
	for _, bias := range x[parameters:] {
		head.Bias = append(head.Bias, float32(bias))
	}
}

// loss returns a head's cross-entropy. The whole piece counts for as much as three excerpts.
func (r *heldOut) loss(ensemble *style.Ensemble, scratch []float32, first, label int) float64 {
	crossEntropy := func(logits style.Logits) float64 {
		ensemble.Combine(scratch, logits, first)
		target := float64(scratch[label])
		return nn.Softmax(scratch, scratch, 1) - target
	}
	total := crossEntropy(r.whole)
	for _, excerpt := range r.excerpts {
		total += crossEntropy(excerpt) / 3
	}
	return total
}
