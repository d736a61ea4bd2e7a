package features

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
)

// Key is the key whose profile fits the chroma best. Read its rows with [KeyAt].
const Key ID = "key@1"

var keyFeature = Feature{
	ID:     Key,
	Medium: MIDI,
	Doc: "The key whose Aarden-Essen profile correlates best with chroma: its tonic (0 is C), 1 if it is minor, " +
		"and the correlation, which is 0 in silence.",
	Columns: []string{"tonic", "minor", "fit"},
	measure: func() measure { return &keyFinder{} },
}

// KeyAt decodes row i of [Key].
func KeyAt(s *Series, i int) (key music.Key, fit float64) {
	row := s.Row(i)
	return music.Key{Tonic: music.PitchClass(row[0]), Minor: row[1] != 0}, float64(row[2])
}

// The percentage of notes on each semitone above the tonic in the Essen folk songs (Aarden 2003).
var (
	majorProfile = [12]float64{17.7661, 0.145624, 14.9265, 0.160186, 19.8049, 11.3587, 0.291248, 22.062, 0.145624, 8.15494, 0.232998, 4.95122}
	minorProfile = [12]float64{18.2648, 0.737619, 14.0499, 16.8599, 0.702494, 14.4362, 0.702494, 18.6161, 4.56621, 1.93186, 7.37619, 1.75623}
)

// keyProfiles holds each key's profile by pitch class, centred and of length 1.
var keyProfiles = func() (profiles [music.KeyCount][12]float64) {
	for index := range profiles {
		key, profile := music.KeyAt(index), majorProfile
		if key.Minor {
			profile = minorProfile
		}
		standardise(&profile)
		for degree, weight := range profile {
			profiles[index][key.Tonic.Add(degree)] = weight
		}
	}
	return profiles
}()

func standardise(weights *[12]float64) {
	var mean float64
	for _, weight := range weights {
		mean += weight / 12
	}
	for class := range weights {
		weights[class] -= mean
	}
	if length := math.Sqrt(dot12(weights, weights)); length > 1e-12 {
		for class := range weights {
			weights[class] /= length
		}
	}
}

// dot12 stands in for gonum's Dot, which would move its arguments to the heap.
func dot12(x, y *[12]float64) (sum float64) {
	for i := 0; i < 12; i += 4 {
		sum += x[i]*y[i] + x[i+1]*y[i+1] + x[i+2]*y[i+2] + x[i+3]*y[i+3]
	}
	return sum
}

// BestKey returns the key whose profile correlates best with a weight for each
// pitch class, and that correlation.
func BestKey(weights [12]float64) (key music.Key, fit float64) {
	standardise(&weights)
	for index := range keyProfiles {
		if r := dot12(&keyProfiles[index], &weights); r > fit {
			key, fit = music.KeyAt(index), r
		}
	}
	return key, fit
}

type keyFinder struct{ chroma }

func (k *keyFinder) read(time float64, row []float32) {
	key, fit := BestKey(k.shares(time))
	row[0], row[1], row[2] = float32(key.Tonic), flag(key.Minor), float32(fit)
}
