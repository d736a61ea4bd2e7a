// Package descriptor is the feature extractor of the model for notes. No feature changes with the key, the octave, the
// tempo or the velocities, and none grows with the length of the music.
package descriptor

import (
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/region/coder"
)

// MinNotes is the shortest melody that is measured.
const MinNotes = 16

// A Kind is what some features measure.
type Kind int

// The kinds, in the order of the features.
const (
	Pitch Kind = iota // scale, intervals and contour
	Rhythm
	Repetition
	Texture
)

// A Descriptor describes one feature.
type Descriptor struct {
	Name      string
	Kind      Kind
	high, low string // what a player would say of a tune in which it is so; "" if there are no such words
}

// Words returns what a player would say of a tune, given the standardised feature. It is "" within a standard
// deviation of the mean.
func (d *Descriptor) Words(standardised float32, mainNote music.PitchClass) string {
	words := ""
	if standardised >= 1 {
		words = d.high
	} else if standardised <= -1 {
		words = d.low
	}
	return strings.Replace(words, "main note", "main note ("+mainNote.String()+")", 1)
}

// A list collects features. It keeps their descriptors only if it is asked to.
type list struct {
	values      []float32
	descriptors *[]Descriptor
	kind        Kind
}

func (l *list) add(name string, value float64, high, low string) {
	l.values = append(l.values, float32(value))
	if l.descriptors != nil {
		*l.descriptors = append(*l.descriptors, Descriptor{name, l.kind, high, low})
	}
}

// share adds the square root of a share, which evens out its variance.
func (l *list) share(name string, part, whole float64, high, low string) {
	l.add(name, math.Sqrt(max(ratio(part, whole), 0)), high, low)
}

// All describes the features in order.
var All = func() (all []Descriptor) {
	l := list{descriptors: &all}
	l.addAll(make([]features.LineNote, MinNotes), nil)
	return all
}()

// First returns the index of the first feature of a kind.
func First(kind Kind) int {
	return slices.IndexFunc(All, func(d Descriptor) bool { return d.Kind == kind })
}

// IsPentatonic reports, from its features, whether 97% of a melody's notes are of a pentatonic scale without semitones.
func IsPentatonic(values []float32) bool {
	off := values[slices.IndexFunc(All, func(d Descriptor) bool { return d.Name == offPentatonic })]
	return off*off <= 0.03
}

// Measure returns the features of a melody of at least [MinNotes] notes, and of the onsets that it is part of.
// Those of the scale count from the main note.
func Measure(melody []features.LineNote, onsets []coder.Onset) (values []float32, mainNote music.PitchClass) {
	l := list{values: make([]float32, 0, len(All))}
	mainNote = music.PitchClass(l.addAll(melody, onsets))
	return l.values, mainNote
}

func (l *list) addAll(melody []features.LineNote, onsets []coder.Onset) (mainNote int) {
	t := newTune(melody)
	mainNote = l.addScale(t)
	l.addIntervals(t)
	l.addFigures(t)
	l.addContour(t, mainNote)
	l.addIdioms(t)
	l.kind = Rhythm
	l.addRhythm(t)
	l.kind = Repetition
	l.addRepetition(t)
	l.kind = Texture
	l.addTexture(melody, onsets)
	return mainNote
}

// ratio returns 0 if the whole is 0.
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// bit is 1 if the condition holds and 0 if not, and indicator is the same for sums of floats.
func bit(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func indicator(condition bool) float64 { return float64(bit(condition)) }

func abs(n int) int { return max(n, -n) }

// entropy is that of a histogram, in nats.
func entropy(counts []float64) float64 {
	var total, sum float64
	for _, count := range counts {
		if count > 0 {
			total, sum = total+count, sum+count*math.Log(count)
		}
	}
	return math.Log(max(total, 1e-9))*indicator(total > 0) - ratio(sum, total)
}
