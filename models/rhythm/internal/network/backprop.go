package network

import (
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// Labels are an onset's classes, in the order of [decode.Activation.Heads]. Any may be nn.Ignore.
type Labels [5]int

// An Example is a passage with labels for each onset.
type Example struct {
	Onsets []inputs.Onset
	Labels []Labels
}

// The weights of the losses: of each head, and of the causal outputs beside those with look-ahead.
var headWeights = [len(Labels{})]float32{1, 0.5, 1, 0.3, 0.3}

const liveWeight = 0.6

// Backprop computes a network's loss and gradients.
type Backprop struct {
	*Network
	Dropout float64    // of the inputs
	Rand    *rand.Rand // decides it; nil means none

	dropCausal, dropAhead       nn.Dropout
	labels                      []Labels
	dLive, dFile, dLater, mixed nn.Matrix
}

// Loss returns the weighted cross-entropy of a batch, summed over its onsets, and their number. With learn set, it
// adds to the gradients.
func (b *Backprop) Loss(batch []Example, learn bool) (loss, count float64) {
	var lengths []int
	b.labels = b.labels[:0]
	for _, example := range batch {
		lengths, b.labels = append(lengths, len(example.Onsets)), append(b.labels, example.Labels...)
	}
	rows, s := len(b.labels), b.shape
	b.resize(rows)
	first := 0
	for _, example := range batch {
		end := first + len(example.Onsets)
		inputs.Encode(b.causal.Slice(first, end), b.ahead.Slice(first, end), example.Onsets)
		first = end
	}
	b.dropCausal.Rate, b.dropAhead.Rate = b.Dropout, b.Dropout
	embedded := b.embedding.Forward(b.dropCausal.Forward(b.causal, b.Rand))
	earlier := b.forward.Forward(embedded, lengths, nil)
	b.joined.Join(embedded, earlier, b.dropAhead.Forward(b.ahead, b.Rand))
	b.mixed.Join(b.mixer.Forward(b.joined))
	slices.Reverse(lengths)
	later := reverse(b.backward.Forward(reverse(b.mixed), lengths, nil))
	b.both.Join(earlier, later)
	loss = b.crossEntropy(&b.dLive, b.liveHead.Forward(earlier), liveWeight) +
		b.crossEntropy(&b.dFile, b.fileHead.Forward(b.both), 1)
	if !learn {
		return loss, float64(rows)
	}

	dBoth := b.fileHead.Backward(b.dFile)
	b.dLater.Columns(dBoth, s.Forward, dBoth.Cols)
	dJoined := b.mixer.Backward(reverse(b.backward.Backward(reverse(b.dLater))))
	dEarlier := b.liveHead.Backward(b.dLive)
	kernel.AddBlock(dEarlier.Data, s.Forward, dBoth.Data, dBoth.Cols, rows, s.Forward)
	kernel.AddBlock(dEarlier.Data, s.Forward, dJoined.Data[s.Embedding:], dJoined.Cols, rows, s.Forward)
	dEmbedded := b.forward.Backward(dEarlier)
	kernel.AddBlock(dEmbedded.Data, s.Embedding, dJoined.Data, dJoined.Cols, rows, s.Embedding)
	b.embedding.Learn(dEmbedded)
	return loss, float64(rows)
}

func (b *Backprop) crossEntropy(grad *nn.Matrix, logits nn.Matrix, weight float32) (loss float64) {
	grad.Reset(logits.Rows, logits.Cols)
	heads := new(decode.Activation).Heads()
	for row, labels := range b.labels {
		x, dx := logits.Row(row), grad.Row(row)
		for h, label := range labels {
			size, factor := len(heads[h]), weight*headWeights[h]
			if label != nn.Ignore {
				loss += float64(factor) * (nn.Softmax(dx[:size], x[:size], 1) - float64(x[label]))
				dx[label]--
				kernel.Affine(dx[:size], factor, dx, 0)
			}
			x, dx = x[size:], dx[size:]
		}
	}
	return loss
}
