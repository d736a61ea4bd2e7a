package chord

import (
	"math"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestScore(t *testing.T) {
	var truth Truth
	truth.chords, _ = parseLabels("\ufeff0 1 N\r\n1 3 C:maj\r\n\r\n3\t5\tA:min7/b3\n5 6 X\n6 8 G:sus4\n8 10 F:maj", music.ParseChord)
	truth.keys, _ = parseLabels("0 3 G:maj\n3 7 C:maj\n7 9 G:maj", music.ParseKey)
	say := func(output string, time, end float64, label string) engine.Prediction {
		return engine.Prediction{Prediction: sdk.Prediction{Output: output, Time: time, End: end, Label: label}}
	}
	s := truth.Score(&engine.Report{
		Timeline: []engine.Prediction{
			say("chord", 0, 0, "C:7"), say("key", 0, 0, "G:maj"), say("chord", 2, 0, "C:7"), say("chord", 4, 0, "A:min7"),
			say("chord", 6, 0, "G:maj"), say("chord", 7, 0, ""), say("chord", 8, 9, "F:min"),
		},
		Summary: []engine.Prediction{say("key", 0, 0, "G:maj")},
	})
	for name, test := range map[string][2]float64{
		"root": {s.Root.Mean(), 5.0 / 8}, "major-minor": {s.MajorMinor.Mean(), 3.0 / 6}, "quality": {s.Quality.Mean(), 1.0 / 8},
		"names": {s.Changes.Mean(), 4.0 / 4}, "local key": {s.LocalKey.Mean(), 5.0 / 9}, "main key": {s.Key.Mean(), 1},
	} {
		if !(math.Abs(test[0]-test[1]) < 1e-9) {
			t.Errorf("%s is %v, want %v", name, test[0], test[1])
		}
	}
}

func TestBadLabels(t *testing.T) {
	for text, want := range map[string]string{
		"0 1":          "line 1 is not of the form",
		"\n0 NaN C":    "line 2 does not begin",
		"2 1 C":        "line 1 does not begin",
		"2 3 C\n0 1 G": "line 2 is out of time order",
		"0 1 Q:maj":    "line 1: ",
	} {
		if _, err := parseLabels(text, music.ParseChord); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLabels(f *testing.F) {
	f.Add("0.0 1.5 Bb:min7/b3\n1.5 2 N\n2 4 C:maj\n")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := parseLabels(text, music.ParseChord)
		for _, label := range parsed {
			if _, found := parsed.at(label.start); !found && label.end > label.start {
				t.Errorf("%v cannot be found", label)
			}
		}
	})
}
