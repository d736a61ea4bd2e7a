package style

import "slices"

// MinNotes is how many notes a prediction needs.
const MinNotes = 12

// Beside a genre, a period needs minPeriodNotes. In a piece that goes on, it needs the stack to be [Stack.Sure] until
// there are settledNotes.
const minPeriodNotes, settledNotes = 2 * MinNotes, 256

// The reasons to abstain.
const (
	NoNotes      = "no pitched notes"
	TooFewNotes  = "too few notes"
	Unfamiliar   = "unlike any music it knows"
	NotClassical = "only for classical music and hymns"
	Undecided    = "none stands out"
)

// IfClassical is the remark on a period when another genre is likelier.
const IfClassical = "if this is classical music at all"

// A Prediction is the result of one head.
type Prediction struct {
	Probabilities []float32 // of the head's labels
	Evidence      []Evidence
	Remark        string
	Abstain       string // why there are no probabilities
}

func abstain(reason string, heads int) []Prediction {
	return slices.Repeat([]Prediction{{Abstain: reason}}, heads)
}

// Predict returns a prediction for each of the model's OutputHeads, from all notes so far.
func (s *Session) Predict() []Prediction { return s.predictAll(0) }

// PredictSoFar is Predict for a piece that goes on. It waits for more notes before it gives a doubtful period.
// Once it has been sure of one, doubt alone does not take that back (hysteresis).
func (s *Session) PredictSoFar() []Prediction { return s.predictAll(settledNotes) }

// predictAll gives only a sure period up to some number of notes.
func (s *Session) predictAll(sureUpTo float32) []Prediction {
	main, logits := s.logits()
	if s.genre == nil {
		return s.predict(s.main.model, main)
	}
	genre, heads := s.predict(s.genre.model, logits), len(s.main.model.ownHeads())
	if reason := genre[0].Abstain; reason != "" {
		return abstain(reason, 1+heads)
	}
	stack := s.main.model.Stack
	kinds := stack.Predict(s.stackInputs(main, logits))
	if kinds.Music() < stack.Music.at(main.Notes) {
		return abstain(Unfamiliar, 1+heads)
	}
	mixUniform(genre[0].Probabilities, 1-kinds.Music())
	s.genre.model.Heads[0].limitConfidence(genre[0].Probabilities)

	likeliest := Genres[argmax(genre[0].Probabilities)]
	otherGenre := likeliest != Classical && likeliest != Hymn
	enough := main.Notes >= minPeriodNotes
	s.sure = enough && kinds.HasPeriod() >= stack.Sure || s.sure && !otherGenre
	early := !enough || main.Notes <= sureUpTo && !s.sure
	switch {
	case otherGenre && (early || kinds.Classical() < stack.Classical.at(main.Notes)):
		return append(genre, abstain(NotClassical, heads)...)
	case early:
		return append(genre, abstain(TooFewNotes, heads)...)
	}
	predictions, pPeriod := s.predict(s.main.model, main), kinds.HasPeriod()
	switch {
	case otherGenre: // classical music has at most a half, and at most what the genre shown leaves
		pPeriod, predictions[0].Remark = min(pPeriod, 0.5, 1-slices.Max(genre[0].Probabilities)), IfClassical
		copy(predictions[1:], abstain(NotClassical, heads))
	case pPeriod < 0.5:
		copy(predictions[1:], abstain(Undecided, heads))
	}
	mixUniform(predictions[0].Probabilities, 1-pPeriod)
	return append(genre, predictions...)
}

// predict returns a prediction for each of the model's own heads.
func (s *Session) predict(m *Model, logits Logits) []Prediction {
	heads := m.ownHeads()
	switch {
	case logits.Notes == 0:
		return abstain(NoNotes, len(heads))
	case logits.Notes < MinNotes:
		return abstain(TooFewNotes, len(heads))
	}
	rejected, pNoLabel := m.reject(logits, s.all.pitchClasses[:])
	if rejected {
		return abstain(Unfamiliar, len(heads))
	}
	predictions, main := make([]Prediction, len(heads)), m.Probabilities(0, logits)
	best := argmax(main)
	for i := 1; i < len(heads); i++ {
		if only := heads[i].OnlyFor; only != "" && only != heads[0].Labels[best] {
			predictions[i].Abstain = "only for " + only + " music"
			continue
		}
		p := m.Auxiliary(i, logits, main)
		if slices.Max(p) <= heads[i].Threshold.at(logits.Notes) {
			predictions[i].Abstain = Undecided
			continue
		}
		if heads[i].Within == nil {
			mixUniform(p, pNoLabel)
		}
		predictions[i].Probabilities = p
	}
	mixUniform(main, pNoLabel)
	predictions[0] = Prediction{Probabilities: main, Evidence: m.evidence(best, s.all.counts)}
	return predictions
}

// Auxiliary returns the probabilities of a head other than the main one, given those of the main one. If its labels
// lie within the main ones, only those of the likeliest have any, and they share the doubt about that one evenly.
func (c *Config) Auxiliary(head int, logits Logits, main []float32) []float32 {
	p, within, best := c.Probabilities(head, logits), c.Heads[head].Within, argmax(main)
	if within == nil {
		return p
	}
	var members, total float32
	for i, label := range within {
		if label == c.Heads[0].Labels[best] {
			p[i] = max(p[i], 1e-20)
			members, total = members+1, total+p[i]
		} else {
			p[i] = 0
		}
	}
	for i := range p {
		if p[i] > 0 {
			p[i] = main[best]*p[i]/total + (1-main[best])/members
		}
	}
	return p
}
