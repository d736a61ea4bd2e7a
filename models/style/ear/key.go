package ear

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
)

var (
	keyFit     = newField(10 * 2)     // how clear the key is; minor
	keyAway    = newField(12 * 2 * 2) // the key's tonic above the home key's; minor; home is minor
	keyChanges = newField(12 * 2 * 2) // the same for a new key against the one before
)

// Each note fades the key's evidence by this much.
const keyFade = 0.97

// keyWeights[class][key] is a pitch class's evidence for a key. The profiles
// are Temperley's, from the Kostka-Payne corpus, centred and of length 1.
var keyWeights = func() (weights [12][music.KeyCount]float32) {
	profiles := [2][12]float64{
		{.748, .060, .488, .082, .670, .460, .096, .715, .104, .366, .057, .400},
		{.712, .084, .474, .618, .049, .460, .105, .747, .404, .067, .133, .330},
	}
	for mode, profile := range profiles {
		var sum, squares float64
		for _, w := range profile {
			sum, squares = sum+w, squares+w*w
		}
		for degree, w := range profile {
			for tonic := range 12 {
				weights[(tonic+degree)%12][mode*12+tonic] = float32((w - sum/12) / math.Sqrt(squares-sum*sum/12))
			}
		}
	}
	return weights
}()

type tonality struct {
	evidence     [music.KeyCount]float32
	mass         float32
	stays        [music.KeyCount]int32 // moments spent in each key
	key, home    int
	tonic, minor int
}

// degree returns a pitch's place in the key: 0 to 11 in major, 12 to 23 in minor.
func (t *tonality) degree(pitch int) int { return t.minor*12 + classAbove(pitch, t.tonic) }

func (e *Ear) hearKey(s *sound) {
	t := &e.tonality
	// Classes are added from the bass upwards, so that rounding is the same in every key.
	for above := range classesOf(s.struck).Add(-s.bass).All() {
		weights := &keyWeights[(s.bass+int(above))%12]
		for key := range t.evidence {
			t.evidence[key] = t.evidence[key]*keyFade + weights[key]
		}
		t.mass = t.mass*keyFade + 1
	}
	before, best := t.key, t.evidence[t.key]
	for key, evidence := range &t.evidence {
		if evidence > best {
			t.key, best = key, evidence
		}
	}
	t.tonic, t.minor = t.key%12, t.key/12
	if t.stays[t.key]++; t.stays[t.key] > t.stays[t.home] {
		t.home = t.key
	}
	e.say(keyFit, min(int(best/t.mass*25), 9)*2+t.minor)
	e.say(keyAway, t.from(t.home))
	if t.key != before && e.count > 4 {
		e.say(keyChanges, t.from(before))
	}
}

func (t *tonality) from(other int) int { return classAbove(t.tonic, other)*4 + t.minor*2 + other/12 }
