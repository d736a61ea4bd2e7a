package rhythm

import (
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
)

func TestTheTempoIsTheOneThatLastsLongest(t *testing.T) {
	var piece totals
	piece.addBeats(slices.Repeat([]decode.Beat{{Seconds: 1}}, 60), nil)
	piece.addBeats(slices.Repeat([]decode.Beat{{Seconds: 0.5}}, 80), nil) // more beats, in less time
	if got := piece.summary(true, false).BPM; got != 60 {
		t.Errorf("got %v bpm, want 60", got)
	}
}
