package train

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestScore(t *testing.T) {
	const chords = "\ufeff0 1 N\r\n1 3 C:maj\r\n\r\n3\t5\tA:min7/b3\n5 6 X\n6 8 G:sus4\n8 10 F:maj"
	var labels Labels
	labels.chords, labels.rests, _ = parseLab(chords, music.ParseChord)
	labels.keys, _, _ = parseLab("0 3 G:maj\n3 7 C:maj\n7 9 G:maj", music.ParseKey)
	predict := func(output string, time, end float64, label string) engine.Prediction {
		return engine.Prediction{Prediction: sdk.Prediction{Output: output, Time: time, End: end, Label: label}}
	}
	s := labels.Score(&engine.Report{
		Timeline: []engine.Prediction{
			predict("chord", 0, 0, "C:7"), predict("key", 0, 0, "G:maj"), predict("chord", 2, 0, "C:7"),
			predict("chord", 4, 0, "A:min7"), predict("chord", 6, 0, "G:maj"),
			predict("chord", 7, 0, ""), predict("chord", 8, 9, "F:min"),
		},
		Summary: []engine.Prediction{predict("key", 0, 0, "G:maj")},
	})
	for name, test := range map[string][2]float64{
		"root": {s.Root.Mean(), 5.0 / 8}, "major-minor": {s.MajorMinor.Mean(), 3.0 / 6},
		"quality": {s.Quality.Mean(), 1.0 / 8}, "names": {s.Changes.Mean(), 4.0 / 4},
		"local key": {s.LocalKey.Mean(), 5.0 / 9}, "main key": {s.MainKey.Mean(), 1},
		"bass": {s.Bass.Mean(), 4.0 / 8}, "false chords": {s.FalseChords.Mean(), 1},
		"false pieces": {s.FalsePieces.Sum, 1},
	} {
		if !(math.Abs(test[0]-test[1]) < 1e-9) {
			t.Errorf("%s is %v, want %v", name, test[0], test[1])
		}
	}
}

// The pieces and their scores come from testdata/mir_eval_reference.py.
func TestScoresEqualMirEval(t *testing.T) {
	timeline := func(output, lab string) (predictions []engine.Prediction) {
		for line := range strings.Lines(lab) {
			fields := strings.Fields(line)
			p := sdk.Prediction{Output: output, Label: fields[2]}
			p.Time, p.End = must(strconv.ParseFloat(fields[0], 64)), must(strconv.ParseFloat(fields[1], 64))
			if p.Label == "N" {
				p.Label, p.Abstain = "", "no chord"
			}
			predictions = append(predictions, engine.Prediction{Prediction: p})
		}
		return predictions
	}
	pieces := 0
	for line := range strings.Lines(string(must(os.ReadFile("testdata/mir_eval_reference.jsonl")))) {
		var piece struct {
			Chords, PredictedChords, Keys, PredictedKeys, PredictedMainKey string
			Scores                                                         map[string]float64
		}
		if err := json.Unmarshal([]byte(line), &piece); err != nil {
			t.Fatal(err)
		}
		pieces++
		var labels Labels
		labels.chords, _, _ = parseLab(piece.Chords, music.ParseChord)
		labels.keys, _, _ = parseLab(piece.Keys, music.ParseKey)
		s := labels.Score(&engine.Report{
			Timeline: append(timeline("chord", piece.PredictedChords), timeline("key", piece.PredictedKeys)...),
			Summary:  []engine.Prediction{{Prediction: sdk.Prediction{Output: "key", Label: piece.PredictedMainKey}}},
		})
		for name, got := range map[string]float64{
			"root": s.Root.Mean(), "majmin": s.MajorMinor.Mean(), "tetrads": s.Quality.Mean(),
			"local key": s.LocalKey.Mean(), "main key": s.MainKey.Mean(),
		} {
			if want, stored := piece.Scores[name]; !stored || !(math.Abs(got-want) < 1e-8) {
				t.Errorf("line %d: %s is %v, and mir_eval's %v", pieces, name, got, want)
			}
		}
	}
	if pieces == 0 {
		t.Error("there are no stored scores")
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
		if _, _, err := parseLab(text, music.ParseChord); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLabels(f *testing.F) {
	f.Add("0.0 1.5 Bb:min7/b3\n1.5 2 N\n2 4 C:maj\n")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _, _ := parseLab(text, music.ParseChord)
		for _, label := range parsed {
			if _, found := parsed.at(label.start); !found && label.end > label.start {
				t.Errorf("%v cannot be found", label)
			}
		}
	})
}
