package inputs

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// With notes, a time step begins at each onset, and at a lift of the pedal just after one.
const (
	NoteStepSeconds  = 0.05 // changes this soon after a step's start belong to it
	pedalLiftSeconds = 0.35 // a pedal lifted this soon after a step's start begins another
)

var stepWindow = music.OnsetWindow{Spread: NoteStepSeconds}

// The features of each pitch class. Those before chromaProfile are 0 for a class that is not played.
const (
	chromaStruck    = iota // how many of its notes begin in this step
	chromaStruckLow        // how low the lowest of them is
	chromaDown             // a key is down
	chromaSounding         // a note sounds, by key or pedal; it decays with the note's age
	chromaBass             // it has the lowest note
	chromaTop              // it has the highest note of those struck
	chromaProfile          // its weight in the pitch-class profile
	chromaLength           // how long the key will be held (look-ahead only)
	chromaChordPart        // how many parts that play chords sound it
	chromaLinePart         // a part that plays a single line sounds it, other than the bass
	chromaBassPart         // it is the latest note of the bass part; it decays with the note's age
	chromaLoud             // its velocity, against the moving average
	ChromaWidth            // the number of features for each pitch class
)

// The features of the step as a whole. The pulse is the period of the latest bass notes.
const (
	globalGap      = iota // the time since the last step
	globalGapRatio        // the same, against its moving average
	globalStruck          // how many notes begin
	globalLowest
	globalDrop // how far the lowest note lies under its moving average
	globalHighest
	globalAccent   // the velocity, against its moving average
	globalDamped   // how many notes a lift of the pedal has stopped
	globalPedalled // how many notes the pedal holds
	globalPhase    // the time since the last bass note, against the pulse
	globalOnPulse
	globalOnHalfPulse
	globalOnDoublePulse
	globalLookAhead // 1 with look-ahead; without it, this and the next two are 0
	globalNextGap
	globalNextGapRatio
	globalParts // how many parts are playing
	globalPartsStruck
	globalBar                             // barFeatures of them (look-ahead only)
	globalDrums = globalBar + barFeatures // one for each kind of drum: it is struck with the step
	GlobalWidth = globalDrums + drumCount // the number of global features
)

// A network may read only the first features. These are the fewest.
const (
	FewestChroma = chromaChordPart
	FewestGlobal = globalParts
)

// A Keyboard tracks which keys are down, and which notes sound by key or pedal.
type Keyboard struct{ Down, Sounding music.PitchSet }

// Apply takes the next change.
func (k *Keyboard) Apply(change features.NoteChange) {
	if change.Kind == features.Struck {
		k.Down.Put(change.Pitch)
	} else {
		k.Down.Remove(change.Pitch)
	}
	change.Apply(&k.Sounding)
}

// A NoteExtractor turns note changes into a [Sequence].
type NoteExtractor struct {
	Sequence
	// Open says that later changes may still alter the last step's features.
	Open bool

	keys  Keyboard
	band  band
	bars  barTracker
	grid  music.Grid    // what a file states, so far
	notes [128]struct { // the latest note of each pitch
		start, end float64
		step       int
		velocity   float32
	}
	onset       music.Onset                             // of the last step
	gap         float64                                 // from the step before to the last step
	velocity    float32                                 // the greatest in the last step
	damped      int                                     // notes that the pedal has let go since the step before
	mean        struct{ gap, lowest, velocity float32 } // exponential moving averages
	profile     [12]float32
	bassTimes   [4]float64 // when the latest bass notes were struck, newest first
	previousTop music.Pitch
}

// NewNoteExtractor returns an extractor for one piece.
func NewNoteExtractor(lookAhead bool) *NoteExtractor {
	e := &NoteExtractor{Sequence: newSequence(lookAhead), bassTimes: [4]float64{-1e3, -1e4, -1e5, -1e6}}
	e.mean.gap, e.mean.lowest = 0.3, 55
	return e
}

// addEvent takes the next event, before the changes of its instant.
func (e *NoteExtractor) addEvent(event *music.Event) {
	if event.Kind != music.NoteOn && event.Kind != music.NoteOff {
		return
	}
	if !e.onset.Includes(event.Time, stepWindow) {
		e.CloseStep()
	}
	e.band.add(event)
}

