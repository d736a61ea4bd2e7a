package features

import (
	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
)

// Chroma is each pitch class's share of the sound.
const Chroma ID = "chroma@1"

// BassChroma is each pitch class's share of the time as the lowest sounding note.
const BassChroma ID = "bass_chroma@1"

var classColumns = []string{"C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"}

var chromaFeature = Feature{
	ID:     Chroma,
	Medium: MIDI,
	Doc: "Each pitch class's share of the seconds that notes sounded, pedals included. A note that still sounds " +
		"counts a further 50 ms, so that it shows at once. All 0 in silence.",
	Columns: classColumns,
	measure: func() measure { return &chroma{} },
}

var bassChromaFeature = Feature{
	ID:      BassChroma,
	Medium:  MIDI,
	Doc:     "Like chroma, for the lowest sounding note alone.",
	Columns: classColumns,
	measure: func() measure { return &chroma{bassOnly: true} },
}

const headStartSeconds = 0.05

type chroma struct {
	bassOnly bool
	sounding music.PitchSet
	seconds  [12]float64
	until    float64 // seconds is complete up to here
}

func (c *chroma) hear(change NoteChange) {
	if change.Kind == Released {
		return
	}
	if change.Time > c.until {
		c.credit(&c.seconds, change.Time-c.until)
		c.until = change.Time
	}
	change.Apply(&c.sounding)
}

// credit adds some seconds for each pitch that counts.
func (c *chroma) credit(total *[12]float64, seconds float64) {
	for pitch := range c.sounding.All() {
		total[pitch.Class()] += seconds
		if c.bassOnly {
			return
		}
	}
}

// shares sums to 1, or to 0 in silence.
func (c *chroma) shares(time float64) [12]float64 {
	total := c.seconds
	c.credit(&total, time-c.until+headStartSeconds)
	if sum := floats.Sum(total[:]); sum > 0 {
		floats.Scale(1/sum, total[:])
	}
	return total
}

func (c *chroma) read(time float64, row []float32) {
	for class, share := range c.shares(time) {
		row[class] = float32(share)
	}
}

func (c *chroma) forget(time float64) { c.seconds, c.until = [12]float64{}, time }
