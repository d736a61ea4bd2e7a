package main

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/emotion"
)

// listener has a session for one of the two media.
type listener struct {
	notes    *emotion.NoteSession
	audio    *emotion.AudioSession
	predict  func() emotion.Prediction // for the whole piece
	practice *emotion.Practice         // nil without a target

	summarisesDistance bool // as the spec says, if there was a target from the start
	phrasesID          features.ID

	// Of the current frame.
	answers    *sdk.Answers
	phrases    *features.Series
	nextPhrase int
}

func newListener(model *emotion.Model, session sdk.Session, memory bool, target *emotion.Mood) *listener {
	l := &listener{summarisesDistance: target != nil, phrasesID: model.Phrases}
	if target != nil {
		l.practice = &emotion.Practice{Target: *target}
	}
	var sink func(emotion.Prediction)
	if session.Timeline {
		sink = l.step
	}
	if session.Medium == features.Audio {
		l.audio = model.NewAudioSession(memory, sink)
		l.predict = l.audio.Predict
	} else {
		l.notes = model.NewNoteSession(sink)
		l.predict = l.notes.Predict
	}
	return l
}

func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.answers = answers
	if l.audio != nil {
		l.audio.Push(frame.Feature)
		if l.practice != nil && frame.End {
			l.phrase(frame.Time, l.practice.EndAudio())
		}
	} else {
		l.phrases = nil
		if l.practice != nil {
			l.phrases, l.nextPhrase = frame.Feature(l.phrasesID), 0
		}
		l.notes.Push(frame.Feature(features.Notes), frame.Time, frame.End)
		l.phrasesBefore(math.Inf(1))
	}
	if frame.End {
		l.output(l.predict(), true)
	}
	return nil
}

// Change sets the target, which is the one changeable option.
func (l *listener) Change(change sdk.Change, answers *sdk.Answers) error {
	target, err := parseTarget(change.Value)
	if err != nil {
		return err
	}
	l.practice = nil
	if target != nil {
		l.practice = &emotion.Practice{Target: *target}
	} else {
		answers.Add(sdk.Prediction{Output: distanceOutput, Time: change.Time, Abstain: "no target"})
		answers.Add(sdk.Prediction{Output: phraseOutput, Time: change.Time, Abstain: "no target"})
	}
	answers.Hints = hints(target)
	return nil
}

func (l *listener) step(p emotion.Prediction) {
	l.phrasesBefore(p.Time)
	l.output(p, false)
	switch {
	case l.practice == nil:
	case l.audio != nil:
		l.phrase(p.Time, l.practice.AddAudio(p))
	default:
		l.practice.Add(p)
	}
}

// phrasesBefore summarises the frame's phrases of notes, in time order with the predictions.
func (l *listener) phrasesBefore(time float64) {
	for ; l.phrases != nil && l.nextPhrase < l.phrases.Len() && l.phrases.Times[l.nextPhrase] < time; l.nextPhrase++ {
		phrase := features.PhraseAt(l.phrases, l.nextPhrase)
		l.phrase(l.phrases.Times[l.nextPhrase], l.practice.Phrase(phrase.Start, phrase.End))
	}
}

func (l *listener) phrase(time float64, text string) {
	if text != "" {
		l.answers.Add(sdk.Prediction{Output: phraseOutput, Time: time, Label: text})
	}
}

// output turns a prediction into the plugin's outputs.
func (l *listener) output(p emotion.Prediction, summary bool) {
	add := l.answers.Add
	if summary {
		add = l.answers.Summarise
	}
	for axis, output := range emotion.Axes {
		add(sdk.Prediction{Output: output, Time: p.Time, Value: p.Mood[axis], Abstain: p.Abstain})
	}
	add(sdk.Prediction{Output: emotion.QuadrantOutput, Time: p.Time,
		Probabilities: p.Quadrants[:], Evidence: p.Evidence, Abstain: p.Abstain})
	if l.practice == nil || summary && !l.summarisesDistance {
		return
	}
	distance := sdk.Prediction{Output: distanceOutput, Time: p.Time, Abstain: p.Abstain}
	if p.Abstain == "" {
		distance.Value, distance.Remark = p.Mood.Distance(l.practice.Target), l.practice.Advice(p.Mood)
	}
	add(distance)
}
