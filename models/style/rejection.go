package style

import "github.com/tutti-midi/tutti/models/nn/kernel"

// The ID of the head for out-of-distribution rejection, and its labels in order.
const (
	RejectionHead = "(gate)"
	Known         = "known"
	Popular       = "popular"
	Exercise      = "exercise"
)

// The places of two of those labels.
const knownLabel, exerciseLabel = 0, 2

// keyless is the index of coincidence under which notes fall evenly on the pitch classes.
const keyless = 0.11

// OpeningNotes is the length up to which a [Threshold] has its first value.
const OpeningNotes = 64

// A Threshold is fitted for a few bars and for whole pieces, since a few bars of any music may sound like another.
// It moves from the one value to the other between OpeningNotes and twice as many.
type Threshold struct {
	Opening float32 `json:"opening"`
	Whole   float32 `json:"whole"`
}

// at returns the threshold for so many notes, or 0 if there is none.
func (t *Threshold) at(notes float32) float32 {
	if t == nil {
		return 0
	}
	return t.Opening + (t.Whole-t.Opening)*min(max(notes/OpeningNotes-1, 0), 1)
}

// reject reports whether music is out of distribution, and returns the probability that no label is right for it.
func (m *Model) reject(logits Logits, pitchClasses []float32) (rejected bool, pNoLabel float32) {
	head := len(m.ownHeads())
	if head == len(m.Heads) || m.genre != nil { // the stack rejects in its place
		return false, 0
	}
	p := m.Probabilities(head, logits)
	pNoLabel = p[exerciseLabel]
	if m.IsGenreModel() {
		pNoLabel = 1 - p[knownLabel]
	}
	if threshold := m.Heads[head].Threshold; threshold != nil {
		return p[knownLabel] < threshold.at(logits.Notes), pNoLabel
	}

	// Weights from tutti 0.1.0 hold no thresholds, and keep that release's. The one for exercises is strict at any
	// length if the notes fall evenly on the pitch classes.
	maxExercise := (&Threshold{0.9, 0.5}).at(logits.Notes)
	if coincidence(pitchClasses) < keyless {
		maxExercise = 0.25
	}
	return p[knownLabel] < (&Threshold{0.012, 0.04}).at(logits.Notes) || p[exerciseLabel] > maxExercise, pNoLabel
}

// coincidence returns a histogram's index of coincidence: the probability that two of its notes share a pitch class.
// It is a twelfth for random notes, and a seventh or more within a key.
func coincidence(counts []float32) float32 {
	notes := kernel.Sum(counts)
	return (kernel.Dot(counts, counts) - notes) / max(notes*(notes-1), 1)
}
