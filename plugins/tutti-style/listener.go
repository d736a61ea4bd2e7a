package main

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/style"
)

const (
	// The timeline is brought up to date at multiples of so many seconds, if there are new notes.
	liveStep, fileStep = 3.0 / 16, 2
	// It starts afresh after so many seconds with no key down, and rests on about so many notes at most.
	freshStart, memory = 5, 600
)

// listener sums up the whole piece and, if a timeline is wanted, follows its recent past.
type listener struct {
	model    *style.Model
	whole    *style.Hearing
	timeline *timeline
}

func newListener(model *style.Model, session sdk.Session) *listener {
	l := &listener{model: model, whole: model.NewHearing(0)}
	if session.Timeline {
		l.timeline = &timeline{model: model, step: fileStep}
	}
	if session.Timeline && session.Live {
		l.timeline.step = liveStep
	}
	return l
}

func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for change := range frame.Notes() {
		if l.whole.Hear(change); l.timeline != nil {
			l.timeline.hear(change, answers)
		}
	}
	if t := l.timeline; t != nil && t.waiting && (frame.End || frame.Time >= t.due) {
		t.answer(min(t.due, frame.Time), answers)
	}
	if frame.End {
		predict(l.model, l.whole, 0, answers.Summarise)
	}
	return nil
}

type timeline struct {
	model   *style.Model
	step    float64
	recent  *style.Hearing
	waiting bool    // for the time of the next answer
	due     float64 // that time

	down       int // keys
	quietSince float64
}

func (t *timeline) hear(change features.NoteChange, answers *sdk.Answers) {
	if t.waiting && change.Time > t.due {
		t.answer(t.due, answers)
	}
	switch change.Kind {
	case features.Struck:
		if t.recent == nil || t.down == 0 && change.Time-t.quietSince >= freshStart {
			t.recent = t.model.NewHearing(memory)
		}
		t.down++
		if !t.waiting {
			t.waiting, t.due = true, max(math.Ceil(change.Time/t.step)*t.step, change.Time)
		}
	case features.Released:
		t.down, t.quietSince = max(t.down-1, 0), change.Time
	}
	if t.recent != nil {
		t.recent.Hear(change)
	}
}

func (t *timeline) answer(time float64, answers *sdk.Answers) {
	predict(t.model, t.recent, time, answers.Add)
	t.waiting = false
}

// predict gives a hearing's answers as predictions.
func predict(model *style.Model, hearing *style.Hearing, time float64, give func(sdk.Prediction)) {
	for i, answer := range hearing.Answers() {
		p := sdk.Prediction{Output: model.Questions[i].ID, Time: time, Probabilities: answer.Probabilities, Abstain: answer.Abstain}
		for _, evidence := range answer.Evidence {
			p.Evidence = append(p.Evidence, sdk.Evidence(evidence))
		}
		give(p)
	}
}
