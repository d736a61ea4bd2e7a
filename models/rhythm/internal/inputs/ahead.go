package inputs

import (
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/rhythm/internal/fast"
)

// AheadSize is the number of inputs that look past an onset of MIDI, which only a file allows.
const AheadSize = gapBins + 16

// changeMemories are the time constants, in seconds, of the chromas before and after an onset.
var changeMemories = [3]float32{0.3, 0.8, 2}

// Encode fills a row of each matrix for each onset of a passage.
func Encode(causal, ahead nn.Matrix, onsets []Onset) {
	if len(onsets) > 0 && onsets[0].Sound != nil {
		encodeSounds(causal, ahead, onsets)
		return
	}
	var encoder Encoder
	for i := range onsets {
		encoder.Encode(causal.Row(i), &onsets[i])
	}
	before := make([][len(changeMemories)][12]float32, len(onsets))
	for i := 1; i < len(onsets); i++ {
		chroma, gap := onsets[i-1].lastingChroma(), float32(onsets[i].Time-onsets[i-1].Time)
		for m, memory := range changeMemories {
			kernel.Add(before[i][m][:], before[i-1][m][:], chroma[:])
			scale(before[i][m][:], decay(gap, memory))
		}
	}
	var after [len(changeMemories)][12]float32
	for i := len(onsets) - 1; i >= 0; i-- {
		o, row, gap, pedal := &onsets[i], ahead.Row(i), float32(2), false
		if i+1 < len(onsets) {
			gap, pedal = float32(onsets[i+1].Time-o.Time), onsets[i+1].pedalDown
		}
		clear(row)
		interpolate(row[:gapBins], gapPlace(gap))
		row = append(row[:gapBins], flag(pedal), flag(i+1 == len(onsets)), logLength(o.longest),
			logLength(o.lowestLength), logLength(o.totalLength), 0.7*fast.Log2(1+min(o.longest/gap, 30)),
			min(o.longest/gap, 1))
		chroma := o.lastingChroma()
		for m, memory := range changeMemories {
			scale(after[m][:], decay(gap, memory))
			later := share(&after[m], int(o.lowest))
			fit := cosine(&chroma, &after[m]) - cosine(&chroma, &before[i][m])
			kernel.Add(after[m][:], after[m][:], chroma[:])
			row = append(row, 3*(1-cosine(&before[i][m], &after[m]))-1, 2*fit,
				4*(later-share(&before[i][m], int(o.lowest)))*flag(o.notes > 0))
		}
	}
}

// lastingChroma weighs an onset's pitch classes by how long its notes last.
func (o *Onset) lastingChroma() [12]float32 {
	chroma := o.unitChroma()
	scale(chroma[:], 0.4+min(o.totalLength/max(o.notes, 1), 1.5))
	return chroma
}

func logLength(seconds float32) float32 { return 0.5 * fast.Log2(1+5*min(seconds, 16)) }
