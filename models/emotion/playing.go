package emotion

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// NoteStep is the seconds between answers about notes.
const NoteStep = 0.25

const chordSeconds = 0.04 // notes this close together are one onset

// manner sums how notes are played.
type manner [mannerSums]float32

// Where things lie in a manner. Values are centred, so that their squares keep their precision.
const (
	sumSeconds  = iota // that count as playing
	sumSilent          // seconds with no note sounding
	sumSounding        // seconds of each sounding note
	sumHeld            // seconds of each key that is down
	sumLowest          // pitch of the bass, by seconds

	sumNotes
	sumPitch
	sumPitchSquared
	sumVelocity
	sumVelocitySquared
	sumLowNotes
	sumLowVelocity

	sumOnsets
	sumChords   // onsets of several notes
	sumAccent   // change of the greatest velocity from one onset to the next
	sumTop      // highest pitch of an onset
	sumSteady   // gaps between onsets that equal the gap before
	sumRubato   // gaps that nearly do
	sumRepeated // notes that the onset before had too

	sumGaps     // by length
	sumPresses  = sumGaps + lengthClasses
	sumLengths  = sumPresses + lengthClasses // with the pedal
	sumMelodic  = sumLengths + lengthClasses // by the size of the step between high notes
	mannerSums  = sumMelodic + stepClasses
	stepClasses = 6
)

// lengthClasses is the number of octaves of length, centred from 1/16 s to 2 s.
const lengthClasses = 6

// addLength shares a length between the two classes nearest to it.
func (m *manner) addLength(first int, seconds float32) {
	class, x := 0, min(max(16*seconds, 1), 1<<(lengthClasses-1))
	for ; x > 2; x /= 2 {
		class++
	}
	m[first+class] += 2 - x
	m[first+class+1] += x - 1
}

// onset is the notes struck together.
type onset struct {
	time     float64
	gap      float32 // since the onset before
	pitches  music.PitchSet
	count    int
	top      music.Pitch
	velocity float32 // the greatest
	weight   float32 // the sum of the velocities
}

// playing cuts notes into steps of NoteStep seconds, and sums up each.
type playing struct {
	step  passage
	steps int     // that have ended
	until float64 // the step is summed up to here

	sounding, held music.PitchSet
	struck         [128]float64
	soundedAt      float64
	classes, bass  chroma // of this step, with an echo of those before
	colourist      colourist
	accents        accents

	now, before onset
	tune        music.Pitch // the last high note
}

// restSeconds is the longest silence that counts as part of the music.
const restSeconds = 1.5

func (p *playing) stepEnd() float64 { return float64(p.steps+1) * NoteStep }

// resting reports whether nothing has sounded for longer than a rest.
func (p *playing) resting() bool {
	return p.sounding.Len() == 0 && (p.now.count == 0 || p.until-p.soundedAt > restSeconds)
}

// hear takes a change within the present step.
func (p *playing) hear(c features.NoteChange) {
	p.pass(c.Time)
	m := &p.step.manner
	switch {
	case c.Kind == features.Struck:
		p.strike(c)
	case c.Kind == features.Released && p.held.Has(c.Pitch):
		p.held.Remove(c.Pitch)
		m.addLength(sumPresses, c.Length)
	case c.Kind == features.Silent && p.sounding.Has(c.Pitch):
		p.credit(c.Pitch)
		p.sounding.Remove(c.Pitch)
		m.addLength(sumLengths, c.Length)
	}
}

// pass moves time on.
func (p *playing) pass(time float64) {
	seconds, m := float32(time-p.until), &p.step.manner
	if seconds <= 0 {
		return
	}
	p.until = time
	if lowest, found := p.sounding.Lowest(); found {
		p.soundedAt = time
		p.bass[lowest.Class()] += seconds * (1 + 6*max(-octaves(lowest), 0)) // the deeper, the surer
		m[sumLowest] += seconds * octaves(lowest+12)
		m[sumSounding] += seconds * float32(p.sounding.Len())
		m[sumHeld] += seconds * float32(p.held.Len())
		m[sumSeconds] += seconds
	} else if !p.resting() {
		m[sumSilent] += seconds
		m[sumSeconds] += seconds
	}
}

