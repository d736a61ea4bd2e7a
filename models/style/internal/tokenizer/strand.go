package tokenizer

import (
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// A strand is the tune or the bass line of an arrangement. Unlike the top and the bass of each sonority, it passes
// over the notes of other parts. In its arrays the latest value comes first.
type strand struct {
	notes        int
	pitches      [16]int // a ring buffer
	time         float64 // of the latest note
	ioi, meanIOI float64
	tatum        float64 // the IOI of its quicker even notes
	steps        [2]int
	tatums       [2]int // the last two IOIs, as tatumBin gives them
	ratio        int
	even         int // notes in a row with the same IOI
	figures      repeats
}

// strandFields are those that the tune and the bass line each have.
type strandFields struct{ step, degrees, ratios, stepLength, rest, even, age, run, compass field }

func newStrandFields() strandFields {
	return strandFields{
		step:       newField(27, 1),                // in semitones
		degrees:    newField(24, 12),               // the last two degrees in the key of the piece
		ratios:     newField(ratioBins, ratioBins), // the last two ratios of IOIs
		stepLength: newField(15, 5),                // the interval; the length of the note before
		rest:       newField(4, 5),                 // the share of its IOI that the note before sounded; its length
		even:       newField(8, 5),                 // how many equal IOIs came in a row; the contourBin
		age:        newField(12, 1),                // notes since the last four occurred, in intervals and rhythm
		run:        newField(12, 1),                // how long that repetition has lasted
		compass:    newField(16, 1),                // of the last 12 notes, in tones
	}
}

// pitch returns that of the note which came so many before the latest, or of the first.
func (l *strand) pitch(back int) int { return l.pitches[max(l.notes-1-back, 0)&15] }

// reaches reports whether a note continues the strand, if it lies so many semitones towards the other parts.
// The reach grows with the time since the strand's last note, unless that is still held.
func (l *strand) reaches(s *sonority, inwards int, meanIOI float64) bool {
	switch {
	case l.notes == 0 || inwards <= 2:
		return true
	case s.held.Has(music.Pitch(l.pitch(0))):
		return false
	}
	return float64(inwards) < 7.31+1.5*(s.time-l.time)/meanIOI
}

// emitLine adds a note to a strand.
func (t *Tokenizer) emitLine(l *strand, f *strandFields, s *sonority, pitch int) {
	if l.notes > 0 {
		t.emitInterval(l, f, pitch, s.time-l.time)
	}
	l.pitches[l.notes&15], l.time = pitch, s.time
	l.notes++
	if l.notes >= minWindow {
		low, high := pitch, pitch
		for back := range windowNotes {
			low, high = min(low, l.pitch(back)), max(high, l.pitch(back))
		}
		t.emit(f.compass, min((high-low)/2, 15))
	}
}

// A strand's compass and scale are those of its last windowNotes notes, once it has minWindow.
const windowNotes, minWindow = 12, 6

func (t *Tokenizer) emitInterval(l *strand, f *strandFields, pitch int, ioi float64) {
	home, before := &t.arrangement.home, l.pitch(0)
	if l.notes == 1 {
		l.ioi, l.meanIOI, l.tatum = ioi, ioi, ioi
	}
	l.meanIOI += (min(ioi, 4*l.meanIOI) - l.meanIOI) / float64(min(l.notes, 16))
	step, ratio := pitch-before, ratioBin(ioi/l.ioi)
	l.even = (l.even + 1) * bit(ratio == evenRatio)
	sounded := 3
	if key := &t.keys[before]; key.released > key.pressed {
		sounded = binOf((key.released-l.time)/ioi, 0.301, 0.551, 0.781)
	}
	t.emit(f.step, signedBin(step, 13))
	t.emit(f.degrees, home.degree(before)*12+classAbove(pitch, home.tonic))
	t.emit(f.ratios, l.ratio*ratioBins+ratio)
	l.ioi, l.ratio = ioi, ratio
	t.emit(f.stepLength, stepBin(step)*5+l.lengthBin())
	t.emit(f.rest, sounded*5+l.lengthBin())
	t.emit(f.even, min(countBin(l.even), 7)*5+contourBin(step))
	t.emit(f.age, countBin(l.figures.add(uint8(step*ratioBins+ratio), 4)))
	t.emit(f.run, countBin(l.figures.run))
}

// lengthBin puts the latest IOI in one of five bins, by doublings about the mean.
func (l *strand) lengthBin() int { return signedBin(roundLog2(l.ioi/l.meanIOI), 2) }

// emitTune adds a note to the tune, which has more fields than the bass line.
func (t *Tokenizer) emitTune(s *sonority, pitch int) {
	l := &t.arrangement.tune
	before := l.pitch(0)
	t.emitLine(l, &tuneFields, s, pitch)
	if l.notes == 1 {
		return
	}
	switch ratio := l.ioi / l.tatum; {
	case l.ratio != evenRatio:
	case ratio > 0.701 && ratio < 1.301:
		l.tatum += (l.ioi - l.tatum) / 4
	case l.ioi < 1.101*l.meanIOI:
		l.tatum = l.ioi
	}
	step, tatums := pitch-before, tatumBin(l.ioi/l.tatum)
	t.emit(tuneContour, (contourBin(l.steps[1])*5+contourBin(l.steps[0]))*5+contourBin(step))
	t.emit(tuneRhythm, (l.tatums[1]*7+l.tatums[0])*7+tatums)
	t.emit(tuneDegree, t.arrangement.home.degree(before)*3+signedBin(l.lengthBin()-2, 1))
	l.steps, l.tatums = [2]int{step, l.steps[0]}, [2]int{tatums, l.tatums[0]}
	if l.notes >= minWindow {
		var classes music.ClassSet
		for back := range windowNotes {
			classes |= 1 << (l.pitch(back) % 12)
		}
		t.emit(tuneScale, int(setTypes[classes]))
	}
}

// binOf returns how many of the ascending limits a value reaches.
func binOf(value float64, limits ...float64) int {
	if bin := slices.IndexFunc(limits, func(limit float64) bool { return value < limit }); bin >= 0 {
		return bin
	}
	return len(limits)
}

const ratioBins, evenRatio = 9, 4

// ratioBin rounds a ratio to the nearest of 1/4, 1/3, 1/2, 2/3, 1, 3/2, 2, 3 and 4.
func ratioBin(ratio float64) int { return binOf(ratio, 0.29, 0.41, 0.58, 0.81, 1.23, 1.73, 2.45, 3.46) }

// tatumBin rounds a length to the nearest of 2/3, 1, 3/2, 2, 3, 4 and 6.
func tatumBin(tatums float64) int { return binOf(tatums, 0.81, 1.23, 1.73, 2.45, 3.46, 4.9) }

// contourBin numbers a leap down, a step down, the unison, a step up and a leap up from 0 to 4.
func contourBin(step int) int { return [7]int{0, 1, 1, 2, 3, 3, 4}[signedBin(step, 3)] }

// repeats finds repetition in a sequence of symbols, with a hash table of n-grams.
type repeats struct {
	history uint64 // the last eight symbols
	count   int32
	run     int // n-grams in a row that had occurred before
	seen    [512]struct{ hash, at int32 }
}

// add takes a symbol. It returns how many symbols ago the last n occurred, or 0 if they are new.
func (r *repeats) add(symbol uint8, n int) (age int) {
	r.history = r.history<<8 | uint64(symbol)
	r.count++
	hash := mix(r.history&(1<<(8*n)-1) + 1)
	last := &r.seen[hash>>55]
	if last.hash == int32(hash>>23) {
		age, r.run = int(r.count-last.at), r.run+1
	} else {
		r.run = 0
	}
	last.hash, last.at = int32(hash>>23), r.count
	return age
}
