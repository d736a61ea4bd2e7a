package descriptor

import "math"

// proportions are ranges of one gap over the one before, in doublings. They are wide enough for loose timing.
var proportions = [...]struct {
	name      string
	below     float64
	high, low string
}{
	{"far shorter", -1.85, "long notes followed by very quick ones", ""},
	{"third", -1.3, "dotted rhythms", "few dotted rhythms"},
	{"half", -0.75, "long-short rhythms", ""},
	{"shorter", -0.35, "", ""},
	{"even", 0.35, "even notes", "uneven note lengths"},
	{"longer", 0.75, "", ""},
	{"double", 1.3, "short notes that lead to longer ones", ""},
	{"triple", 1.85, "quick notes before long ones", ""},
	{"far longer", math.Inf(1), "very quick notes before long ones", ""},
}

// sameGap is the difference, in doublings, within which two gaps are the same note value.
const sameGap = 0.35

func (l *list) addRhythm(t *tune) {
	var counts [len(proportions)]float64
	var evenRuns, snaps, pairs, quickSteps, quick, long, spread float64
	run := 0
	for i := 1; i < len(t.gaps); i++ {
		change, kind := t.gaps[i]-t.gaps[i-1], 0
		for change >= proportions[kind].below {
			kind++
		}
		counts[kind]++
		run++
		if math.Abs(change) >= sameGap {
			// A lone quick note, or just two, between longer ones.
			pairs += indicator(run == 2 && change > 0 && i > 2 && t.gaps[i-3] > t.gaps[i-2])
			snaps += indicator(run == 1 && change > 1.3)
			run = 0
		}
		evenRuns += indicator(run >= 5)
		spread += min(math.Abs(t.gaps[i]), 3)
		long += indicator(t.gaps[i] > 1.3)
		if t.gaps[i] < -0.7 {
			quick++
			quickSteps += indicator(t.interval(i) != 0 && isStep(t.interval(i)))
		}
	}
	n := float64(len(t.gaps) - 1)
	for kind, proportion := range proportions {
		l.share(proportion.name, counts[kind], n, proportion.high, proportion.low)
	}
	l.share("even runs", evenRuns, n, "long runs of even notes", "few long runs of even notes")
	l.share("quick pairs", pairs, n, "pairs of quick notes", "")
	l.share("lone quick", snaps, n, "", "")
	l.share("long", long, n, "many held notes", "few held notes")
	l.share("quick", quick, n, "bursts of quick notes", "")
	l.share("quick steps", quickSteps, n, "quick notes that move by step", "")
	l.add("spread", spread/n, "many different note lengths", "mostly one note length")
}
