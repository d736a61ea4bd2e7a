package train

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// noteChanges returns notes as a plugin gets them.
func noteChanges(notes []music.Note) iter.Seq[features.NoteChange] {
	series, _ := features.Extract(features.Block{Events: music.Events(notes, nil)}, features.Notes) // it exists
	return features.NoteChanges(series[0])
}

// A sequence is the tokens of some music, onset by onset.
type sequence struct {
	tokens []tokenizer.Token
	starts []int32 // where each onset's tokens start, and where the last one's end
}

func (s *sequence) reset() { s.tokens, s.starts = s.tokens[:0], append(s.starts[:0], 0) }

func (s *sequence) onsets() int { return len(s.starts) - 1 }

func (s *sequence) onset(i int) []tokenizer.Token { return s.tokens[s.starts[i]:s.starts[i+1]] }

// tokenize replaces the sequence with the tokens of an excerpt.
func (s *sequence) tokenize(e excerpt, c *style.Config) {
	s.reset()
	t := tokenizer.Tokenizer{Expression: c.Expression, Arrangement: c.Arrangement, Beats: e.beats}
	add := func(onset *tokenizer.Onset) {
		if onset != nil {
			s.tokens = append(s.tokens, onset.Tokens...)
			s.starts = append(s.starts, int32(len(s.tokens)))
		}
	}
	for change := range noteChanges(e.notes) {
		add(t.Push(change))
	}
	add(t.Flush())
}

// prefixes is how many examples a window gives: its first third, its first two thirds and the whole.
const prefixes = 3

// A span is the onsets that a prefix adds to the one before, and how many the prefix has in all.
type span struct{ first, end, count int }

// A windowBatch runs the window network forward and backward. The prefixes of a window share their running sums.
type windowBatch struct {
	net               *network.Window
	windows           sequence // all of them, end to end
	spans             []span   // one for each prefix of each window
	embeddings, means nn.Matrix
	sum               []float32
}

func (b *windowBatch) reset() {
	b.windows.reset()
	b.spans = b.spans[:0]
}

// add appends a window of count onsets from first on. It leaves out the fields whose numbers, modulo 64, are bits
// of dropped.
func (b *windowBatch) add(s *sequence, first, count int, dropped uint64) {
	w := &b.windows
	start, kept := w.onsets(), len(w.tokens)
	w.tokens = append(w.tokens, s.tokens[s.starts[first]:s.starts[first+count]]...)
	for i := range count {
		for _, token := range s.onset(first + i) {
			w.tokens[kept] = token
			kept += int(^dropped >> (tokenizer.FieldOf(token) & 63) & 1) // a branch would be mispredicted
		}
		w.starts = append(w.starts, int32(kept))
	}
	w.tokens = w.tokens[:kept]
	length := func(prefix int) int { return (count*prefix + prefixes - 1) / prefixes }
	for i := range prefixes {
		b.spans = append(b.spans, span{start + length(i), start + length(i+1), length(i + 1)})
	}
}

// forward returns a row of logits for each prefix of each window.
func (b *windowBatch) forward(rng *rand.Rand) nn.Matrix {
	b.embeddings.Resize(b.windows.onsets(), len(b.sum))
	b.means.Resize(len(b.spans), len(b.sum))
	for row, span := range b.spans {
		if row%prefixes == 0 {
			clear(b.sum)
		}
		for i := span.first; i < span.end; i++ {
			b.net.Embed(b.embeddings.Row(i), b.windows.onset(i))
			kernel.Add(b.sum, b.sum, b.embeddings.Row(i))
		}
		kernel.Affine(b.means.Row(row), 1/float32(span.count), b.sum, 0)
	}
	return b.net.Forward(b.means, rng)
}

func (b *windowBatch) backward(grad nn.Matrix) {
	grad = b.net.Backward(grad)
	for row, span := range slices.Backward(b.spans) {
		if row%prefixes == prefixes-1 {
			clear(b.sum)
		}
		kernel.AddScaled(b.sum, 1/float32(span.count), grad.Row(row))
		for i := span.first; i < span.end; i++ {
			embedding := b.embeddings.Row(i)
			kernel.ReLUGrad(embedding, b.sum, embedding)
			kernel.AddToRows(b.net.Embeddings.Grad.Data, embedding, b.windows.onset(i))
		}
	}
}
