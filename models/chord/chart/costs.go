package chart

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord"
)

// Costs weigh a chart's plainness against its likeness to what was heard. A beat of half a second costs 1 under a
// chord that has nothing in common with the one that was heard.
type Costs struct {
	// A change of chord: on the first beat of a bar, on its middle, and elsewhere.
	Downbeat, Middle, Beat float64
	// Each different chord, for each hundred beats of the piece up to four hundred.
	Chord float64
	// A beat under a chord on the right root: for another triad, and each further note that it omits or adds.
	Triad, Omitted, Added float64
	// Another bass: where a bar or a root begins, and later.
	Bass, LaterBass float64
	// Shared is the discount on another root, if all notes are shared.
	Shared float64
}

// Fitted are the costs that charts are written with. README.md says how to fit others.
var Fitted = Costs{
	Downbeat: 0.3, Middle: 0.4, Beat: 1, Chord: 0.4, Triad: 0.6, Omitted: 0.2, Added: 0.2,
	Bass: 0.33, LaterBass: 0.1, Shared: 0.4,
}

// The costs that labels cannot fit, since they have no rests, extensions or intervals.
const (
	restCost             = 0.3 // a chord over silence
	intervalCost         = 0.5 // a chord that lacks a note of an interval
	omittedExtensionCost = 0.05
	freeChangeCost       = 0.5
)

// distance is the cost of a beat on which one chord was heard and another is written.
func (c *Costs) distance(heard, written music.Chord, bassCost float64) float64 {
	notes, shared := heard.Classes(), heard.Classes()&written.Classes()
	switch {
	case heard == written:
		return 0
	case written.Quality == music.NoChord:
		return 1
	case heard.Quality == music.NoChord:
		return restCost
	case chord.IsInterval(heard):
		return intervalCost * float64((notes &^ shared).Len())
	}
	cost := 0.0
	if heard.BassClass() != written.BassClass() {
		cost = bassCost
	}
	switch {
	case heard.Root != written.Root:
		return cost + 1 - c.Shared*float64(shared.Len())/float64((notes|written.Classes()).Len())
	case triad(heard.Quality) != triad(written.Quality) && heard.Quality != music.Power:
		return cost + c.Triad
	}
	missing := heard.Quality &^ written.Quality
	omitted := missing.WithinOctave().Intervals().Len()
	return cost + c.Omitted*float64(omitted) + omittedExtensionCost*float64(missing.Intervals().Len()-omitted) +
		c.Added*float64((written.Classes()&^notes).Len())
}

var triads = []music.Quality{
	music.Major, music.Minor, music.Diminished, music.Augmented, music.Sus4, music.Sus2, music.Power,
}

// triad returns the triad that a quality stands on, or else that of its third, or else the power chord.
func triad(q music.Quality) music.Quality {
	for _, t := range triads {
		if t&^q == 0 {
			return t
		}
	}
	if q.Third() == music.NoChord {
		return music.Power
	}
	return q.Third()
}

// Qualities are those that a chart may have.
var Qualities = slices.Concat(music.CommonQualities[:], []music.Quality{music.Power},
	qualitiesOf("C7b9", "C7#9", "C7b5", "C7alt", "C13"))

func qualitiesOf(symbols ...string) (qualities []music.Quality) {
	for _, symbol := range symbols {
		parsed, _ := music.ParseChord(symbol) // the symbols are valid
		qualities = append(qualities, parsed.Quality)
	}
	return qualities
}

// readings returns the ways to write a chord: with fewer notes or all, and with or without its bass.
func readings(heard music.Chord) (all []music.Chord) {
	if chord.IsInterval(heard) {
		return nil
	}
	plain := simplest(heard).Quality
	for _, q := range Qualities {
		if q == plain || q == triad(heard.Quality) || q&^heard.Quality == 0 && triad(q) == triad(heard.Quality) {
			all = append(all, music.Chord{Root: heard.Root, Quality: q},
				music.Chord{Root: heard.Root, Quality: q, Bass: heard.Bass})
		}
	}
	return all
}

// simplest returns the triad or dominant seventh that a beginner would play for a chord.
func simplest(c music.Chord) music.Chord {
	switch shell := music.Dominant7 &^ music.Power; {
	case chord.IsInterval(c):
		return c
	case shell&^c.Quality == 0:
		return music.Chord{Root: c.Root, Quality: music.Dominant7}
	}
	return music.Chord{Root: c.Root, Quality: triad(c.Quality)}
}
