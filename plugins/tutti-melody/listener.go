package main

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/melody"
)

// A listener passes the melody line to a session, and the forecasts to a formatter.
//
// A row of the line may revise the one before. Live, the listener answers each row
// at once, and goes back a note for a revision. In a file it holds back the last row.
type listener struct {
	live      bool
	session   *melody.Session
	tempo     tempoTracker
	formatter formatter

	notes      []melody.Note // not yet added to the session
	sixteenths []float64     // the seconds of a sixteenth at each of them

	savedState     *melody.State // live, before the latest note
	savedFormatter formatter
}

func newListener(model *melody.Model, options sdk.Session) *listener {
	l := &listener{live: options.Live, session: model.NewSession()}
	l.formatter = formatter{
		model: model, timeline: options.Timeline,
		timing: options.Timeline && options.Wants(melody.DurationOutput, melody.BeginOutput, melody.ChangeOutput),
	}
	l.tempo.givenOnly = model.EstimatesSixteenth()
	l.session.PitchOnly = !l.formatter.timing
	if l.live {
		l.savedState = new(melody.State)
	}
	return l
}

// Hear implements sdk.Listener.
func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.tempo.setFrame(frame)
	for row := range features.LineNotes(frame.Feature(l.formatter.model.Feature)) {
		if last := len(l.notes) - 1; row.Revises && last >= 0 {
			l.notes, l.sixteenths = l.notes[:last], l.sixteenths[:last]
		}
		l.notes = append(l.notes, melody.Note{Time: row.Time, Pitch: row.Pitch})
		l.sixteenths = append(l.sixteenths, l.tempo.sixteenthAt(row.Time))
		if l.live {
			l.predictLive(row, answers)
		}
	}
	l.tempo.sixteenthAt(math.Inf(1))

	if frame.End {
		l.predict(len(l.notes), answers)
	} else {
		l.predict(max(len(l.notes)-1, 0), answers)
	}
	if l.live || frame.End {
		l.formatter.advance(frame.Time, answers)
	}
	if frame.End {
		l.formatter.summarise(answers)
		l.formatter.model.Recycle(l.session)
	}
	return nil
}

func (l *listener) predictLive(row features.LineNote, answers *sdk.Answers) {
	l.formatter.advance(row.Time, answers)
	if row.Revises && l.formatter.notes > 0 {
		l.session.Restore(l.savedState)
		l.formatter = l.savedFormatter
	} else {
		l.session.Save(l.savedState)
		l.formatter.stopWaiting()
		l.savedFormatter = l.formatter
	}
	l.predict(1, answers)
}

// predict takes so many notes from the front of the queue.
func (l *listener) predict(count int, answers *sdk.Answers) {
	i := 0
	l.session.Add(l.notes[:count], func(f *melody.Forecast) {
		l.formatter.add(f, l.sixteenths[i], answers)
		i++
	})
	l.notes = append(l.notes[:0], l.notes[count:]...)
	l.sixteenths = append(l.sixteenths[:0], l.sixteenths[count:]...)
}
