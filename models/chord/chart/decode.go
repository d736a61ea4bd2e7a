package chart

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// A step is a slot with the evidence for its chord.
type step struct {
	slot     *Slot
	change   float64 // the cost of a new chord here
	evidence []evidence
}

// evidence is a chord that was heard for some weight of beats.
type evidence struct {
	row    int // of the decoder's distances
	weight float64
}

// A decoder finds the chords of least cost.
type decoder struct {
	steps     []step
	chords    []music.Chord // that may be written; the first is no chord
	distances [][]float64   // to each of them, for each kind of evidence
	weight    float64       // of all the steps
}

// decode writes a chord in each slot. It takes the Viterbi path over all readings of the chords that were heard,
// prunes the chords that do not earn their cost, and takes the path again.
func decode(bars []Bar, heard []Slot, costs Costs) {
	d := newDecoder(bars, heard, &costs)
	all := make([]int, len(d.chords))
	for i := range all {
		all[i] = i
	}
	kept := d.prune(d.viterbi(all), costs.Chord*min(d.weight/100, 4))
	for i, chord := range d.viterbi(kept) {
		d.steps[i].slot.Chord = d.chords[chord]
	}
}

func newDecoder(bars []Bar, heard []Slot, costs *Costs) *decoder {
	d := &decoder{chords: []music.Chord{{}}}
	known := map[music.Chord]bool{}
	for _, h := range heard {
		for _, reading := range readings(h.Chord) {
			if !known[reading] {
				known[reading], d.chords = true, append(d.chords, reading)
			}
		}
	}
	type kind struct {
		chord    music.Chord
		bassCost float64
	}
	rows := map[kind]int{}
	rowOf := func(k kind) int {
		if _, found := rows[k]; !found {
			row := make([]float64, len(d.chords))
			for i, written := range d.chords {
				row[i] = costs.distance(k.chord, written, k.bassCost)
			}
			rows[k], d.distances = len(d.distances), append(d.distances, row)
		}
		return rows[k]
	}
	changeCost, usual, first := changeCosts(bars, heard, costs), usualSeconds(heard), 0
	for _, bar := range bars {
		for place := range bar.Slots {
			slot := &bar.Slots[place]
			s, weight := step{slot: slot, change: freeChangeCost}, 2*slot.seconds()/usual
			if !bar.Free() {
				s.change, weight = changeCost(place, len(bar.Slots)), math.Sqrt(2*slot.seconds())
			}
			from, until, silent := slot.Start, slot.End, weight
			for first < len(heard) && heard[first].End <= from {
				first++
			}
			for i := first; i < len(heard) && heard[i].Start < until; i++ {
				h, k := heard[i], kind{heard[i].Chord, costs.LaterBass}
				if place == 0 || h.Start > from-slot.seconds()/2 && (i == 0 || heard[i-1].Chord.Root != h.Chord.Root) {
					k.bassCost = costs.Bass
				}
				share := weight * max(min(h.End, until)-max(h.Start, from), 0) / slot.seconds()
				s.evidence, silent = append(s.evidence, evidence{rowOf(k), share}), silent-share
			}
			if silent > 1e-9 {
				s.evidence = append(s.evidence, evidence{rowOf(kind{}), silent})
			}
			d.steps, d.weight = append(d.steps, s), d.weight+weight
		}
	}
	return d
}

// changeCosts prices a change by its place in the bar. It is cheaper where this piece often changes, as a hymn does
// on every beat.
func changeCosts(bars []Bar, heard []Slot, costs *Costs) func(place, beats int) float64 {
	changed, beatsAt, changesAt := map[[2]int]bool{}, map[[2]int]float64{}, map[[2]int]float64{}
	for _, time := range rootChanges(heard) {
		if bar, place, found := locate(bars, time); found {
			changed[[2]int{bar, place}] = true
		}
	}
	for i, bar := range bars {
		for place := range bar.Slots {
			beatsAt[[2]int{place, len(bar.Slots)}]++
			if changed[[2]int{i, place}] {
				changesAt[[2]int{place, len(bar.Slots)}]++
			}
		}
	}
	return func(place, beats int) float64 {
		rate := changesAt[[2]int{place, beats}] / (beatsAt[[2]int{place, beats}] + 1)
		cost := costs.Beat
		if place == 0 {
			cost = costs.Downbeat
		} else if 2*place == beats {
			cost = costs.Middle
		}
		return costs.Downbeat + (cost-costs.Downbeat)*(1-rate)*(1-rate)
	}
}

// usualSeconds is the median length of a chord, kept within bounds. In free time it counts as two beats.
func usualSeconds(heard []Slot) float64 {
	var lengths []float64
	for _, h := range heard {
		lengths = append(lengths, h.seconds())
	}
	slices.Sort(lengths)
	return min(max(lengths[len(lengths)/2], 0.5), 2)
}

func (d *decoder) cost(step, chord int) (cost float64) {
	for _, e := range d.steps[step].evidence {
		cost += e.weight * d.distances[e.row][chord]
	}
	return cost
}

// viterbi returns the cheapest chord of each step, among some.
func (d *decoder) viterbi(among []int) []int {
	totals, since := make([]float64, len(among)), make([]int, len(among))
	type ending struct{ chord, since int } // the last run of the best path up to a step
	endings, least := make([]ending, len(d.steps)), 0.0
	for i, s := range d.steps {
		best := 0
		for k, chord := range among {
			if least+s.change < totals[k] {
				totals[k], since[k] = least+s.change, i
			}
			totals[k] += d.cost(i, chord)
			if totals[k] < totals[best] {
				best = k
			}
		}
		endings[i], least = ending{among[best], since[best]}, totals[best]
	}
	path := make([]int, len(d.steps))
	for i := len(path) - 1; i >= 0; {
		for e := endings[i]; i >= e.since; i-- {
			path[i] = e.chord
		}
	}
	return path
}

// prune is backward elimination: it drops the chord that others replace most cheaply, while that is under its price.
// A chord with an extension has twice the price. It returns the chords that are left.
func (d *decoder) prune(path []int, price float64) []int {
	kept := slices.Compact(slices.Sorted(slices.Values(path)))
	type run struct {
		chord int       // an index of kept
		costs []float64 // under each of kept
	}
	var runs []run
	for i, chord := range path {
		if i == 0 || chord != path[i-1] {
			runs = append(runs, run{slices.Index(kept, chord), make([]float64, len(kept))})
		}
		for k, other := range kept {
			runs[len(runs)-1].costs[k] += d.cost(i, other)
		}
	}
	dropped := make([]bool, len(kept))
	substitute := func(r run) int {
		best := r.chord
		for k, cost := range r.costs {
			if k != r.chord && !dropped[k] && (best == r.chord || cost < r.costs[best]) {
				best = k
			}
		}
		return best
	}
	for range len(kept) - 1 {
		losses := make([]float64, len(kept))
		for k, chord := range kept {
			switch q := d.chords[chord].Quality; {
			case dropped[k] || q == music.NoChord:
				losses[k] = math.Inf(1)
			case q != q.WithinOctave():
				losses[k] = -price
			}
		}
		for _, r := range runs {
			losses[r.chord] += r.costs[substitute(r)] - r.costs[r.chord]
		}
		worst := slices.Index(losses, slices.Min(losses))
		if losses[worst] >= price {
			break
		}
		for i, r := range runs {
			if r.chord == worst {
				runs[i].chord = substitute(r)
			}
		}
		dropped[worst] = true
	}
	var left []int
	for k, chord := range kept {
		if !dropped[k] {
			left = append(left, chord)
		}
	}
	return left
}
