package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// KeyProbabilities holds a probability for each key, by [music.Key.Index].
type KeyProbabilities [music.KeyCount]float32

// Best returns the most probable key.
func (p *KeyProbabilities) Best() music.Key { return music.KeyAt(argmax(p[:])) }

const (
	defaultLocalSeconds = 3.0  // the time constant of the local key in sound, or if a weights file gives none
	minKeyChange        = 0.05 // a probability must change by more than this to be sent again
	tonicPrior          = 0.7  // added to the logits of the tonic on which a short piece begins, and likewise ends
	modulationRate      = 0.03 // added to the key finder's probabilities, so that it rules out no local key
	minFinderWeight     = 0.1  // under this, the key finder is not worth running
	openStepSeconds     = 0.5  // a step that has not ended counts as lasting so long
)

// A keyTracker smooths the steps' key probabilities into the local key, and gathers statistics for the main key.
type keyTracker struct {
	sink         Sink
	classifier   *KeyClassifier
	finder       *network.KeyFinder // or nil
	localSeconds float64            // the time constant of the moving averages

	local, emitted KeyProbabilities // emitted is what the sink last got
	statistics     KeyStatistics
	progression    inputs.Progression
	finderIsStale  bool           // the progression has grown since the finder ran
	voiced         float32        // the recent share of the time that had no melody
	recent, whole  classHistogram // for the present scale, and for the piece's
	classes        music.ClassSet // the pitch classes struck so far

	onset           music.Onset
	first, latest   music.PitchSet // the notes of the first onset and of the latest
	firstIsComplete bool
}

func (k *keyTracker) addNote(change features.NoteChange) {
	switch class := change.Pitch.Class(); change.Kind {
	case features.Struck:
		k.classes = k.classes.With(class)
		if k.onset.Add(change.Time, onsetWindow) && !isEmpty(k.latest) {
			k.latest, k.firstIsComplete = music.PitchSet{}, true
		}
		k.latest.Put(change.Pitch)
		if !k.firstIsComplete {
			k.first = k.latest
		}
	case features.Released:
		k.statistics.histograms[noteHistogram][class] += change.Length
	}
}

// A keyStep is what a step tells of the key.
type keyStep struct {
	keys    []float32 // the network's probabilities
	chord   music.Chord
	struck  music.PitchSet
	voiced  bool // it has no melody
	seconds float64
}

func (k *keyTracker) addStep(step keyStep) {
	var voiced float32
	if step.voiced {
		voiced = 1
	}
	k.voiced += k.rate(step.seconds) * (voiced - k.voiced)
	k.local = k.localAfter(step.keys, step.seconds)
	k.statistics.addStep(step.keys, step.chord, step.seconds)
	k.progression.Add(step.chord, step.seconds)
	k.finderIsStale = true

	classes := step.chord.Classes() | step.struck.Classes()
	kernel.Affine(k.recent[:], float32(1-step.seconds/scaleSeconds), k.recent[:], 0)
	k.recent.add(classes, step.seconds)
	k.whole.add(classes, step.seconds)
}

func (k *keyTracker) runFinder() {
	if k.finder != nil && k.finderIsStale && !k.progression.Empty() {
		copy(k.statistics.finderLogits[:], k.finder.Forward(&k.progression).Data)
		k.finderIsStale = false
	}
}

// withFinder returns the local key in the light of all the chords so far, which keeps a blues or a vamp on its tonic.
// They count only as far as there is no melody: in arranged music they would hide modulations.
func (k *keyTracker) withFinder(keys KeyProbabilities) KeyProbabilities {
	weight := k.classifier.LocalFinder * k.voiced
	if k.finder == nil || weight < minFinderWeight {
		return keys
	}
	k.runFinder()
	var prior KeyProbabilities
	nn.Softmax(prior[:], k.statistics.finderLogits[:], 1/weight)
	kernel.Affine(prior[:], 1, prior[:], modulationRate)
	kernel.Mul(keys[:], keys[:], prior[:])
	kernel.Affine(keys[:], 1/kernel.Sum(keys[:]), keys[:], 0)
	return keys
}

