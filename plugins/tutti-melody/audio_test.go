package main

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/melody"
)

// hum sounds a line an octave down and 30 cents sharp, with vibrato and a short break after each note.
func hum(line []melody.Note) []float32 {
	var samples []float32
	phase := 0.0
	for i, note := range line[:len(line)-1] {
		for end := line[i+1].Time; float64(len(samples)) < end*music.SampleRate; {
			time := float64(len(samples)) / music.SampleRate
			pitch := float64(note.Pitch) - 12 + 0.3 + 0.3*math.Sin(2*math.Pi*5.5*time)
			phase += 2 * math.Pi * 440 * math.Exp2((pitch-69)/12) / music.SampleRate
			level := 0.2 * max(min((time-note.Time)/0.03, (end-0.04-time)/0.03, 1), 0)
			samples = append(samples, float32(level*(math.Sin(phase)+0.4*math.Sin(2*phase)+0.1*math.Sin(3*phase))))
		}
	}
	return samples
}

func greensleeves() []melody.Note {
	return must(melody.Line(example("greensleeves.mid"), melody.Feature))[:25]
}

// surprisedBy returns the pitches of the notes that got a surprise, and the reasons for all other answers.
func surprisedBy(timeline []engine.Prediction) (pitches []int, abstentions []string) {
	for _, p := range only(melody.SurpriseOutput, timeline) {
		if p.Abstain == "" {
			pitches = append(pitches, p.Pitches...)
		} else {
			abstentions = append(abstentions, p.Abstain)
		}
	}
	return pitches, abstentions
}

func TestAHummedTuneIsFollowedNoteForNote(t *testing.T) {
	line := greensleeves()
	var want []int
	for _, note := range line[1 : len(line)-1] {
		want = append(want, int(note.Pitch)-12)
	}
	for _, options := range []engine.Options{{Timeline: true}, {AsLive: true}} {
		report := must(newEngine().Classify(t.Context(), engine.Samples(hum(line)), options))
		if got, _ := surprisedBy(report.Timeline); !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", options, got, want)
		}
		if mean := only(melody.SurpriseOutput, report.Summary)[0]; mean.Abstain != "" || mean.Value > 3.5 {
			t.Errorf("%+v: the summary is %+v", options, mean.Prediction)
		}
	}
}

func recording(t *testing.T, name string) []float32 {
	testenv.Program(t, "ffmpeg")
	return must(audio.ReadFile(filepath.Join(testenv.Data(t, "recordings"), name+".opus")))
}

func TestOtherSoundsGetTheReason(t *testing.T) {
	for name, want := range map[string]string{
		"guitar/00_BN1-129-Eb_comp": "chords or a mix, not one voice or instrument",
		"speech/digits-nicolas":     "speech, not a tune",
		"noise/baby-cry-107351":     "noise, not a tune",
	} {
		report := must(newEngine().Classify(t.Context(), engine.Samples(recording(t, name)),
			engine.Options{Timeline: true}))
		all := slices.Concat(report.Summary, report.Timeline)
		if len(all) != 2+len(outputs()) {
			t.Errorf("%s has %d predictions", name, len(all))
		}
		for _, p := range all {
			if p.Abstain != want {
				t.Errorf("%s gives %+v", name, p.Prediction)
			}
		}
	}
}

func TestLiveHummingBetweenSpeechIsAnsweredInAnyFrames(t *testing.T) {
	speech, tune := recording(t, "speech/digits-nicolas"), hum(greensleeves())
	piece := engine.Samples(slices.Concat(speech, tune, speech))
	whole := must(newEngine().Classify(t.Context(), piece, engine.Options{AsLive: true})).Timeline
	pitches, abstentions := surprisedBy(whole)
	if len(pitches) < 20 || abstentions[len(abstentions)-1] != "speech, not a tune" {
		t.Errorf("got the notes %v, and %q", pitches, abstentions)
	}

	var moments []engine.Prediction
	live := must(newEngine().Live(t.Context(), engine.LiveOptions{
		Medium: piece.Medium, Lockstep: true, OnUpdate: func(u engine.Update) {
			moments = append(moments, u.Timeline...)
		},
	}))
	must(0, live.Replay(t.Context(), piece, math.Inf(1)))
	live.End()
	for _, output := range outputs() {
		got := only(output.ID, moments)
		mustMatch(t, got, only(output.ID, whole))
		if !slices.IsSortedFunc(got, func(a, b engine.Prediction) int { return int(1e6 * (a.Time - b.Time)) }) {
			t.Errorf("%s is out of order", output.ID)
		}
	}
}
