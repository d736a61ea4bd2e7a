package ear

// These are said only with Ear.Expression.
var (
	loudness       = newField(16)
	loudnessChange = newField(9)
	topBalance     = newField(9) // the top's loudness against the bass's
	absolutePitch  = newField(32)
	tempo          = newField(17) // a moment's length, in half doublings about a quarter of a second
	spread         = newField(7)  // of a chord's onsets, in doublings about 12 ms
	rubato         = newField(7)  // how far two like lengths differ, in doublings about 3%
)

type expression struct {
	velocity int
	gap      float64
}

func (e *Ear) hearExpression(s *sound) {
	x, velocity := &e.expression, 0
	for pitch := range s.struck.All() {
		velocity = max(velocity, int(e.keys[pitch].velocity&127))
		e.say(absolutePitch, int(pitch)/4)
	}
	gap := e.rhythm.gap
	e.say(loudness, velocity/8)
	e.say(tempo, centred(octaves(16*gap*gap), 8))
	if s.notes > 1 {
		e.say(spread, centred(octaves((e.lastOnset-e.start)/0.012), 3))
		e.say(topBalance, centred((int(e.keys[s.top].velocity)-int(e.keys[s.bass].velocity))/6, 4))
	}
	if e.count > 1 {
		e.say(loudnessChange, centred((velocity-x.velocity)/4, 4))
		if excess := max(gap, x.gap)/min(gap, x.gap) - 1; excess < 0.3 {
			e.say(rubato, centred(octaves(32*excess), 3))
		}
	}
	x.velocity, x.gap = velocity, gap
}
