package render

import (
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestRenderPlaysTheNoteOnTime(t *testing.T) {
	if err := DebianSynth.Check(); err != nil {
		testenv.Missing(t, "fluidsynth and timgm6mb-soundfont")
	}
	events := music.Events([]music.Note{{Start: 1, End: 2, Pitch: 69, Velocity: 90}}, nil)
	samples, err := DebianSynth.Render(t.Context(), events)
	if err != nil {
		t.Fatal(err)
	}
	onset := float64(slices.IndexFunc(samples, func(s float32) bool { return s > 0.001 })) / music.SampleRate
	all, _ := features.Extract(features.Block{Samples: samples}, features.Semitones)
	row := all[0].Row(features.SemitoneRate * 3 / 2)
	if pitch := features.SemitoneLowest + slices.Index(row, slices.Max(row)); pitch != 69 || onset < 1 || onset > 1.02 {
		t.Errorf("heard pitch %d at %v s", pitch, onset)
	}
	if _, err := (Synth{SoundFont: "synth.go"}).Render(t.Context(), events); err == nil {
		t.Error("rendered with a file that is no SoundFont")
	}
}
