package chord

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
)

// A Name is a chord with its probability.
type Name struct {
	Chord       music.Chord
	Probability float32
}

// minProbability is the least that a chord needs to be offered beside the chosen one.
const minProbability = 0.05

// likelyChords are the network's most probable chords, in order. The rest of the array is zero.
type likelyChords [4]Name

// likelyOf picks the likely chords from a row of probabilities that sum to a total.
func likelyOf(v *network.Vocabulary, probabilities []float32, total float32) (likely likelyChords) {
	for class, p := range probabilities {
		if p < minProbability*total || class == v.ClassOf(music.Chord{}) {
			continue
		}
		name := Name{v.ChordAt(class), p / total}
		for i := range likely {
			if name.Probability > likely[i].Probability {
				likely[i], name = name, likely[i]
			}
		}
	}
	return likely
}

// Names returns the span's chord and then its other likely names, with probabilities that sum to 1. For held notes
// these are the fair names by theory, each with half the share of the one before. Otherwise they are the network's.
// The chord itself never has less than another. There are none if the model offers no other names.
func (s *Span) Names() []Name {
	if !s.offersNames || s.Chord.Quality == music.NoChord || IsInterval(s.Chord) {
		return nil
	}
	names := []Name{{s.Chord, minProbability}}
	if s.held {
		for _, other := range music.OtherNames(s.Pitches) {
			if other != s.Chord {
				names = append(names, Name{other, names[len(names)-1].Probability / 2})
			}
		}
	} else if s.likely[0].Probability > 0 {
		names[0].Probability = s.likely[0].Probability
		names = append(names, slices.DeleteFunc(slices.Clone(s.likely[:]), func(n Name) bool {
			same := n.Chord.Root == s.Chord.Root && n.Chord.Quality == s.Chord.Quality.WithinOctave()
			return same || n.Probability == 0
		})...)
	}
	var total float32
	for _, name := range names {
		total += name.Probability
	}
	for i := range names {
		names[i].Probability /= total
	}
	return names
}

// intervalOf returns two pitch classes as a chord of two notes on the lower, or else no chord.
func intervalOf(notes music.PitchSet) music.Chord {
	lowest, _ := notes.Lowest()
	if notes.Classes().Len() != 2 {
		return music.Chord{}
	}
	return music.Chord{Root: lowest.Class(), Quality: music.Quality(notes.Classes().Add(-int(lowest.Class())))}
}

// IsInterval reports whether a span's chord is only two notes, other than a power chord.
func IsInterval(chord music.Chord) bool {
	return chord.Quality.Intervals().Len() == 2 && chord.Quality != music.Power
}

// Display returns a span's chord as people read it: its symbol, spelled for a key, or the name of its interval.
func Display(chord music.Chord, key music.Key) string {
	if IsInterval(chord) {
		name, _ := music.NameInterval(middleVoicing(chord))
		return name
	}
	return chord.Display(key)
}