// Add takes the next change, and reports whether it begins a step.
func (e *NoteExtractor) Add(change features.NoteChange) (begins bool) {
	age := math.Inf(1)
	if len(e.Steps) > 0 {
		age = change.Time - e.Last().Time
	}
	note := &e.notes[change.Pitch]
	damped := change.Kind == features.Silent && note.end < change.Time
	if !e.onset.Includes(change.Time, stepWindow) {
		e.CloseStep()
		begins = change.Kind == features.Struck || damped && age < pedalLiftSeconds && e.heldOverPedal()
	}
	if begins {
		e.beginStep(change.Time, min(age, 8))
	}
	e.keys.Apply(change)
	switch {
	case change.Kind == features.Struck:
		note.start, note.step = change.Time, e.dropped+len(e.Steps)-1
		note.velocity = float32(change.Velocity)
		e.Last().Struck.Put(change.Pitch)
		e.Last().SilentFrom, e.velocity = 0, max(e.velocity, float32(change.Velocity))
		e.setLength(change.Pitch, 1.5) // a guess, until the key comes up
	case change.Kind == features.Released:
		note.end = change.Time
		e.setLength(change.Pitch, change.Length)
	case damped:
		e.damped++
	}
	if len(e.Steps) > 0 && e.keys.Sounding == (music.PitchSet{}) {
		e.Last().SilentFrom = change.Time
	}
	return begins
}

// heldOverPedal reports whether the last step's lowest key is still down, while the pedal holds other notes.
func (e *NoteExtractor) heldOverPedal() bool {
	lowest, struck := e.Last().Struck.Lowest()
	return struck && e.keys.Down.Has(lowest) && e.keys.Sounding.Len() > e.keys.Down.Len()+1
}

func (e *NoteExtractor) beginStep(time, gap float64) {
	if e.LookAhead && len(e.Steps) > 0 {
		_, global := e.lastRows()
		global[globalNextGap], global[globalNextGapRatio] = squash(float32(gap), 0.3), squash(float32(gap), e.mean.gap)
	}
	e.appendStep(time)
	if len(e.grid.Tempos) > 0 {
		_, global := e.lastRows()
		e.bars.write(global[globalBar:], &e.grid, time)
	}
	e.onset.Add(time, stepWindow)
	e.Open, e.gap, e.velocity = true, gap, 0
}

func (e *NoteExtractor) setLength(pitch music.Pitch, seconds float32) {
	if i := e.notes[pitch].step - e.dropped; e.LookAhead && i >= 0 && i < len(e.Steps) {
		e.Chroma.Row(i)[int(pitch.Class())*ChromaWidth+chromaLength] = 1 + squash(seconds, 0.4)
	}
}

// CloseStep writes the open step's features for the last time, and updates the moving averages.
func (e *NoteExtractor) CloseStep() {
	if !e.Open {
		return
	}
	e.WriteStep()
	e.band.closeStep()
	e.Open, e.damped, e.profile = false, 0, e.nextProfile()
	lowest, struck := e.Last().Struck.Lowest()
	if !struck {
		return
	}
	if bass, _ := e.keys.Sounding.Lowest(); lowest <= bass && lowest < 60 && lowest+3 <= e.previousTop {
		e.bassTimes = [4]float64{e.Last().Time, e.bassTimes[0], e.bassTimes[1], e.bassTimes[2]}
	}
	e.previousTop, _ = e.Last().Struck.Highest()
	const rate = 0.1
	e.mean.gap += rate * (min(float32(e.gap), 2) - e.mean.gap)
	e.mean.lowest += rate * (float32(lowest) - e.mean.lowest)
	if e.mean.velocity == 0 {
		e.mean.velocity = e.velocity
	}
	e.mean.velocity += rate * (e.velocity - e.mean.velocity)
}

// nextProfile returns the pitch-class profile with the open step counted.
func (e *NoteExtractor) nextProfile() (profile [12]float32) {
	decay := float32(1 - e.gap/profileSeconds)
	for class, weight := range e.profile {
		profile[class] = decay * weight
	}
	for pitch := range e.Last().Struck.All() {
		profile[pitch.Class()]++
	}
	return profile
}

