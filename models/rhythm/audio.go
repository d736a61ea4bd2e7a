package rhythm

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// AudioFeatures are those that an AudioSession takes, in order.
var AudioFeatures = append(slices.Clone(inputs.AudioFeatures), features.SoundKinds)

// An AudioSession takes one recording, or live sound, and passes its answers to a Sink.
type AudioSession struct {
	detector inputs.Detector
	kinds    features.SoundSummary
	session  Session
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
func (s *AudioSession) Add(mel, semitones, kinds *features.Series, time float64) {
	switch session := s.session.(type) {
	case *FileSession:
		s.kinds.Add(kinds)
		session.solo = s.kinds.Kind() == features.SoloSound
		s.detector.Add(mel, semitones, session.addOnset)
	case *LiveSession:
		next := 0
		catchUp := func(now float64) {
			for ; next < kinds.Len() && kinds.Times[next] <= now; next++ {
				session.solo = features.SoundKindAt(kinds, next) == features.SoloSound
			}
		}
		s.detector.Add(mel, semitones, func(onset *inputs.Onset, now float64) {
			catchUp(now)
			session.addOnset(onset, now)
		})
		catchUp(time)
	}
	s.session.Advance(time)
}

// ClearPulse reports whether the pulse is so clear that the sound must be music, as with drums alone. For a recording,
// that is known after End.
func (s *AudioSession) ClearPulse() bool {
	if live, isLive := s.session.(*LiveSession); isLive {
		return live.clear
	}
	return s.session.(*FileSession).clear
}

// End says that the sound is over, and sums it up.
func (s *AudioSession) End(time float64) Summary {
	if file, isFile := s.session.(*FileSession); isFile {
		s.detector.Close(file.addOnset)
	}
	return s.session.End(time)
}
