package chord

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

const (
	isolatedSeconds = 1.0 // a block chord that nothing follows for this long keeps its override, even among melodies
	retractSeconds  = 8.0 // how far back a melody retracts the other overrides
)

// A fileNoteSession names the chords of notes, with look-ahead. It writes the names that the rules give into the
// steps as overrides, and revises them until their window is decoded.
type fileNoteSession struct {
	*windowDecoder
	extractor     *inputs.NoteExtractor
	rules         *rules
	overrideStart float64 // when the first note of the latest override's chord was struck
}

func (s *fileNoteSession) Push(rows Rows, until float64, end bool) {
	rows.eachInstant(s.extractor, new(0.0), s.runTimers, s.endInstant, s.add)
	if end {
		s.backdateOverride()
		s.extractor.CloseStep()
		s.finish(&s.extractor.Sequence, until)
	}
}

// runTimers does what falls due before a time.
func (s *fileNoteSession) runTimers(time float64) {
	if s.rules.holdTimer < time {
		s.rules.nameHeld()
		if time-s.extractor.Last().Time > isolatedSeconds || s.rules.chordal() {
			s.override()
		}
	}
}

func (s *fileNoteSession) add(change features.NoteChange) {
	s.addNote(change)
	if change.Kind == features.Struck && !s.rules.continuesOnset(change.Time) {
		s.backdateOverride()
	}
	lastMelody := s.rules.melodyAt
	s.rules.add(change)
	if s.rules.melodyAt != lastMelody {
		s.retractOverrides(max(lastMelody, change.Time-retractSeconds))
	}
	if s.extractor.Add(change) {
		s.advance(&s.extractor.Sequence)
	}
}

func (s *fileNoteSession) endInstant(time float64) {
	s.rules.endInstant(time)
	if len(s.extractor.Steps) > 0 && s.rules.nameAtOnce() && time-s.rules.onset.Latest <= overlapSeconds {
		s.override()
	}
}

// override gives the rules' chord to the steps of the latest onset.
func (s *fileNoteSession) override() {
	steps := s.extractor.Steps
	for i := len(steps) - 1; i >= 0 && (i == len(steps)-1 || steps[i].Time >= s.rules.onset.Start); i-- {
		steps[i].Override, steps[i].Intent = s.rules.chord, s.rules.intent()
	}
	s.overrideStart = s.rules.chordStart
}

// backdateOverride extends the last step's override, which is now final, over the steps that built up its chord.
func (s *fileNoteSession) backdateOverride() {
	steps := s.extractor.Steps
	if len(steps) == 0 || s.extractor.Last().Override.Quality == music.NoChord {
		return
	}
	chord := s.extractor.Last().Override
	for i := len(steps) - 2; i >= 0 && steps[i].Time >= s.overrideStart-inputs.NoteStepSeconds; i-- {
		foreign := steps[i].Struck.Classes()&^chord.Classes().With(chord.BassClass()) != 0
		if foreign || steps[i].Override.Quality != music.NoChord && steps[i+1].Time-steps[i].Time > holdSeconds {
			break
		}
		steps[i].Override, steps[i].Intent = chord, s.extractor.Last().Intent
	}
}

// retractOverrides leaves the steps from a time onwards to the network, since they have turned out to hold a melody.
func (s *fileNoteSession) retractOverrides(from float64) {
	steps := s.extractor.Steps
	for i := len(steps) - 1; i >= 0 && steps[i].Time >= from; i-- {
		if i+1 == len(steps) || steps[i+1].Time-steps[i].Time < isolatedSeconds || !isChord(steps[i].Struck) {
			steps[i].Override = music.Chord{}
		}
	}
}
