package chord

import "github.com/tutti-midi/tutti/host/music"

// The network names no ninths, elevenths or thirteenths. Where it hears no melody, they are read from the voicings.

// lowestVoice is the lowest pitch that counts as part of a voicing.
const lowestVoice = 48

// guideTones returns a chord's notes other than its root and fifth.
func guideTones(chord music.Chord) music.ClassSet {
	return chord.Essential() &^ music.Classes(chord.Root, chord.Root.Add(7))
}

// voicingOf returns the pitch classes of the struck notes above the bass, or none if they are no voicing of the chord.
// A low note that stands apart is the bass, unless it is a guide tone, as in a rootless voicing.
func voicingOf(struck music.PitchSet, chord music.Chord) (classes music.ClassSet) {
	const highestBass, bassGap = 57, 5
	var below music.Pitch
	for pitch := range struck.All() {
		if classes.Len() == 1 && below <= highestBass && pitch-below >= bassGap && classes&guideTones(chord) == 0 {
			classes = 0
		}
		if pitch >= lowestVoice {
			classes, below = classes.With(pitch.Class()), pitch
		}
	}
	if (classes & chord.Classes()).Len() < 2 {
		return 0
	}
	return classes
}

// withTensions returns a chord with the further notes of a voicing, if that has the chord's third and seventh, and the
// root and third stay the same.
func withTensions(chord music.Chord, voicing music.ClassSet) music.Chord {
	if voicing&^chord.Classes() == 0 || guideTones(chord)&^voicing != 0 || chord.Quality == music.Power {
		return chord
	}
	named, _ := music.NameClasses(chord.Essential()|voicing, chord.Root)
	if named.Root != chord.Root || named.Quality.Third() != chord.Quality.Third() ||
		chord.Essential()&^named.Classes() != 0 || named.Quality == music.NoChord {
		return chord
	}
	return named.Over(chord.BassClass())
}

// commonVoicing finds the notes that most of a chord's voicings share.
type commonVoicing struct {
	counts   [12]int
	voicings int
}

func (c *commonVoicing) add(voicing music.ClassSet) {
	for class := range voicing.All() {
		c.counts[class]++
	}
	if voicing != 0 {
		c.voicings++
	}
}

func (c *commonVoicing) classes() (classes music.ClassSet) {
	for class, count := range c.counts {
		if 2*count > c.voicings {
			classes = classes.With(music.PitchClass(class))
		}
	}
	return classes
}

// liveTensions keeps the tensions of a chord's first voicing, until two voicings in a row agree on others.
type liveTensions struct {
	chord                    music.Chord
	chosen, previous, latest music.ClassSet // voicings; the latest is that of the open step
}

// name returns the network's chord with its tensions, given the open step's notes and whether they may be a voicing.
func (l *liveTensions) name(chord music.Chord, struck music.PitchSet, voiced bool) music.Chord {
	if chord.Root != l.chord.Root || chord.Quality != l.chord.Quality {
		*l = liveTensions{chord: chord}
	}
	l.latest = 0
	if voiced {
		l.latest = voicingOf(struck, chord)
	}
	return withTensions(chord, l.voicing())
}

func (l *liveTensions) voicing() music.ClassSet {
	if l.chosen == 0 || l.latest != 0 && l.latest == l.previous {
		return l.latest
	}
	return l.chosen
}

func (l *liveTensions) endStep() {
	if l.latest != 0 {
		l.chosen, l.previous, l.latest = l.voicing(), l.latest, 0
	}
}
