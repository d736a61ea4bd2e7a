// Package exercise generates notes that belong to no style, as synthetic outliers for out-of-distribution rejection.
package exercise

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// Generators lists each kind of exercise as often as training should draw it.
var Generators = [...]func(*rand.Rand) []music.Note{
	Scales, RandomNotes, loop, Scales, Scales, RandomNotes, loop, ChordLoop, fingerStudy,
}

// Patterns lists the exercises that are not random.
var Patterns = [...]func(*rand.Rand) []music.Note{Scales, loop, Progression, Scales, loop, ChordLoop, fingerStudy}

// patterns holds the semitones of some scales and arpeggios. The major scale is repeated, to be drawn more often.
var patterns = [][]int{
	{0, 2, 4, 5, 7, 9, 11}, {0, 2, 4, 5, 7, 9, 11}, {0, 2, 4, 5, 7, 9, 11},
	{0, 2, 3, 5, 7, 8, 11}, {0, 2, 3, 5, 7, 8, 10}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
	{0, 2, 4, 7, 9}, {0, 3, 5, 6, 7, 10}, {0, 2, 4, 6, 8, 10}, {0, 4, 7}, {0, 3, 7},
}

// semitones returns the height of a step of a pattern, which repeats in each octave.
func semitones(pattern []int, step int) int { return step/len(pattern)*12 + pattern[step%len(pattern)] }

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// A builder appends notes, one onset after another.
type builder struct {
	notes        []music.Note
	time         float64
	beat, legato float64 // the seconds of a unit of length; the share of it that a note lasts
	length       int     // how many notes are wanted
}

func newBuilder(rng *rand.Rand) *builder {
	beat, legato := augment.Uniform(rng, 0.1, 0.5), pick(rng, 1, 1, 0.9, 0.8, augment.Uniform(rng, 0.2, 1))
	return &builder{beat: beat, legato: legato, length: pick(rng, 16, 30, 60, 120, 400, 1000)}
}

func (b *builder) needsMore() bool { return len(b.notes) < b.length }

func (b *builder) play(units float64, pitches ...int) {
	end := b.time + units*b.beat*b.legato
	for _, pitch := range pitches {
		b.notes = append(b.notes, music.Note{Start: b.time, End: end, Pitch: music.Pitch(pitch), Velocity: 80})
	}
	b.time += units * b.beat
}

// Scales run up and down, or only one way, in one hand or two.
func Scales(rng *rand.Rand) []music.Note {
	b, pattern := newBuilder(rng), pick(rng, patterns...)
	height, tonic, hands := len(pattern)*pick(rng, 1, 1, 2, 2, 3, 4), 48, rng.IntN(8)
	turn, change, shape := pick(rng, 1.0, 1, 2), pick(rng, 0, 0, 0, 1, 7), rng.IntN(6)
	for i := 0; b.needsMore(); i++ {
		step := i % (2 * height)
		switch shape {
		case 0: // upwards only
			step = i % (height + 1)
		case 1: // downwards first
			step = max(height-step, step-height)
		case 2: // the top note twice
			step = min(i%(2*height+2), 2*height+1-i%(2*height+2))
		default:
			step = min(step, 2*height-step)
		}
		units, pitches := 1.0, []int{tonic + semitones(pattern, step)}
		if step == 0 && i > 0 {
			units, tonic = turn, 48+(tonic+change)%12
		}
		switch hands {
		case 0, 1:
			pitches = append(pitches, pitches[0]-12)
		case 2:
			pitches = append(pitches, tonic-48+semitones(pattern, 4*len(pattern)-step))
		}
		b.play(units, pitches...)
	}
	return b.notes
}

// fingerStudy moves one figure up the scale and down again, in one hand or two.
func fingerStudy(rng *rand.Rand) []music.Note {
	b, figure, hands := newBuilder(rng), []int{0}, 1+rng.IntN(2)
	for range pick(rng, 1, 2, 3, 7, 7) {
		figure = append(figure, 1+rng.IntN(5))
	}
	for i := 0; b.needsMore() || len(b.notes) < 100; i++ {
		turn := i / len(figure) % 28
		pitch := 48 + semitones(patterns[0], min(turn, 28-turn)+figure[i%len(figure)])
		b.play(1, []int{pitch, pitch - 12}[:hands]...)
	}
	return b.notes
}

