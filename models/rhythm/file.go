package rhythm

import (
	"cmp"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// A file is analysed in passages of at most this size, which bounds the memory.
const (
	passageOnsets  = 12000
	passageSeconds = 1800
)

// A FileSession looks ahead, and so gives a passage's answers when the passage is over.
type FileSession struct {
	// Grid is what the file states. The caller adds each tempo and time signature when its time comes.
	Grid music.Grid

	branch  *branch
	sink    Sink
	grouper inputs.Grouper
	given   []decode.Beat
	totals  totals
	start   float64 // of the passage
	remark  string
	solo    bool // it is the sound of one voice or instrument
	clear   bool // the latest passage has a very clear pulse

	bpm   float64 // what the sink last got
	metre music.Metre
	next  float64 // the earliest time of another beat
}

// NewFileSession returns a session at the start of a file. The sink may be nil if only the summary is wanted.
func (m *Model) NewFileSession(sink Sink) *FileSession {
	return &FileSession{branch: m.midi, sink: sink}
}

// Add implements Session.
func (s *FileSession) Add(event *music.Event) {
	s.grouper.Add(event)
	if len(s.grouper.Onsets) >= passageOnsets || event.Time > s.start+passageSeconds {
		end := event.Time
		if complete, open := s.grouper.Due(); open {
			end = complete - music.ChordSeconds
		}
		s.analyse(end)
	}
}

func (s *FileSession) addOnset(onset *inputs.Onset, _ float64) {
	if len(s.grouper.Onsets) >= passageOnsets || onset.Time > s.start+passageSeconds {
		s.analyse(onset.Time)
	}
	s.grouper.Onsets = append(s.grouper.Onsets, *onset)
}

// AddBeat implements Session.
func (s *FileSession) AddBeat(time, bpm float64) {
	if time <= s.start+passageSeconds {
		s.given = append(s.given, decode.Beat{Time: time, Seconds: 60 / bpm})
	}
}

// Advance implements Session.
func (s *FileSession) Advance(float64) {}

// End implements Session.
func (s *FileSession) End(time float64) Summary {
	s.grouper.Close()
	s.analyse(time)
	summary := s.totals.summary(false, s.solo)
	if summary.Abstain == "" {
		summary.Remark = s.remark
	}
	return summary
}

// analyse answers for the passage that ends at a time, and starts the next.
func (s *FileSession) analyse(end float64) {
	if onsets := s.grouper.Onsets; len(onsets) > 0 {
		p := passage{
			onsets: onsets, end: end, grid: &s.Grid, given: s.given, everyBeat: s.sink != nil, solo: s.solo,
		}
		a := s.branch.analyse(&p)
		s.clear = a.clear
		s.totals.onsets += len(onsets)
		if len(a.sample) > 0 {
			s.remark = cmp.Or(s.remark, a.remark)
			s.totals.answered += len(onsets)
			s.totals.addBeats(a.sample, a.metres)
		}
		if s.sink != nil {
			s.report(a, onsets)
		}
	}
	s.grouper.Drop()
	s.start, s.given = end, nil
	for len(s.Grid.Tempos) > 1 && s.Grid.Tempos[1].Time <= end {
		s.Grid.Tempos = s.Grid.Tempos[1:]
	}
}

// report passes a passage's answers to the sink. The tempo is that of each bar.
func (s *FileSession) report(a analysis, onsets []inputs.Onset) {
	if len(a.beats) == 0 {
		s.bpm, s.metre = 0, music.Metre{}
		s.sink.Abstain(onsets[0].First, reasonToAbstain(len(onsets), s.solo))
		return
	}
	likeliest := a.metres.Likeliest()
	for i, beat := range a.beats {
		if beat.Time < s.next { // the passage before gave it
			continue
		}
		s.next = beat.Time + beat.Seconds/4
		if s.bpm == 0 || beat.Position == 1 {
			bar, seconds := a.beats[i:min(i+beat.Beats, len(a.beats))], 0.0
			for _, b := range bar {
				seconds += b.Seconds
			}
			if bpm := 60 * float64(len(bar)) / seconds; tempoChanged(s.bpm, bpm) {
				s.bpm = bpm
				s.sink.Tempo(beat.Time, bpm)
			}
		}
		switch beat.Metre {
		case s.metre:
		case likeliest:
			s.sink.Metre(beat.Time, a.metres)
		default:
			s.sink.Metre(beat.Time, Metres{{beat.Metre, 1}})
		}
		s.metre = beat.Metre
		s.sink.Beat(beat.Time, beat.Position, beat.Beats)
	}
}
