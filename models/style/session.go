package style

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// A Session holds the state for one piece.
type Session struct {
	tokenizer   tokenizer.Tokenizer
	memory      float32
	main, genre *classifier // the second is nil without a genre model
	classifiers []*classifier
	finished    tally // of the onsets that have ended
	all         tally // the same with the open onset, as of the last call to logits
	sure        bool  // a prediction was sure of a period, and none since has named a genre without one
}

// A tally holds the sums over onsets that all classifiers share.
type tally struct {
	notes, drums float32
	counts       []float32   // the token histogram
	pitchClasses [12]float32 // the histogram of the notes' pitch classes
	ended        int         // windows
	onsets       float32     // in those, each times its window's weight
	pending      int         // onsets in the open window
	windows      [2]windowSums
}

// windowSums are those of one classifier's window network.
type windowSums struct {
	logits []float32 // of the finished windows, each times its weight and its number of onsets
	pooled []float32 // the embeddings in the open window
}

// A classifier is one model's ensemble.
type classifier struct {
	model     *Model
	window    *network.Window
	histogram *network.Histogram
	embedding []float32 // scratch space
}

// NewSession starts a piece. If memory is above 0, the past decays exponentially, to count for at most so many notes.
func (m *Model) NewSession(memory int) *Session {
	s := &Session{memory: float32(memory)}
	s.main = s.newClassifier(m)
	if m.genre != nil {
		s.genre = s.newClassifier(m.genre)
	}
	s.finished.counts = make([]float32, m.Vocabulary())
	s.tokenizer.Expression, s.tokenizer.Arrangement = m.Expression, m.Arrangement
	return s
}

func (s *Session) newClassifier(m *Model) *classifier {
	c := &classifier{model: m, embedding: make([]float32, m.Width)}
	c.window, c.histogram = m.networks(m.params.Share())
	s.finished.windows[len(s.classifiers)] = windowSums{make([]float32, m.LogitCount()), make([]float32, m.Width)}
	s.classifiers = append(s.classifiers, c)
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
		s.finished.pitchClasses[change.Pitch%12]++
	}
	if onset := s.tokenizer.Push(change); onset != nil {
		s.add(&s.finished, onset)
		if s.finished.pending == network.WindowOnsets {
			s.endWindow(&s.finished)
		}
	}
}

// InKit reports whether a General MIDI drum is one that keeps a band's beat: a kick, a snare, a hi-hat or a ride.
func InKit(key music.Pitch) bool {
	return slices.Contains([]music.Pitch{35, 36, 38, 40, 42, 44, 46, 51}, key)
}

// PushDrums takes a number of strokes on the drums that are [InKit].
func (s *Session) PushDrums(strokes int) { s.finished.drums += float32(strokes) }

// Logits returns the classifiers' outputs for all notes so far, without the genre. With no notes they are empty.
func (s *Session) Logits() Logits {
	main, _ := s.logits()
	return main
}

func (s *Session) add(t *tally, onset *tokenizer.Onset) {
	counts := t.counts
	for _, token := range onset.Tokens {
		counts[token]++
	}
	t.notes += float32(onset.Notes)
	t.pending++
	if s.windowWeight(t) == 0 {
		return
	}
	for i, c := range s.classifiers {
		c.window.Embed(c.embedding, onset.Tokens)
		kernel.Add(t.windows[i].pooled, t.windows[i].pooled, c.embedding)
	}
}

// windowWeight returns how many windows the open one stands for. To save time on a whole piece, the models that hear
// the arrangement take a systematic sample of all but its first windows.
func (s *Session) windowWeight(t *tally) float32 {
	const first, stride = 12, 4
	switch {
	case t.ended < first || s.memory > 0 || !s.tokenizer.Arrangement:
		return 1
	case t.ended%stride == stride/2:
		return stride
	}
	return 0
}

// endWindow runs the networks on the open window, and decays the sums if they exceed the memory.
func (s *Session) endWindow(t *tally) {
	count, weight := float32(t.pending), s.windowWeight(t)
	if weight > 0 {
		for i, c := range s.classifiers {
			sums := t.windows[i]
			kernel.Affine(sums.pooled, 1/count, sums.pooled, 0)
			kernel.AddScaled(sums.logits, weight*count, c.window.Forward(nn.Vector(sums.pooled), nil).Data)
			clear(sums.pooled)
		}
	}
	t.ended, t.onsets, t.pending = t.ended+1, t.onsets+weight*count, 0
	if s.memory > 0 && t.notes > s.memory {
		decay := s.memory / t.notes
		t.notes, t.onsets, t.drums = s.memory, t.onsets*decay, t.drums*decay
		for _, sums := range t.windows[:len(s.classifiers)] {
			kernel.Affine(sums.logits, decay, sums.logits, 0)
		}
		kernel.Affine(t.pitchClasses[:], decay, t.pitchClasses[:], 0)
		kernel.Affine(t.counts, decay, t.counts, 1)
		kernel.Affine(t.counts, 1, t.counts, -1) // rounds tiny counts to zero before they turn denormal
	}
}

// copyFrom makes a tally equal to another, and reuses its memory.
func (t *tally) copyFrom(other *tally) {
	old := *t
	*t = *other
	t.counts = append(old.counts[:0], other.counts...)
	for i, sums := range other.windows {
		t.windows[i].logits = append(old.windows[i].logits[:0], sums.logits...)
		t.windows[i].pooled = append(old.windows[i].pooled[:0], sums.pooled...)
	}
}

// logits returns each model's outputs for all notes so far, as if the latest onset ended now.
func (s *Session) logits() (main, genre Logits) {
	fork := s.tokenizer
	open, t := fork.Flush(), &s.all
	if open == nil {
		return main, genre
	}
	t.copyFrom(&s.finished)
	s.add(t, open)
	s.endWindow(t)
	var all [2]Logits
	for i, c := range s.classifiers {
		mean := make([]float32, len(t.windows[i].logits))
		kernel.Affine(mean, 1/t.onsets, t.windows[i].logits, 0)
		all[i] = Logits{Notes: t.notes, Window: mean, Histogram: slices.Clone(c.histogram.Forward(t.counts))}
	}
	return all[0], all[1]
}
