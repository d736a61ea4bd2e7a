package style

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style/ear"
)

// FewestNotes is how many notes an answer needs.
const FewestNotes = 12

// The reasons to give no answer.
const (
	NoNotes     = "no pitched notes"
	TooFewNotes = "too few notes"
	Unfamiliar  = "unlike any music it knows"
)

// An Answer is a model's reply to one question.
type Answer struct {
	Probabilities []float32 // of the question's labels
	Evidence      []Evidence
	Abstain       string // why there is no answer
}

// A Hearing follows one piece.
type Hearing struct {
	model    *Model
	memory   float32
	passages *passageNet
	profiles *profileNet
	ear      ear.Ear
	heard    tally
	ahead    tally // the same with the last moment, which has not ended
	scratch  []float32
}

// A tally sums up the moments that were heard.
type tally struct {
	notes, moments float32     // moments counts those that were judged
	counts         []float32   // of each token
	logits         []float32   // the passage network's, summed over moments
	window         []float32   // the sum of the moments still to be judged
	classes        [12]float32 // notes of each pitch class
	waiting        int         // how many those are
}

// NewHearing starts a piece. If memory is above 0, the past fades so that it counts for no more notes than that.
func (m *Model) NewHearing(memory int) *Hearing {
	h := &Hearing{model: m, memory: float32(memory), ear: ear.Ear{Expression: m.Expression}, scratch: make([]float32, m.Width)}
	h.passages, h.profiles = m.judges(m.params.Share())
	h.heard = tally{counts: make([]float32, ear.Vocabulary()), logits: make([]float32, m.outputs()), window: make([]float32, m.Width)}
	return h
}

// Hear takes the next row of features.Notes.
func (h *Hearing) Hear(change features.NoteChange) {
	if change.Kind == features.Struck {
		h.heard.classes[change.Pitch%12]++
	}
	if moment := h.ear.Hear(change); moment != nil {
		if h.add(&h.heard, moment); h.heard.waiting == windowMoments {
			h.judge(&h.heard)
		}
	}
}

func (h *Hearing) add(t *tally, moment *ear.Moment) {
	counts := t.counts
	for _, token := range moment.Tokens {
		counts[token]++
	}
	h.passages.describe(h.scratch, moment.Tokens)
	kernel.Add(t.window, t.window, h.scratch)
	t.notes += float32(moment.Notes)
	t.waiting++
}

// judge passes the waiting moments through the passage network, and fades the past.
func (h *Hearing) judge(t *tally) {
	count := float32(t.waiting)
	kernel.Affine(t.window, 1/count, t.window, 0)
	kernel.AddScaled(t.logits, count, h.passages.judge(nn.Vector(t.window), nil).Data)
	clear(t.window)
	t.moments, t.waiting = t.moments+count, 0
	if h.memory > 0 && t.notes > h.memory {
		keep := h.memory / t.notes
		t.notes, t.moments = h.memory, t.moments*keep
		kernel.Affine(t.logits, keep, t.logits, 0)
		kernel.Affine(t.classes[:], keep, t.classes[:], 0)
		for i, count := range t.counts {
			t.counts[i] = (count*keep + 1) - 1 // the rounding keeps a count that has all but faded from turning denormal
		}
	}
}

// An opinion is what the two judges make of some notes.
type opinion struct {
	notes, coincidence float32
	passages, profile  []float32 // logits
}

// opinion sums up all that was heard, and leaves the counts in h.ahead. With no notes it is empty.
func (h *Hearing) opinion() opinion {
	finished, t := h.ear, &h.ahead
	last := finished.Finish()
	if last == nil {
		return opinion{}
	}
	counts, logits, window := t.counts[:0], t.logits[:0], t.window[:0]
	*t = h.heard
	t.counts, t.logits, t.window = append(counts, t.counts...), append(logits, t.logits...), append(window, t.window...)
	h.add(t, last)
	h.judge(t)
	o := opinion{notes: t.notes, coincidence: coincidence(t.classes[:]), passages: make([]float32, len(t.logits))}
	kernel.Affine(o.passages, 1/t.moments, t.logits, 0)
	o.profile = slices.Clone(h.profiles.judge(t.counts))
	return o
}

// Answers returns a reply to each of the model's Asked questions, about all that was heard so far.
func (h *Hearing) Answers() []Answer {
	m, o := h.model, h.opinion()
	answers := make([]Answer, len(m.Asked()))
	reason, doubt := m.refusal(o)
	if reason != "" {
		for i := range answers {
			answers[i].Abstain = reason
		}
		return answers
	}
	// An exercise has no right answer, so the chance of one is shared among all labels.
	hedged := func(question int) []float32 {
		p := m.probabilities(question, o)
		kernel.Affine(p, 1-doubt, p, doubt/float32(len(p)))
		return p
	}
	main := hedged(0)
	best := slices.Index(main, slices.Max(main))
	answers[0] = Answer{Probabilities: main, Evidence: m.evidence(best, h.ahead.counts)}
	for i := 1; i < len(answers); i++ {
		if only := m.Questions[i].OnlyFor; only == "" || only == m.Questions[0].Labels[best] {
			answers[i].Probabilities = hedged(i)
		} else {
			answers[i].Abstain = "only for " + only + " music"
		}
	}
	return answers
}

// refusal returns the reason to give no answer, if there is one, and the gate's doubt.
func (m *Model) refusal(o opinion) (reason string, doubt float32) {
	switch {
	case o.notes == 0:
		return NoNotes, 0
	case o.notes < FewestNotes:
		return TooFewNotes, 0
	}
	away, doubt := m.gate(o)
	if away {
		reason = Unfamiliar
	}
	return reason, doubt
}

func (m *Model) probabilities(question int, o opinion) []float32 {
	first, end := m.columns(question)
	p := make([]float32, end-first)
	m.Questions[question].Blend.apply(p, o, first)
	nn.Softmax(p, p, 1)
	return p
}
