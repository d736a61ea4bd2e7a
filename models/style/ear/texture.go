package ear

import "math/bits"

var (
	density     = newField(7 * 5)     // notes struck; notes held
	densities   = newField(5 * 5 * 2) // notes struck before and now; the bass is new
	span        = newField(22)        // from bass to top, in minor thirds
	doublings   = newField(4 * 3)     // notes that double another's class; octaves struck together
	heldAbove   = newField(12 * 2)    // each held class above the bass; the bass is new
	outerMotion = newField(10 * 10)   // how the top moved; how the bass moved
	outerInKey  = newField(24 * 12)   // the bass in the key; the top above it
	topSteps    = newField(15 * 15)   // the top's last two steps
	topLeap     = newField(49)
	bassSteps   = newField(15 * 15)
	bassLeap    = newField(49)
	parallels   = newField(12 * 2) // the outer interval when both voices move the same way; it is unchanged
)

// rests is the motion of a line that has no new note.
const rests = 9

type texture struct {
	last      sound
	top, bass line
}

// A line is the top or the bass.
type line struct {
	pitch int
	step  int
}

// move follows the line to a pitch. It returns the step, graded from 0 to 8.
func (e *Ear) move(l *line, pitch int, leap, steps field) int {
	step := pitch - l.pitch
	e.say(leap, centred(step, 24))
	e.say(steps, stepClass(l.step)*15+stepClass(step))
	l.pitch, l.step = pitch, step
	return motionClass(step)
}

func (e *Ear) hearTexture(s *sound) {
	t := &e.texture
	if e.count == 1 {
		t.last, t.top.pitch, t.bass.pitch = *s, s.top, s.bass
	}
	struck := window(s.struck, s.bass)
	newBass, newTop := int(struck&1), int(window(s.struck, s.top)&1)
	e.say(density, (min(s.notes, 7)-1)*5+min(s.held.Len(), 4))
	e.say(densities, ((min(t.last.notes, 5)-1)*5+min(s.notes, 5)-1)*2+newBass)
	e.say(span, min((s.top-s.bass+2)/3, 21))
	e.say(doublings, min(s.sounding.Len()-s.classes.Len(), 3)*3+min(bits.OnesCount64(struck&(struck>>12)), 2))
	for above := range classesOf(s.held).Add(-s.bass).All() {
		e.say(heldAbove, int(above)*2+newBass)
	}

	topMotion, bassMotion := rests, rests
	if newTop == 1 {
		topMotion = e.move(&t.top, s.top, topLeap, topSteps)
	}
	if newBass == 1 {
		bassMotion = e.move(&t.bass, s.bass, bassLeap, bassSteps)
	}
	outer := classAbove(s.top, s.bass)
	e.say(outerMotion, topMotion*10+bassMotion)
	e.say(outerInKey, e.tonality.degree(s.bass)*12+outer)
	if (s.top-t.last.top)*(s.bass-t.last.bass) > 0 && s.top > s.bass {
		e.say(parallels, outer*2+flag(outer == classAbove(t.last.top, t.last.bass)))
	}
	t.last = *s
}

// stepClass grades a step from 0 to 14: none at 7, then a semitone, a tone, a
// third, a fourth or tritone, a fifth, a sixth or seventh, and an octave or more.
func stepClass(step int) int {
	return int([25]int8{0, 1, 1, 1, 1, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 10, 10, 11, 11, 12, 13, 13, 13, 13, 14}[centred(step, 12)])
}

// motionClass grades a step from 0 to 8: none at 4, then a second, a third, up to a fifth, and more.
func motionClass(step int) int {
	return int([17]int8{0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8}[centred(step, 8)])
}
