package inputs

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Vary augments a passage's sounds for training, with a random gain for each group of bands, and with noise.
func Vary(sounds []Sound, rng *rand.Rand) {
	var gains, offsets [groups]float32
	var gain, offset float64
	for g := range gains {
		gain, offset = 0.8*gain+0.15*rng.NormFloat64(), 0.8*offset+2*rng.NormFloat64()
		gains[g], offsets[g] = float32(gain), float32(offset)
	}
	kernel.Exp(gains[:], gains[:])
	amount, shift := float32(augment.Uniform(rng, 0, 1.5)), float32(rng.IntN(13)-6)
	var bits uint64
	noise := func() float32 { // uniform, from -amount to amount
		if bits < 1<<8 {
			bits = rng.Uint64() | 1<<63
		}
		bits >>= 8
		return amount * float32(int8(bits)) / 128
	}
	for i := range sounds {
		s, accent := &sounds[i], noise()
		s.Flux *= 1 + 0.2*accent
		s.Lowest, s.Strongest = s.Lowest+shift+2*noise(), s.Strongest+shift+2*noise()
		for g := range gains {
			s.Rise[g] = max(s.Rise[g]*gains[g]*(1+0.2*accent)+1.5*noise(), 0)
			s.Level[g] += offsets[g] + 2*accent + 2*noise()
		}
		for g := range s.Before {
			s.Before[g], s.After[g] = s.Before[g]+2*noise(), s.After[g]+2*noise()
		}
		for _, roots := range [...][]float32{s.Chroma[:], s.Bass[:], s.Struck[:], s.Octaves[:]} {
			floor := 0.1 * kernel.Max(roots)
			for j := range roots {
				roots[j] = max(roots[j]+(0.2*roots[j]+floor)*noise(), 0)
			}
		}
	}
}