// scale returns the present scale, with some notes that no step has counted yet.
func (k *keyTracker) scale(classes music.ClassSet) music.Scale {
	recent := k.recent
	recent.add(classes, openStepSeconds)
	return recent.scale(k.emitted.Best())
}

func (k *keyTracker) MainScale(key music.Key) music.Scale { return k.whole.scale(key) }

// rate is the weight of a step in the moving averages.
func (k *keyTracker) rate(seconds float64) float32 {
	return float32(seconds / (min(k.statistics.seconds, k.localSeconds) + seconds))
}

// localAfter returns what the local key would be after one more step.
func (k *keyTracker) localAfter(keys []float32, seconds float64) KeyProbabilities {
	rate, local := k.rate(seconds), k.local
	for i := range local {
		local[i] += rate * (keys[i] - local[i])
	}
	return local
}

// enoughNotes reports whether the notes so far can suggest a key.
func (k *keyTracker) enoughNotes() bool { return k.classes.Len() >= 3 }

// applyTonicPrior favours the two keys on the notes' root, or on their lowest note if they make no chord. The network
// is trained on excerpts, so it cannot know that pieces begin and end on the tonic. The prior is gone after a minute.
func (k *keyTracker) applyTonicPrior(keys *KeyProbabilities, notes music.PitchSet) {
	lowest, found := notes.Lowest()
	if !found || k.statistics.ramp() == 1 {
		return
	}
	tonic := lowest.Class()
	if chord, named := music.NameChord(notes); named && isChord(notes) {
		tonic = chord.Root
	}
	factor := float32(math.Exp(tonicPrior * float64(1-k.statistics.ramp())))
	keys[music.Key{Tonic: tonic}.Index()] *= factor
	keys[music.Key{Tonic: tonic, Minor: true}.Index()] *= factor
	kernel.Affine(keys[:], 1/kernel.Sum(keys[:]), keys[:], 0)
}

// applyOpeningPriors helps where only a chord or two have been played. A lone chord is also the last, as it is for the
// main key. And a key is unlikely while its tonic has been heard only with the other third.
func (k *keyTracker) applyOpeningPriors(keys *KeyProbabilities) {
	const otherThird = 0.3
	for tonic := range k.classes.All() {
		if major, minor := k.classes.Has(tonic.Add(4)), k.classes.Has(tonic.Add(3)); major != minor {
			keys[music.Key{Tonic: tonic, Minor: major}.Index()] *= otherThird
		}
	}
	kernel.Affine(keys[:], 1/kernel.Sum(keys[:]), keys[:], 0)
	if !k.firstIsComplete {
		k.applyTonicPrior(keys, k.latest)
	}
}

// emitKey sends the local key to the sink if it has changed enough.
func (k *keyTracker) emitKey(time float64, keys KeyProbabilities) {
	keys = k.withFinder(keys)
	k.applyTonicPrior(&keys, k.first)
	if k.finder != nil {
		k.applyOpeningPriors(&keys)
	}
	changed := false
	for i, p := range keys {
		changed = changed || p-k.emitted[i] > minKeyChange || k.emitted[i]-p > minKeyChange
	}
	if k.enoughNotes() && (changed || keys.Best() != k.emitted.Best()) {
		k.emitted = keys
		k.sink.Key(time, &k.emitted)
	}
}

func (k *keyTracker) KeyStatistics() KeyStatistics {
	k.runFinder()
	return k.statistics
}

func (k *keyTracker) MainKey() (KeyProbabilities, bool) {
	if !k.enoughNotes() || k.statistics.seconds == 0 {
		return KeyProbabilities{}, false
	}
	k.runFinder()
	logits := k.classifier.MemberLogits(&k.statistics)
	keys, temperature := KeyProbabilities(logits.Sum(k.classifier.AudioMembers)), float32(1)
	if k.statistics.hasNotes() {
		keys = logits.Sum(k.classifier.Members)
		temperature += k.statistics.ramp() * (k.classifier.Temperature - 1)
	}
	nn.Softmax(keys[:], keys[:], temperature)
	k.applyTonicPrior(&keys, k.first)
	k.applyTonicPrior(&keys, k.latest)
	return keys, true
}
