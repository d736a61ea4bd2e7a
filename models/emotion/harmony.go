package emotion

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// chroma is a weight for each pitch class.
type chroma = [12]float32

// harmony sums the pitch content of short frames, of notes or of sound.
type harmony struct {
	sums     [harmonySums]float32
	previous chroma // the frame before, of length 1
}

// Where things lie in a harmony's sums. The first four take a place for each pitch class.
const (
	sumClasses = 12 * iota
	sumBass
	sumMajorRoots // of the triads that fit best
	sumMinorRoots
	sumAboveBass // by interval
	sumPairs     // of classes that sound together, by interval from 1 to 6
	sumFit       = sumPairs + 6
	sumChange    = sumFit + 1
	sumFrames    = sumChange + 1
	harmonySums  = sumFrames + 1
)

// harmonyCues is the number of values that read gives.
const harmonyCues = sumFrames + 6

// add counts a frame, whose chromas may have any scale.
func (h *harmony) add(classes, bass chroma) {
	if !makeShares(classes[:]) {
		return
	}
	makeShares(bass[:])
	var twice [24]float32
	copy(twice[:], classes[:])
	copy(twice[12:], classes[:])
	var best, power, likeness float32
	chord := 0
	for class, share := range classes {
		above := (*chroma)(twice[class:])
		h.sums[sumClasses+class] += share
		h.sums[sumBass+class] += bass[class]
		power += share * share
		likeness += share * h.previous[class]
		for interval := 0; bass[class] > 1e-3 && interval < 12; interval++ {
			h.sums[sumAboveBass+interval] += bass[class] * above[interval]
		}
		for interval := 0; share > 1e-3 && interval < 6; interval++ {
			h.sums[sumPairs+interval] += share * above[interval+1]
		}
		// The bass settles a tie between triads that share two notes.
		fit := share + above[7] + 0.2*bass[class]
		if fit+above[4] > best {
			best, chord = fit+above[4], class
		}
		if fit+above[3] > best {
			best, chord = fit+above[3], 12+class
		}
	}
	// A triad counts as major or minor only as far as its third is clear.
	root := chord % 12
	h.sums[sumMajorRoots+chord] += min(1, 8*max(twice[root+4]-twice[root+3], twice[root+3]-twice[root+4]))
	scale := 1 / sqrt(power)
	for class, share := range classes {
		h.previous[class] = share * scale
	}
	h.sums[sumFit] += best
	h.sums[sumChange] += 1 - likeness*scale
	h.sums[sumFrames]++
}

// trace keeps a fading sum from growing so small that arithmetic slows.
const trace = 1e-15

// fade keeps a share of what was counted.
func (h *harmony) fade(keep float32) { kernel.Affine(h.sums[:], keep, h.sums[:], trace) }

// read gives cues that are the same in every key: pitch classes count from the tonic of the likeliest major scale.
func (h *harmony) read(cues []float32) {
	var means [sumFrames]float32
	kernel.Affine(means[:], 1/(h.sums[sumFrames]+1e-6), h.sums[:], 0)
	var scales chroma
	for tonic := range scales {
		for degree, weight := range diatonic {
			scales[tonic] += weight * means[sumClasses+(tonic+degree)%12]
		}
	}
	inScale := kernel.Max(scales[:])
	nn.Softmax(scales[:], scales[:], 0.03)
	clear(cues)
	for tonic, likelihood := range scales {
		for part := 0; likelihood > 1e-4 && part < sumAboveBass; part += 12 {
			kernel.AddScaled(cues[part:part+12-tonic], likelihood, means[part+tonic:])
			kernel.AddScaled(cues[part+12-tonic:part+12], likelihood, means[part:])
		}
	}
	copy(cues[sumAboveBass:], means[sumAboveBass:])
	kernel.Affine(cues[:sumFit], 1, cues, 0.005)
	kernel.Sqrt(cues[:sumFit], cues)

	major, minor := kernel.Sum(means[sumMajorRoots:][:12]), kernel.Sum(means[sumMinorRoots:][:12])
	majorKey, minorKey := keyFits(&means)
	copy(cues[sumFrames:], []float32{inScale, major, minor, max(majorKey, minorKey), majorKey - minorKey, (major - minor) / (major + minor + 0.1)})
}

var diatonic = chroma{1, 0, 1, 0, 1, 0.95, 0, 1, 0, 1, 0, 0.95}

// keyFits scores the best major and the best minor key by its tonic triad, its bass and its scale.
func keyFits(means *[sumFrames]float32) (major, minor float32) {
	for tonic := range 12 {
		at := func(part, degree int) float32 { return means[part+(tonic+degree)%12] }
		shared := 2*at(sumClasses, 0) + 1.5*at(sumClasses, 7) + at(sumClasses, 2) + at(sumClasses, 5) + 0.4*at(sumBass, 0)
		major = max(major, shared+1.5*at(sumClasses, 4)+at(sumClasses, 9)+at(sumClasses, 11)+0.3*at(sumMajorRoots, 0))
		minor = max(minor, shared+1.5*at(sumClasses, 3)+at(sumClasses, 8)+0.7*at(sumClasses, 10)+0.5*at(sumClasses, 11)+0.3*at(sumMinorRoots, 0))
	}
	return major, minor
}

// makeShares scales values to sum to 1, and reports whether there was anything to scale.
func makeShares(values []float32) bool {
	sum := kernel.Sum(values)
	if sum > 1e-12 {
		kernel.Affine(values, 1/sum, values, 0)
	}
	return sum > 1e-12
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(max(x, 0)))) }
func log(x float32) float32  { return float32(math.Log(float64(x))) }
