package network

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// BasicQualities is the vocabulary of a shape that lists none.
var BasicQualities = music.CommonQualities[:13]

// A Texture is a way of playing. It says how far the notes under the fingers can be taken for the chord.
type Texture int

// The textures.
const (
	Held     Texture = iota // block or broken chords alone: the held notes are the chord
	Comping                 // voicings over a bass that moves: each voicing's notes belong to the chord
	Arranged                // a melody or several parts: any note may be foreign to the chord
	Textures                // their number
)

// The head gives each root a logit for every quality. These columns follow them. The last two kinds are averaged over
// the roots, and only a shape with StepHeads has them. With NoChordHead, one more such column is the logit of no chord.
const (
	outBass    = iota // the root is the bass
	outMajor          // it is the tonic of a major key
	outMinor          // it is the tonic of a minor key
	outChange         // the chord changes at this step
	outTexture        // one for each Texture
)

// A Vocabulary numbers the chords that a network can name. A chord's class is its column of [Outputs.Chords], which
// reuses the head's memory. The columns after a root's qualities are masked, and the first of those stands for no
// chord.
type Vocabulary struct {
	Qualities []music.Quality
	headWidth int
	triads    [2][]int // the qualities that are built on a major triad, and on a minor one
}

func newVocabulary(qualities []music.Quality, s Shape) *Vocabulary {
	v := &Vocabulary{Qualities: qualities, headWidth: len(qualities) + outChange}
	if s.StepHeads {
		v.headWidth = len(qualities) + outTexture + int(Textures)
	}
	if s.NoChordHead {
		v.headWidth++
	}
	for i, triad := range [...]music.Quality{music.Major, music.Minor} {
		for q, quality := range qualities {
			if triad.Intervals()&^quality.Intervals() == 0 {
				v.triads[i] = append(v.triads[i], q)
			}
		}
	}
	return v
}

// ChordAt returns the chord of a class.
func (v *Vocabulary) ChordAt(class int) music.Chord {
	if class%v.headWidth >= len(v.Qualities) {
		return music.Chord{}
	}
	return music.Chord{Root: music.PitchClass(class / v.headWidth), Quality: v.Qualities[class%v.headWidth]}
}

// ClassOf is the inverse of [Vocabulary.ChordAt]. The chord's quality must be in the vocabulary.
func (v *Vocabulary) ClassOf(chord music.Chord) int {
	if chord.Quality == music.NoChord {
		return len(v.Qualities)
	}
	return int(chord.Root)*v.headWidth + slices.Index(v.Qualities, chord.Quality)
}

// Reduce returns the fullest quality of the vocabulary that a quality contains, or no chord. Only a power chord is
// reduced to one.
func (v *Vocabulary) Reduce(quality music.Quality) (reduced music.Quality) {
	for _, q := range v.Qualities {
		contained := q.Intervals()&^quality.Intervals() == 0 && (q != music.Power || quality == q)
		sameThird := q.Third() == quality.Third()
		if contained && sameThird && q.Intervals().Len() > reduced.Intervals().Len() {
			reduced = q
		}
	}
	return reduced
}

// Family returns the classes of the chords that are built on a major or minor triad.
func (v *Vocabulary) Family(triad music.Chord) (classes []int) {
	for _, q := range v.triads[slices.Index([]music.Quality{music.Major, music.Minor}, triad.Quality)] {
		classes = append(classes, int(triad.Root)*v.headWidth+q)
	}
	return classes
}

// ExpectedUtility replaces a row of chord probabilities with the expected utility of each answer, for minimum Bayes
// risk decoding. An answer earns 1 for the right root, 1 more for the right major or minor triad, and 1 more for
// being exact. Answering no chord always earns least, and reward more if it is right.
func (v *Vocabulary) ExpectedUtility(chords []float32, least, reward float32) {
	noChord := least + reward*chords[len(v.Qualities)]
	for root := range 12 {
		p := chords[root*v.headWidth:][:v.headWidth]
		rightRoot := kernel.Sum(p[:len(v.Qualities)])
		for _, family := range v.triads {
			var rightTriad float32
			for _, q := range family {
				rightTriad += p[q]
			}
			for _, q := range family {
				p[q] += rightTriad
			}
		}
		for q := range v.Qualities {
			p[q] += rightRoot
		}
	}
	chords[len(v.Qualities)] = noChord
}
