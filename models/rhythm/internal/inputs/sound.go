package inputs

import (
	"math"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/rhythm/internal/fast"
)

// The numbers of inputs for audio. They begin as those for MIDI do, up to SharedCausal and SharedAhead.
const (
	SoundCausalSize = SharedCausal + 4*groups + resonatorInputs + 43
	SoundAheadSize  = SharedAhead + groups/2 + resonatorInputs + 16

	SharedCausal = timingInputs
	SharedAhead  = gapBins
)

// A soundEncoder holds what the causal inputs for audio need beside the timing.
type soundEncoder struct {
	rise, level           [groups]float32 // exponential moving averages
	octaves               [6]float32
	flux, accent, novelty float32
	lowest, strongest     float32

	chromas, basses [len(chromaMemories)][12]float32
	resonators      resonators
	drive           [drives]float32 // of the latest onset
}

// encodeSound appends the inputs that follow the timing. It fills the autocorrelations too.
func (e *Encoder) encodeSound(row, lags []float32, o *Onset, gap float32) {
	s, mean := o.Sound, &e.sound
	rate := max(0.05, 1/float32(e.count+1))
	kernel.Blend(mean.rise[:], 1-rate, rate, s.Rise[:])
	kernel.Blend(mean.level[:], 1-rate, rate, s.Level[:])
	mean.flux += rate * (s.Flux - mean.flux)

	// A group's attack is about the amplitude that the onset adds to it, against the usual one.
	var attack [groups]float32
	for g := range attack {
		attack[g] = 0.07 * min(s.Level[g]-mean.level[g], 15)
	}
	kernel.Exp(attack[:], attack[:])
	now := past{time: o.Time}
	for g, rise := range &s.Rise {
		attack[g] *= rise / (rise + 8)
		relative := rise / (mean.rise[g] + 0.5)
		row = append(row, 0.6*fast.Log2(1+rise/2)-0.6, min(relative, 4)-0.8, clip((s.Level[g]-mean.level[g])/7))
		// The steps of a thermometer code stand for the pitches of MIDI, in the autocorrelation of repetition.
		now.pitches[0] |= (1<<min(max(int(2*relative-1), 0), 4) - 1) << (4 * g)
	}
	for g := range s.Before {
		row = append(row, clip(s.Before[g]/10+0.3), clip(s.After[g]/8+0.3))
	}
	low, high := kernel.Sum(attack[:4])/4, kernel.Sum(attack[4:])/(groups-4)
	mean.accent += rate * (low + 2*high - mean.accent)
	low, high = low/(mean.accent+0.02), high/(mean.accent+0.02)
	now.accent = min(0.2+0.8*(low+2*high), 2.5)

	row, novelty := mean.appendPitches(row, s, gap, rate)
	mean.novelty += rate * (novelty - mean.novelty)
	now.change = min(0.35*novelty/(mean.novelty+0.02), 1.5)
	expected := e.correlate(lags, &now, gap)
	e.remember(&now)
	mean.drive = [drives]float32{now.accent * now.accent / 2, 2 * (low - high), 3 * now.change * now.change}
	row = mean.resonators.push(row, gap, &mean.drive)
	for g := 0; g < groups; g += 4 {
		row = append(row, kernel.Sum(mean.level[g:g+4])/60+1.3)
	}
	_ = append(append(row, expected[:]...), now.accent-1, 2*now.change-0.7, 4/float32(e.count+3),
		0.6*fast.Log2(s.Flux+0.1), 0.6*fast.Log2(mean.flux+0.1), min(s.Flux/mean.flux, 4)-1,
		0.8*fast.Log2((s.Flux+0.1)/(s.Background+0.1))-1, 2*low-0.7, 2*high-0.7)
}

