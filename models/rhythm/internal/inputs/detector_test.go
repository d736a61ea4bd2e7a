package inputs

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

var pluckTimes = []float64{0.1, 0.437, 0.61, 1.205, 1.913}

// plucks returns two seconds of notes of A, at an amplitude.
func plucks(amplitude float64) []float32 {
	samples := make([]float32, 2*music.SampleRate)
	for _, start := range pluckTimes {
		for i := range samples[int(start*music.SampleRate):] {
			t := float64(i) / music.SampleRate
			x := (math.Sin(2*math.Pi*220*t) + math.Sin(2*math.Pi*880*t)) * math.Exp(-20*t)
			samples[int(start*music.SampleRate)+i] += float32(amplitude * x)
		}
	}
	return samples
}

func detect(t *testing.T, samples []float32, block int) (onsets []Onset) {
	pipeline := features.NewPipeline(features.Settings{})
	var series []*features.Series
	for _, id := range AudioFeatures {
		s, err := pipeline.Request(id, features.Cadence{})
		if err != nil {
			t.Fatal(err)
		}
		series = append(series, s)
	}
	var d Detector
	add := func(o *Onset, _ float64) { onsets = append(onsets, *o) }
	for chunk := range slices.Chunk(samples, block) {
		pipeline.Feed(&features.Block{Samples: chunk})
		d.Add(series[0], series[1], add)
	}
	d.Close(add)
	return onsets
}

func TestOnsetsAreFoundAtAnyLevel(t *testing.T) {
	for _, amplitude := range []float64{0.4, 0.004} {
		onsets := detect(t, plucks(amplitude), music.SampleRate)
		near := func(got, want float64) bool { return math.Abs(got-want) < 0.02 }
		if !slices.EqualFunc(Times(onsets), pluckTimes, near) {
			t.Fatalf("at amplitude %v, the onsets are at %v", amplitude, Times(onsets))
		}
		if struck := onsets[3].Sound.Struck[:]; slices.Index(struck, slices.Max(struck)) != 9 {
			t.Errorf("at amplitude %v, an A strikes %v", amplitude, struck)
		}
	}
}

func TestTheSizeOfBlocksChangesNoOnset(t *testing.T) {
	if whole, cut := detect(t, plucks(0.4), 1<<20), detect(t, plucks(0.4), 333); !reflect.DeepEqual(whole, cut) {
		t.Errorf("the onsets at %v and %v differ", Times(whole), Times(cut))
	}
}

func TestSoundsFillTheirRows(t *testing.T) {
	onsets := detect(t, plucks(0.4), music.SampleRate)
	causal, ahead := nn.NewMatrix(len(onsets), SoundCausalSize), nn.NewMatrix(len(onsets), SoundAheadSize)
	Encode(causal, ahead, onsets)
	if causal.Data[len(causal.Data)-1] == 0 || ahead.Data[len(ahead.Data)-1] == 0 {
		t.Error("the last input is not set: the sizes do not fit the encoder")
	}
}
