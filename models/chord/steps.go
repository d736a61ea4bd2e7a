package chord

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// The network takes a step for each group of notes that begin together, and
// for a change of pedal just after one.
const (
	stepSeconds = 0.05 // changes this soon after a step's start belong to it
	liftSeconds = 0.35 // a pedal lifted this soon after a step makes another
	// profileSeconds is how far back the profile of pitch classes reaches.
	profileSeconds = 15
)

// What a step says of each pitch class.
const (
	classStruck = iota
	classStruckLow
	classDown
	classSounding
	classBass
	classTop
	classProfile
	classLength // how long the key will be held: look-ahead
	classInputs
)

// What a step says of the playing, whatever the key.
const (
	cueGap = iota
	cueGapRatio
	cueStruck
	cueLowest
	cueDrop
	cueHighest
	cueAccent
	cueDamped
	cuePedalled
	cuePhase
	cueOnPulse
	cueOnHalfPulse
	cueOnDoublePulse
	cueAhead // this and the rest are look-ahead
	cueNextGap
	cueNextGapRatio
	cueInputs
)

// keyboard follows which keys are down and which notes sound.
type keyboard struct{ down, sounding music.PitchSet }

func (k *keyboard) apply(kind features.ChangeKind, pitch music.Pitch) {
	if kind == features.Struck {
		k.down.Put(pitch)
		k.sounding.Put(pitch)
		return
	}
	if k.down.Remove(pitch); kind == features.Silent {
		k.sounding.Remove(pitch)
	}
}

// stepper turns note changes into the network's input. The last step stays open to revision until the next begins.
type stepper struct {
	keyboard
	sheet

	notes [128]struct {
		start, end float64
		step       int
	}
	open        bool // the last step's row is yet to be finished
	gap         float64
	velocity    float32 // the greatest in the last step
	damped      int     // notes that the pedal has let go since the step before
	usual       struct{ gap, lowest, velocity float32 }
	profile     [12]float32
	pulses      [4]float64 // when the latest bass notes were struck, newest first
	previousTop music.Pitch
}

func newStepper(ahead bool) *stepper {
	s := &stepper{sheet: newSheet(ahead)}
	s.usual.gap, s.usual.lowest = 0.3, 55
	s.pulses = [4]float64{-1e3, -1e4, -1e5, -1e6}
	return s
}

// hear takes the next change, and reports whether it begins a step.
func (s *stepper) hear(change features.NoteChange) (begins bool) {
	age := math.Inf(1)
	if len(s.steps) > 0 {
		age = change.Time - s.last().time
	}
	note := &s.notes[change.Pitch]
	damped := change.Kind == features.Silent && note.end < change.Time
	if age > stepSeconds {
		s.finish()
		begins = change.Kind == features.Struck || damped && age < liftSeconds && s.struckAndDown()
	}
	if begins {
		s.begin(change.Time, min(age, 8))
	}
	s.apply(change.Kind, change.Pitch)
	switch {
	case change.Kind == features.Struck:
		note.start, note.step = change.Time, s.dropped+len(s.steps)-1
		s.last().struck.Put(change.Pitch)
		s.last().silence, s.velocity = 0, max(s.velocity, float32(change.Velocity))
		s.setLength(change.Pitch, 1.5)
	case change.Kind == features.Released:
		note.end = change.Time
		s.setLength(change.Pitch, change.Length)
	case damped:
		s.damped++
	}
	if len(s.steps) > 0 && isEmpty(s.sounding) {
		s.last().silence = change.Time
	}
	return begins
}

// struckAndDown reports whether the last step's lowest note is still held, with others under the pedal.
func (s *stepper) struckAndDown() bool {
	lowest, struck := s.last().struck.Lowest()
	return struck && s.down.Has(lowest) && s.sounding.Len() > s.down.Len()+1
}

func (s *stepper) begin(time, gap float64) {
	if s.ahead && len(s.steps) > 0 {
		cues := s.cues.Row(len(s.steps) - 1)
		cues[cueNextGap], cues[cueNextGapRatio] = squash(float32(gap), 0.3), squash(float32(gap), s.usual.gap)
	}
	s.add(time)
	s.open, s.gap, s.velocity = true, gap, 0
}

func (s *stepper) setLength(pitch music.Pitch, seconds float32) {
	if i := s.notes[pitch].step - s.dropped; s.ahead && i >= 0 && i < len(s.steps) {
		s.classes.Row(i)[int(pitch.Class())*classInputs+classLength] = 1 + squash(seconds, 0.4)
	}
}

