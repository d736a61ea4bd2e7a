package paper

import (
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/emotion"
)

func bundledModel(t testing.TB) *emotion.Model {
	model, err := emotion.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestMemoryOffScoresEachStepAlone(t *testing.T) {
	model, probes := bundledModel(t), newProbes()
	last := func(memory bool, before []float32) (answer emotion.Prediction) {
		// The shared second covers the analysis windows, and what is new in it does not move the tuning.
		samples := slices.Concat(before, probes[heldTone].samples[:music.SampleRate])
		rows := clip.Extract(samples, features.Mel, features.Semitones)
		model.NewAudioSession(memory, func(a emotion.Prediction) { answer = a }).Push(rows)
		return answer
	}
	for memory, differs := range map[bool]bool{true: true, false: false} {
		d := last(memory, probes[tempoRamp].samples).Mood.Distance(last(memory, probes[minorThird].samples).Mood)
		if d > 0.02 != differs {
			t.Errorf("memory %v: the past moves the answer by %.3f", memory, d)
		}
	}
}

func BenchmarkAudio(b *testing.B) {
	model := bundledModel(b)
	rows := clip.Extract(newProbes()[scaleUp].samples, features.Mel, features.Semitones)
	for b.Loop() {
		model.NewAudioSession(true, nil).Push(rows)
	}
	b.ReportMetric(float64(b.N)*probeSeconds/b.Elapsed().Seconds(), "x-real-time")
}
