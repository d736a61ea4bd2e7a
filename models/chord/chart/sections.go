package chart

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
)

// Sections are chosen greedily by description length, counted in bars.
const (
	maxSectionBars = 1000 // a longer piece gets none, since the search is quadratic
	minLikeness    = 0.8  // of a repeat, as a share of its beats
	mismatchCost   = 2.5  // for each bar that differs
	markCost       = 2.5  // for each time that a section is played
	oddCost        = 1.5  // more for each time, if it is not whole lines of four bars
	edgeBonus      = 1.0  // for each end that meets another section's, and half for one that is whole lines from it
	pairBonus      = 4.0  // for chords that change with each second bar, and not between
)

var sectionLengths = []int{8, 12, 16, 4, 6, 10, 9}

// markSections gives a letter to each run of bars that comes again with much the same chords.
func markSections(bars []Bar) {
	bars[0].Opens = true
	for i := 1; i < len(bars); i++ {
		bars[i].Opens = bars[i-1].Pickup || bars[i].Free() != bars[i-1].Free()
	}
	if len(bars) > maxSectionBars {
		return
	}
	f := newSectionFinder(bars)
	sectionAt := map[int]int{}
	for section := range 26 {
		starts, length := f.best()
		for _, start := range starts {
			sectionAt[start], bars[start].Opens = section, true
			for i := start; i < start+length; i++ {
				f.taken[i] = true
			}
			if start+length < len(bars) {
				bars[start+length].Opens = true
			}
		}
		if starts == nil {
			break
		}
	}
	letters := map[int]string{}
	for i := range bars {
		if section, opens := sectionAt[i]; opens {
			if letters[section] == "" {
				letters[section] = string(rune('A' + len(letters)))
			}
			bars[i].Section = letters[section]
		}
	}
	// A bar or two that are left over end the section before them.
	for i := 1; i < len(bars); i++ {
		short := i+2 >= len(bars) || bars[i+1].Opens || bars[i+2].Opens
		if bars[i].Opens && !f.taken[i] && short && !bars[i-1].Free() && !bars[i-1].Pickup {
			bars[i].Opens = false
		}
	}
}

type sectionFinder struct {
	bars  []Bar
	sums  [][]float32 // of the bars' likeness, along each diagonal of the self-similarity matrix
	taken []bool
}

func newSectionFinder(bars []Bar) *sectionFinder {
	f := &sectionFinder{bars: bars, sums: make([][]float32, len(bars)), taken: make([]bool, len(bars))}
	for lag := range bars {
		f.taken[lag] = bars[lag].Free() || bars[lag].Pickup
		f.sums[lag] = make([]float32, len(bars)-lag+1)
		for i := range len(bars) - lag {
			f.sums[lag][i+1] = f.sums[lag][i] + likeness(&bars[i], &bars[i+lag])
		}
	}
	return f
}

// likeness is the share of beats on which two bars have the same root. Another third halves a beat's.
func likeness(a, b *Bar) (share float32) {
	for i := 0; len(a.Slots) == len(b.Slots) && i < len(a.Slots); i++ {
		switch x, y := a.Slots[i].Chord, b.Slots[i].Chord; {
		case x.Root != y.Root || (x.Quality == music.NoChord) != (y.Quality == music.NoChord):
		case x.Quality.Third() == y.Quality.Third():
			share++
		default:
			share += 0.5
		}
	}
	return share / float32(len(a.Slots))
}

// best returns where the section that saves most is played, or nil if none saves anything.
func (f *sectionFinder) best() (starts []int, length int) {
	most := math.Inf(-1)
	for _, n := range sectionLengths {
		fits := f.fits(n)
		for model := range f.bars {
			if fits[model] < 0 || !f.moves(model, n) {
				continue
			}
			found, saving, bonus := f.repeats(model, n, fits)
			// A long section is discounted, or else a verse and a chorus would be taken as one.
			if score := saving*min(math.Sqrt(8/float64(n)), 1) + bonus; saving > 0 && score > most+1e-6 {
				starts, length, most = found, n, score
			}
		}
	}
	return starts, length
}

// fits returns the bonus for a section of n bars at each bar, or -1 where there is no room for one.
func (f *sectionFinder) fits(n int) []float64 {
	bonuses := make([]float64, len(f.bars))
	bonus := func(gap int) float64 {
		if gap == 0 {
			return edgeBonus
		} else if gap%4 == 0 {
			return edgeBonus / 2
		}
		return 0
	}
	for from := 0; from < len(f.bars); {
		until := from
		for until < len(f.bars) && !f.taken[until] {
			until++
		}
		for i := from; i < max(until, from+1); i++ {
			if bonuses[i] = -1; i+n <= until {
				bonuses[i] = bonus(i-from) + bonus(until-i-n)/2
			}
		}
		from = max(until, from+1)
	}
	return bonuses
}

// moves reports whether some bars have more than one chord.
func (f *sectionFinder) moves(start, n int) bool {
	for _, bar := range f.bars[start : start+n] {
		for _, slot := range bar.Slots {
			if slot.Chord != f.bars[start].Slots[0].Chord {
				return true
			}
		}
	}
	return false
}

// repeats returns where the n bars from a model are played, from there on, the bars that a section would save,
// and its bonus for beginning where phrases do.
func (f *sectionFinder) repeats(model, n int, fits []float64) (starts []int, saving, bonus float64) {
	same := func(i int) float64 {
		if i >= len(f.bars) || fits[i] < 0 {
			return 0
		}
		return float64(f.sums[i-model][model+n] - f.sums[i-model][model])
	}
	saving, cost := -float64(n), markCost
	if n%4 != 0 {
		cost += oddCost
	}
	for i := model; i < len(f.bars); i++ {
		if s := same(i); s >= minLikeness*float64(n) && s >= max(same(i+1), same(i+2))-1e-3 {
			fit := fits[i]
			if len(starts) > 0 && starts[len(starts)-1]+n == i {
				fit = max(fit, edgeBonus)
			}
			starts, saving = append(starts, i), saving+float64(n)-mismatchCost*(float64(n)-s)-cost
			bonus += fit + pairBonus*f.pairing(i, n)
			i += n - 1
		}
	}
	return starts, saving, bonus
}

// pairing is the share of n bars that begin a pair with a new root, less the share that end one so.
func (f *sectionFinder) pairing(start, n int) (share float64) {
	for i := start; i < start+n; i++ {
		if i == 0 || f.bars[i].Slots[0].Chord.Root != f.bars[i-1].last().Chord.Root {
			share += float64(1-2*((i-start)%2)) / float64(n)
		}
	}
	return share
}
