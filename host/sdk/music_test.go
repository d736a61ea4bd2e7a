package sdk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
)

// ticker gives a beat each second, and a tempo once.
type ticker struct {
	seconds string
	time    float64
}

func (t *ticker) HearsMusic() bool { return t.seconds[int(t.time)-1] == 'd' }

func (t *ticker) Hear(frame *Frame, answers *Answers) error {
	t.time = frame.Time
	if frame.Time == 1 {
		answers.Add(Prediction{Output: "tempo", Time: 0.5, Value: 60})
	}
	answers.Add(Prediction{Output: "beat", Time: frame.Time - 0.5})
	if frame.End {
		answers.Summarise(Prediction{Output: "tempo", Value: 60})
	}
	return nil
}

// hearKinds plays a second of music for each m, of speech for each s and of noise for each n. A d is noise
// that the listener takes for music.
func hearKinds(t *testing.T, seconds string, live bool) string {
	model := MusicOnly(&Model{
		Spec: Spec{
			Inputs:  []Input{{Medium: features.Audio}},
			Outputs: []Output{{ID: "tempo"}, {ID: "beat", Scope: TimelineOnly}},
		},
		Start: func(Session) Listener { return &ticker{seconds: seconds} },
	})
	listener := model.Start(Session{Medium: features.Audio, Live: live, Timeline: true})
	said := map[string][]string{}
	for i, kind := range seconds {
		rows := &features.Series{ID: features.SoundKinds, Width: 6}
		logits := map[rune][2]float32{'m': {9, 0}, 's': {-9, 9}, 'n': {-9, -9}, 'd': {-9, -9}}[kind]
		for quarter := 1.0; quarter <= 4; quarter++ {
			rows.Times = append(rows.Times, float64(i)+quarter/4)
			rows.Values = append(rows.Values, 0, -9, logits[0], logits[1], 1, 0)
		}
		var answers Answers
		frame := Frame{Time: float64(i + 1), End: i+1 == len(seconds), Features: []*features.Series{rows}}
		if err := listener.Hear(&frame, &answers); err != nil {
			t.Fatal(err)
		}
		for _, p := range answers.Timeline {
			reason, _, _ := strings.Cut(p.Abstain, ",")
			said[p.Output] = append(said[p.Output], fmt.Sprint(reason, p.Time))
		}
		for _, p := range answers.Summary {
			said["summary"] = append(said["summary"], fmt.Sprint(p.Abstain, p.Value))
		}
	}
	return fmt.Sprint(said["beat"], said["tempo"], said["summary"])
}

func TestMusicOnly(t *testing.T) {
	for _, c := range []struct {
		seconds string
		live    bool
		want    string // the beats, the tempos and the summary
	}{
		{"mmm", false, "[0.5 1.5 2.5] [0.5] [60]"},
		{"mmm", true, "[0.5 1.5 2.5] [0.5] [60]"},
		{"sss", false, "[speech0.5] [speech0.5] [speech, not music0]"},
		{"nnn", true, "[noise0.25] [noise0.25] [noise, not music0]"},
		{"ssmmmmm", false, "[speech0.5 2.5 3.5 4.5 5.5 6.5] [speech0.5 2] [60]"},
		{"ssmmmmm", true, "[speech0.25 2.5 3.5 4.5 5.5 6.5] [speech0.25 2.5] [60]"},
		{"mmmmmnn", false, "[0.5 1.5 2.5 3.5 4.5 noise5] [0.5 noise5] [60]"},
		{"d", false, "[0.5] [0.5] [60]"},
		{"nnd", false, "[noise0.5 2.5] [noise0.5] [60]"},
		{"ddn", false, "[noise0.5] [noise0.5] [noise, not music0]"},
		{"nddn", true, "[noise0.25 1.5 2.5 noise3.25] [noise0.25 1.25 noise3.25] [noise, not music0]"},
		{"ssssmsssss", false, "[speech0.5 4.5 speech5] [speech0.5 4 speech5] [speech, not music0]"},
	} {
		if got := hearKinds(t, c.seconds, c.live); got != c.want {
			t.Errorf("%s, live %v: got %s, want %s", c.seconds, c.live, got, c.want)
		}
	}
}
