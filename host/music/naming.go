package music

import "sync"

// NameChord names held pitches by theory alone, and reports false if no chord
// fits. It is one table look-up and allocates nothing.
//
// A chord fits if it holds every note played and its Essential notes are all
// played. Among those that fit, a whole triad comes first (Am/C, not C6 without
// its fifth), then a chord whose root is the bass (C6, not Am7/C; this also
// settles dim7, aug and sus) unless it leaves out two notes more than another,
// then the one that leaves out least, then the simplest. Failing all that, a
// major or minor triad may stand over any bass.
func NameChord(held PitchSet) (Chord, bool) {
	lowest, _ := held.Lowest()
	return NameClasses(held.Classes(), lowest.Class())
}

// NameClasses is NameChord for a set of pitch classes over a bass.
func NameClasses(notes ClassSet, bass PitchClass) (Chord, bool) {
	chord := namesOverC()[notes.With(bass).Add(-int(bass))]
	if chord.Quality == NoChord {
		return Chord{}, false
	}
	chord.Root = chord.Root.Add(int(bass))
	return chord, true
}

// namesOverC holds the best name of each set of classes when C is the bass.
var namesOverC = sync.OnceValue(func() *[1 << 12]Chord {
	var names [1 << 12]Chord
	var costs [1 << 12]uint8
	offer := func(chord Chord, notes ClassSet) {
		if cost := namingCost(chord, notes); names[notes].Quality == NoChord || cost < costs[notes] {
			names[notes], costs[notes] = chord, cost
		}
	}
	for quality := range Qualities() {
		for root := range PitchClass(12) {
			chord := Chord{Root: root, Quality: quality}.Over(0)
			if quality == Major || quality == Minor {
				offer(chord, chord.Classes().With(0))
			}
			optional := chord.Classes() &^ chord.Essential()
			for omitted := optional; ; omitted = (omitted - 1) & optional {
				offer(chord, chord.Classes()&^omitted)
				if omitted == 0 {
					break
				}
			}
		}
	}
	return &names
})

func namingCost(chord Chord, notes ClassSet) uint8 {
	const omitted, inverted, beyondTriad, foreignBass = 2, 3, 16, 32
	cost := omitted * uint8((chord.Classes() &^ notes).Len())
	if chord.Bass != 0 {
		cost += inverted
	}
	if chord.Classes().Len() > 3 {
		cost += beyondTriad
	}
	if !chord.Classes().Has(chord.BassClass()) {
		cost += foreignBass
	}
	return cost
}
