package ear

// Lengths are compared with each other and with the pace, never with a clock.
var (
	gapChange   = newField(19)     // this moment's length against the last, in thirds of a doubling
	gapChanges  = newField(7 * 7)  // the last two such changes, in doublings
	gapToPace   = newField(13 * 3) // its length against the pace, in half doublings; notes struck
	noteLengths = newField(15)     // of each note that ended, against the pace
	touch       = newField(5 * 3)  // how much of the moment sounded; its length against the pace
	evenRun     = newField(8 * 3)  // how many equal moments came in a row; whether this is shorter or longer
)

type rhythm struct {
	gap    float64 // the length of the last moment
	pace   float64 // a running mean of such lengths
	change int     // from the length before to that, graded from 0 to 6
	even   int     // moments in a row of about one length
}

func (e *Ear) hearRhythm(s *sound, gap float64) {
	r := &e.rhythm
	if e.count == 1 {
		r.gap, r.pace = gap, gap
	}
	change := gap / r.gap
	r.pace += (min(gap, 4*r.pace) - r.pace) / float64(min(e.count, 13))
	perPace := 1 / r.pace
	toPace := octaves(gap * gap * perPace * perPace)
	coarse := centred(octaves(change), 3)

	e.say(gapChange, centred(octaves(change*change*change), 9))
	e.say(gapChanges, r.change*7+coarse)
	e.say(gapToPace, centred(toPace, 6)*3+min(s.notes, 3)-1)

	lastRelease, said := s.time, -1
	for pitch := range e.lifted.All() {
		key := &e.keys[pitch]
		lastRelease = max(lastRelease, key.released)
		length := (key.released - key.pressed) * perPace
		if answer := centred(octaves(length*length)-1, 7); answer != said {
			e.say(noteLengths, answer)
			said = answer
		}
	}
	sounded := 4
	if e.down.Len() == 0 {
		sounded = min(int((lastRelease-s.time)/gap*4.4), 3)
	}
	e.say(touch, sounded*3+centred(toPace/2, 1))

	e.say(evenRun, min(ageClass(r.even), 7)*3+centred(coarse-3, 1))
	if r.even++; coarse != 3 {
		r.even = 0
	}
	r.gap, r.change = gap, coarse
}

// ageClass grades a count from 0 to 11: 0, 1, 2, 3, 4, to 6, to 8, to 12, to 16, to 32, to 64, more.
func ageClass(age int) int { return int(ageClasses[min(age, len(ageClasses)-1)]) }

var ageClasses = func() (classes [66]uint8) {
	for _, limit := range []int{0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64} {
		for age := limit + 1; age < len(classes); age++ {
			classes[age]++
		}
	}
	return classes
}()