// credit counts a pitch's sound in this step so far. It weighs less as it dies away.
func (p *playing) credit(pitch music.Pitch) {
	age := float32(p.until - p.struck[pitch])
	p.classes[pitch.Class()] += min(age, float32(p.until-p.stepEnd()+NoteStep)) / (1 + age)
}

// octaves returns how far a pitch is above middle C.
func octaves(pitch music.Pitch) float32 { return (float32(pitch) - 60) / 12 }

func (p *playing) strike(c features.NoteChange) {
	if p.now.count == 0 || c.Time-p.now.time > chordSeconds {
		p.beginOnset(c.Time)
	}
	m, pitch, velocity := &p.step.manner, octaves(c.Pitch), (float32(c.Velocity)-64)/16
	m[sumNotes]++
	m[sumPitch] += pitch
	m[sumPitchSquared] += pitch * pitch
	m[sumVelocity] += velocity
	m[sumVelocitySquared] += velocity * velocity
	if c.Pitch < 55 {
		m[sumLowNotes]++
		m[sumLowVelocity] += velocity
	}
	if p.before.pitches.Has(c.Pitch) {
		m[sumRepeated]++
	}
	o := &p.now
	o.pitches.Put(c.Pitch)
	o.count, o.top, o.velocity = o.count+1, max(o.top, c.Pitch), max(o.velocity, float32(c.Velocity)/16)
	o.weight += float32(c.Velocity) / 64
	p.sounding.Put(c.Pitch)
	p.held.Put(c.Pitch)
	p.struck[c.Pitch] = c.Time
	p.classes[c.Pitch.Class()] += 0.2 // seconds that a strike is worth
}

// stepClass sorts melodic steps: repeats, semitones, tones, thirds, fourths and fifths, and wider.
var stepClass = [13]int{0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5}

// beginOnset counts the onset that is complete.
func (p *playing) beginOnset(time float64) {
	m, o, gap := &p.step.manner, &p.now, float32(time-p.now.time)
	if o.count > 0 {
		m[sumOnsets]++
		p.accents.add(&p.step.beat, o.time, o.weight)
		m[sumTop] += octaves(o.top)
		m[sumChords] += float32(min(o.count-1, 1))
		if p.before.count > 0 {
			m[sumAccent] += abs(o.velocity - p.before.velocity)
		}
		m.addLength(sumGaps, gap)
		if change := abs(gap-o.gap) / gap; change < 0.08 {
			m[sumSteady]++
		} else if change < 0.3 {
			m[sumRubato]++
		}
		if step := max(o.top, p.tune) - min(o.top, p.tune); step <= 12 {
			m[sumMelodic+stepClass[step]]++
			p.tune = o.top
		} else {
			p.tune = max(o.top, p.tune-2) // an accompanying note, unless the tune stays low
		}
	}
	p.before, p.now = *o, onset{time: time, gap: gap}
}

// endStep completes the step at a time within it.
func (p *playing) endStep(time float64, into *passage) {
	p.pass(time)
	for pitch := range p.sounding.All() {
		p.credit(pitch)
	}
	if p.step.manner[sumSounding]+p.step.manner[sumNotes] > 0 {
		p.step.harmony.add(p.classes, p.bass)
		p.colourist.add(&p.step.colour, p.classes, p.bass)
	}
	// The echo lets a broken chord be heard as one.
	kernel.Affine(p.classes[:], 0.6, p.classes[:], trace)
	kernel.Affine(p.bass[:], 0.5, p.bass[:], trace)
	if p.resting() {
		p.classes, p.bass, p.colourist = chroma{}, chroma{}, colourist{}
	}
	*into = p.step
	p.step = passage{harmony: harmony{previous: into.harmony.previous}}
	p.steps++
}

func abs(x float32) float32 { return max(x, -x) }
