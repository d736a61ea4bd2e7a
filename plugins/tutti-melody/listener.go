package main

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/melody"
)

// A listener passes the melody line to a follower, and the forecasts to a speaker.
//
// A row of the line may revise the one before. Live, the listener answers each row
// at once, and goes back a note for a revision. In a file it holds back the last row.
type listener struct {
	live     bool
	follower *melody.Follower
	pace     pace
	speaker  speaker

	notes      []melody.Note // not yet heard by the follower
	sixteenths []float64     // the pace at each of them

	place  *melody.Place // live, before the latest note
	before speaker
}

func newListener(model *melody.Model, session sdk.Session) *listener {
	l := &listener{live: session.Live, follower: model.NewFollower(), speaker: speaker{model: model, timeline: session.Timeline}}
	l.follower.PitchOnly = !session.Timeline
	if l.live {
		l.place = new(melody.Place)
	}
	return l
}

// Hear implements sdk.Listener.
func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.pace.open(frame)
	for row := range features.LineNotes(frame.Feature(features.Melody)) {
		if last := len(l.notes) - 1; row.Revises && last >= 0 {
			l.notes, l.sixteenths = l.notes[:last], l.sixteenths[:last]
		}
		l.notes = append(l.notes, melody.Note{Time: row.Time, Pitch: row.Pitch})
		l.sixteenths = append(l.sixteenths, l.pace.at(row.Time))
		if l.live {
			l.answerAtOnce(row, answers)
		}
	}
	l.pace.at(math.Inf(1))

	if frame.End {
		l.answer(len(l.notes), answers)
	} else {
		l.answer(max(len(l.notes)-1, 0), answers)
	}
	if l.live || frame.End {
		l.speaker.wait(frame.Time, answers)
	}
	if frame.End {
		l.speaker.sumUp(answers)
		l.speaker.model.Recycle(l.follower)
	}
	return nil
}

func (l *listener) answerAtOnce(row features.LineNote, answers *sdk.Answers) {
	l.speaker.wait(row.Time, answers)
	if row.Revises && l.speaker.notes > 0 {
		l.follower.Restore(l.place)
		l.speaker = l.before
	} else {
		l.follower.Save(l.place)
		l.speaker.hush()
		l.before = l.speaker
	}
	l.answer(1, answers)
}

// answer takes so many notes from the front of the queue.
func (l *listener) answer(count int, answers *sdk.Answers) {
	i := 0
	l.follower.Hear(l.notes[:count], func(f *melody.Forecast) {
		l.speaker.speak(f, l.sixteenths[i], answers)
		i++
	})
	l.notes = append(l.notes[:0], l.notes[count:]...)
	l.sixteenths = append(l.sixteenths[:0], l.sixteenths[count:]...)
}
