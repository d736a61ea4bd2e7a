package emotion

import "github.com/tutti-midi/tutti/models/nn/kernel"

// The cues of a passage are those of its manner, harmony, colour and beat.
const (
	cueNoteRate = iota
	cueOnsetRate
	cueLowRate
	cueSounding
	cueHeld
	cueSilent
	cueLowest
	cuePitch
	cuePitchSpread
	cueVelocity
	cueVelocitySpread
	cueLowVelocity
	cueRepeated
	cueChords
	cueAccent
	cueTop
	cueSteady
	cueRubato
	cueGaps
	cuePresses = cueGaps + sumPresses - sumGaps
	cueLengths = cueGaps + sumLengths - sumGaps

	mannerCues     = cueGaps + mannerSums - sumGaps
	firstColourCue = mannerCues + harmonyCues
	firstBeatCue   = firstColourCue + colourCues
	noteCues       = firstBeatCue + beatCues
)

func (m *manner) read(cues []float32) {
	per := func(sum, count int) float32 { return m[sum] / (m[count] + 0.01) }
	deviation := func(sum int) float32 { return sqrt(per(sum+1, sumNotes) - per(sum, sumNotes)*per(sum, sumNotes)) }
	rate := func(sum int) float32 { return log(m[sum]/(m[sumSeconds]+NoteStep) + 0.5) }
	copy(cues, []float32{
		cueNoteRate: rate(sumNotes), cueOnsetRate: rate(sumOnsets), cueLowRate: rate(sumLowNotes),
		cueSounding: rate(sumSounding), cueHeld: rate(sumHeld), cueSilent: sqrt(per(sumSilent, sumSeconds)),
		cueLowest: per(sumLowest, sumSeconds), cuePitch: per(sumPitch, sumNotes), cuePitchSpread: deviation(sumPitch),
		cueVelocity: per(sumVelocity, sumNotes), cueVelocitySpread: sqrt(deviation(sumVelocity) + 0.05),
		cueLowVelocity: (m[sumLowVelocity] + per(sumVelocity, sumNotes)) / (m[sumLowNotes] + 1), cueRepeated: per(sumRepeated, sumNotes),
		cueChords: per(sumChords, sumOnsets), cueAccent: sqrt(per(sumAccent, sumOnsets) + 0.05), cueTop: per(sumTop, sumOnsets),
		cueSteady: per(sumSteady, sumOnsets), cueRubato: per(sumRubato, sumOnsets),
	})
	shares := cues[cueGaps:mannerCues]
	kernel.Affine(shares, 1, m[sumGaps:], 0.02)
	for first := 0; first < len(shares); first += lengthClasses {
		makeShares(shares[first : first+lengthClasses])
	}
	kernel.Sqrt(shares, shares)
}

// passage sums up some playing.
type passage struct {
	manner  manner
	harmony harmony
	colour  colour
	beat    beat
}

func (p *passage) add(other *passage) {
	kernel.Add(p.manner[:], p.manner[:], other.manner[:])
	kernel.Add(p.harmony.sums[:], p.harmony.sums[:], other.harmony.sums[:])
	kernel.Add(p.colour[:], p.colour[:], other.colour[:])
	kernel.Add(p.beat[:], p.beat[:], other.beat[:])
}

func (p *passage) read(cues []float32) {
	p.manner.read(cues)
	p.harmony.read(cues[mannerCues:firstColourCue])
	p.colour.read(cues[firstColourCue:])
	p.beat.read(cues[firstBeatCue:])
}
