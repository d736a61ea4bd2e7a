// Package variant turns notation into what a player or a transcriber of singing would give (data augmentation).
package variant

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// Excerpt returns a copy of some notes in a row. Their number is log-uniform between two limits, and in 40% of draws
// they are the opening.
func Excerpt(notes []music.Note, least, most int, rng *rand.Rand) []music.Note {
	count := int(math.Exp(augment.Uniform(rng, math.Log(float64(least)), math.Log(float64(most)))))
	count, first := min(count, len(notes)), 0
	if rng.Float64() > 0.4 {
		first = rng.IntN(len(notes) - count + 1)
	}
	return slices.Clone(notes[first : first+count])
}

// IsLine reports whether at least 95% of the notes begin alone.
func IsLine(notes []music.Note) bool {
	together := 0
	for i := 1; i < len(notes); i++ {
		if notes[i].Start-notes[i-1].Start < music.ChordSeconds {
			together++
		}
	}
	return 20*together <= len(notes)
}

// OuterParts returns the notes that have no sounding note above them or none below them when they begin.
func OuterParts(notes []music.Note) (outer []music.Note) {
	for _, note := range notes {
		var above, below bool
		for _, other := range notes {
			if other.Start < note.Start+music.ChordSeconds && other.End > note.Start+music.ChordSeconds {
				above, below = above || other.Pitch > note.Pitch, below || other.Pitch < note.Pitch
			}
		}
		if !above || !below {
			outer = append(outer, note)
		}
	}
	return outer
}

// Shuffled puts the pitches in random order, in place. It returns nothing if they are of under five pitch classes,
// since a chant on so few would still be one.
func Shuffled(line []music.Note, rng *rand.Rand) []music.Note {
	var classes music.ClassSet
	for _, note := range line {
		classes = classes.With(note.Pitch.Class())
	}
	if classes.Len() < 5 {
		return nil
	}
	rng.Shuffle(len(line), func(i, j int) { line[i].Pitch, line[j].Pitch = line[j].Pitch, line[i].Pitch })
	return line
}

// Looped returns a riff: the first 4 to 12 notes of a line, played 4 to 8 times.
func Looped(line []music.Note, rng *rand.Rand) (riff []music.Note) {
	length := 4 + rng.IntN(9)
	if len(line) <= length {
		return nil
	}
	period := line[length].Start - line[0].Start
	for pass := range 4 + rng.IntN(5) {
		for _, note := range line[:length] {
			note.Start, note.End = note.Start+period*float64(pass), note.End+period*float64(pass)
			riff = append(riff, note)
		}
	}
	return riff
}

// InRhythm gives a line a rhythm, in place, as a player practises scales. That is a short repeating pattern, or in a
// third of the draws a pause on each note of the first one's pitch class.
func InRhythm(line []music.Note, rng *rand.Rand) []music.Note {
	lengths := make([]float64, []int{2, 3, 4, 5, 7, 7, 8}[rng.IntN(7)])
	short, long := augment.Uniform(rng, 0.15, 0.4), float64(2+rng.IntN(2))
	for i := range lengths {
		lengths[i] = short
		if i == 0 || rng.IntN(4) == 0 {
			lengths[i] *= long
		}
	}
	time, pauses := 0.0, rng.IntN(3) == 0
	for i := range line {
		length := lengths[i%len(lengths)]
		if pauses {
			length = short
			isRepeated := i > 0 && line[i].Pitch == line[i-1].Pitch
			if i > 0 && !isRepeated && line[i].Pitch.Class() == line[0].Pitch.Class() {
				length *= long
			}
		}
		line[i].Start, line[i].End, time = time, time+0.9*length, time+length
	}
	return line
}

// Played changes the tempo by up to a half, and adds rubato and a keyboard player's jitter, in place.
func Played(notes []music.Note, rng *rand.Rand) []music.Note {
	timing := augment.Timing{
		Stretch: math.Exp(augment.Uniform(rng, -0.2, 0.4)),
		Rubato:  augment.Uniform(rng, 0, 0.12), RubatoMemory: 0.8, RubatoSeconds: 0.5,
		Jitter:       augment.Uniform(rng, 0, 0.012),
		Articulation: augment.Uniform(rng, -0.4, 0.05), ArticulationNoise: 0.1, MaxArticulation: 0.05,
	}
	if IsLine(notes) {
		timing.Jitter, timing.MinGap = 2*timing.Jitter, 0.05
	}
	timing.Apply(notes, rng)
	return inOrder(notes)
}

// Sung returns a line as if transcribed from a voice: slower, with a jitter of 15 to 40 ms, and with up to 8% each of
// its notes split in two or a semitone out, 4% missed and 1% in the wrong octave.
func Sung(line []music.Note, rng *rand.Rand) []music.Note {
	errors := rng.Float64()
	line = augment.DropNotes(slices.Clone(line), 0.04*errors, rng)
	augment.Timing{
		Stretch: math.Exp(augment.Uniform(rng, 0, 0.5)),
		Rubato:  augment.Uniform(rng, 0.03, 0.15), RubatoMemory: 0.8, RubatoSeconds: 0.5,
		Jitter: augment.Uniform(rng, 0.015, 0.04), MinGap: 0.06, Articulation: -0.15,
	}.Apply(line, rng)
	var sung []music.Note
	wrong := func(note music.Note, rate float64, semitones int) music.Note {
		if rng.Float64() < rate {
			note.Pitch = music.Pitch(min(max(int(note.Pitch)+semitones*(2*rng.IntN(2)-1), 0), 127))
		}
		return note
	}
	for _, note := range line {
		if length := note.End - note.Start; length > 0.2 && rng.Float64() < 0.08*errors {
			first := note
			first.End = note.Start + length*augment.Uniform(rng, 0.3, 0.7)
			sung, note.Start = append(sung, wrong(first, 0.3, 1)), first.End
		}
		sung = append(sung, wrong(wrong(note, 0.08*errors, 1), 0.01*errors, 12))
	}
	return inOrder(sung)
}

func inOrder(notes []music.Note) []music.Note {
	slices.SortStableFunc(notes, func(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) })
	return notes
}
