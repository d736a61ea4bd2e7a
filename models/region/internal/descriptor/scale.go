package descriptor

import (
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/music"
)

// The scales that a tune is fitted to, in semitones.
var (
	triad         = []int{0, 4, 7}
	fourNotes     = []int{0, 2, 5, 7}
	pentatonic    = []int{0, 2, 4, 7, 9}
	inScale       = []int{0, 1, 5, 7, 8} // Japan's pentatonic scale with semitones
	diatonic      = []int{0, 2, 4, 5, 7, 9, 11}
	harmonicMinor = []int{0, 2, 3, 5, 7, 8, 11}
)

const offPentatonic = "off pentatonic"

var keyTemplates = music.AardenEssen.Standardised().Templates()

// degrees has the words for each semitone above the main note.
var degrees = [12][2]string{
	{"it dwells on its main note", "no one note dominates"},
	{"a flat second above the main note", ""},
	{"much use of the tone above the main note", "little use of the tone above the main note"},
	{"a minor third above the main note", ""},
	{"a major third above the main note", "little use of the major third above the main note"},
	{"much use of the fourth above the main note", "little use of the fourth above the main note"},
	{"", ""},
	{"much use of the fifth above the main note", "little use of the fifth above the main note"},
	{"a minor sixth above the main note", ""},
	{"a major sixth above the main note", "little use of the major sixth above the main note"},
	{"a flat seventh, a tone below the main note", ""},
	{"a leading note below the main note", ""},
}

// fit returns the greatest share of a histogram that a transposition of a scale covers, and that transposition.
func fit(shares *[12]float64, scale []int) (best float64, root int) {
	for shift := range 12 {
		sum := 0.0
		for _, step := range scale {
			sum += shares[(shift+step)%12]
		}
		if sum > best+1e-9 {
			best, root = sum, shift
		}
	}
	return best, root
}

// addScale adds the features of the pitch classes, and returns the main note's class. That is the one with the most
// time on it, in which long notes and the last note count extra. Key profiles would assume major or minor.
func (l *list) addScale(t *tune) (mainNote int) {
	var shares, rests [12]float64
	total := 0.0
	for i, pitch := range t.pitches {
		shares[pitch%12] += 1 / float64(len(t.pitches))
		weight := t.lengths[i] * (1 + indicator(t.lengths[i] >= longNote))
		rests[pitch%12] += weight
		total += weight
	}
	last := t.pitches[len(t.pitches)-1] % 12
	rests[last] += 0.08 * total
	mainNote = last
	for step := range 12 {
		if class := (last + step) % 12; rests[class] > rests[mainNote]+1e-6 {
			mainNote = class
		}
	}
	shares = [12]float64(slices.Concat(shares[mainNote:], shares[:mainNote]))

	three, _ := fit(&shares, triad)
	four, _ := fit(&shares, fourNotes)
	five, _ := fit(&shares, pentatonic)
	in, _ := fit(&shares, inScale)
	seven, major := fit(&shares, diatonic)
	harmonic, _ := fit(&shares, harmonicMinor)
	l.share("off triad", 1-three, 1, "", "it leans on the notes of one major chord")
	l.share("off four", 1-four, 1, "", "it leans on four notes, like G A C D")
	l.share(offPentatonic, 1-five, 1, "it is far from pentatonic", "a pentatonic scale, as on the black keys")
	l.share("off in", 1-in, 1, "", "")
	l.add("in scale", max(in-0.85, 0)*indicator(in > five), "close to a five-note scale like E F A B C", "")
	l.share("off any pentatonic", 1-max(five, in), 1, "a full scale of seven notes or more", "")
	l.share("off diatonic", 1-seven, 1, "notes outside any one major or minor scale", "few or no accidentals")
	l.share("harmonic", harmonic-seven, 1, "notes of the harmonic minor or hijaz scale", "")
	l.share("in", in-five, 1, "", "")
	l.add("classes", entropy(shares[:]), "many different notes", "few different notes")
	var majorFit, minorFit float64
	for index, r := range keyTemplates.Correlations(shares) {
		if music.KeyAt(index).Minor {
			minorFit = max(minorFit, r)
		} else {
			majorFit = max(majorFit, r)
		}
	}
	l.add("major", majorFit, "", "")
	l.add("major over minor", majorFit-minorFit, "it is clearly in a major key",
		"it is nearer a minor key than a major")
	for degree, words := range degrees {
		l.share("degree "+strconv.Itoa(degree), shares[degree], 1, words[0], words[1])
	}
	// The degrees of the best-fitting major scale do not depend on finding the main note.
	for i, step := range diatonic {
		l.share("diatonic "+strconv.Itoa(i+1), shares[(major+step)%12], 1, "", "")
	}
	return mainNote
}
