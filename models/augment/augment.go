// Package augment varies music for training (data augmentation). Its functions change notes in place, and take
// them in onset order.
package augment

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// Uniform draws evenly from low up to high.
func Uniform(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// LogUniform draws from low up to high, evenly on a logarithmic scale.
func LogUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// Transpose moves the pitched notes by some semitones, as far as MIDI's range allows.
func Transpose(notes []music.Note, semitones int) {
	for i := range notes {
		if n := &notes[i]; !n.Drum {
			n.Pitch = music.Pitch(min(max(int(n.Pitch)+semitones, 0), 127))
		}
	}
}

// Dynamics is a change of velocities. The zero value changes nothing.
type Dynamics struct {
	Flat   bool    // every note first gets one velocity, as in a file made from a score
	Offset float64 // added to each velocity
	Noise  float64 // the standard deviation of each note's error
}

const flatVelocity = 80

// Apply changes the notes' velocities.
func (d Dynamics) Apply(notes []music.Note, rng *rand.Rand) {
	for i := range notes {
		notes[i].Velocity = d.Velocity(notes[i].Velocity, rng)
	}
}

// Velocity returns what one velocity becomes.
func (d Dynamics) Velocity(velocity uint8, rng *rand.Rand) uint8 {
	if d.Flat {
		velocity = flatVelocity
	}
	return uint8(min(max(math.Round(float64(velocity)+d.Offset+normal(rng, d.Noise)), 1), 127))
}

// normal draws nothing for a deviation of 0, so the source may then be nil.
func normal(rng *rand.Rand, deviation float64) float64 {
	if deviation == 0 {
		return 0
	}
	return deviation * rng.NormFloat64()
}

// DropNotes removes each note but the first with a probability.
func DropNotes(notes []music.Note, rate float64, rng *rand.Rand) []music.Note {
	if len(notes) == 0 {
		return notes
	}
	return notes[:1+len(slices.DeleteFunc(notes[1:], func(music.Note) bool { return rng.Float64() < rate }))]
}

// MelodyOnly returns the melody line alone. Each note lasts for a share of the gap to the next, up to some seconds.
func MelodyOnly(events []music.Event, legato, longest float64) []music.Note {
	series, _ := features.Extract(features.Block{Events: events}, features.Melody) // the feature exists
	line := features.Line(nil, series[0])
	notes := make([]music.Note, len(line))
	for i, note := range line {
		length := longest
		if i+1 < len(line) {
			length = min(length, legato*(line[i+1].Time-note.Time))
		}
		notes[i] = music.Note{Start: note.Time, End: note.Time + length, Pitch: note.Pitch, Velocity: note.Velocity}
	}
	return notes
}
