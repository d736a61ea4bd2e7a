package emotion

import (
	"math"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	pulseVoices = 3   // bass, middle and treble
	pulseLags   = 104 // rows, some 2 s
	pulseRates  = 6   // octaves of repetition, centred from 0.5 to 16 a second
	pulseCues   = 4 + pulseRates
)

// pulseVoice gives the voice of each group of bands.
var pulseVoice = [groups]int{0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}

// pulse finds how regular the onsets of one voice are, by a fading autocorrelation.
type pulse struct {
	onsets      [pulseLags + melRows]float32 // less their mean, the newest last
	correlation [pulseLags]float32
	sum, steps  float32
}

func (p *pulse) add(onsets *[melRows]float32) {
	p.sum, p.steps = pulseKeep*p.sum+kernel.Sum(onsets[:])/melRows, pulseKeep*p.steps+1
	copy(p.onsets[:], p.onsets[melRows:])
	newest := p.onsets[pulseLags:]
	kernel.Affine(newest, 1, onsets[:], -p.sum/p.steps)
	for lag := range p.correlation {
		p.correlation[lag] = pulseKeep*p.correlation[lag] + kernel.Dot(newest, p.onsets[pulseLags-lag:])
	}
}

// read gives the strongest repetition in each of four octaves of lag, then the strength of each octave of rate.
func (p *pulse) read(cues []float32) {
	for i, lag := 0, pulseLags/16; i < 4; i, lag = i+1, 2*lag {
		cues[i] = kernel.Max(p.correlation[lag:2*lag+2]) / (p.correlation[0] + 0.1)
	}
	for i, filter := range rateFilters() {
		cues[4+i] = log(max(kernel.Dot(filter[:], p.correlation[:]), 0)/(p.steps*melRows) + 0.002)
	}
}

// rateFilters weigh an autocorrelation to give the power near each rate.
var rateFilters = sync.OnceValue(func() *[pulseRates][pulseLags]float32 {
	var filters [pulseRates][pulseLags]float32
	for i := range filters {
		rate := math.Exp2(float64(i-1)) / features.MelRate
		for lag := range filters[i] {
			cycles := rate * float64(lag)
			filters[i][lag] = float32(2 * rate * math.Cos(2*math.Pi*cycles) * math.Exp(-1.5*cycles*cycles))
		}
		filters[i][0] /= 2
	}
	return &filters
})
