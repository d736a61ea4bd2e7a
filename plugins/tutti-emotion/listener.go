package main

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/emotion"
)

// listener has one of the two followers.
type listener struct {
	notes    *emotion.NoteFollower
	sound    *emotion.SoundFollower
	practice *emotion.Practice // nil without a target

	// Of the present frame.
	answers    *sdk.Answers
	phrases    *features.Series
	nextPhrase int
}

func newListener(model *emotion.Model, session sdk.Session, memory bool, target *emotion.Mood) *listener {
	l := &listener{}
	if target != nil {
		l.practice = &emotion.Practice{Target: *target}
	}
	var onMoment func(emotion.Answer)
	if session.Timeline {
		onMoment = l.moment
	}
	if session.Medium == features.Audio {
		l.sound = model.FollowSound(memory, onMoment)
	} else {
		l.notes = model.FollowNotes(onMoment)
	}
	return l
}

func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.answers = answers
	if l.sound != nil {
		l.hearSound(frame)
	} else {
		l.hearNotes(frame)
	}
	return nil
}

func (l *listener) hearSound(frame *sdk.Frame) {
	l.sound.Hear(frame.Feature(features.Mel), frame.Feature(features.Semitones))
	if !frame.End {
		return
	}
	if l.practice != nil {
		l.phrase(frame.Time, l.practice.EndSound())
	}
	l.tell(l.answers.Summarise, l.sound.Whole())
}

func (l *listener) hearNotes(frame *sdk.Frame) {
	if l.practice != nil {
		l.phrases, l.nextPhrase = frame.Feature(features.Phrases), 0
	}
	l.notes.Hear(frame.Feature(features.Notes), frame.Time, frame.End)
	l.phrasesBefore(math.Inf(1))
	if frame.End {
		l.tell(l.answers.Summarise, l.notes.Whole())
	}
}

func (l *listener) moment(a emotion.Answer) {
	l.phrasesBefore(a.Time)
	l.tell(l.answers.Add, a)
	switch {
	case l.practice == nil:
	case l.sound != nil:
		l.phrase(a.Time, l.practice.AddSound(a))
	default:
		l.practice.Add(a)
	}
}

// phrasesBefore sums up the frame's phrases of notes, in time order with the moments.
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

func (l *listener) tell(add func(sdk.Prediction), a emotion.Answer) {
	for axis, output := range emotion.Axes {
		add(sdk.Prediction{Output: output, Time: a.Time, Value: a.Mood[axis], Abstain: a.Abstain})
	}
	add(sdk.Prediction{Output: emotion.QuadrantOutput, Time: a.Time, Probabilities: a.Quadrants[:], Evidence: a.Evidence, Abstain: a.Abstain})
	if l.practice == nil {
		return
	}
	distance := sdk.Prediction{Output: distanceOutput, Time: a.Time, Abstain: a.Abstain}
	if a.Abstain == "" {
		distance.Value, distance.Remark = a.Mood.Distance(l.practice.Target), l.practice.Advice(a.Mood)
	}
	add(distance)
}
