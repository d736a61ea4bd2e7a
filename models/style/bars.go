package style

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// A Beat is a beat with its place in the bar.
type Beat = tokenizer.Beat

// A BeatTracker finds the beats and bars of one piece with a rhythm model, in training and in use alike.
type BeatTracker struct {
	session rhythm.Session
	grid    *music.Grid // nil live
	sink    beatSink
}

// NewBeatTracker starts a piece. For a file it looks ahead, and follows the file's own bars if the notes do.
func NewBeatTracker(model *rhythm.Model, live bool) *BeatTracker {
	t := &BeatTracker{}
	if live {
		t.session = model.NewLiveSession(&t.sink)
	} else {
		file := model.NewFileSession(&t.sink)
		t.session, t.grid = file, &file.Grid
	}
	return t
}

// Push takes the next rows of features.Events and features.TempoMap, which reach up to a time, or to the piece's end.
// It returns the new beats, after the last two of the call before, and the time up to which no more will come.
func (t *BeatTracker) Push(events, tempoMap *features.Series, time float64, end bool) ([]Beat, float64) {
	t.sink.beats = t.sink.beats[max(len(t.sink.beats)-2, 0):]
	stated := 0
	extendGrid := func(until float64) {
		for ; t.grid != nil && stated < tempoMap.Len() && tempoMap.Times[stated] <= until; stated++ {
			features.ExtendGrid(t.grid, tempoMap, stated)
		}
	}
	for i, eventTime := range events.Times {
		extendGrid(eventTime)
		event := features.EventAt(events, i)
		t.session.Add(&event)
	}
	extendGrid(math.Inf(1))
	t.session.Advance(time)
	if end {
		t.session.End(time)
	}
	if end || t.grid == nil {
		t.sink.settled = time
	}
	return t.sink.beats, t.sink.settled
}

// A beatSink is the rhythm.Sink that collects beats.
type beatSink struct {
	beats   []Beat
	metre   music.Metre
	settled float64 // the time of the latest beat or abstention
}

func (s *beatSink) Beat(time float64, position, _ int) {
	s.beats, s.settled = append(s.beats, Beat{Time: time, Position: position, Metre: s.metre}), time
}

func (s *beatSink) Metre(_ float64, metres rhythm.Metres) {
	if len(metres) > 0 {
		s.metre = metres.Likeliest()
	}
}

func (s *beatSink) Abstain(time float64, _ string) { s.settled = time }

func (*beatSink) Tempo(_, _ float64) {}
