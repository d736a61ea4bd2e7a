package inputs

import (
	"math"
	"math/bits"

	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/rhythm/internal/fast"
)

// The parts of a row of causal inputs.
const (
	gapBins    = 16 // the time since the onset before, from 45 ms, 2.5 to an octave
	ratioBins  = 13 // that time over the one before it, from 1/4 to 4
	lagBins    = 48 // of each autocorrelation
	noteInputs = 53

	timingInputs = gapBins + ratioBins + 3*lagBins

	// CausalSize is the number of inputs that depend on nothing after an onset of MIDI.
	CausalSize = timingInputs + noteInputs
)

const (
	shortestLag   = 0.15 // seconds
	lagsPerOctave = 10
	history       = 48 // onsets that an onset is compared with
	lagMemory     = 8  // the autocorrelations' time constant, in seconds
)

// past is what later onsets need of an earlier one.
type past struct {
	time    float64
	accent  float32
	change  float32 // how new its harmony is, with more weight in the bass
	drums   uint16
	pitches [2]uint64
}

// An Encoder computes the causal inputs of one onset after another. The zero value is ready for use.
type Encoder struct {
	recent [history]past // a ring
	count  int
	gap    float32

	// Autocorrelations: of accent, of harmonic change, and of sounding the same pitches or drums.
	accentLags, changeLags, repeatLags [lagBins]float32

	velocity, accent, lowest, highest float32 // exponential moving averages
	floor                             float32 // follows the bass: it falls at once, and rises slowly
	lastLowest, lastHighest, lastBass int
	bassTime                          float64
	chromas                           [3][12]float32 // decaying with each of chromaMemories
	bassChroma                        [12]float32
	pitched                           int // onsets

	sound soundEncoder
}

var chromaMemories = [3]float32{0.5, 1.5, 20} // seconds

// Encode fills a row of CausalSize inputs, or of SoundCausalSize for audio.
func (e *Encoder) Encode(row []float32, o *Onset) {
	clear(row)
	gap := float32(2)
	if e.count > 0 {
		gap = float32(o.Time - e.recent[(e.count-1)%history].time)
		interpolate(row[:gapBins], gapPlace(gap))
		if e.count > 1 {
			interpolate(row[gapBins:][:ratioBins], 3*fast.Log2(gap/e.gap)+ratioBins/2)
		}
	}
	e.gap = gap
	lags, notes := row[gapBins+ratioBins:][:3*lagBins], row[timingInputs:][:0]
	if o.Sound != nil {
		e.encodeSound(notes, lags, o, gap)
		return
	}
	now := past{time: o.Time, pitches: o.pitches, accent: 0.5 * fast.Log2(1+o.notes) * (0.4 + float32(o.velocity)/127)}
	for class, velocity := range o.drums {
		notes = append(notes, float32(velocity)/80)
		if velocity > 0 {
			now.drums |= 1 << class
			now.accent += drumAccent[class] * float32(velocity) / 100
		}
	}
	isBass := o.notes > 0 && (e.pitched == 0 || float32(o.lowest) < e.floor+5)
	now.accent += 0.3 * flag(isBass)
	e.accent += (now.accent - e.accent) * max(0.1, 1/float32(e.count+1))
	now.accent /= e.accent + 0.01
	chroma := o.unitChroma()
	if o.notes > 0 {
		now.change = (1 - cosine(&chroma, &e.chromas[1])) * now.accent * (0.5 + flag(isBass))
	}
	expected := e.correlate(lags, &now, gap)
	e.remember(&now)

	notes = append(notes, expected[:]...)
	notes = append(notes, now.accent-1, 4/float32(e.count+3), flag(o.pedalUp), flag(o.pedalDown),
		0.5*fast.Log2(1+o.released), fast.Log2(1+min(o.longestReleased, 6)), min(o.rest/gap, 1),
		0.5*fast.Log2(1+float32(count(o.held))), 40*float32(o.Time-o.First))
	for i := range e.chromas {
		scale(e.chromas[i][:], decay(gap, chromaMemories[i]))
	}
	if o.notes > 0 {
		e.appendPitched(notes, o, &chroma, isBass)
	}
}

func (e *Encoder) remember(now *past) {
	e.recent[e.count%history] = *now
	e.count++
}

var drumAccent = [drumClasses]float32{
	otherDrum: 0.15, kick: 0.7, snare: 0.6, closedHat: 0.15, pedalHat: 0.3, openHat: 0.2,
	ride: 0.2, crash: 0.5, tom: 0.2,
}

