package melody

import (
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// gapWeight is how much the next gap counts in the loss, beside the next pitch.
const gapWeight = 0.3

// A learner runs batches of tunes forward and backward through a network.
type learner struct {
	*network
	inputDrop, outputDrop     nn.Dropout
	history                   *history
	played                    []Note
	lengths                   []int
	dHidden, dControls, dKeys nn.Matrix
}

func newLearner(p *nn.Params) *learner {
	return &learner{network: newNetwork(p), history: new(history), inputDrop: nn.Dropout{Rate: 0.1}, outputDrop: nn.Dropout{Rate: 0.15}}
}

// randomPlaying varies the tempo of every tune, and loosens the timing of most.
func randomPlaying(rng *rand.Rand) Playing {
	p := Playing{Speed: math.Exp2(rng.Float64() - 0.5)}
	if rng.Float64() < 0.6 {
		p.Jitter = 0.03 * rng.Float64()
	}
	if rng.Float64() < 0.25 {
		p.Drift = 0.06 * rng.Float64()
	}
	return p
}

// learn adds the gradients of a batch, and returns its loss in nats and its number of forecasts.
func (l *learner) learn(tunes [][]Note, rng *rand.Rand) (loss, count float64) {
	l.bags.Reset()
	l.played, l.lengths = l.played[:0], l.lengths[:0]
	for _, tune := range tunes {
		first := len(l.played)
		l.played = randomPlaying(rng).Play(l.played, tune[:len(tune)-1], rng)
		l.lengths = append(l.lengths, len(tune)-1)
		*l.history = history{}
		for _, note := range l.played[first:] {
			l.history.add(note)
			l.history.encode(&l.bags)
		}
	}
	inputs := l.inputDrop.Forward(l.embedding.Forward(&l.bags), rng)
	hidden := l.outputDrop.Forward(l.lstm.Forward(inputs, l.lengths, nil), rng)
	l.dHidden.Resize(hidden.Rows, hidden.Cols)
	first := 0
	for i, tune := range tunes {
		end := first + l.lengths[i]
		loss += l.score(tune, l.played[first:end], l.control.Forward(hidden.Slice(first, end)))
		copy(l.dHidden.Slice(first, end).Data, l.control.Backward(l.dControls).Data)
		first = end
	}
	l.embedding.Learn(l.inputDrop.Backward(l.lstm.Backward(l.outputDrop.Backward(l.dHidden))))
	return loss, float64(hidden.Rows)
}

// score sets dControls for one tune. The network hears the notes as played, and
// is to foretell the rhythm as written.
func (l *learner) score(written, played []Note, settings nn.Matrix) (loss float64) {
	h, s := l.history, l.scorer
	*h = history{}
	l.dControls.Reset(settings.Rows, settings.Cols)
	l.dKeys.Reset(settings.Rows, keySize) // the last note first
	lastGap := usualGap
	for i, note := range played {
		c, d := splitControls(settings.Row(i)), splitControls(l.dControls.Row(i))
		h.add(note)
		h.tally.findKey()
		s.scorePitches(h, &c)
		s.scoreGaps(h, &c)
		gap := boundGap(written[i+1].Time - written[i].Time)
		loss += crossEntropy(d.intervals, s.pitchLogits[:], candidateOf(int(written[i+1].Pitch)-h.pitch), 1)
		loss += crossEntropy(d.gaps, s.gapLogits[:], gapClassOf(gap/lastGap), gapWeight)
		s.backward(h, &c, &d)
		lastGap = gap
		s.attention.addKeyGradients(l.dKeys.Slice(len(played)-i, len(played)), h, c.queries)
	}
	for i := range played {
		copy(splitControls(l.dControls.Row(i)).key, l.dKeys.Row(len(played)-1-i))
	}
	return loss
}

func crossEntropy(grad, logits []float32, class int, weight float32) float64 {
	loss := nn.Softmax(grad, logits, 1) - float64(logits[class])
	grad[class]--
	kernel.Affine(grad, weight, grad, 0)
	return float64(weight) * loss
}
