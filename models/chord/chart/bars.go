package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	longestBeat    = 3.0   // times the beat before; a longer gap is a break in the pulse
	pushBeats      = 0.65  // a change this little before a beat belongs to it
	toleranceBeats = 0.125 // a note this little before a beat is on it
)

// barsOf groups the beats of a timeline into whole bars. A bar that the pulse begins or ends in is filled up,
// as far as there is room.
func barsOf(timeline []sdk.Prediction) (bars []Bar) {
	var beats, metres []sdk.Prediction
	for _, p := range timeline {
		if p.Output == beatOutput && p.Abstain == "" && p.Value >= 1 {
			beats = append(beats, p)
		} else if p.Output == metreOutput && p.Abstain == "" {
			metres = append(metres, p)
		}
	}
	var metre music.Metre
	for len(beats) > 1 {
		n := 2
		for n < len(beats) && beats[n].Time-beats[n-1].Time < longestBeat*(beats[n-1].Time-beats[n-2].Time) {
			n++
		}
		first := len(bars)
		for i, beat := range beats[:n] {
			for ; len(metres) > 0 && metres[0].Time <= beat.Time; metres = metres[1:] {
				_, _ = fmt.Sscanf(metres[0].Label, "%d/%d", &metre.Beats, &metre.Unit) // else the last one holds
			}
			if i == 0 || beat.Value <= beats[i-1].Value {
				bars = append(bars, Bar{Metre: metre})
			}
			next := min(i+1, n-1)
			end, bar := beat.Time+beats[next].Time-beats[next-1].Time, &bars[len(bars)-1]
			bar.Slots = append(bar.Slots, Slot{Start: beat.Time, End: end})
		}
		opening, last := &bars[first], &bars[len(bars)-1]
		pulse, _ := last.Metre.Pulse()
		before, after := int(beats[0].Value)-1, pulse-int(beats[n-1].Value)
		if first > 0 {
			before = min(before, int((beats[0].Time-bars[first-1].last().End)/opening.Slots[0].seconds()))
		}
		if beats = beats[n:]; len(beats) > 0 {
			after = min(after, int((beats[0].Time-last.last().End)/last.last().seconds()))
		}
		fill(opening, before, 0)
		fill(last, 0, after)
	}
	for i := range bars {
		bars[i].Metre = fitMetre(bars[i].Metre, len(bars[i].Slots))
	}
	return bars
}

// fill adds beats before and after a bar's own.
func fill(bar *Bar, before, after int) {
	for range before {
		first := bar.Slots[0]
		bar.Slots = slices.Insert(bar.Slots, 0, Slot{Start: first.Start - first.seconds(), End: first.Start})
	}
	for range after {
		last := *bar.last()
		bar.Slots = append(bar.Slots, Slot{Start: last.End, End: last.End + last.seconds()})
	}
}

// fitMetre returns the time signature of a bar that has some number of a metre's beats.
func fitMetre(metre music.Metre, beats int) music.Metre {
	pulse, _ := metre.Pulse()
	if pulse == 0 {
		return music.Metre{Beats: beats, Unit: 4}
	}
	return music.Metre{Beats: metre.Beats / pulse * beats, Unit: metre.Unit}
}

// layOut returns empty bars for the chords: those of the pulse, and free ones where there is none.
func layOut(pulse []Bar, heard []Slot) (bars []Bar, timing Timing) {
	pulse, timing = judge(align(pulse, heard), heard)
	addFree := func(from, until float64) {
		for ; len(heard) > 0 && heard[0].Start < until; heard = heard[1:] {
			if h := heard[0]; h.Start >= from && until-h.Start > 1 { // any later is a push into the bar
				bars = append(bars, Bar{Slots: []Slot{{Start: h.Start, End: min(h.End, until)}}})
			}
		}
	}
	end := math.Inf(-1)
	for _, bar := range pulse {
		addFree(end, bar.Slots[0].Start)
		bar.Slots = slices.Clone(bar.Slots)
		bars, end = append(bars, bar), bar.last().End
	}
	addFree(end, math.Inf(1))
	return bars, timing
}

func rootChanges(heard []Slot) (times []float64) {
	for i := 1; i < len(heard); i++ {
		if heard[i].Chord.Root != heard[i-1].Chord.Root {
			times = append(times, heard[i].Start)
		}
	}
	return times
}

// locate returns the beat that a change at some time belongs to.
func locate(bars []Bar, time float64) (bar, place int, found bool) {
	reaches := func(s Slot) bool { return time < s.End-pushBeats*s.seconds() }
	bar = sort.Search(len(bars), func(i int) bool { return reaches(*bars[i].last()) })
	if bar == len(bars) || bars[bar].Free() {
		return 0, 0, false
	}
	place = slices.IndexFunc(bars[bar].Slots, reaches)
	slot := bars[bar].Slots[place]
	return bar, place, time > slot.Start-slot.seconds()
}

// trim drops the bars before and after the chords and words, joins the free bars of one chord, and makes a pickup of
// a first bar whose first half is silent.
func trim(all []Bar, firstChord float64, lyrics []music.Lyric) (bars []Bar) {
	from, until := math.Inf(1), math.Inf(-1)
	for _, bar := range all {
		for _, slot := range bar.Slots {
			if slot.Chord.Quality != music.NoChord {
				from, until = min(from, slot.Start), slot.Start
			}
		}
	}
	if math.IsInf(from, 0) {
		return nil
	}
	start := firstChord
	if len(lyrics) > 0 {
		start, until = min(start, lyrics[0].Time), max(until, lyrics[len(lyrics)-1].Time)
	}
	for _, bar := range all {
		last := bar.last()
		switch n := len(bars); {
		case last.End-toleranceBeats*last.seconds() <= min(start, from) || bar.Slots[0].Start > until:
		case bar.Free() && n > 0 && bars[n-1].Free() && bars[n-1].Slots[0].Chord == last.Chord:
			bars[n-1].Slots[0].End = last.End
		default:
			bars = append(bars, bar)
		}
	}
	for i, final := 1, bars[len(bars)-1].Slots; i < len(final); i++ { // the last chord rings to the bar line
		if final[i].Chord.Quality == music.NoChord {
			final[i].Chord = final[i-1].Chord
		}
	}
	if len(bars) > 1 && !bars[0].Free() {
		cutPickup(&bars[0], start, bars[1].Slots[0].Chord)
	}
	return bars
}

// cutPickup leaves a pickup its chord only if that is long enough to play, and is not the next bar's.
func cutPickup(bar *Bar, start float64, next music.Chord) {
	silent := slices.IndexFunc(bar.Slots, func(s Slot) bool { return start < s.End-toleranceBeats*s.seconds() })
	if silent <= 0 || silent < len(bar.Slots)/2 {
		return
	}
	bar.Slots, bar.Pickup = bar.Slots[silent:], true
	for i, slot := range bar.Slots {
		if len(bar.Slots) == 1 || slot.Chord.Root == next.Root {
			bar.Slots[i].Chord = music.Chord{}
		}
	}
}
