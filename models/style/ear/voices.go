package ear

import (
	"math/bits"

	"github.com/tutti-midi/tutti/host/music"
)

// These are said of each note that is struck.
var (
	aboveBass   = newField(50)
	aboveLower  = newField(25 * 2)  // the next sounding note below; that note is held
	height      = newField(25)      // against the running mean pitch, in minor thirds
	degreeRole  = newField(24 * 4)  // its place in the key; it is the top; it is the bass
	lastHeard   = newField(12 * 6)  // moments since this pitch; since its class
	voiceSteps  = newField(15 * 15) // its voice's last two steps
	stepInKey   = newField(24 * 9)  // its place in the key; the step to it
	voiceRhythm = newField(7 * 9)   // its voice's last two lengths compared; the step
	resolution  = newField(3 * 9)   // the note before was consonant, dissonant or suspended; the step
	echo        = newField(6 * 6)   // how a figure of four steps is transposed from its last hearing; how long ago that was
	entry       = newField(1)       // no voice leads to it
)

// The ways in which a figure comes back.
const (
	unheard = iota
	atPitch
	atSecond
	atFifth
	atOctave
	atOther
)

// What a note was against the others.
const (
	consonant = iota
	dissonant
	suspended
)

// A voice is whatever line of nearest notes led to a pitch.
type voice struct {
	steps       trail
	time, gap   float64
	moment      int
	tension     int
	notesBehind int
}

type voices struct {
	at         [128]voice
	classHeard [12]int
	recent     [4]music.PitchSet // what sounded in the latest moments, in a ring
	meanPitch  float64           // above origin
	origin     int
	notes      int
	figures    [512]struct {
		steps  uint32
		moment int32
		pitch  int32
	}
}

// maxVoices bounds the work on a cluster.
const maxVoices = 10

// Seconds, fourths, tritones and sevenths above the bass need resolving.
const dissonances = 1<<1 | 1<<2 | 1<<5 | 1<<6 | 1<<10 | 1<<11

func (e *Ear) hearVoices(s *sound) {
	v := &e.voices
	if e.count == 1 {
		v.origin = s.bass
	}
	near := v.recent[(e.count-1)&3].Without(s.held)
	far := v.recent[0].Union(v.recent[1]).Union(v.recent[2].Union(v.recent[3])).Without(s.held)

	var next [maxVoices]voice
	var pitches [maxVoices]int
	n := 0
	for p := range s.struck.All() {
		pitch := int(p)
		e.hearNote(s, pitch)
		next[n] = voice{time: s.time, moment: e.count, tension: dissonances >> classAbove(pitch, s.bass) & 1}
		from, found := nearest(near, pitch, 5)
		if !found {
			from, found = nearest(far, pitch, 12)
		}
		if found {
			e.lead(&v.at[from], &next[n], pitch, pitch-from)
		} else {
			e.say(entry, 0)
		}
		pitches[n] = pitch
		if n++; n == maxVoices {
			break
		}
	}
	for i, pitch := range pitches[:n] {
		v.at[pitch], v.classHeard[pitch%12] = next[i], e.count
	}
	if !s.held.Has(music.Pitch(s.bass)) {
		for pitch := range s.held.All() {
			if dissonances>>classAbove(int(pitch), s.bass)&1 == 1 {
				v.at[pitch].tension = suspended
			}
		}
	}
	v.recent[e.count&3] = s.sounding
}

// hearNote places a note in its chord, its key and the recent past.
func (e *Ear) hearNote(s *sound, pitch int) {
	v := &e.voices
	if pitch > s.bass {
		e.say(aboveBass, min(pitch-s.bass, 50)-1)
		lower := bits.LeadingZeros64(window(s.sounding, pitch-64)) + 1
		e.say(aboveLower, (min(lower, 25)-1)*2+flag(s.held.Has(music.Pitch(pitch-lower))))
	}
	v.notes++
	above := float64(pitch-v.origin) - v.meanPitch
	v.meanPitch += above / float64(min(v.notes, 32))
	e.say(height, min(max(int(above/3+12.501), 0), 24))
	e.say(degreeRole, e.tonality.degree(pitch)*4+flag(pitch == s.top)*2+flag(pitch == s.bass))
	e.say(lastHeard, e.since(v.at[pitch].moment)*6+e.since(v.classHeard[pitch%12])/2)
}

// since grades the age of a moment. Moment 0 never was.
func (e *Ear) since(moment int) int {
	if moment == 0 {
		return 11
	}
	return ageClass(e.count - moment)
}

// lead continues a voice by a step.
func (e *Ear) lead(from, to *voice, pitch, step int) {
	to.steps, to.gap, to.notesBehind = from.steps, to.time-from.time, from.notesBehind+1
	to.steps.push(step)
	motion, degree, change := motionClass(step), e.tonality.degree(pitch), 3
	if from.gap > 0 {
		change = centred(octaves(to.gap/from.gap), 3)
	}
	e.say(voiceSteps, stepClass(from.steps.at(0))*15+stepClass(step))
	e.say(stepInKey, degree*9+motion)
	e.say(voiceRhythm, change*9+motion)
	e.say(resolution, from.tension*9+motion)
	if to.notesBehind >= 4 && step != 0 {
		e.hearEcho(to.steps, pitch)
	}
}

// hearEcho finds sequences and imitation. Steps are graded, so that a figure may move within the scale.
func (e *Ear) hearEcho(steps trail, pitch int) {
	graded := uint32(1)
	for back := range 4 {
		graded = graded*9 + uint32(motionClass(steps.at(back)))
	}
	last := &e.voices.figures[graded*0x9e3779b1>>23]
	way, age := unheard, e.count-int(last.moment)
	if last.steps == graded && age <= 64 {
		distance := max(pitch-int(last.pitch), int(last.pitch)-pitch)
		way = [12]int{atOctave, atSecond, atSecond, atOther, atOther, atFifth, atOther, atFifth, atOther, atOther, atOther, atOther}[distance%12]
		if distance == 0 {
			way = atPitch
		}
		e.say(echo, way*6+(ageClass(age)+1)/2)
	} else {
		e.say(echo, way)
	}
	last.steps, last.moment, last.pitch = graded, int32(e.count), int32(pitch)
}

// nearest returns the set's pitch that is nearest to another, the higher of two, if it is within reach.
func nearest(set music.PitchSet, pitch, reach int) (int, bool) {
	around := window(set, pitch-32)
	up, down := bits.TrailingZeros32(uint32(around>>32)), bits.LeadingZeros32(uint32(around))+1
	if up <= down {
		return pitch + up, up <= reach
	}
	return pitch - down, down <= reach
}
