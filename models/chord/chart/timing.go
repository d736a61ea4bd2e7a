package chart

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	minChanges  = 8    // fewer say nothing about the bar lines
	doubtRatio  = 1.25 // the least for changes on the downbeat, to those on any weak beat
	movingRatio = 3    // the least for changes on another beat, to those on the downbeat
	// minConcentration is the mean resultant length of the changes' phases in the beat, if nearly all share one.
	minConcentration = 0.8
)

// align moves all the beats if the first chord and nearly every change miss them by the same amount, as when a
// performance was pasted into a grid. Pushed chords leave them alone, since a song begins on the beat.
func align(bars []Bar, heard []Slot) []Bar {
	var sum complex128
	count := 0.0
	phaseOf := func(time float64) (phase float64, found bool) {
		if bar, place, found := locate(bars, time); found {
			return (time - bars[bar].Slots[place].Start) / bars[bar].Slots[place].seconds(), true
		}
		return 0, false
	}
	for _, time := range rootChanges(heard) {
		if phase, found := phaseOf(time); found {
			sum, count = sum+cmplx.Rect(1, 2*math.Pi*phase), count+1
		}
	}
	shift := cmplx.Phase(sum) / (2 * math.Pi)
	first, found := phaseOf(heard[0].Start)
	if count < minChanges || cmplx.Abs(sum) < minConcentration*count || math.Abs(shift) < toleranceBeats ||
		found && math.Abs(math.Remainder(first, 1)) < toleranceBeats {
		return bars
	}
	moved := slices.Clone(bars)
	seconds := shift * bars[len(bars)/2].Slots[0].seconds()
	for i := range moved {
		moved[i].Slots = slices.Clone(moved[i].Slots)
		for j, slot := range moved[i].Slots {
			moved[i].Slots[j] = Slot{Start: slot.Start + seconds, End: slot.End + seconds}
		}
	}
	return moved
}

// judge checks the bar lines against the changes of root, and moves them to a beat that has far more.
func judge(bars []Bar, heard []Slot) ([]Bar, Timing) {
	if len(bars) == 0 {
		return nil, NoBeat
	}
	var changes []float64 // by place in the bar
	for _, time := range rootChanges(heard) {
		if _, place, found := locate(bars, time); found {
			changes = append(changes, make([]float64, max(place+1-len(changes), 0))...)
			changes[place]++
		}
	}
	if len(changes) < 2 || floats.Sum(changes) < minChanges {
		return bars, InBars
	}
	beats, rival := len(bars[0].Slots), floats.MaxIdx(changes)
	isOdd := func(bar Bar) bool { return bar.Metre != bars[0].Metre }
	if changes[rival] > movingRatio*(changes[0]+1) && !slices.ContainsFunc(bars, isOdd) && isUnbroken(bars) {
		if bars = moveBarLines(bars, rival); 2*changes[rival] < floats.Sum(changes) {
			return bars, DoubtfulBars
		}
		return bars, InBars
	}
	if isSequenced(bars) { // as in a hymn, the chords may then change on any beat
		return bars, InBars
	}
	// The pulse gives a bar of one beat where it has miscounted.
	if slices.ContainsFunc(bars, func(bar Bar) bool { return len(bar.Slots) == 1 }) {
		return bars, DoubtfulBars
	}
	for place, count := range changes {
		isStrong := place == 0 || beats == 4 && place == 2
		if !isStrong && changes[0] < doubtRatio*count {
			return bars, DoubtfulBars
		}
	}
	return bars, InBars
}

// isSequenced reports whether most bars are exactly as long as the one before, as they are in a file's own grid.
func isSequenced(bars []Bar) bool {
	steady := 0
	for i := 2; i < len(bars); i++ {
		a, b, c := bars[i-2].Slots[0].Start, bars[i-1].Slots[0].Start, bars[i].Slots[0].Start
		if math.Abs(a+c-2*b) < 1e-4 {
			steady++
		}
	}
	return 2*steady > len(bars)
}

func isUnbroken(bars []Bar) bool {
	for i := 1; i < len(bars); i++ {
		if math.Abs(bars[i].Slots[0].Start-bars[i-1].last().End) > 0.001 {
			return false
		}
	}
	return true
}

// moveBarLines makes some beat of each bar the first.
func moveBarLines(bars []Bar, place int) (moved []Bar) {
	var all Bar
	for _, bar := range bars {
		all.Slots = append(all.Slots, bar.Slots...)
	}
	beats := len(bars[0].Slots)
	fill(&all, beats-place, place)
	for slots := range slices.Chunk(all.Slots, beats) {
		moved = append(moved, Bar{Metre: bars[0].Metre, Slots: slots})
	}
	return moved
}
