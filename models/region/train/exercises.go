package train

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/region/internal/variant"
)

// exerciseExcerpts returns generated scales, studies, loops and random notes, as written, played or sung.
func exerciseExcerpts(count int, rng *rand.Rand) (excerpts []excerpt) {
	// The kinds that are most like tunes are drawn more often.
	generators := append(exercise.Generators[:], exercise.Scales, exercise.Scales, fiveFingers, noodling, brokenChords)
	for i := range count {
		generate := generators[i%len(generators)]
		t, notes := whole, variant.Excerpt(generate(rng), minExcerpt, maxExcerpt, rng)
		if variant.IsLine(notes) && rng.IntN(3) == 0 {
			notes = variant.InRhythm(notes, rng)
		}
		switch draw := rng.IntN(4); {
		case draw == 0 && variant.IsLine(notes):
			t, notes = sung, variant.Sung(notes, rng)
		case draw < 3:
			t, notes = played, variant.Played(notes, rng)
		}
		excerpts = measure(excerpts, t, music.Events(notes, nil), false)
	}
	return excerpts
}

// fiveFingers runs up and down four to six notes of a major scale, from any degree.
func fiveFingers(rng *rand.Rand) (notes []music.Note) {
	scale := []music.Pitch{60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79}[rng.IntN(7):]
	height, beat := 3+rng.IntN(3), augment.Uniform(rng, 0.15, 0.5)
	for i := range minExcerpt + rng.IntN(3*minExcerpt) {
		step, start := i%(2*height), beat*float64(i)
		pitch := scale[min(step, 2*height-step)]
		notes = append(notes, music.Note{Start: start, End: start + 0.9*beat, Pitch: pitch, Velocity: 80})
	}
	return notes
}

// noodling is a random walk on the white keys, in random note values.
func noodling(rng *rand.Rand) (notes []music.Note) {
	scale := []music.Pitch{55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79}
	degree, time, beat := rng.IntN(len(scale)), 0.0, augment.Uniform(rng, 0.15, 0.35)
	for range 3*minExcerpt + rng.IntN(6*minExcerpt) {
		degree = min(max(degree+[]int{-2, -1, -1, 0, 1, 1, 2}[rng.IntN(7)], 0), len(scale)-1)
		length := beat * []float64{1, 1, 1, 2, 2, 3, 4}[rng.IntN(7)]
		notes = append(notes, music.Note{Start: time, End: time + 0.9*length, Pitch: scale[degree], Velocity: 80})
		time += length
	}
	return notes
}

// brokenChords plays one figure on each of a few chords of C major, round and round.
func brokenChords(rng *rand.Rand) (notes []music.Note) {
	scale := []music.Pitch{48, 50, 52, 53, 55, 57, 59}
	figures := [][]int{{0, 2, 4, 7, 4, 2}, {0, 2, 4, 2}, {0, 4, 2, 4}, {0, 2, 4, 7}, {7, 4, 2, 0}, {0, 4, 7, 9, 7, 4}}
	figure, roots := figures[rng.IntN(len(figures))], rng.Perm(6)[:2+rng.IntN(3)]
	perChord, beat := len(figure)*(1+rng.IntN(2)), augment.Uniform(rng, 0.12, 0.4)
	for i := range 2*minExcerpt + rng.IntN(6*minExcerpt) {
		degree, start := roots[i/perChord%len(roots)]+figure[i%len(figure)], beat*float64(i)
		pitch := scale[degree%7] + music.Pitch(degree/7*12)
		notes = append(notes, music.Note{Start: start, End: start + 0.9*beat, Pitch: pitch, Velocity: 80})
	}
	return notes
}
