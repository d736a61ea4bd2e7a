package chord

import (
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

// A fileAudioSession names the chords of a recording, with look-ahead.
type fileAudioSession struct {
	*windowDecoder
	extractor *inputs.AudioExtractor
}

func (s *fileAudioSession) Push(rows Rows, until float64, end bool) {
	for time, row := range rows[0].Rows() {
		if s.extractor.Add(time, row) {
			s.advance(&s.extractor.Sequence)
		}
	}
	if end {
		s.finish(&s.extractor.Sequence, until)
	}
}

// A liveAudioSession names chords from the past alone, and sends only the changes.
type liveAudioSession struct {
	*keyTracker
	decoder   *onlineDecoder
	extractor *inputs.AudioExtractor
}

func (s *liveAudioSession) Push(rows Rows, _ float64, _ bool) {
	d := s.decoder
	for time, row := range rows[0].Rows() {
		if !s.extractor.Add(time, row) {
			continue
		}
		d.predict(&s.extractor.Sequence)
		keepClearBass(d.out.Bass.Data, d.network.ChordAt(argmax(d.utility)).Root, s.extractor.Last())
		d.commit(&s.extractor.Sequence)

		before, margin := d.chord, d.settings.ChordMargin
		if d.network.ChordAt(argmax(d.utility)).Quality == music.NoChord {
			margin = d.settings.NoChordFloor / 3 // its utility can be low, so it could seldom win by the full margin
		}
		d.choose(margin, d.settings.BassMargin)
		if d.chord.Quality != music.NoChord {
			s.addStep(keyStep{keys: d.out.Keys.Data, chord: d.chord, seconds: inputs.AudioStepSeconds})
			s.emitKey(time, s.local)
		}
		if d.chord != before {
			s.sink.Chord(d.span(time, d.chord, middleVoicing(d.chord), s.keyTracker))
		}
	}
}

// middleVoicing returns a chord's notes upwards from a root near middle C, and its bass below. In audio, its true
// pitches are not known.
func middleVoicing(chord music.Chord) (pitches music.PitchSet) {
	const lowest music.Pitch = 55
	root := lowest + music.Pitch(chord.Root.Above(lowest.Class()))
	for interval := range chord.Quality.Intervals().All() {
		pitches.Put(root + music.Pitch(interval))
	}
	if chord.Bass != 0 {
		pitches.Put(root - 12 + music.Pitch(chord.BassClass().Above(chord.Root)))
	}
	return pitches
}
