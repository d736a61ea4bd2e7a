package melody

import (
	"math"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestScoreTimelineUsesWhatStoodBeforeEachNote(t *testing.T) {
	var timeline []engine.Prediction
	say := func(time float64, output, label string, probabilities ...float32) {
		timeline = append(timeline, engine.Prediction{Prediction: sdk.Prediction{
			Output: output, Time: time, Label: label, Labels: []string{"0", "1", "2"}, Probabilities: probabilities,
		}})
	}
	say(0, PitchOutput, "1", 0.25, 0.5, 0.25) // right, for 1 bit
	say(0, BeginOutput, "no")                 // right
	say(1.5, BeginOutput, Yes)                // right
	say(2, PitchOutput, "0", 0.5, 0.25, 0.25) // wrong, for 2 bits
	say(2, BeginOutput, "no")                 // wrong
	say(3, PitchOutput, "2", 0, 0, 1)         // too late to count
	say(3, BeginOutput, Yes)

	s := ScoreTimeline(timeline, []Note{{0, 0}, {2, 1}, {3, 2}}, 1)
	if math.Abs(s.Bits.Mean()-1.5) > 1e-9 || s.Pitch.Mean() != 0.5 || s.Begin.Balanced() != 0.75 || s.Class.Mean() != 0 {
		t.Errorf("bits %v, pitch %v, begin %v, class %v; want 1.5, 0.5, 0.75, 0", s.Bits.Mean(), s.Pitch.Mean(), s.Begin.Balanced(), s.Class.Mean())
	}
}
