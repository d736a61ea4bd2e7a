package style

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A blend weighs the two judges' logits, which also calibrates them. For the
// passage network and then the profile model, it holds the logarithm of the
// weight at 256 notes, and how that grows with the logarithm of the notes heard.
type blend [4]float64

// usualBlend is where fitting starts, and what little data leaves it near.
var usualBlend = blend{-0.5, -0.3, -0.2, 0.7}

func (b *blend) weights(notes float32) (passages, profile float32) {
	length := min(math.Log2(float64(notes)/256), 3) / 4
	return float32(math.Exp(b[0] + b[1]*length)), float32(math.Exp(b[2] + b[3]*length))
}

// apply sets dst to the blended logits from first on.
func (b *blend) apply(dst []float32, o opinion, first int) {
	passages, profile := b.weights(o.notes)
	kernel.Affine(dst, passages, o.passages[first:], 0)
	kernel.AddScaled(dst, profile, o.profile[first:])
}

// A trial is what a model made of a piece that it had not learnt from.
type trial struct {
	piece *Piece
	whole opinion
	parts []opinion // of stretches of several lengths
}

// try hears a piece whole, and in growing stretches from three places.
func (m *Model) try(piece *Piece) trial {
	const shortest, longest = 16, 512
	t := trial{piece: piece}
	for third := range 3 {
		notes := piece.Notes
		if third > 0 {
			notes = notes[len(notes)*third/3:]
			notes = notes[:min(len(notes), longest)]
		}
		h, heard, next := m.NewHearing(0), 0, shortest
		for change := range features.NoteChanges(changes(notes)) {
			if h.Hear(change); change.Kind != features.Struck {
				continue
			}
			if heard++; heard == next && heard <= longest {
				t.parts, next = append(t.parts, h.opinion()), 2*next
			}
		}
		if third == 0 {
			t.whole = h.opinion()
		}
	}
	return t
}

// calibrate fits each question's blend to the trials.
func (d *Design) calibrate(trials []trial) {
	for i := range d.Questions {
		q := &d.Questions[i]
		first, _ := d.columns(i)
		labels, logits := make([]int, len(trials)), make([]float32, len(q.Labels))
		for k, t := range trials {
			labels[k] = slices.Index(q.Labels, t.piece.Answers[i])
		}
		loss := func(x []float64) float64 {
			const caution = 2 // how many pieces' worth of evidence it takes to leave the usual blend
			total := caution * math.Pow(floats.Distance(x, usualBlend[:], 2), 2)
			for k, t := range trials {
				if label := labels[k]; label != nn.Ignore {
					total += t.loss((*blend)(x), logits, first, label)
				}
			}
			return total
		}
		q.Blend = usualBlend
		if best, err := optimize.Minimize(optimize.Problem{Func: loss}, usualBlend[:], &optimize.Settings{FuncEvaluations: 200}, nil); err == nil {
			q.Blend = blend(best.X)
		}
	}
}

// loss returns the cross-entropy of a trial. The whole counts for as much as three parts.
func (t *trial) loss(b *blend, logits []float32, first, label int) float64 {
	of := func(o opinion) float64 {
		b.apply(logits, o, first)
		right := float64(logits[label])
		return nn.Softmax(logits, logits, 1) - right
	}
	total := of(t.whole)
	for _, part := range t.parts {
		total += of(part) / 3
	}
	return total
}
