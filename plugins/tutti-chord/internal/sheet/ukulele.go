package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

// Efforts are those of a [ukulele.Shape].
const (
	unplayableEffort = 10
	minSaving        = 0.75 // that makes another key worth suggesting
	semitoneEffort   = 0.1  // for each that a song is moved, so that the nearer of two easy keys is suggested
	highestCapo      = 7    // that is suggested
)

// A shape is the easiest fingering of what the sheet writes for a chord.
type shape struct {
	*ukulele.Shape
	heard music.Chord
}

// chords returns the chart's different chords, in order of appearance.
func (s *Sheet) chords() (chords []music.Chord) {
	for _, change := range s.Changes() {
		if change.Chord.Quality != music.NoChord && !slices.Contains(chords, change.Chord) {
			chords = append(chords, change.Chord)
		}
	}
	return chords
}

// easiest returns nil for a chord that has no fingering.
func (s *Sheet) easiest(chord music.Chord, semitones int) *ukulele.Shape {
	return (&ukulele.Selector{Instrument: s.Instrument}).Next(moved(chord, semitones))
}

// shapes has one for each chord, whatever its bass.
func (s *Sheet) shapes() (shapes []shape) {
	for _, chord := range s.chords() {
		chord.Bass = 0
		found := s.easiest(chord, s.written())
		if found != nil && !slices.ContainsFunc(shapes, func(other shape) bool { return other.heard == chord }) {
			shapes = append(shapes, shape{found, chord})
		}
	}
	return shapes
}

// effort is the mean over the changes of chord, with the piece moved by some semitones.
func (s *Sheet) effort(semitones int) float64 {
	sum, count := 0.0, 0.0
	for _, change := range s.Changes() {
		if change.Chord.Quality == music.NoChord {
			continue
		}
		count++
		if found := s.easiest(change.Chord, semitones); found != nil {
			sum += found.Effort
		} else {
			sum += unplayableEffort
		}
	}
	return sum / count
}

// advice names the key with the least effort, and the ways to play in it.
func (s *Sheet) advice() string {
	best, least := 0, s.effort(0)
	for semitones := -6; semitones < 6; semitones++ {
		if effort := s.effort(semitones) + semitoneEffort*math.Abs(float64(semitones)); effort < least {
			best, least = semitones, effort
		}
	}
	if s.effort(best) > s.effort(s.written())-minSaving {
		return "No key is much easier on the ukulele."
	}
	if own := s.effort(0); own < s.effort(best)+minSaving && own < s.effort(s.written()) {
		best = 0 // in its own key, the song would be told that none is much easier
	}
	advice := "Easiest on the ukulele"
	if s.Key != nil {
		advice += " in " + s.key(best).Display()
	}
	var steps []string
	if best != s.Transpose {
		steps = append(steps, strings.Replace(fmt.Sprintf("transpose %+d", best), "+0", "0", 1))
	}
	if s.Capo > 0 {
		steps = append(steps, "no capo")
	}
	advice += ": " + strings.Join(steps, " and ")
	if capo := int(music.PitchClass(0).Add(s.Transpose - best)); 0 < capo && capo <= highestCapo {
		advice += fmt.Sprintf(", or capo %d to keep the pitch", capo)
	}
	return advice + "."
}
