package style

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Logits are the two classifiers' outputs for some notes, for all heads.
type Logits struct {
	Notes             float32
	Window, Histogram []float32
}

// Opening returns the share of the notes that are among the first [OpeningNotes].
func (l Logits) Opening() float32 { return min(OpeningNotes/l.Notes, 1) }

// An Ensemble weights the two classifiers' logits, and so also does temperature scaling. Each weight is log-linear in
// the logarithm of the number of notes, up to 2,048. The four numbers are the window network's log weight at 256 notes
// and its slope, then the same for the histogram model.
type Ensemble [4]float64

// Combine sets dst to the weighted sum of the logits, from column first on.
func (e *Ensemble) Combine(dst []float32, logits Logits, first int) {
	length := min(math.Log2(float64(logits.Notes)/256), 3) / 4
	kernel.Affine(dst, float32(math.Exp(e[0]+e[1]*length)), logits.Window[first:], 0)
	kernel.AddScaled(dst, float32(math.Exp(e[2]+e[3]*length)), logits.Histogram[first:])
}

// Probabilities returns a head's posterior.
func (c *Config) Probabilities(head int, logits Logits) []float32 {
	first, end := c.Columns(head)
	p := make([]float32, end-first)
	c.Heads[head].Ensemble.Combine(p, logits, first)
	if bias := c.Heads[head].Bias; bias != nil {
		kernel.Add(p, p, bias)
	}
	if bias := c.Heads[head].OpeningBias; bias != nil {
		kernel.AddScaled(p, logits.Opening(), bias)
	}
	nn.Softmax(p, p, 1)
	return p
}

// mixUniform mixes probabilities with the uniform distribution, which gets a share.
func mixUniform(p []float32, share float32) { kernel.Affine(p, 1-share, p, share/float32(len(p))) }

func argmax(p []float32) int { return slices.Index(p, slices.Max(p)) }
