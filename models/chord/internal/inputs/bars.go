package inputs

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
)

// The features of a step's place in the bar that a file states. They are scaled by the first.
const (
	barTrust = iota // how closely the latest onsets have followed the grid
	barOnBeat
	barOnDownbeat
	barOnMiddle     // it is on the third beat of four
	barBeforeNext   // how far it is through the bar's last beat
	barBeforeMiddle // how far it is through the second beat of four
	barPlace        // how far it is through the bar
	barFeatures
)

// A barTracker places onsets in a file's bars. A recorded performance has a grid that its notes ignore, so it also
// measures how they cluster on halves, thirds and quarters of the beat.
type barTracker struct {
	onsets     float32
	clustering [3]float32 // moving averages of the cosine of the onsets' phases
}

// write counts an onset, and fills in its features.
func (b *barTracker) write(row []float32, grid *music.Grid, time float64) {
	const early = 0.1 // of a beat: an onset this much before one is on it
	quarter := grid.QuarterAt(time)
	metre := grid.MetreAt(quarter + early)
	beats, length := metre.Pulse()
	if beats == 0 {
		beats = 4
	}
	place := math.Mod((quarter-metre.Quarter)/length+early, float64(beats))
	beat, phase := int(place), place-math.Floor(place)-early

	b.onsets++
	var best float32
	for i := range b.clustering {
		mean := &b.clustering[i]
		*mean += max(1/(b.onsets+2), 0.03) * (float32(math.Cos(2*math.Pi*float64(i+2)*phase)) - *mean)
		best = max(best, *mean)
	}
	trust, late := min(max(3*best-0.75, 0), 1), float32(max(phase, 0))
	on := trust * max(1-6*late, 0)
	row[barTrust], row[barOnBeat], row[barPlace] = trust, on, trust*(float32(beat)+late)/float32(beats)
	switch {
	case beat == 0:
		row[barOnDownbeat] = on
	case beat == beats-1:
		row[barBeforeNext] = trust * late
	case beats == 4 && beat == 1:
		row[barBeforeMiddle] = trust * late
	case beats == 4:
		row[barOnMiddle] = on
	}
}