// WriteStep writes the open step's features from the changes so far.
func (e *NoteExtractor) WriteStep() {
	e.Last().Down = e.keys.Down
	chroma, global := e.lastRows()
	e.writeChroma(chroma)
	e.writeGlobal(global)
	e.band.write(e.Last(), e.keys.Sounding.Union(e.Last().Struck), chroma, global)
}

func (e *NoteExtractor) writeChroma(row *[12 * ChromaWidth]float32) {
	step, profile, top := e.Last(), e.nextProfile(), float32(2)
	for _, weight := range profile {
		if weight > top {
			top = weight
		}
	}
	for class, weight := range profile {
		clear(row[class*ChromaWidth:][:chromaProfile])
		clear(row[class*ChromaWidth:][chromaChordPart:ChromaWidth])
		row[class*ChromaWidth+chromaProfile] = squash(weight, top/3) / 2
	}
	raise := func(pitch music.Pitch, feature int, value float32) {
		if old := &row[int(pitch.Class())*ChromaWidth+feature]; value > *old {
			*old = value
		}
	}
	for pitch := range step.Struck.All() {
		count := &row[int(pitch.Class())*ChromaWidth+chromaStruck]
		*count += 1 - *count*2/3 // saturates at 1.5
		raise(pitch, chromaStruckLow, depth(pitch))
		if e.mean.velocity > 0 {
			raise(pitch, chromaLoud, 0.5+squash(e.notes[pitch].velocity, e.mean.velocity))
		}
	}
	for pitch := range e.keys.Sounding.All() {
		raise(pitch, chromaSounding, 1/(1+float32(max(step.Time-e.notes[pitch].start, 0))))
		if e.keys.Down.Has(pitch) {
			raise(pitch, chromaDown, 0.6+depth(pitch)/2)
		}
	}
	if bass, found := e.keys.Sounding.Union(step.Struck).Lowest(); found {
		raise(bass, chromaBass, 0.3+depth(bass))
	}
	if highest, found := step.Struck.Highest(); found {
		raise(highest, chromaTop, 1.2-depth(highest))
	}
}

func (e *NoteExtractor) writeGlobal(row *[GlobalWidth]float32) {
	step := e.Last()
	row[globalGap], row[globalGapRatio] = squash(float32(e.gap), 0.3), squash(float32(e.gap), e.mean.gap)
	row[globalStruck] = squash(float32(step.Struck.Len()), 2)
	if lowest, struck := step.Struck.Lowest(); struck {
		highest, _ := step.Struck.Highest()
		row[globalLowest], row[globalHighest] = (float32(lowest)-60)/16, (float32(highest)-68)/16
		row[globalDrop] = (e.mean.lowest - float32(lowest)) / 12
		if e.mean.velocity > 0 {
			row[globalAccent] = (e.velocity - e.mean.velocity) / 24
		}
	}
	row[globalDamped] = 1 + squash(float32(e.damped), 2)/2
	row[globalPedalled] = 1 + squash(float32(e.keys.Sounding.Len()-e.keys.Down.Len()), 3)/2

	bass := &e.bassTimes
	since, pulse := step.Time-bass[0], bass[0]-bass[1]
	row[globalPhase] = squash(float32(since), float32(pulse))
	row[globalOnPulse] = max(similarity(since, pulse), similarity(since, bass[1]-bass[2]))
	row[globalOnHalfPulse] = similarity(2*since, pulse)
	row[globalOnDoublePulse] = max(similarity(since, 2*pulse), similarity(step.Time-bass[1], bass[1]-bass[3]))
}

// squash is like the logarithm of value / middle, but stays between -2 and 2.
func squash(value, middle float32) float32 { return 2 * (value - middle) / (value + middle) }

// depth rises from 0 at C5 to 1 at F#2.
func depth(pitch music.Pitch) float32 { return float32(72-min(max(int(pitch), 33), 72)) / 30 }

// similarity is 1 for equal lengths of time, and 0 for those that differ by a tenth.
func similarity(a, b float64) float32 { return float32(max(0, 1-10*math.Abs(a-b)/b)) }
