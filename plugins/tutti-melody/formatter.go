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

// A formatter turns each forecast into the plugin's outputs. A copy is a snapshot.
type formatter struct {
	model    *melody.Model
	timeline bool
	timing   bool // the timeline has the outputs about when the next note comes

	notes          int
	bits           float64
	pitches        melody.Pitches // predicted for the next note
	last           melody.Note
	key            music.Key
	mostSurprising [3]surprisingNote // the most surprising first
	evidence       []sdk.Evidence    // for those; nil if out of date, and never changed

	estimator         melody.SixteenthEstimator
	sixteenth         float64
	stepProbabilities [melody.MaxWait + 1]float32 // that the next note starts on each sixteenth
	step              int                         // the next to predict, from 1; 0 for none
}

// A surprisingNote is a note with its surprise.
type surprisingNote struct {
	melody.Note
	after music.Pitch
	bits  float64
}

// add gives the predictions after a note. A sixteenth of 0 is unknown.
func (f *formatter) add(forecast *melody.Forecast, sixteenth float64, answers *sdk.Answers) {
	note := forecast.After
	f.advance(note.Time, answers)
	surprise := sdk.Prediction{Output: melody.SurpriseOutput, Time: note.Time, Abstain: "the first note"}
	if f.notes > 0 {
		surprise.Value, surprise.Abstain = f.pitches.Surprise(note.Pitch), ""
		f.addSurprise(surprisingNote{note, f.last.Pitch, surprise.Value})
		if f.timing {
			f.estimator.Add(note.Time - f.last.Time)
		}
	}
	f.notes, f.last, f.pitches = f.notes+1, note, forecast.Pitches
	if forecast.Key != f.key {
		f.key, f.evidence = forecast.Key, nil
	}
	if !f.timeline {
		return
	}

	add := func(output string, probabilities []float32) {
		answers.Add(sdk.Prediction{Output: output, Time: note.Time, Probabilities: probabilities})
	}
	add(melody.PitchOutput, f.pitches[:])
	surprise.Pitches = []int{int(note.Pitch)}
	answers.Add(surprise)
	if f.notes == 1 || f.notes >= melody.MinNotes {
		answers.Add(f.typicality(note.Time))
	}
	classes, intervals := f.pitches.Classes(note.Pitch), f.pitches.Intervals(note.Pitch)
	add(melody.ClassOutput, classes[:])
	add(melody.IntervalOutput, intervals[:])
	if !f.timing {
		return
	}

	f.sixteenth, f.step = cmp.Or(sixteenth, f.estimateSixteenth(forecast)), 1
	forecast.Steps(f.stepProbabilities[:], f.sixteenth)
	var durations [longestDuration]float32
	for step, p := range f.stepProbabilities {
		durations[min(step, longestDuration-1)] += p
	}
	add(melody.DurationOutput, durations[:])
	f.predictStep(note.Time, answers)
}

// estimateSixteenth asks the estimator. For weights that have none, it halves or doubles the likeliest gap until it is
// about a sixteenth at 120 beats a minute.
func (f *formatter) estimateSixteenth(forecast *melody.Forecast) float64 {
	if f.model.EstimatesSixteenth() {
		return f.estimator.Seconds()
	}
	const usual = 0.125
	gap := forecast.Gap(slices.Index(forecast.Gaps[:], slices.Max(forecast.Gaps[:])))
	return gap / math.Exp2(math.Round(math.Log2(gap/usual)))
}

// advance predicts note_begin and note_change for each sixteenth that is due before a time. One is due once it is too
// late for a note to belong to the one before.
func (f *formatter) advance(until float64, answers *sdk.Answers) {
	for f.step > 0 && f.stepEnd(f.step-1) < until {
		f.predictStep(f.stepEnd(f.step-1), answers)
	}
}

// stopWaiting ends the wait for the next note.
func (f *formatter) stopWaiting() { f.step = 0 }

func (f *formatter) stepEnd(step int) float64 { return f.last.Time + (float64(step)+0.5)*f.sixteenth }

func (f *formatter) predictStep(time float64, answers *sdk.Answers) {
	rest := float32(1e-12)
	for _, p := range f.stepProbabilities[f.step-1:] {
		rest += p
	}
	end := f.stepEnd(f.step)
	add := func(output string, yes float32) {
		answers.Add(sdk.Prediction{Output: output, Time: time, End: end, Probabilities: []float32{1 - yes, yes}})
	}
	begin := f.stepProbabilities[f.step-1] / rest
	add(melody.BeginOutput, begin)
	add(melody.ChangeOutput, begin*max(1-f.pitches[f.last.Pitch], 0))
	f.step++
	if f.step > melody.MaxWait {
		f.stopWaiting()
	}
}

func (f *formatter) addSurprise(note surprisingNote) {
	f.bits += note.bits
	if i := slices.IndexFunc(f.mostSurprising[:], func(n surprisingNote) bool { return n.bits < note.bits }); i >= 0 {
		copy(f.mostSurprising[i+1:], f.mostSurprising[i:])
		f.mostSurprising[i], f.evidence = note, nil
	}
}

func (f *formatter) meanBits() float64 { return f.bits / float64(f.notes-1) }

func (f *formatter) typicality(time float64) sdk.Prediction {
	p := sdk.Prediction{Output: melody.TypicalityOutput, Time: time}
	if f.notes < melody.MinNotes {
		p.Abstain = tooFew(melody.MinNotes)
		return p
	}
	if f.evidence == nil {
		for _, n := range f.mostSurprising {
			text := fmt.Sprintf("surprising: %s after %s at %.1f s, %.1f bits",
				f.key.SpellPitch(n.Pitch), f.key.SpellPitch(n.after), n.Time, n.bits)
			f.evidence = append(f.evidence, sdk.Evidence{Text: text, Weight: -n.bits})
		}
	}
	p.Value, p.Evidence = f.model.Typicality(f.meanBits(), f.notes), f.evidence
	return p
}

func tooFew(notes int) string { return fmt.Sprintf("fewer than %d melody notes", notes) }

func (f *formatter) summarise(answers *sdk.Answers) {
	if f.notes < 2 {
		answers.Summarise(sdk.Prediction{Output: melody.SurpriseOutput, Abstain: tooFew(2)})
	} else {
		answers.Summarise(sdk.Prediction{Output: melody.SurpriseOutput, Value: f.meanBits()})
	}
	answers.Summarise(f.typicality(0))
}
