package rhythm

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// hysteresis is how far the logit of a pulse must fall below 0 for the beats to stop.
const hysteresis = 1

// A LiveSession gives each beat as its time comes, from what was played until then.
type LiveSession struct {
	sink    Sink
	mode    *decode.Mode
	network *network.Network
	state   network.State
	grouper inputs.Grouper
	filter  *decode.Filter
	totals  totals
	solo    bool // it is the sound of one voice or instrument

	answering bool
	clear     bool   // the pulse is very clear
	reason    string // what the sink last got: an abstention, or else a tempo and a metre
	bpm       float64
	metre     music.Metre
	givenAt   float64 // the time of the last beat from outside
}

// NewLiveSession returns a session at the start of live play.
func (m *Model) NewLiveSession(sink Sink) *LiveSession { return m.midi.newLiveSession(sink) }

func (b *branch) newLiveSession(sink Sink) *LiveSession {
	mode := &b.Decoder.Live
	return &LiveSession{
		sink: sink, mode: mode, network: network.New(b.weights.Share(), b.Shape), filter: mode.NewFilter(),
		givenAt: math.Inf(-1),
	}
}

// Add implements Session.
func (s *LiveSession) Add(event *music.Event) {
	s.Advance(event.Time)
	s.grouper.Add(event)
	s.takeOnset(event.Time)
}

func (s *LiveSession) addOnset(onset *inputs.Onset, now float64) {
	s.Advance(now)
	s.grouper.Onsets = append(s.grouper.Onsets, *onset)
	s.takeOnset(now)
}

// AddBeat implements Session.
func (s *LiveSession) AddBeat(time, bpm float64) {
	s.Advance(math.Nextafter(time, math.Inf(-1)))
	s.answering, s.givenAt = true, time
	s.answer(s.filter.Give(time, 60/bpm))
}

// Advance implements Session.
func (s *LiveSession) Advance(time float64) {
	for {
		complete, open := s.grouper.Due()
		switch due := s.filter.Due(); {
		case due <= time && (!open || due <= complete):
			s.answer(s.filter.Next())
		case open && complete <= time:
			s.grouper.Close()
			s.takeOnset(complete)
		default:
			return
		}
	}
}

// End implements Session.
func (s *LiveSession) End(time float64) Summary {
	s.Advance(time)
	return s.totals.summary(s.answering, s.solo)
}

// takeOnset passes an onset that has just been completed, if there is one, through the network to the filter.
func (s *LiveSession) takeOnset(now float64) {
	if len(s.grouper.Onsets) == 0 {
		return
	}
	var activation decode.Activation
	s.network.Step(&s.state, &s.grouper.Onsets[0], &activation)
	s.grouper.Drop()
	s.filter.Push(&activation, now)
	s.totals.onsets++
	logit := s.mode.PulseLogit(&s.filter.Summary, s.solo)
	given := now < s.givenAt+2*60/max(s.bpm, 1)
	s.answering = given || s.totals.onsets >= FewestOnsets && (logit > 0 || s.answering && logit > -hysteresis)
	clarity := s.filter.Clarity()
	s.clear = s.answering && (clarity > 0 || s.clear && clarity > -hysteresis)
	if s.answering {
		s.totals.answered++
	} else if reason := reasonToAbstain(s.totals.onsets, s.solo); reason != s.reason {
		s.reason, s.bpm, s.metre = reason, 0, music.Metre{}
		s.sink.Abstain(now, reason)
	}
}

func (s *LiveSession) answer(beat decode.Beat) {
	if !s.answering {
		return
	}
	s.reason = ""
	if bpm := 60 / beat.Seconds; tempoChanged(s.bpm, bpm) {
		s.bpm = bpm
		s.sink.Tempo(beat.Time, bpm)
	}
	metres := inferredMetres(s.mode, &s.filter.Summary)
	likeliest, shown := metres.Likeliest(), metres
	if beats, _ := likeliest.Pulse(); beats != beat.Beats {
		likeliest, shown = music.Metre{}, nil
	}
	if likeliest != s.metre || beat.Position == 1 {
		s.metre = likeliest
		s.sink.Metre(beat.Time, shown)
	}
	s.sink.Beat(beat.Time, beat.Position, beat.Beats)
	s.totals.addBeats([]decode.Beat{beat}, metres)
}
