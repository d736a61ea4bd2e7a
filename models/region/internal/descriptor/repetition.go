package descriptor

import (
	"math"
	"slices"
)

// maxLag is how many notes back a repeat is sought.
const maxLag = 32

// addRepetition adds the shares of the notes that end a repeat of some earlier ones. They only help to reject
// music: in the choice of a region they would show which collections write their repeats out.
func (l *list) addRepetition(t *tune) {
	// For each lag, how many notes in a row have matched in pitch, in rough interval, and in length.
	var pitchRuns, shapeRuns, rhythmRuns [maxLag + 1]int
	var shapeMatches, rhythmMatches [maxLag + 1]int
	var motifs, phrases, sequences, rhythms, loops, possible float64
	intervals := make([]int, len(t.gaps))
	for i := range intervals {
		intervals[i] = t.interval(i)
	}
	for i := 1; i < len(t.gaps); i++ {
		var pitches, sequence, rhythm int
		pitch, move, gap := t.pitches[i], intervals[i], t.gaps[i]
		// The same shape is the same interval, or one a semitone from it in the same direction.
		lowest, span := move-bit(move > 1 || move < 0), uint(bit(move != 0)+bit(abs(move) > 1))
		for lag := 2; lag <= min(i, maxLag); lag++ { // with no branches, which would be mispredicted
			samePitch, sameShape := bit(pitch == t.pitches[i-lag]), bit(uint(intervals[i-lag]-lowest) <= span)
			sameLength := bit(math.Abs(gap-t.gaps[i-lag]) < sameGap)
			pitchRuns[lag] = (pitchRuns[lag] + 1) * samePitch
			shapeRuns[lag] = (shapeRuns[lag] + 1) * sameShape
			rhythmRuns[lag] = (rhythmRuns[lag] + 1) * sameLength
			shapeMatches[lag] += sameShape
			rhythmMatches[lag] += sameLength
			pitches, rhythm = max(pitches, pitchRuns[lag]), max(rhythm, rhythmRuns[lag])
			sequence = max(sequence, shapeRuns[lag]*(1-samePitch))
		}
		possible += min(float64(i)/maxLag, 1)
		motifs, phrases = motifs+indicator(pitches >= 4), phrases+indicator(pitches >= 8)
		sequences, rhythms = sequences+indicator(sequence >= 4), rhythms+indicator(rhythm >= 8)
		loops += indicator(slices.Max(shapeRuns[:9]) >= 8)
	}
	l.share("motifs", motifs, possible, "", "")
	l.share("phrases", phrases, possible, "", "")
	l.share("sequences", sequences, possible, "", "")
	l.share("rhythms", rhythms, possible, "", "")
	l.share("loops", loops, possible, "", "")
	run, scales := 0, 0.0
	for i, move := range t.moves {
		if i > 0 && move*t.moves[i-1] < 0 {
			run = 0
		}
		run = (run + 1) * bit(isStep(move))
		scales += indicator(run == 6)*5 + indicator(run >= 6)
	}
	l.add("scales", ratio(scales, float64(len(t.moves))), "", "") // the share of the moves in runs of six steps or more
	var shape, rhythm float64
	for lag := 2; lag <= maxLag; lag++ {
		compared := float64(max(len(t.gaps)-lag, 8))
		shape = max(shape, float64(shapeMatches[lag])/compared)
		rhythm = max(rhythm, float64(rhythmMatches[lag])/compared)
	}
	l.add("shape period", shape, "", "")
	l.add("rhythm period", rhythm, "", "")
}
