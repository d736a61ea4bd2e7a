package features

import (
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func TestDrumsHoldsTheStrokesAlone(t *testing.T) {
	events := music.Events([]music.Note{
		{Start: 0, End: 1, Pitch: 60, Velocity: 80},
		{Start: 0.5, End: 0.6, Pitch: 38, Velocity: 90, Channel: 9, Drum: true},
	}, nil)
	series, err := Extract(Block{Events: events}, Drums)
	if err != nil {
		t.Fatal(err)
	}
	if got := series[0]; !slices.Equal(got.Times, []float64{0.5}) || !slices.Equal(got.Values, []float32{38, 90}) {
		t.Errorf("got %+v", got)
	}
}