// RandomNotes are drawn from a scale or from all keys, or walk at random, in steady or random time.
func RandomNotes(rng *rand.Rand) []music.Note {
	b, pattern := newBuilder(rng), pick(rng, patterns[0], patterns[5], patterns[5], patterns[6])
	choices, maxChord, timing := len(pattern)*(1+rng.IntN(7)), pick(rng, 1, 1, 1, 2, 4), rng.IntN(4)
	overlap, walks, step := rng.IntN(2) == 0, rng.IntN(5) == 0, choices/2
	lowest := 24 + rng.IntN(85-semitones(pattern, choices))
	for b.needsMore() {
		pitches := make([]int, 1+rng.IntN(maxChord))
		for i := range pitches {
			step = min(max(step+pick(rng, -2, -1, 1, 2), 0), choices)
			if !walks {
				step = rng.IntN(choices)
			}
			pitches[i] = lowest + semitones(pattern, step)
		}
		if overlap {
			b.legato = augment.Uniform(rng, 0.2, 4)
		}
		lengths := []float64{1, pick(rng, 0.5, 1, 2), augment.Uniform(rng, 0.1, 2), rng.ExpFloat64()}
		b.play(lengths[timing], pitches...)
	}
	return b.notes
}

// loop repeats a short figure on a few pitches, like a riff, or drums on a pitched channel.
func loop(rng *rand.Rand) []music.Note {
	b, palette := newBuilder(rng), []int{36, 38, 42, 46, 49}
	if rng.IntN(2) == 0 {
		for i := range palette {
			palette[i] = 40 + rng.IntN(24)
		}
	}
	palette = palette[:1+rng.IntN(len(palette))]
	figure, units := make([][]int, pick(rng, 1, 2, 3, 4, 4, 8, 8, 16)), []float64{}
	ticks, uneven := rng.IntN(2) == 0, rng.IntN(2) == 0
	for i := range figure {
		figure[i], units = []int{pick(rng, palette...)}, append(units, 1)
		if ticks {
			figure[i] = append(figure[i], palette[len(palette)/2])
		}
		if uneven {
			units[i] = pick(rng, 1.0, 1, 2, 3)
		}
	}
	for i := 0; b.needsMore(); i = (i + 1) % len(figure) {
		b.play(units[i], figure[i]...)
	}
	return b.notes
}

// ChordLoop goes round a few block chords in root position.
func ChordLoop(rng *rand.Rand) []music.Note {
	b, major := newBuilder(rng), patterns[0]
	random := rng.Perm(6)[:2+rng.IntN(3)]
	roots := pick(rng, []int{0, 4, 5, 3}, []int{5, 3, 0, 4}, []int{0, 5, 3, 4}, []int{0, 3, 4, 3}, random)
	strokes, bass := pick(rng, 1, 2, 4, 8), rng.IntN(2)
	for i := 0; b.needsMore() || len(b.notes) < 60; i++ {
		root := roots[i/strokes%len(roots)]
		low, third, fifth := semitones(major, root), semitones(major, root+2), semitones(major, root+4)
		chord := []int{60 + low, 60 + third, 60 + fifth, 36 + low}
		b.play(2, chord[:3+bass]...)
	}
	return b.notes
}

// Progression is a row of diatonic block chords of one length, in close position and mostly over their roots.
// It is not among the Generators, since only a model that knows hymns can tell it from chordal music.
func Progression(rng *rand.Rand) []music.Note {
	b, scale := newBuilder(rng), pick(rng, patterns[0], patterns[0], patterns[3], patterns[4])
	b.length = pick(rng, 12, 16, 24, 32, 64, 200)
	hasBass, closest, sevenths, floor := rng.IntN(4) > 0, rng.IntN(2) == 0, rng.IntN(4) == 0, 53+rng.IntN(10)
	for root := 0; b.needsMore(); root = pick(rng, 0, 0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5) {
		steps := []int{0, 2, 4}
		if sevenths && rng.IntN(2) == 0 {
			steps = append(steps, 6)
		}
		var chord []int
		for _, step := range steps {
			pitch := 60 + semitones(scale, root+step)
			if closest {
				pitch = floor + (pitch-floor+12)%12
			}
			chord = append(chord, pitch)
		}
		if hasBass {
			chord = append(chord, 40+(semitones(scale, root+pick(rng, 0, 0, 0, 0, 2))+8)%12)
		}
		b.play(4, chord...)
	}
	return b.notes
}