// appendPitches adds the inputs on register and harmony, and returns how new the harmony is.
func (e *soundEncoder) appendPitches(row []float32, s *Sound, gap, rate float32) (_ []float32, novelty float32) {
	kernel.Blend(e.octaves[:], 1-rate, rate, s.Octaves[:])
	usual := kernel.Sum(e.octaves[:])/float32(len(e.octaves)) + 0.01
	for i, struck := range &s.Octaves {
		row = append(row, min(2*struck/(e.octaves[i]+usual), 4)-0.8)
	}
	e.lowest += rate * (s.Lowest - e.lowest)
	e.strongest += rate * (s.Strongest - e.strongest)
	row = append(row, clip((s.Lowest-e.lowest)/10), clip((s.Strongest-e.strongest)/10), (s.Lowest-50)/15,
		peakiness(&s.Chroma), peakiness(&s.Bass), peakiness(&s.Struck))
	chroma, bass, struck := contrast(&s.Chroma), contrast(&s.Bass), contrast(&s.Struck)
	for i, memory := range chromaMemories {
		scale(e.chromas[i][:], decay(gap, memory))
		scale(e.basses[i][:], decay(gap, memory))
		same, sameBass := cosine(&chroma, &e.chromas[i]), cosine(&bass, &e.basses[i])
		row = append(row, 3*same-2, 3*sameBass-2,
			2*cosine(&struck, &e.chromas[i])-1, 3*cosine(&bass, &e.chromas[i])-1.5)
		if i == 0 {
			novelty = (2 - same - sameBass) * float32(math.Sqrt(float64(kernel.Sum(s.Octaves[:])/(6*usual))))
		}
		kernel.Add(e.chromas[i][:], e.chromas[i][:], chroma[:])
		kernel.Add(e.basses[i][:], e.basses[i][:], bass[:])
	}
	return row, novelty
}

// contrast takes from a chroma most of what all its classes share, which comes from drums and noise.
func contrast(chroma *[12]float32) (peaks [12]float32) {
	kernel.Affine(peaks[:], 4, chroma[:], -3*kernel.Sum(chroma[:])/12)
	kernel.ReLU(peaks[:], peaks[:])
	return peaks
}

func peakiness(chroma *[12]float32) float32 {
	return 4*kernel.Max(chroma[:])/(kernel.Sum(chroma[:])+0.02) - 1
}

// encodeSounds is Encode for audio.
func encodeSounds(causal, ahead nn.Matrix, onsets []Onset) {
	type harmony [len(changeMemories)][2][12]float32 // chroma and bass, decaying with each memory
	type state struct {
		drive  [drives]float32
		held   [2][12]float32 // the onset's chroma and bass, weighted by the time to the next
		before harmony
	}
	var encoder Encoder
	states := make([]state, len(onsets))
	gapAfter := func(i int) float32 {
		if i+1 == len(onsets) {
			return 2
		}
		return float32(onsets[i+1].Time - onsets[i].Time)
	}
	var sums harmony
	for i := range onsets {
		s, gap := onsets[i].Sound, gapAfter(i)
		encoder.Encode(causal.Row(i), &onsets[i])
		states[i] = state{encoder.sound.drive, [2][12]float32{contrast(&s.Chroma), contrast(&s.Bass)}, sums}
		for part := range 2 {
			held := states[i].held[part][:]
			scale(held, 3*min(gap, 0.5))
			for m, memory := range changeMemories {
				kernel.Add(sums[m][part][:], sums[m][part][:], held)
				scale(sums[m][part][:], decay(gap, memory))
			}
		}
	}
	var after harmony
	var later resonators
	for i := len(onsets) - 1; i >= 0; i-- {
		s, row, gap := &states[i], ahead.Row(i), gapAfter(i)
		clear(row)
		interpolate(row[:gapBins], gapPlace(gap))
		row = later.push(row[:gapBins], gap, &s.drive)
		this, next := onsets[i].Sound, onsets[min(i+1, len(onsets)-1)].Sound
		for g := range this.Before { // how the sound lasts until the next onset
			row = append(row, clip((next.Before[g]+next.Level[2*g]-this.Level[2*g])/10+0.4))
		}
		for m, memory := range changeMemories {
			for part := range 2 {
				held, before, after := &s.held[part], &s.before[m][part], &after[m][part]
				scale(after[:], decay(gap, memory))
				fit := cosine(held, after) - cosine(held, before)
				kernel.Add(after[:], after[:], held[:])
				row = append(row, 4*(1-cosine(before, after))-1, 3*fit)
			}
			row = append(row, 3*cosine(&s.held[1], &after[m][0])-1.5)
		}
		_ = append(row, flag(i+1 == len(onsets)))
	}
}
