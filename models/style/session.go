package style

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// A Session holds the state for one piece.
type Session struct {
	tokenizer   tokenizer.Tokenizer
	main, genre *classifier // the second is nil without a genre model
}

// A classifier runs one model's ensemble on a session's onsets.
type classifier struct {
	model     *Model
	memory    float32
	window    *network.Window
	histogram *network.Histogram
	finished  accumulator // of the onsets that have ended
	all       accumulator // the same with the open onset, as of the last call to logits
	embedding []float32   // scratch space
}

// An accumulator holds the sums over onsets that the classifiers need.
type accumulator struct {
	notes        float32
	counts       []float32   // the token histogram
	pitchClasses [12]float32 // the histogram of the notes' pitch classes
	logits       []float32   // the sum of the finished windows' logits, each times its number of onsets
	onsets       float32     // in those windows
	pooled       []float32   // the sum of the embeddings in the open window
	pending      int         // how many those are
}

// NewSession starts a piece. If memory is above 0, the past decays exponentially, to count for at most so many notes.
func (m *Model) NewSession(memory int) *Session {
	s := &Session{main: m.newClassifier(memory)}
	if m.genre != nil {
		s.genre = m.genre.newClassifier(memory)
	}
	s.tokenizer.Expression, s.tokenizer.Arrangement = m.Expression, m.Arrangement || m.genre != nil
	return s
}

func (m *Model) newClassifier(memory int) *classifier {
	c := &classifier{model: m, memory: float32(memory), embedding: make([]float32, m.Width)}
	c.window, c.histogram = m.networks(m.params.Share())
	c.finished.counts = make([]float32, m.Vocabulary())
	c.finished.logits, c.finished.pooled = make([]float32, m.LogitCount()), make([]float32, m.Width)
	return c
}

// SetBeats gives a model that hears bars a [BeatTracker]'s beats, for the notes that are pushed next.
func (s *Session) SetBeats(beats []Beat) {
	if s.main.model.Bars {
		s.tokenizer.Beats = beats
	}
}

// Push takes the next row of features.Notes.
func (s *Session) Push(change features.NoteChange) {
	if change.Kind == features.Struck {
		s.main.finished.pitchClasses[change.Pitch%12]++
	}
	if onset := s.tokenizer.Push(change); onset != nil {
		s.main.push(onset)
		if s.genre != nil {
			s.genre.push(onset)
		}
	}
}

// openOnset returns the latest onset as if it ended now, or nil if there are no notes.
func (s *Session) openOnset() *tokenizer.Onset {
	fork := s.tokenizer
	return fork.Flush()
}

// Logits returns the classifiers' outputs for all notes so far, without the genre. With no notes they are empty.
func (s *Session) Logits() Logits { return s.main.logits(s.openOnset()) }

func (c *classifier) push(onset *tokenizer.Onset) {
	c.add(&c.finished, onset)
	if c.finished.pending == network.WindowOnsets {
		c.endWindow(&c.finished)
	}
}

func (c *classifier) add(a *accumulator, onset *tokenizer.Onset) {
	counts, tokens := a.counts, onset.Tokens
	if !c.model.Arrangement {
		tokens = tokens[:onset.Basic]
	}
	for _, token := range tokens {
		counts[token]++
	}
	c.window.Embed(c.embedding, tokens)
	kernel.Add(a.pooled, a.pooled, c.embedding)
	a.notes += float32(onset.Notes)
	a.pending++
}

// endWindow runs the network on the open window, and decays the sums if they exceed the memory.
func (c *classifier) endWindow(a *accumulator) {
	count := float32(a.pending)
	kernel.Affine(a.pooled, 1/count, a.pooled, 0)
	kernel.AddScaled(a.logits, count, c.window.Forward(nn.Vector(a.pooled), nil).Data)
	clear(a.pooled)
	a.onsets, a.pending = a.onsets+count, 0
	if c.memory > 0 && a.notes > c.memory {
		decay := c.memory / a.notes
		a.notes, a.onsets = c.memory, a.onsets*decay
		kernel.Affine(a.logits, decay, a.logits, 0)
		kernel.Affine(a.pitchClasses[:], decay, a.pitchClasses[:], 0)
		for i, count := range a.counts {
			a.counts[i] = (count*decay + 1) - 1 // rounds tiny counts to zero before they turn denormal
		}
	}
}

// logits returns the outputs for the finished onsets and the open one.
func (c *classifier) logits(open *tokenizer.Onset) Logits {
	a := &c.all
	if open == nil {
		return Logits{}
	}
	counts, logits, pooled := a.counts[:0], a.logits[:0], a.pooled[:0]
	*a = c.finished
	a.counts, a.logits, a.pooled = append(counts, a.counts...), append(logits, a.logits...), append(pooled, a.pooled...)
	c.add(a, open)
	c.endWindow(a)
	mean := make([]float32, len(a.logits))
	kernel.Affine(mean, 1/a.onsets, a.logits, 0)
	return Logits{Notes: a.notes, Window: mean, Histogram: slices.Clone(c.histogram.Forward(a.counts))}
}
