package descriptor

import "math"

// maxLag is how many notes back a repeat is sought.
const maxLag = 32

// addRepetition adds the shares of the notes that end a repeat of some earlier ones. They only help to reject
// music: in the choice of a region they would show which collections write their repeats out.
func (l *list) addRepetition(t *tune) {
	// For each lag, how many notes in a row have matched in pitch, in rough interval, and in length.
	var pitchRuns, shapeRuns, rhythmRuns [maxLag + 1]int
	var shapeMatches, rhythmMatches [maxLag + 1]float64
	var motifs, phrases, sequences, rhythms, loops, possible float64
	for i := 1; i < len(t.gaps); i++ {
		var pitches, sequence, rhythm, loop int
		move := t.interval(i)
		for lag := 2; lag <= min(i, maxLag); lag++ {
			earlier := t.interval(i - lag)
			sameShape := move == earlier || move*earlier > 0 && abs(move-earlier) == 1
			sameLength := math.Abs(t.gaps[i]-t.gaps[i-lag]) < sameGap
			pitchRuns[lag] = extend(pitchRuns[lag], t.pitches[i] == t.pitches[i-lag])
			shapeRuns[lag] = extend(shapeRuns[lag], sameShape)
			rhythmRuns[lag] = extend(rhythmRuns[lag], sameLength)
			shapeMatches[lag] += indicator(sameShape)
			rhythmMatches[lag] += indicator(sameLength)
			pitches, rhythm = max(pitches, pitchRuns[lag]), max(rhythm, rhythmRuns[lag])
			if pitchRuns[lag] == 0 {
				sequence = max(sequence, shapeRuns[lag])
			}
			if lag <= 8 {
				loop = max(loop, shapeRuns[lag])
			}
		}
		possible += min(float64(i)/maxLag, 1)
		motifs, phrases = motifs+indicator(pitches >= 4), phrases+indicator(pitches >= 8)
		sequences, rhythms = sequences+indicator(sequence >= 4), rhythms+indicator(rhythm >= 8)
		loops += indicator(loop >= 8)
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
		run = extend(run, isStep(move))
		scales += indicator(run == 6)*5 + indicator(run >= 6)
	}
	l.add("scales", ratio(scales, float64(len(t.moves))), "", "") // the share of the moves in runs of six steps or more
	var shape, rhythm float64
	for lag := 2; lag <= maxLag; lag++ {
		compared := float64(max(len(t.gaps)-lag, 8))
		shape, rhythm = max(shape, shapeMatches[lag]/compared), max(rhythm, rhythmMatches[lag]/compared)
	}
	l.add("shape period", shape, "", "")
	l.add("rhythm period", rhythm, "", "")
}

// extend returns the length of a run of matches after one more comparison.
func extend(run int, matches bool) int {
	if matches {
		return run + 1
	}
	return 0
}
