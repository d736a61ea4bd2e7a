package ukulele

import (
	"iter"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

const (
	mostBeats   = 100_000 // a grid with more is not a song's
	beatSlack   = 0.26    // how far from a beat a change may be, in beats, and still be on it
	leastOnBeat = 0.7     // the share of changes that must be on a beat
)

// bar holds the chord of each beat.
type bar struct {
	metre music.Metre
	beats []music.Chord
}

// inBars lays chords on a file's grid. It returns nil unless they follow it:
// most change on a beat, and more on the first beat of a bar than on any other.
func inBars(spans []Span, grid *music.Grid) []bar {
	if grid == nil || len(grid.Tempos) == 0 {
		return nil
	}
	var bars []bar
	changes := make([]int, math.MaxUint8) // by place in the bar
	begun, onBeat := 0, 0
	for beat := range beatsOf(grid) {
		middle := (beat.start + beat.end) / 2
		if beat.place == 0 {
			if middle >= spans[len(spans)-1].End {
				break
			}
			if begun == 0 {
				bars = nil // bars before the first chord
			}
			bars = append(bars, bar{metre: beat.metre})
		}
		for ; begun < len(spans) && spans[begun].Start < middle; begun++ {
			if math.Abs(spans[begun].Start-beat.start) < beatSlack*(beat.end-beat.start) {
				changes[min(beat.place, len(changes)-1)]++
				onBeat++
			}
		}
		var chord music.Chord
		if begun > 0 {
			chord = spans[begun-1].Chord
		}
		bars[len(bars)-1].beats = append(bars[len(bars)-1].beats, chord)
	}
	if begun < len(spans)-1 || float64(onBeat) < leastOnBeat*float64(len(spans)) || changes[0] < slices.Max(changes) {
		return nil
	}
	return bars
}

type beat struct {
	start, end float64 // seconds
	metre      music.Metre
	place      int // in its bar, from 0
}

// beatsOf yields the grid's first mostBeats beats. A time signature starts a bar.
func beatsOf(grid *music.Grid) iter.Seq[beat] {
	return func(yield func(beat) bool) {
		tempos, metres := grid.Tempos, grid.Metres
		b, quarter := beat{metre: music.Metre{Beats: 4, Unit: 4}}, 0.0
		for range mostBeats {
			for len(metres) > 0 && metres[0].Quarter <= quarter {
				b.metre, b.place, metres = metres[0], 0, metres[1:]
			}
			quarter += 4 / float64(b.metre.Unit)
			for len(tempos) > 1 && tempos[1].Quarter <= quarter {
				tempos = tempos[1:]
			}
			b.start, b.end = b.end, tempos[0].Time+(quarter-tempos[0].Quarter)*tempos[0].QuarterSeconds
			if !yield(b) {
				return
			}
			b.place = (b.place + 1) % max(b.metre.Beats, 1)
		}
	}
}
