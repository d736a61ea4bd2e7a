package melody

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A Forecast says what may follow a note.
type Forecast struct {
	After   Note
	Key     music.Key // a rough estimate, from the tune so far
	Pitches Pitches
	// Gaps holds the probability of each length of time until the next note; see [Forecast.Gap].
	Gaps    [gapClasses]float32
	lastGap float64
}

// Gap returns the seconds that Gaps[class] stands for.
func (f *Forecast) Gap(class int) float64 { return f.lastGap * gapRatios[class] }

var gapRatios = func() (ratios [gapClasses]float64) {
	for class := range ratios {
		ratios[class] = math.Exp2(float64(class-gapReach) / gapSteps)
	}
	return ratios
}()

func gapClassOf(ratio float64) int {
	return min(max(nearest(gapSteps*log2(float32(ratio)))+gapReach, 0), gapClasses-1)
}

// Steps sets chances[i] to the probability that the next note starts i+1 steps
// of a grid after this one, to the nearest step. The last takes in all that are later.
func (f *Forecast) Steps(chances []float32, stepSeconds float64) {
	clear(chances)
	for class, p := range f.Gaps {
		steps := min(max(math.Round(f.Gap(class)/stepSeconds), 1), float64(len(chances)))
		chances[int(steps)-1] += p
	}
}

// Pitches holds a probability for each MIDI number.
type Pitches [128]float32

// Surprise returns the information in a pitch, in bits.
func (p *Pitches) Surprise(pitch music.Pitch) float64 { return -math.Log2(float64(p[pitch])) }

// Classes returns the probability of each pitch class, if the pitch changes from the given one.
func (p *Pitches) Classes(from music.Pitch) (classes [12]float32) {
	for pitch, probability := range p {
		if pitch != int(from) {
			classes[pitch%12] += probability
		}
	}
	normalise(classes[:])
	return classes
}

// IntervalLabels name the classes of [IntervalClass].
var IntervalLabels = [...]string{"leap down", "skip down", "step down", "step up", "skip up", "leap up"}

// IntervalClass sorts a change of pitch into a step of 1 or 2 semitones, a skip
// of 3 to 6, or a leap, and numbers them from the downward leap.
func IntervalClass(semitones int) int {
	size := 0
	if magnitude := max(semitones, -semitones); magnitude > 6 {
		size = 2
	} else if magnitude > 2 {
		size = 1
	}
	if semitones < 0 {
		return 2 - size
	}
	return 3 + size
}

// Intervals returns the probability of each [IntervalClass], if the pitch changes from the given one.
func (p *Pitches) Intervals(from music.Pitch) (classes [len(IntervalLabels)]float32) {
	for pitch, probability := range p {
		if pitch != int(from) {
			classes[IntervalClass(pitch-int(from))] += probability
		}
	}
	normalise(classes[:])
	return classes
}

func normalise(weights []float32) { kernel.Affine(weights, 1/kernel.Sum(weights), weights, 0) }

// leastChance is the probability that every pitch keeps, which bounds a surprise at 20 bits.
const leastChance = 1e-6

// leapShares holds the chance of each interval from -127 up that is beyond reach, when there is such a leap.
var leapShares = func() (shares [2*127 + 1]float32) {
	for i := range shares {
		if beyond := max(i-127, 127-i) - reach; beyond > 0 {
			shares[i] = float32(math.Pow(0.85, float64(beyond)))
		}
	}
	normalise(shares[:])
	return shares
}()

// place turns the candidates' probabilities into those of pitches.
func (p *Pitches) place(from int, chances []float32) {
	kernel.Affine(p[:], chances[further], leapShares[127-from:], 0)
	copy(p[max(from-reach, 0):], chances[max(reach-from, 0):further])
	kernel.Affine(p[:], 1, p[:], leastChance*kernel.Sum(p[:])+trace)
	normalise(p[:])
}
