package descriptor

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
)

const (
	// maxLength bounds a note's length, in median notes, so that a rest does not outweigh the rest of the tune.
	maxLength = 4
	// longNote is the length from which a note counts as a point of rest.
	longNote = 1.75
)

// A tune is a melody without its tempo.
type tune struct {
	pitches []int
	// gaps are the times from each note to the next, in doublings of the median. Key releases are not used, since
	// notation, players and transcribers differ most in those.
	gaps    []float64
	lengths []float64 // of each note, as a multiple of the median gap; the last counts as long
	moves   []int     // the intervals, without the repeated notes
}

func newTune(melody []features.LineNote) *tune {
	n := len(melody)
	t := &tune{make([]int, n), make([]float64, n-1), make([]float64, n), make([]int, 0, n)}
	for i, note := range melody {
		t.pitches[i] = int(note.Pitch)
	}
	for i := range t.gaps {
		t.lengths[i] = max(melody[i+1].Time-melody[i].Time, 1e-3)
		if move := t.interval(i); move != 0 {
			t.moves = append(t.moves, move)
		}
	}
	copy(t.gaps, t.lengths)
	slices.Sort(t.gaps)
	median := t.gaps[len(t.gaps)/2]
	for i := range t.gaps {
		t.gaps[i] = math.Log2(t.lengths[i] / median)
		t.lengths[i] = min(t.lengths[i]/median, maxLength)
	}
	t.lengths[n-1] = longNote
	return t
}

// interval returns the semitones from note i to the next.
func (t *tune) interval(i int) int { return t.pitches[i+1] - t.pitches[i] }
