package live

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// Sung is the pitch of a voice or instrument at a moment.
type Sung struct {
	Time  float64
	Pitch float64     // a MIDI number with a fraction; 0 if there is none
	Key   music.Pitch // the key to light, which holds still through a vibrato
}

// A Voice follows the sung pitch for a view. Chords and mixes have none.
type Voice struct {
	pipeline  *features.Pipeline
	f0, kinds *features.Series
	samples   int
	kind      features.SoundKind
	mean      float64
	sung      Sung
}

// NewVoice returns a Voice that has heard nothing.
func NewVoice() *Voice {
	v := &Voice{pipeline: features.NewPipeline(features.Settings{})}
	v.f0, _ = v.pipeline.Request(features.F0, features.Cadence{})
	v.kinds, _ = v.pipeline.Request(features.SoundKinds, features.Cadence{})
	return v
}

// Add takes the next samples, and returns the latest pitch. There is nothing new while a rest goes on.
func (v *Voice) Add(samples []float32) (sung Sung, isNew bool) {
	v.samples += len(samples)
	v.pipeline.Feed(&features.Block{Time: float64(v.samples) / music.SampleRate, Samples: samples})
	if n := v.kinds.Len(); n > 0 {
		v.kind = features.SoundKindAt(v.kinds, n-1)
	}
	before := v.sung.Pitch
	for i, time := range v.f0.Times {
		if row := features.F0At(v.f0, i); row.Voiced && v.kind != features.PolyphonicSound {
			v.follow(float64(row.Pitch))
		} else {
			v.sung = Sung{}
		}
		v.sung.Time = max(time-features.F0Delay, 0)
	}
	return v.sung, v.f0.Len() > 0 && max(v.sung.Pitch, before) > 0
}

// follow chooses the key by an exponential moving average with hysteresis. A leap restarts the average.
func (v *Voice) follow(pitch float64) {
	const leap, gain, margin = 1.6, 0.1, 0.65
	if v.sung.Pitch == 0 || math.Abs(pitch-v.mean) > leap {
		v.mean = pitch
	}
	v.mean += gain * (pitch - v.mean)
	v.sung.Pitch = pitch
	if math.Abs(v.mean-float64(v.sung.Key)) > margin {
		v.sung.Key = music.Pitch(math.Round(v.mean))
	}
}
