package main

import (
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/style"
)

const (
	// The timeline is updated at multiples of so many seconds, if there are new notes.
	liveStep, fileStep = 3.0 / 16, 2
	// It resets after so many seconds with no key down, and its past decays to count for at most so many notes.
	resetSeconds, memoryNotes = 5, 600
)

// listener has a session for the summary of the whole piece and, if a timeline is wanted, one for the recent past.
type listener struct {
	model    *style.Model
	whole    *style.Session
	timeline *timeline

	tracker *style.BeatTracker    // nil unless the model hears bars
	waiting []features.NoteChange // for their beats, which in a file come a passage at a time
	strokes []float64             // the times of a drum kit's, in the frame
	untold  int                   // strokes of earlier frames that no note has followed
}

func newListener(model *style.Model, session sdk.Session) *listener {
	l := &listener{model: model, whole: model.NewSession(0)}
	if model.Bars {
		l.tracker = style.NewBeatTracker(model.Rhythm, session.Live)
	}
	if session.Timeline {
		l.timeline = &timeline{model: model, step: fileStep}
	}
	if session.Timeline && session.Live {
		l.timeline.step = liveStep
	}
	return l
}

func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	var beats []style.Beat
	settled := frame.Time
	if l.tracker != nil {
		events, tempoMap := frame.Feature(features.Events), frame.Feature(features.TempoMap)
		beats, settled = l.tracker.Push(events, tempoMap, frame.Time, frame.End)
	}
	l.whole.SetBeats(beats)
	l.waiting = slices.AppendSeq(l.waiting, frame.Notes())
	ready := sort.Search(len(l.waiting), func(i int) bool { return l.waiting[i].Time > settled })
	l.hearDrums(frame)
	for _, change := range l.waiting[:ready] {
		strokes := 0
		if change.Kind == features.Struck {
			strokes = l.strokesBefore(change.Time)
		}
		l.whole.PushDrums(strokes)
		l.whole.Push(change)
		if l.timeline != nil {
			l.timeline.push(change, strokes, beats, answers)
		}
	}
	l.waiting = slices.Delete(l.waiting, 0, ready)
	if t := l.timeline; t != nil && t.pending && (frame.End || settled >= t.due) {
		t.update(min(t.due, settled), answers)
	}
	if frame.End {
		report(l.model, l.whole.Predict(), 0, answers.Summarise)
	}
	return nil
}

// hearDrums notes the frame's strokes on a drum kit, if the model hears those.
func (l *listener) hearDrums(frame *sdk.Frame) {
	if l.model.Genre == nil {
		return
	}
	l.untold, l.strokes = l.untold+len(l.strokes), nil
	drums := frame.Feature(features.Drums)
	for i, time := range drums.Times {
		if style.InKit(music.Pitch(drums.Row(i)[0])) {
			l.strokes = append(l.strokes, time)
		}
	}
}

// strokesBefore takes the strokes that came before a time, and counts them.
func (l *listener) strokesBefore(time float64) int {
	count := l.untold
	for l.untold = 0; len(l.strokes) > 0 && l.strokes[0] < time; l.strokes = l.strokes[1:] {
		count++
	}
	return count
}

type timeline struct {
	model   *style.Model
	step    float64
	recent  *style.Session
	pending bool    // new notes await an update
	due     float64 // the time of that update

	down       int // keys
	quietSince float64
}

func (t *timeline) push(change features.NoteChange, strokes int, beats []style.Beat, answers *sdk.Answers) {
	if t.pending && change.Time > t.due {
		t.update(t.due, answers)
	}
	switch change.Kind {
	case features.Struck:
		if t.recent == nil || t.down == 0 && change.Time-t.quietSince >= resetSeconds {
			t.recent = t.model.NewSession(memoryNotes)
		}
		t.down++
		if !t.pending {
			t.pending, t.due = true, max(math.Ceil(change.Time/t.step)*t.step, change.Time)
		}
	case features.Released:
		t.down, t.quietSince = max(t.down-1, 0), change.Time
	}
	if t.recent != nil {
		t.recent.SetBeats(beats)
		t.recent.PushDrums(strokes)
		t.recent.Push(change)
	}
}

func (t *timeline) update(time float64, answers *sdk.Answers) {
	report(t.model, t.recent.PredictSoFar(), time, answers.Add)
	t.pending = false
}

// report passes a session's predictions to emit.
func report(model *style.Model, predictions []style.Prediction, time float64, emit func(sdk.Prediction)) {
	heads := model.OutputHeads()
	for i, r := range predictions {
		p := sdk.Prediction{
			Output: heads[i].ID, Time: time, Probabilities: r.Probabilities, Remark: r.Remark, Abstain: r.Abstain,
		}
		for _, evidence := range r.Evidence {
			p.Evidence = append(p.Evidence, sdk.Evidence(evidence))
		}
		emit(p)
	}
}
