package tokenizer

import "github.com/tutti-midi/tutti/host/music"

// keyDecay is the factor, for each note, of the exponential moving sum that scores the keys.
const keyDecay = 0.97

// keyWeights holds the standardised Kostka-Payne templates by pitch class and then by key, as a note updates them.
var keyWeights = func() (weights [12][music.KeyCount]float32) {
	for key, template := range music.KostkaPayne.Standardised().Templates() {
		for class, weight := range template {
			weights[class][key] = float32(weight)
		}
	}
	return weights
}()

// tonality tracks the key by template matching. The home key is the one that has led at the most onsets.
type tonality struct {
	scores       [music.KeyCount]float32
	mass         float32               // the decayed count of notes
	counts       [music.KeyCount]int32 // onsets spent in each key
	key, home    int
	tonic, minor int
}

// degree returns a pitch's semitones above the tonic: 0 to 11 in major, 12 to 23 in minor.
func (k *tonality) degree(pitch int) int { return k.minor*12 + classAbove(pitch, k.tonic) }

// update adds the notes that were struck, each of which decays the scores by a factor.
func (k *tonality) update(s *sonority, decay float32) {
	// Classes are added from the bass upwards, so that rounding is the same in every key.
	for above := range s.struck.Classes().Add(-s.bass).All() {
		weights := &keyWeights[(s.bass+int(above))%12]
		for key := range k.scores {
			k.scores[key] = k.scores[key]*decay + weights[key]
		}
		k.mass = k.mass*decay + 1
	}
	best := k.scores[k.key]
	for key, score := range &k.scores {
		if score > best {
			k.key, best = key, score
		}
	}
	k.tonic, k.minor = k.key%12, k.key/12
}

func (t *Tokenizer) emitKey(s *sonority) {
	k := &t.tonality
	before := k.key
	k.update(s, keyDecay)
	k.counts[k.key]++
	if k.counts[k.key] > k.counts[k.home] {
		k.home = k.key
	}
	t.emit(keyFit, min(int(k.scores[k.key]/k.mass*25), 9)*2+k.minor)
	t.emit(keyAway, k.relativeTo(k.home))
	if k.key != before && t.count > 4 {
		t.emit(keyChanges, k.relativeTo(before))
	}
}

// relativeTo encodes the key against another: the interval between their tonics, and the mode of each.
func (k *tonality) relativeTo(other int) int {
	return classAbove(k.tonic, other)*4 + k.minor*2 + other/12
}
