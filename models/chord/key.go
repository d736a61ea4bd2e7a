package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// Keys holds a probability for each key, by its music.Key.Index.
type Keys [music.KeyCount]float32

// Best returns the most probable key.
func (k *Keys) Best() music.Key { return music.KeyAt(best(k[:])) }

const (
	keySeconds = 3.0  // the present key is an average over about this long
	keyMove    = 0.05 // a probability must move this far to be worth telling
	// longestStep bounds the weight of a step that a long note or a rest follows.
	longestStep = 3.0
	// homeBonus is added to the logits of a tonic on which a short piece begins, and of one on which it ends.
	homeBonus = 0.7
)

// keyTracker smooths the opinions of the steps into the present key, and sums them into the main key.
type keyTracker struct {
	audience Audience
	judge    *keyJudge

	present, told, total Keys
	seconds              float64
	classes              music.ClassSet
	census               census

	opening, closing music.PitchSet // the first and the latest keys that went down together
	struckAt         float64
	opened           bool // the opening is complete
}

// note counts a change of a note.
func (k *keyTracker) note(change features.NoteChange) {
	switch class := change.Pitch.Class(); change.Kind {
	case features.Struck:
		k.classes = k.classes.With(class)
		if change.Time-k.struckAt > strikeGap && !isEmpty(k.closing) {
			k.closing, k.opened = music.PitchSet{}, true
		}
		k.closing.Put(change.Pitch)
		if k.struckAt = change.Time; !k.opened {
			k.opening = k.closing
		}
	case features.Released:
		k.census[censusNotes][class] += change.Length
	}
}

// add counts an opinion and a chord that held for some seconds.
func (k *keyTracker) add(opinion []float32, chord music.Chord, seconds float64) {
	switch chord.Quality.Third() {
	case music.Major:
		k.census[censusMajor][chord.Root] += float32(seconds)
	case music.Minor:
		k.census[censusMinor][chord.Root] += float32(seconds)
	}
	k.present = k.with(opinion, seconds)
	k.seconds += seconds
	kernel.AddScaled(k.total[:], float32(seconds), opinion)
}

// with returns what the present key would be after an opinion.
func (k *keyTracker) with(opinion []float32, seconds float64) Keys {
	rate := float32(seconds / (min(k.seconds, keySeconds) + seconds))
	keys := k.present
	for i := range keys {
		keys[i] += rate * (opinion[i] - keys[i])
	}
	return keys
}

// enough reports whether the notes so far can suggest a key.
func (k *keyTracker) enough() bool { return k.classes.Len() >= 3 }

// homeOf returns the root of a chord, or else the lowest note.
func homeOf(notes music.PitchSet) (home music.PitchClass, found bool) {
	if chord, named := music.NameChord(notes); named && isChord(notes) {
		return chord.Root, true
	}
	lowest, found := notes.Lowest()
	return lowest.Class(), found
}

// leanHome favours the keys whose tonic is the notes' home, less as the piece grows.
// The network learns from the middles of pieces, so it cannot know that they begin and end at home.
func (k *keyTracker) leanHome(keys *Keys, notes music.PitchSet) {
	if k.maturity() == 1 {
		return
	}
	if home, found := homeOf(notes); found {
		factor := float32(math.Exp(homeBonus * float64(1-k.maturity())))
		keys[music.Key{Tonic: home}.Index()] *= factor
		keys[music.Key{Tonic: home, Minor: true}.Index()] *= factor
		kernel.Affine(keys[:], 1/kernel.Sum(keys[:]), keys[:], 0)
	}
}

// tell passes the keys on if they have moved.
func (k *keyTracker) tell(time float64, keys Keys) {
	k.leanHome(&keys, k.opening)
	moved := false
	for i, p := range keys {
		moved = moved || p-k.told[i] > keyMove || k.told[i]-p > keyMove
	}
	if k.enough() && (moved || keys.Best() != k.told.Best()) {
		k.told = keys
		k.audience.Key(time, &k.told)
	}
}

// logits returns the main key's scores before calibration. The census counts in full after a minute.
func (k *keyTracker) logits() (logits Keys) {
	var views nn.Matrix
	if k.census.view(&views) {
		k.judge.score(&logits, views)
	}
	for i, total := range k.total {
		logits[i] = k.maturity()*logits[i] + float32(math.Log(float64(total)/k.seconds+1e-4))
	}
	return logits
}

func (k *keyTracker) maturity() float32 { return float32(min(k.seconds/60, 1)) }

// Key returns the key that held longest.
func (k *keyTracker) Key() (Keys, bool) {
	if !k.enough() || k.seconds == 0 {
		return Keys{}, false
	}
	keys, temperature := k.logits(), float32(1)
	if k.census.hasNotes() {
		temperature += k.maturity() * (k.judge.Temperature - 1)
	}
	nn.Softmax(keys[:], keys[:], temperature)
	k.leanHome(&keys, k.opening)
	k.leanHome(&keys, k.closing)
	return keys, true
}

func weightOf(seconds float64) float64 { return min(max(seconds, stepSeconds), longestStep) }
