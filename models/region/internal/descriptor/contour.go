package descriptor

import (
	"math"
	"slices"
)

// addContour adds the features of the melody's shape. Percentiles stand for its extremes, so that one wrong octave
// changes little.
func (l *list) addContour(t *tune, mainNote int) {
	sorted := slices.Sorted(slices.Values(t.pitches))
	n := len(sorted)
	low, high := sorted[n/25], sorted[n-1-n/25]
	height := func(pitch int) float64 { return min(max(float64(pitch-low)/float64(max(high-low, 1)), 0), 1) }
	l.add("range", math.Log(float64(high-low+2)), "a wide range", "a narrow range")

	var all, mains, mainHeight, rests, restHeight, falling, repeated, chant float64
	for i, pitch := range t.pitches {
		all += height(pitch)
		if pitch%12 == mainNote {
			mains, mainHeight = mains+1, mainHeight+height(pitch)
		}
		if i > 0 && t.lengths[i] >= longNote {
			rests, restHeight = rests+1, restHeight+height(pitch)
			falling += indicator(pitch < t.pitches[i-1])
			repeated += indicator(pitch == t.pitches[i-1])
		}
		chant += indicator(i > 1 && pitch == t.pitches[i-1] && pitch == t.pitches[i-2])
	}
	mean := all / float64(n)
	l.add("height", mean, "it lies high in its range", "it lies low in its range")
	l.add("main height", ratio(mainHeight, mains), "the main note is high in the range",
		"the main note is low in the range")
	l.add("rest height", ratio(restHeight, rests)-mean, "its long notes are high ones", "its long notes are low ones")
	l.share("falls to rest", falling, rests, "it falls on to its long notes", "")
	l.share("repeats to rest", repeated, rests, "it comes to rest on a repeated note", "")
	l.share("chant", chant, float64(n), "it chants on one note", "")
	l.add("start", (height(t.pitches[0])+height(t.pitches[1])+height(t.pitches[2]))/3, "it starts high",
		"it starts low")
	l.add("end", height(t.pitches[n-1]), "", "")

	// A melody that sinks slowly and leaps back is lower, more often than higher, a few notes later.
	l.add("drift 4", t.drift(4), "", "its phrases fall")
	l.add("drift 12", t.drift(12), "it climbs slowly and drops back", "it starts high and works its way down")
	var near, far float64
	for i := 6; i < n; i++ {
		near += float64(min(abs(t.pitches[i]-t.pitches[i-2]), 12))
		far += float64(min(abs(t.pitches[i]-t.pitches[i-6]), 12))
	}
	l.add("roaming", ratio(far, float64((n-6)*(high-low+1))), "it sweeps quickly through its range",
		"it stays in one part of its range at a time")
	l.add("reach", ratio(near, float64(n-6)), "", "")
}

// drift returns the share of the notes that are higher than the one a lag before, less the share that are lower.
func (t *tune) drift(lag int) float64 {
	sum := 0.0
	for i := lag; i < len(t.pitches); i++ {
		sum += indicator(t.pitches[i] > t.pitches[i-lag]) - indicator(t.pitches[i] < t.pitches[i-lag])
	}
	return sum / float64(max(len(t.pitches)-lag, lag))
}
