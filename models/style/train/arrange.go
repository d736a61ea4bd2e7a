package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// The probability that a rearranged excerpt is reduced to its tune, has its tune accompanied afresh, or loses parts.
const tuneRate, accompanyRate, partsRate = 0.12, 0.09, 0.11

// Art songs are easily taken for folk songs, so the source that holds them is reduced to its tunes more often.
const songSource, songRate = "lieder", 0.5

// skylineRate is the probability that music with no single line among its parts is reduced to one all the same.
const skylineRate = 0.25

// A part is the notes of one track and channel.
type part struct {
	track   uint16
	channel uint8
}

func partOf(n music.Note) part { return part{n.Track, n.Channel} }

// splitParts returns the notes of each part, in the order of their entries.
func splitParts(notes []music.Note) (parts [][]music.Note) {
	index := map[part]int{}
	for _, note := range notes {
		i, found := index[partOf(note)]
		if !found {
			i, parts = len(parts), append(parts, nil)
			index[partOf(note)] = i
		}
		parts[i] = append(parts[i], note)
	}
	return parts
}

// dropParts keeps each part with one random probability, unless that would leave under a quarter of the notes.
func dropParts(notes []music.Note, rng *rand.Rand) []music.Note {
	rate, dropped := augment.Uniform(rng, 0.2, 0.7), map[part]bool{}
	for _, p := range splitParts(notes) {
		dropped[partOf(p[0])] = rng.Float64() < rate
	}
	kept := slices.DeleteFunc(slices.Clone(notes), func(n music.Note) bool { return dropped[partOf(n)] })
	if len(kept) <= len(notes)/4 {
		return notes
	}
	return kept
}

// tuneOf returns the part that is most like a tune, as a single line, and whether it was one already. Such a part is
// high, has few chords and moves by small intervals.
func tuneOf(notes []music.Note) (tune []music.Note, single bool) {
	best, bestScore, bestChords := notes, math.Inf(-1), 1.0
	for _, p := range splitParts(notes) {
		var height, chords, steps float64
		for i, note := range p[1:] {
			height += float64(note.Pitch)
			if note.Start-p[i].Start < music.ChordSeconds {
				chords++
			} else if math.Abs(float64(note.Pitch)-float64(p[i].Pitch)) <= 4 {
				steps++
			}
		}
		n := float64(len(p))
		if score := min(height/n, 72) + (15*steps-20*chords)/n; len(p) >= max(16, len(notes)/25) && score > bestScore {
			best, bestScore, bestChords = p, score, chords/n
		}
	}
	if bestChords < 0.05 {
		return best, true
	}
	return melodyOnly(best), false
}

// accompany adds plain triads to a tune: held, as a bass alone, as bass and afterbeats, or broken.
func accompany(tune []music.Note, rng *rand.Rand) []music.Note {
	const held, bassOnly, afterbeats, patterns = 0, 1, 2, 4
	iois, lowest := []float64{0.5}, 127
	var counts [12]float64
	for i, note := range tune[1:] {
		iois, lowest = append(iois, note.Start-tune[i].Start), min(lowest, int(note.Pitch))
		counts[note.Pitch%12] += 1 / float64(len(tune))
	}
	slices.Sort(iois)
	beat, lowest := max(iois[len(iois)/2], 0.05), min(max(lowest, 48), 96)
	for beat < 0.3 {
		beat *= 2
	}
	barBeats, pattern, notes := float64(2+rng.IntN(3)), rng.IntN(patterns), slices.Clone(tune)
	play := func(start, length float64, top int, classes ...int) {
		for _, class := range classes {
			pitch := music.Pitch(top - (top-class+12)%12)
			notes = append(notes, music.Note{Start: start, End: start + length, Pitch: pitch, Velocity: 80})
		}
	}
	for len(tune) > 0 {
		start, end := tune[0].Start, tune[len(tune)-1].End
		next := slices.IndexFunc(tune, func(n music.Note) bool { return n.Start >= start+beat*(barBeats-0.1) })
		if next < 0 {
			next = len(tune)
		} else {
			end = tune[next].Start
		}
		triad, beats := bestTriad(tune[:next], &counts), min(max(math.Round((end-start)/beat), 1), 16)
		length := (end - start) / beats
		switch pattern {
		case held:
			play(start, end-start, lowest+2, triad[:]...)
			fallthrough
		case bassOnly:
			play(start, end-start, lowest-10, triad[0])
		default:
			play(start, 0.9*length, lowest-10, triad[0])
			for i := 1; i < int(beats); i++ {
				if pattern == afterbeats {
					play(start+float64(i)*length, 0.7*length, lowest+2, triad[:]...)
				} else {
					play(start+float64(i)*length, length, lowest+2, triad[i%3])
				}
			}
		}
		tune = tune[next:]
	}
	sortNotes(notes)
	return notes
}

// bestTriad returns the pitch classes of the major or minor triad that covers most of a bar. It prefers one whose
// notes all have a share of the whole tune.
func bestTriad(bar []music.Note, shares *[12]float64) (best [3]int) {
	var seconds [12]float64
	for _, note := range bar {
		seconds[note.Pitch%12] += note.End - note.Start
	}
	most := -1.0
	for i := range 24 {
		root, third, fifth := i%12, (i+4-i/12)%12, (i+7)%12
		inKey := math.Sqrt(min(shares[root], shares[third], shares[fifth]))
		if score := 1.1*seconds[root] + seconds[third] + seconds[fifth] + 0.3*inKey; score > most {
			best, most = [3]int{root, third, fifth}, score
		}
	}
	return best
}
