package ear

import "github.com/tutti-midi/tutti/host/music"

// A note is deep or high if it lies within a sixth of the recent compass's edge.
var (
	compass    = newField(24)    // of the last 32 moments, in minor thirds
	deepPulse  = newField(9 * 7) // moments since the last deep note; the last two such lengths compared
	deepGroups = newField(8 * 8) // the last two such counts
	highRhythm = newField(9 * 9) // the last two changes of length between high notes
)

type register struct {
	basses, tops [32]int8 // in a ring
	deep, high   pulse
}

// A pulse follows the notes at one edge of the compass.
type pulse struct {
	time, gap    float64
	moment, last int
}

// beat takes a note, and returns the time since the one before against the time before that.
func (p *pulse) beat(time float64, moment int) (change float64) {
	change, gap := 1, time-p.time
	if p.gap > 0 {
		change = gap / p.gap
	}
	if p.moment > 0 {
		p.gap = gap
	}
	p.time, p.moment = time, moment
	return change
}

func (e *Ear) hearRegister(s *sound) {
	r := &e.register
	r.basses[(e.count-1)&31], r.tops[(e.count-1)&31] = int8(s.bass), int8(s.top)
	low, high := s.bass, s.top
	for i := range min(e.count, 32) {
		low, high = min(low, int(r.basses[i])), max(high, int(r.tops[i]))
	}
	e.say(compass, min((high-low)/3, 23))
	if s.bass <= low+9 && s.struck.Has(music.Pitch(s.bass)) {
		between := min(e.count-r.deep.moment-1, 8)
		e.say(deepPulse, between*7+centred(octaves(r.deep.beat(s.time, e.count)), 3))
		e.say(deepGroups, min(between, 7)*8+r.deep.last)
		r.deep.last = min(between, 7)
	}
	if s.top >= high-9 && s.struck.Has(music.Pitch(s.top)) {
		change := r.high.beat(s.time, e.count)
		graded := centred(octaves(change*change), 4)
		e.say(highRhythm, r.high.last*9+graded)
		r.high.last = graded
	}
}
