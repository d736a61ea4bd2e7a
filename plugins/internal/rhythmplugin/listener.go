package rhythmplugin

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/rhythm"
)

// A listener passes a frame's rows to a session in time order.
type listener struct {
	session   rhythm.Session
	grid      *music.Grid // a file's
	formatter formatter
}

func newListener(model *rhythm.Model, options sdk.Session) *listener {
	l := &listener{}
	if options.Live {
		l.session = model.NewLiveSession(&l.formatter)
		return l
	}
	var sink rhythm.Sink
	if options.Timeline {
		sink = &l.formatter
	}
	file := model.NewFileSession(sink)
	l.session, l.grid = file, &file.Grid
	return l
}

// Hear implements sdk.Listener.
func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.formatter.answers = answers
	events := frame.Feature(features.Events)
	stated, beats := frame.Feature(features.TempoMap), frame.Feature(features.Beat)
	nextStated, nextBeat := 0, 0
	catchUp := func(time float64) {
		for ; l.grid != nil && nextStated < stated.Len() && stated.Times[nextStated] <= time; nextStated++ {
			features.ExtendGrid(l.grid, stated, nextStated)
		}
		for ; nextBeat < beats.Len() && beats.Times[nextBeat] <= time; nextBeat++ {
			if beat := features.BeatAt(beats, nextBeat); beat.Source != features.FromPlaying {
				l.session.AddBeat(beats.Times[nextBeat], beat.BPM)
			}
		}
	}
	for i, time := range events.Times {
		catchUp(time)
		event := features.EventAt(events, i)
		l.session.Add(&event)
	}
	catchUp(math.Inf(1))
	l.session.Advance(frame.Time)
	if frame.End {
		l.formatter.summarise(l.session.End(frame.Time))
	}
	return nil
}

type audioListener struct {
	session   *rhythm.AudioSession
	formatter formatter
}

func newAudioListener(model *rhythm.Model, options sdk.Session) *audioListener {
	l := &audioListener{}
	var sink rhythm.Sink
	if options.Timeline {
		sink = &l.formatter
	}
	l.session = model.NewAudioSession(sink, options.Live)
	return l
}

// Hear implements sdk.Listener.
func (l *audioListener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.formatter.answers = answers
	mel, semitones := frame.Feature(features.Mel), frame.Feature(features.Semitones)
	l.session.Add(mel, semitones, frame.Feature(features.SoundKinds), frame.Time)
	if frame.End {
		l.formatter.summarise(l.session.End(frame.Time))
	}
	return nil
}

// HearsMusic implements sdk.MusicHearer, since the host takes most drumming for noise.
func (l *audioListener) HearsMusic() bool { return l.session.ClearPulse() }
