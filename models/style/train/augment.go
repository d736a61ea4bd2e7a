package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/style"
)

// The probability that an excerpt is the piece's opening, is reduced to its melody, gets a performer's timing, and
// loses up to a fifth of its notes.
const openingRate, melodyRate, humaniseRate, dropRate = 0.25, 0.03, 0.4, 0.5

// liveRate is the probability that an excerpt has the beats of live tracking, with its mistakes and its late start.
const liveRate = 0.5

// An excerpt is some notes, with their beats if the model uses bars.
type excerpt struct {
	notes []music.Note
	beats []style.Beat
}

// excerpt returns a random crop of up to length notes, with data augmentation. It does not transpose, which would
// change no token but those of expression. KeepTiming is for models that are to learn from timing.
func (p *Piece) excerpt(length int, keepTiming bool, rng *rand.Rand) excerpt {
	notes := p.arrange(length, rng)
	e := excerpt{notes, p.fileBeats}
	if len(p.fileBeats)+len(p.liveBeats) > 0 && rng.Float64() < liveRate {
		e.beats = p.liveBeats
	}
	if !keepTiming {
		timing := augment.Timing{Stretch: math.Exp(augment.Uniform(rng, -0.3, 0.3))}
		if !p.Performed && rng.Float64() < humaniseRate {
			timing.Jitter = augment.Uniform(rng, 0.003, 0.014)
			timing.Rubato, timing.RubatoMemory = augment.Uniform(rng, 0.02, 0.15), 0.9
			timing.Articulation, timing.MaxArticulation = augment.Uniform(rng, -0.6, 0.1), 0.25
			timing.ArticulationNoise = augment.Uniform(rng, 0.1, 0.4)
		} else if p.rearranged && rng.IntN(2) == 0 {
			timing.Articulation = augment.Uniform(rng, -0.5, 0.05)
		}
		e.retime(timing, rng)
	}
	if rng.Float64() < dropRate {
		e.notes = augment.DropNotes(e.notes, augment.Uniform(rng, 0, 0.2), rng)
	}
	return e
}

// arrange returns a random crop, which may have lost or gained parts.
func (p *Piece) arrange(length int, rng *rand.Rand) []music.Note {
	crop := func(length int) []music.Note {
		first := 0
		if rng.Float64() > openingRate {
			first = rng.IntN(max(len(p.Notes)-length, 0) + 1)
		}
		return slices.Clone(p.Notes[first:min(first+length, len(p.Notes))])
	}
	if !p.rearranged {
		notes := crop(length)
		if rng.Float64() < melodyRate {
			return melodyOnly(notes)
		}
		return notes
	}
	switch chance := rng.Float64(); {
	case chance < tuneRate || p.source == songSource && chance > 1-songRate:
		if tune, single := tuneOf(crop(4 * length)); single || rng.Float64() < skylineRate {
			return tune[:min(len(tune), length)]
		}
	case chance < tuneRate+accompanyRate:
		tune, _ := tuneOf(crop(length))
		return accompany(tune, rng)
	case chance < tuneRate+accompanyRate+partsRate:
		return dropParts(crop(length), rng)
	}
	return crop(length)
}

func sortNotes(notes []music.Note) {
	slices.SortStableFunc(notes, func(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) })
}

// retime changes the timing of the notes and of the beats that they need, which go through it as drum notes.
func (e *excerpt) retime(timing augment.Timing, rng *rand.Rand) {
	after := func(note music.Note) int {
		return sort.Search(len(e.beats), func(i int) bool { return e.beats[i].Time > note.Start })
	}
	beats := e.beats[max(after(e.notes[0])-2, 0):after(e.notes[len(e.notes)-1])]
	var all []music.Note
	for _, beat := range beats {
		all = append(all, music.Note{Start: beat.Time, End: beat.Time, Drum: true})
	}
	all = append(all, e.notes...)
	sortNotes(all)
	timing.Apply(all, rng)
	e.notes, e.beats = e.notes[:0], nil
	for _, note := range all {
		if !note.Drum {
			e.notes = append(e.notes, note)
			continue
		}
		beat := beats[len(e.beats)]
		beat.Time = note.Start
		e.beats = append(e.beats, beat)
	}
}

// melodyOnly returns the melody, if there is one. Each note lasts until the next, and the last for a second.
func melodyOnly(notes []music.Note) []music.Note {
	melody := augment.MelodyOnly(music.Events(notes, nil), 1, math.Inf(1))
	if len(melody) == 0 {
		return notes
	}
	last := &melody[len(melody)-1]
	last.End = last.Start + 1
	return melody
}
