package rhythm

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// AudioFeatures are those that an AudioSession takes, in order.
var AudioFeatures = inputs.AudioFeatures

// An AudioSession takes one recording, or live sound, and passes its answers to a Sink.
type AudioSession struct {
	detector inputs.Detector
	session  interface {
		Session
		addOnset(onset *inputs.Onset, now float64)
	}
}

// HearsAudio reports whether the model has a network for audio.
func (m *Model) HearsAudio() bool { return m.audio != nil }

// NewAudioSession returns a session at the start of a recording, or of live sound. The model must hear audio. For a
// recording, the sink may be nil if only the summary is wanted.
func (m *Model) NewAudioSession(sink Sink, live bool) *AudioSession {
	if live {
		return &AudioSession{session: m.audio.newLiveSession(sink)}
	}
	return &AudioSession{session: &FileSession{branch: m.audio, sink: sink}}
}

// Add takes the rows of the AudioFeatures up to a time.
func (s *AudioSession) Add(mel, semitones *features.Series, time float64) {
	s.detector.Add(mel, semitones, s.session.addOnset)
	s.session.Advance(time)
}

// End says that the sound is over, and sums it up.
func (s *AudioSession) End(time float64) Summary {
	if file, isFile := s.session.(*FileSession); isFile {
		s.detector.Close(file.addOnset)
	}
	return s.session.End(time)
}
