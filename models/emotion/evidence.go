package emotion

import (
	"cmp"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	mostEvidence = 3
	remarkable   = 0.4  // standard deviations from the training music, beyond which a trait has a name
	leastEffect  = 0.02 // on valence or arousal
)

// trait is a group of cues about notes that a musician has a word for.
type trait struct {
	much, little string
	up, down     []int // cues that rise and fall with it
	also         []int // cues that belong to it, but have no such direction
}

// traits share no cue.
var traits = [...]trait{
	{much: "quick notes", little: "a slow pace", up: []int{cueNoteRate, cueOnsetRate}, also: append(run(cueGaps, lengthClasses), cueLowRate)},
	{much: "loud playing", little: "soft playing", up: []int{cueVelocity}, also: []int{cueLowVelocity}},
	{much: "varied dynamics", little: "an even touch", up: []int{cueVelocitySpread, cueAccent}},
	{much: "a high register", little: "a low register", up: []int{cueLowest, cuePitch, cueTop}},
	{much: "notes struck together", little: "notes struck singly", up: []int{cueChords}},
	{much: "a steady beat", little: "a loose beat", up: append(run(firstBeatCue+1, beatCues-1), cueSteady), down: []int{cueRubato}},
	{
		much: "short notes", little: "sustained notes", up: run(cueLengths, 2), down: run(cueLengths+3, 3),
		also: append(run(cuePresses, lengthClasses), cueLengths+2, cueSounding, cueHeld, cueSilent),
	},
	{
		much: "major harmony", little: "minor harmony",
		up:   []int{cueModes, cueModes + 1, cueModes + 3, cueModes + 4, cueModes + 6, cueModes + 7, cueMajorKey, cueMajorTriads},
		also: append(run(mannerCues, sumPairs), cueInScale+1, cueInScale+2, cueKinds, cueKinds+1),
	},
	{
		much: "clashing or chromatic notes", little: "consonant harmony",
		up: []int{mannerCues + sumPairs, mannerCues + sumPairs + 5, cueKinds + 2, cueKinds + 3, cueKinds + 8}, down: []int{cueInScale},
	},
}

// Where harmony and colour put the cues that traits name.
const (
	cueInScale     = mannerCues + sumFrames
	cueMajorKey    = cueInScale + 4
	cueMajorTriads = cueInScale + 5
	cueModes       = firstColourCue + sumModes
	cueKinds       = firstColourCue + sumKinds
)

func run(first, count int) (cues []int) {
	for i := range count {
		cues = append(cues, first+i)
	}
	return cues
}

// amount returns how far standardised cues have more of the trait than usual.
func (t *trait) amount(cues []float32) float64 {
	var sum float32
	for _, cue := range t.up {
		sum += cues[cue]
	}
	for _, cue := range t.down {
		sum -= cues[cue]
	}
	return float64(sum) / float64(len(t.up)+len(t.down))
}

// erase gives the trait its usual amount.
func (t *trait) erase(cues []float32) {
	for _, group := range [...][]int{t.up, t.down, t.also} {
		for _, cue := range group {
			cues[cue] = 0
		}
	}
}

// verdict is a weighted mean of the network's answers, and of each trait's amount and effect on them.
type verdict struct {
	meanMood
	amounts [len(traits)]float64
	effects [len(traits)]meanMood
}

// evidence appends the unusual traits that moved an answer most. A weight is how far the
// trait moved the axis that it moved more, and is negative if that was against the answer.
func (v *verdict) evidence(found []sdk.Evidence, answer Mood) []sdk.Evidence {
	for i := range traits {
		amount, effect, axis := v.amounts[i]/v.weight, v.effects[i].mean(), Valence
		if math.Abs(effect[Arousal]) > math.Abs(effect[Valence]) {
			axis = Arousal
		}
		if math.Abs(amount) >= remarkable && math.Abs(effect[axis]) >= leastEffect {
			found = append(found, sdk.Evidence{
				Text:   traitTexts[i][side(amount)][axis][side(effect[axis])],
				Weight: math.Round(100*effect[axis]*math.Copysign(1, answer[axis])) / 100,
			})
		}
	}
	slices.SortStableFunc(found, func(a, b sdk.Evidence) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return found[:min(len(found), mostEvidence)]
}

// side returns 0 for a negative number, and 1 for any other.
func side(x float64) int {
	if x < 0 {
		return 0
	}
	return 1
}

// traitTexts holds a text for each trait, side of its amount, axis, and side of its effect.
var traitTexts = func() (texts [len(traits)][2][2][2]string) {
	for i, t := range traits {
		for amount, name := range []string{t.little, t.much} {
			for axis, way := range ways {
				texts[i][amount][axis] = [2]string{name + ": " + way[0], name + ": " + way[1]}
			}
		}
	}
	return texts
}()
