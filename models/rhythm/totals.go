package rhythm

import (
	"math"

	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
)

// totals accumulates a piece's Summary in constant memory.
type totals struct {
	onsets, answered int // all, and those for which the model did not abstain
	beats, seconds   float64
	tempos           [256]struct{ beats, seconds float64 } // a histogram of the beats' lengths
	metres           Metres                                // summed over the beats
}

func (t *totals) addBeats(beats []decode.Beat, metres Metres) {
	const binsPerOctave, octavesBelowASecond = 24, 6
	for _, beat := range beats {
		place := binsPerOctave * (math.Log2(beat.Seconds) + octavesBelowASecond)
		bin := &t.tempos[min(max(int(place), 0), len(t.tempos)-1)]
		bin.beats, bin.seconds = bin.beats+1, bin.seconds+beat.Seconds
		t.seconds += beat.Seconds
	}
	t.beats += float64(len(beats))
	for _, m := range metres {
		t.metres.add(m.Metre, m.Probability*float64(len(beats)))
	}
}

// summary gives the mean of the metres, and the mean tempo of the beats that are near the median. That is weighted by
// time, or a stretch in double time would count twice.
func (t *totals) summary(answering, solo bool) Summary {
	if t.beats == 0 || !answering && 2*t.answered < t.onsets {
		return Summary{Abstain: reasonToAbstain(t.onsets, solo)}
	}
	median := 0
	for below := t.tempos[0].seconds; below < t.seconds/2; below += t.tempos[median].seconds {
		median++
	}
	var beats, seconds float64
	for _, bin := range t.tempos[max(median-2, 0):min(median+3, len(t.tempos))] {
		beats, seconds = beats+bin.beats, seconds+bin.seconds
	}
	summary := Summary{BPM: 60 * beats / seconds}
	for _, m := range t.metres {
		summary.Metre.add(m.Metre, m.Probability/t.beats)
	}
	return summary
}

// tempoChanged reports whether a tempo is far enough from the last one that was given to be given itself.
func tempoChanged(last, bpm float64) bool { return math.Abs(bpm-last) > 0.015*bpm }
