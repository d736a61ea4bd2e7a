package inputs

import "slices"

// A Trait is a group of note features that a musician has a word for.
type Trait struct {
	High, Low string // the names of much and of little of it
	// Usual is the sign of its known effect on valence and on arousal, or 0 where studies disagree.
	Usual    [2]float64
	up, down []int // the features that rise and fall with it
	other    []int // those that belong to it, but have no such direction
	needsKey bool
}

const (
	featureIntervals   = firstHarmony + sumIntervals
	featureInScale     = firstHarmony + sumFrames
	featureMajorKey    = featureInScale + 4
	featureMajorTriads = featureInScale + 5
	featureModes       = firstTonality + sumModes
	featureQualities   = firstTonality + sumQualities
)

// Traits share no feature. Their usual effects are those of Gabrielsson and Lindström's review (2010).
var Traits = [...]Trait{
	{High: "quick notes", Low: "a slow pace", Usual: [2]float64{1, 1},
		up: []int{featureOnsetRate}, other: append(span(featureGaps, durationBins), featureNoteRate, featureLowRate)},
	{High: "loud playing", Low: "soft playing", Usual: [2]float64{0, 1},
		up: []int{featureVelocity}, other: []int{featureLowVelocity}},
	{High: "varied dynamics", Low: "an even touch", Usual: [2]float64{0, 1},
		up: []int{featureVelocitySpread, featureAccent}},
	{High: "a high register", Low: "a low register", Usual: [2]float64{1, 1},
		up: []int{featureLowest, featurePitch, featureTop}},
	{High: "notes struck together", Low: "notes struck singly", Usual: [2]float64{0, 1},
		up: []int{featureChords}},
	{High: "a steady beat", Low: "a loose beat", Usual: [2]float64{1, 0},
		up: append(span(firstBeat+1, beatFeatures-1), featureSteady), down: []int{featureRubato}},
	{High: "short notes", Low: "sustained notes", Usual: [2]float64{1, 1},
		up: span(featureDurations, 2), down: span(featureDurations+3, 3),
		other: append(span(featurePresses, durationBins),
			featureDurations+2, featureSounding, featureHeld, featureSilent)},
	{High: "major harmony", Low: "minor harmony", Usual: [2]float64{1, 0}, needsKey: true,
		up: slices.Concat(span(featureModes, 2), span(featureModes+3, 2), span(featureModes+6, 2),
			[]int{featureMajorKey, featureMajorTriads}),
		other: slices.Concat(span(firstHarmony, sumIntervals), span(featureInScale+1, 2), span(featureQualities, 2))},
	{High: "clashing or chromatic notes", Low: "consonant harmony", Usual: [2]float64{-1, 1},
		down: []int{featureInScale}, up: []int{
			featureIntervals, featureIntervals + 5, featureQualities + 2, featureQualities + 3, featureQualities + 8}},
}

func span(first, count int) (indices []int) {
	for i := range count {
		indices = append(indices, first+i)
	}
	return indices
}

// minInScale is the share of the notes in one major scale under which music has no key. The chromatic, octatonic and
// whole-tone scales have at most two thirds, and the harmonic minor has six sevenths.
const minInScale = 0.7

// Applies reports whether music has the trait at all, given its features before they are standardised.
func (t *Trait) Applies(features *[NoteFeatures]float32) bool {
	return !t.needsKey || features[featureInScale] >= minInScale
}

// Amount returns the trait's mean z-score in standardised features.
func (t *Trait) Amount(x []float32) float64 {
	var sum float32
	for _, i := range t.up {
		sum += x[i]
	}
	for _, i := range t.down {
		sum -= x[i]
	}
	return float64(sum) / float64(len(t.up)+len(t.down))
}

// Ablate sets the trait's standardised features to 0, their mean in training.
func (t *Trait) Ablate(x []float32) {
	for _, group := range [...][]int{t.up, t.down, t.other} {
		for _, i := range group {
			x[i] = 0
		}
	}
}