// correlate adds an onset to the autocorrelations, and writes them out. For four ranges of lag in accent and two in
// harmony, it returns how well the onset continues the periods that they already show.
func (e *Encoder) correlate(out []float32, now *past, gap float32) (expected [6]float32) {
	keep := decay(min(gap, 2), lagMemory)
	scale(e.accentLags[:], keep)
	scale(e.changeLags[:], (1+keep)/2)
	scale(e.repeatLags[:], keep)
	norm, changeNorm := 1/(kernel.Max(e.accentLags[:])+1), 1/(kernel.Max(e.changeLags[:])+0.3)
	for back := 1; back <= min(e.count, history); back++ {
		then := &e.recent[(e.count-back)%history]
		lag := float32(now.time - then.time)
		if lag < shortestLag {
			continue
		}
		place := lagsPerOctave * fast.Log2(lag*(1/shortestLag))
		bin := int(place)
		if bin >= lagBins-1 {
			break
		}
		upper := place - float32(bin)
		expected[bin/(lagBins/4)] += norm * then.accent * (e.accentLags[bin]*(1-upper) + e.accentLags[bin+1]*upper)
		weight := now.accent * then.accent
		weight *= weight / (1 + lag) // long lags have wider bins
		e.accentLags[bin] += weight * (1 - upper)
		e.accentLags[bin+1] += weight * upper
		if bin >= lagBins/2 {
			period := changeNorm * (e.changeLags[bin]*(1-upper) + e.changeLags[bin+1]*upper)
			expected[2+bin/(lagBins/4)] += 3 * then.change * period * period
		}
		weight = now.change * then.change
		weight *= weight
		e.changeLags[bin] += weight * (1 - upper)
		e.changeLags[bin+1] += weight * upper
		same := count([2]uint64{now.pitches[0] & then.pitches[0], now.pitches[1] & then.pitches[1]}) +
			bits.OnesCount16(now.drums&then.drums)
		weight = float32(same) / (1 + lag)
		e.repeatLags[bin] += weight * (1 - upper)
		e.repeatLags[bin+1] += weight * upper
	}
	standardise(out[:lagBins], e.accentLags[:], 1)
	standardise(out[lagBins:2*lagBins], e.changeLags[:], 0.3)
	standardise(out[2*lagBins:], e.repeatLags[:], 1)
	for i, sum := range expected {
		expected[i] = 0.5 * fast.Log2(1+sum)
	}
	return expected
}

// standardise scales an autocorrelation by its peak, to which a prior is added, and centres it.
func standardise(dst, lags []float32, prior float32) {
	factor := 1.7 / (kernel.Max(lags) + prior)
	kernel.Affine(dst, factor, lags, -factor*kernel.Sum(lags)/lagBins)
}

// appendPitched adds the inputs on register, voice leading and harmony.
func (e *Encoder) appendPitched(row []float32, o *Onset, chroma *[12]float32, isBass bool) {
	lowest, highest, velocity := int(o.lowest), int(o.highest), float32(o.velocity)
	if e.pitched == 0 {
		e.lastLowest, e.lastHighest, e.lastBass, e.floor, e.bassTime = lowest, highest, lowest, float32(lowest), o.Time
	}
	e.pitched++
	rate := max(0.12, 1/float32(e.pitched))
	e.velocity += rate * (velocity - e.velocity)
	e.lowest += rate * (float32(lowest) - e.lowest)
	e.highest += rate * (float32(highest) - e.highest)
	lowestHeld, highestHeld := span(o.held)
	leap := highest - e.lastHighest
	row = append(row, 1, 0.7*fast.Log2(o.notes), 0.7*fast.Log2(float32(bits.OnesCount16(o.channels))),
		clip((velocity-e.velocity)/12), float32(lowest-55)/15, float32(highest-70)/15,
		clip((float32(lowest)-e.lowest)/8), clip((float32(highest)-e.highest)/8),
		flag(lowest < lowestHeld), flag(highest > highestHeld), clip(float32(lowest-e.lastLowest)/8),
		clip(float32(leap)/5), flag(leap == 0), flag(leap == 1 || leap == -1), flag(leap == 2 || leap == -2))
	for i := range e.chromas {
		row = append(row, 2*cosine(chroma, &e.chromas[i])-1, 3*share(&e.chromas[i], lowest))
		kernel.Add(e.chromas[i][:], e.chromas[i][:], chroma[:])
	}
	e.lastLowest, e.lastHighest = lowest, highest
	e.floor = min(e.floor+3*min(e.gap, 1), float32(lowest))
	if !isBass {
		return
	}
	step := ((lowest-e.lastBass)%12 + 12) % 12
	_ = append(row, 1, flag(step == 0), flag(step == 5), flag(step == 7), flag(step == 1 || step == 11),
		clip(float32(lowest-e.lastBass)/7), 2*share(&e.bassChroma, lowest),
		fast.Log2(1+float32(min(o.Time-e.bassTime, 4))))
	scale(e.bassChroma[:], 0.75)
	e.bassChroma[lowest%12]++
	e.lastBass, e.bassTime = lowest, o.Time
}

func (o *Onset) unitChroma() (chroma [12]float32) {
	for class, notes := range o.chroma {
		chroma[class] = [4]float32{0, 1, 1.4, 1.7}[notes&3]
	}
	return chroma
}

func gapPlace(seconds float32) float32 { return 2.5 * fast.Log2(seconds*(1/0.045)) }

// interpolate shares 1 between the two bins around a place.
func interpolate(bins []float32, place float32) {
	place = min(max(place, 0), float32(len(bins))-1.001)
	bin := int(place)
	bins[bin], bins[bin+1] = float32(bin+1)-place, place-float32(bin)
}

// decay approximates e^(-seconds/memory), and stays clear of denormal numbers.
func decay(seconds, memory float32) float32 {
	x := min(seconds/memory, 100)
	return 1 / (1 + x*(1+x/2))
}

// scale multiplies a decaying sum, which keeps a floor far below anything that is added to it.
func scale(sums []float32, factor float32) { kernel.Affine(sums, factor, sums, 1e-9) }

func cosine(a, b *[12]float32) float32 {
	var ab, aa, bb float32
	for i := range a {
		ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	return ab / float32(math.Sqrt(float64(aa*bb)+1e-4))
}

// share returns the part of a chroma that is on a pitch's class.
func share(chroma *[12]float32, pitch int) float32 {
	return chroma[pitch%12] / (kernel.Sum(chroma[:]) + 0.1)
}

func clip(x float32) float32 { return min(max(x, -2), 2) }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