// finish writes the open step's row for the last time, and moves the running averages on.
func (s *stepper) finish() {
	if !s.open {
		return
	}
	s.describe()
	s.open, s.damped, s.profile = false, 0, s.nextProfile()
	lowest, struck := s.last().struck.Lowest()
	if !struck {
		return
	}
	if bass, _ := s.sounding.Lowest(); lowest <= bass && lowest < 60 && lowest+3 <= s.previousTop {
		s.pulses = [4]float64{s.last().time, s.pulses[0], s.pulses[1], s.pulses[2]}
	}
	s.previousTop, _ = s.last().struck.Highest()
	const rate = 0.1
	s.usual.gap += rate * (min(float32(s.gap), 2) - s.usual.gap)
	s.usual.lowest += rate * (float32(lowest) - s.usual.lowest)
	if s.usual.velocity == 0 {
		s.usual.velocity = s.velocity
	}
	s.usual.velocity += rate * (s.velocity - s.usual.velocity)
}

func (s *stepper) nextProfile() (profile [12]float32) {
	keep := float32(1 - s.gap/profileSeconds)
	for class, weight := range s.profile {
		profile[class] = keep * weight
	}
	for pitch := range s.last().struck.All() {
		profile[pitch.Class()]++
	}
	return profile
}

// describe writes the open step's row from what has been heard so far.
func (s *stepper) describe() {
	classes, cues := s.lastRows()
	s.describeClasses(classes)
	s.describeCues(cues)
}

func (s *stepper) describeClasses(row *[12 * classInputs]float32) {
	now, profile, top := s.last(), s.nextProfile(), float32(2)
	for _, weight := range profile {
		if weight > top {
			top = weight
		}
	}
	for class, weight := range profile {
		clear(row[class*classInputs:][:classProfile])
		row[class*classInputs+classProfile] = squash(weight, top/3) / 2
	}
	raise := func(pitch music.Pitch, input int, value float32) {
		if held := &row[int(pitch.Class())*classInputs+input]; value > *held {
			*held = value
		}
	}
	for pitch := range now.struck.All() {
		row[int(pitch.Class())*classInputs+classStruck] += 1 - row[int(pitch.Class())*classInputs+classStruck]*2/3
		raise(pitch, classStruckLow, depth(pitch))
	}
	for pitch := range s.sounding.All() {
		raise(pitch, classSounding, 1/(1+float32(max(now.time-s.notes[pitch].start, 0))))
		if s.down.Has(pitch) {
			raise(pitch, classDown, 0.6+depth(pitch)/2)
		}
	}
	if bass, found := s.sounding.Union(now.struck).Lowest(); found {
		raise(bass, classBass, 0.3+depth(bass))
	}
	if highest, found := now.struck.Highest(); found {
		raise(highest, classTop, 1.2-depth(highest))
	}
}

func (s *stepper) describeCues(cues *[cueInputs]float32) {
	now := s.last()
	cues[cueGap], cues[cueGapRatio] = squash(float32(s.gap), 0.3), squash(float32(s.gap), s.usual.gap)
	cues[cueStruck] = squash(float32(now.struck.Len()), 2)
	if lowest, struck := now.struck.Lowest(); struck {
		highest, _ := now.struck.Highest()
		cues[cueLowest], cues[cueHighest] = (float32(lowest)-60)/16, (float32(highest)-68)/16
		cues[cueDrop] = (s.usual.lowest - float32(lowest)) / 12
		if s.usual.velocity > 0 {
			cues[cueAccent] = (s.velocity - s.usual.velocity) / 24
		}
	}
	cues[cueDamped] = 1 + squash(float32(s.damped), 2)/2
	cues[cuePedalled] = 1 + squash(float32(s.sounding.Len()-s.down.Len()), 3)/2

	since, period := now.time-s.pulses[0], s.pulses[0]-s.pulses[1]
	cues[cuePhase] = squash(float32(since), float32(period))
	cues[cueOnPulse] = max(agreement(since, period), agreement(since, s.pulses[1]-s.pulses[2]))
	cues[cueOnHalfPulse] = agreement(2*since, period)
	cues[cueOnDoublePulse] = max(agreement(since, 2*period), agreement(now.time-s.pulses[1], s.pulses[1]-s.pulses[3]))
}

// squash is like the logarithm of value / middle, but stays between -2 and 2.
func squash(value, middle float32) float32 { return 2 * (value - middle) / (value + middle) }

// depth rises from 0 at C5 to 1 at F#2.
func depth(pitch music.Pitch) float32 { return float32(72-min(max(int(pitch), 33), 72)) / 30 }

// agreement is 1 for equal lengths of time, and 0 for those that differ by a tenth.
func agreement(a, b float64) float32 { return float32(max(0, 1-10*math.Abs(a-b)/b)) }
