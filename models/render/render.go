// Package render makes audio for training and scoring: it plays MIDI through SoundFonts, and varies a recording as
// rooms, microphones and codecs do. All audio is mono, at [music.SampleRate].
package render

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// Excerpt returns a copy of the notes that sound between two times, cut to them and moved to start at 0. Earlier
// controls move to 0, so that programs and volumes hold.
func Excerpt(notes []music.Note, controls []music.Event, from, to float64) ([]music.Note, []music.Event) {
	var keptNotes []music.Note
	for _, n := range notes {
		if n.Start < to && (n.Start >= from || !n.Drum && n.End > from+0.2) {
			n.Start, n.End = max(n.Start-from, 0), min(n.End, to)-from
			keptNotes = append(keptNotes, n)
		}
	}
	music.SortNotes(keptNotes)
	keptControls := slices.DeleteFunc(slices.Clone(controls), func(e music.Event) bool { return e.Time >= to })
	for i := range keptControls {
		keptControls[i].Time = max(keptControls[i].Time-from, 0)
	}
	return keptNotes, keptControls
}

// Sing returns the controls that make a channel's line of notes sound sung: a vocal program, and bends for scoops,
// falls, poor intonation and vibrato.
func Sing(line []music.Note, channel uint8, rng *rand.Rand) []music.Event {
	const step, bendRange = 0.02, 2 // seconds; semitones
	voices := [...]uint8{52, 53, 53, 54, 85, 65, 110}
	events := []music.Event{{Kind: music.Program, Channel: channel, Number: voices[rng.IntN(len(voices))]}}
	depth, rate := augment.LogUniform(rng, 0.1, 0.9), augment.Uniform(rng, 4.5, 7)
	for i, n := range line {
		end := n.End
		if i+1 < len(line) {
			end = min(end, line[i+1].Start)
		}
		offset, scoop, fall := 0.15*rng.NormFloat64(), 2*rng.Float64()*rng.Float64(), 2*rng.Float64()*rng.Float64()
		for time := n.Start; time < end; time += step {
			age := time - n.Start
			semitones := offset - scoop*math.Exp(-age/0.08) - fall*math.Exp((time-end)/0.06) +
				depth*min(0.3+2*age, 1)*math.Sin(2*math.Pi*rate*time)
			bend := int(min(max(8192*(1+semitones/bendRange), 0), 16383))
			events = append(events, music.Event{
				Time: time, Kind: music.Bend, Channel: channel, Number: uint8(bend & 127), Value: uint8(bend >> 7),
			})
		}
	}
	return events
}
