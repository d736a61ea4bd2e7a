package live

import (
	"math"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func TestTheSungKeyHoldsStillThroughAVibrato(t *testing.T) {
	samples, phase := make([]float32, 3*music.SampleRate), 0.0
	for i := range samples[:2*music.SampleRate] {
		pitch := 57.1 + 0.8*math.Sin(2*math.Pi*5.5*float64(i)/music.SampleRate)
		phase += 2 * math.Pi * 440 * math.Exp2((pitch-69)/12) / music.SampleRate
		samples[i] = float32(0.2 * math.Sin(phase))
	}
	voice, highest := NewVoice(), 0.0
	var keys []music.Pitch
	for chunk := range slices.Chunk(samples, 441) {
		if sung, isNew := voice.Add(chunk); isNew && sung.Time > 0.3 {
			keys, highest = append(keys, sung.Key), max(highest, sung.Pitch)
		}
	}
	if keys[len(keys)-2] == 0 || !slices.Equal(slices.Compact(keys), []music.Pitch{57, 0}) || highest < 57.7 {
		t.Errorf("got the keys %v, and pitches up to %.2f", keys, highest)
	}
}
