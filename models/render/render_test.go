package render

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

func sine(hertz float64) []float32 {
	samples := make([]float32, music.SampleRate)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/music.SampleRate))
	}
	return samples
}

func TestFiltersHaveTheirDesignedGain(t *testing.T) {
	for _, c := range []struct {
		filter          biquad
		hertz, decibels float64
	}{
		{lowPass(1000), 1000, -3.01}, {lowPass(1000), 50, 0}, {highPass(200), 200, -3.01}, {highPass(200), 5000, 0},
		{peak(700, 1, 6), 700, 6},
	} {
		samples := sine(c.hertz)
		c.filter.apply(samples)
		if got := 20 * math.Log10(float64(rms(samples)/rms(sine(c.hertz)))); math.Abs(got-c.decibels) > 0.1 {
			t.Errorf("the gain at %v Hz is %.2f dB, want %v", c.hertz, got, c.decibels)
		}
	}
}

func TestARoomRingsOnlyAfterTheSound(t *testing.T) {
	samples := make([]float32, music.SampleRate)
	samples[5000] = 1
	Room(samples, rand.New(rand.NewPCG(1, 1)))
	if before, after := rms(samples[:5000]), rms(samples[5001:]); before > 1e-6 || after < 1e-4 {
		t.Errorf("the level is %v before the click and %v after it", before, after)
	}
}

func TestFasterRaisesThePitch(t *testing.T) {
	got := Faster(sine(200), 1.5)
	kernel.AddScaled(got, -1, sine(300)[:len(got)])
	if rms(got) > 1e-3 {
		t.Errorf("it differs from 300 Hz by %v", rms(got))
	}
}

func TestMP3KeepsTheTiming(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	want := slices.Concat(make([]float32, 3000), sine(440))
	got, err := MP3(t.Context(), want, 48)
	if err != nil {
		t.Fatal(err)
	}
	kernel.AddScaled(got[:len(want)], -1, want)
	if difference := rms(got[:len(want)]); difference > 0.05 {
		t.Errorf("it differs by %v", difference)
	}
}

func TestExcerptKeepsHeldNotesAndEarlierPrograms(t *testing.T) {
	notes, controls := Excerpt(
		[]music.Note{{Start: 0, End: 1, Pitch: 50}, {Start: 1, End: 9, Pitch: 60}, {Start: 6, End: 7, Pitch: 70}},
		[]music.Event{{Kind: music.Program, Number: 24}, {Time: 8, Kind: music.Program}}, 2, 5)
	if !slices.Equal(notes, []music.Note{{End: 3, Pitch: 60}}) ||
		!slices.Equal(controls, []music.Event{{Kind: music.Program, Number: 24}}) {
		t.Errorf("got %v and %v", notes, controls)
	}
}
