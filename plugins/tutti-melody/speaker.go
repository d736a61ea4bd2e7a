package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/melody"
)

// A speaker turns each forecast into the plugin's outputs. A copy is a snapshot.
type speaker struct {
	model    *melody.Model
	timeline bool

	notes     int
	bits      float64
	pitches   melody.Pitches // foretold for the next note
	last      melody.Note
	key       music.Key
	strangest [3]oddity      // the most surprising first
	evidence  []sdk.Evidence // for those; nil if out of date, and never changed

	sixteenth float64
	chances   [melody.WaitingSteps + 1]float32 // that the next note starts on each sixteenth
	step      int                              // the next to foretell, from 1; 0 for none
}

// An oddity is a note with its surprise.
type oddity struct {
	melody.Note
	after music.Pitch
	bits  float64
}

// speak answers a note. A sixteenth of 0 is unknown.
func (s *speaker) speak(f *melody.Forecast, sixteenth float64, answers *sdk.Answers) {
	note := f.After
	s.wait(note.Time, answers)
	surprise := sdk.Prediction{Output: melody.SurpriseOutput, Time: note.Time, Abstain: "the first note"}
	if s.notes > 0 {
		surprise.Value, surprise.Abstain = s.pitches.Surprise(note.Pitch), ""
		s.count(oddity{note, s.last.Pitch, surprise.Value})
	}
	s.notes, s.last, s.pitches = s.notes+1, note, f.Pitches
	if f.Key != s.key {
		s.key, s.evidence = f.Key, nil
	}
	if !s.timeline {
		return
	}

	add := func(output string, probabilities []float32) {
		answers.Add(sdk.Prediction{Output: output, Time: note.Time, Probabilities: probabilities})
	}
	add(melody.PitchOutput, s.pitches[:])
	surprise.Pitches = []int{int(note.Pitch)}
	answers.Add(surprise)
	if s.notes == 1 || s.notes >= melody.LeastNotes {
		answers.Add(s.typicality(note.Time))
	}
	classes, intervals := s.pitches.Classes(note.Pitch), s.pitches.Intervals(note.Pitch)
	add(melody.ClassOutput, classes[:])
	add(melody.IntervalOutput, intervals[:])

	s.sixteenth, s.step = cmp.Or(sixteenth, guessSixteenth(f)), 1
	f.Steps(s.chances[:], s.sixteenth)
	var durations [longestDuration]float32
	for step, chance := range s.chances {
		durations[min(step, longestDuration-1)] += chance
	}
	add(melody.DurationOutput, durations[:])
	s.foretellStep(note.Time, answers)
}

// guessSixteenth halves or doubles the likeliest gap until it is about that of 120 beats a minute.
func guessSixteenth(f *melody.Forecast) float64 {
	const usual = 0.125
	gap := f.Gap(slices.Index(f.Gaps[:], slices.Max(f.Gaps[:])))
	return gap / math.Exp2(math.Round(math.Log2(gap/usual)))
}

// wait foretells the sixteenths that come up before a time. A sixteenth comes up
// once it is too late for a note to belong to the one before.
func (s *speaker) wait(until float64, answers *sdk.Answers) {
	for s.step > 0 && s.stepEnd(s.step-1) < until {
		s.foretellStep(s.stepEnd(s.step-1), answers)
	}
}

// hush ends the wait for the next note.
func (s *speaker) hush() { s.step = 0 }

func (s *speaker) stepEnd(step int) float64 { return s.last.Time + (float64(step)+0.5)*s.sixteenth }

func (s *speaker) foretellStep(time float64, answers *sdk.Answers) {
	rest := float32(1e-12)
	for _, chance := range s.chances[s.step-1:] {
		rest += chance
	}
	add := func(output string, yes float32) {
		answers.Add(sdk.Prediction{Output: output, Time: time, End: s.stepEnd(s.step), Probabilities: []float32{1 - yes, yes}})
	}
	begin := s.chances[s.step-1] / rest
	add(melody.BeginOutput, begin)
	add(melody.ChangeOutput, begin*max(1-s.pitches[s.last.Pitch], 0))
	if s.step++; s.step > melody.WaitingSteps {
		s.hush()
	}
}

func (s *speaker) count(note oddity) {
	s.bits += note.bits
	if i := slices.IndexFunc(s.strangest[:], func(o oddity) bool { return o.bits < note.bits }); i >= 0 {
		copy(s.strangest[i+1:], s.strangest[i:])
		s.strangest[i], s.evidence = note, nil
	}
}

func (s *speaker) meanBits() float64 { return s.bits / float64(s.notes-1) }

func (s *speaker) typicality(time float64) sdk.Prediction {
	p := sdk.Prediction{Output: melody.TypicalityOutput, Time: time}
	if s.notes < melody.LeastNotes {
		p.Abstain = tooFew(melody.LeastNotes)
		return p
	}
	if s.evidence == nil {
		for _, o := range s.strangest {
			text := fmt.Sprintf("surprising: %s after %s at %.1f s, %.1f bits", s.key.SpellPitch(o.Pitch), s.key.SpellPitch(o.after), o.Time, o.bits)
			s.evidence = append(s.evidence, sdk.Evidence{Text: text, Weight: -o.bits})
		}
	}
	p.Value, p.Evidence = s.model.Typicality(s.meanBits(), s.notes), s.evidence
	return p
}

func tooFew(notes int) string { return fmt.Sprintf("fewer than %d melody notes", notes) }

func (s *speaker) sumUp(answers *sdk.Answers) {
	if s.notes < 2 {
		answers.Summarise(sdk.Prediction{Output: melody.SurpriseOutput, Abstain: tooFew(2)})
	} else {
		answers.Summarise(sdk.Prediction{Output: melody.SurpriseOutput, Value: s.meanBits()})
	}
	answers.Summarise(s.typicality(0))
}
