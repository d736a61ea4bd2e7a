package tokenizer

import (
	"math/bits"

	"github.com/tutti-midi/tutti/host/music"
)

// homeDecay is keyDecay for the key of the whole piece.
const homeDecay = 0.997

// The layers of an arrangement, as bits.
const (
	bassLayer = 1 << iota
	innerLayer
	tuneLayer
)

// arrangement separates the tune and the bass line from the inner parts, and follows how the three interlock.
// The tokens of the two lines change little when parts are added or dropped.
type arrangement struct {
	tune, bass strand
	home       tonality
	lastChord  int            // the latest onset at which several parts sounded
	layers     int            // those struck at each of the last two onsets
	overBass   music.ClassSet // what has sounded since the bass changed its pitch class

	ioi           float64
	ratios        [2]int // the last two ratioBins, the latest first
	groove, notes repeats
}

func (t *Tokenizer) emitArrangement(s *sonority) {
	a := &t.arrangement
	a.home.update(s, homeDecay)
	for class := range s.struck.Classes().Add(-a.home.tonic).All() {
		t.emit(homeDegree, a.home.minor*12+int(class))
	}
	if span := s.top - s.bass; span > 7 || span > 2 && s.notes > 1 {
		a.lastChord = t.count
	}
	lowest, _ := s.struck.Lowest()
	highest, _ := s.struck.Highest()
	low, high := int(lowest), int(highest)
	if a.lastChord > 0 && t.count-a.lastChord < 12 {
		t.emitLayers(s, low, high)
	} else {
		t.emitTune(s, high)
	}
	a.overBass |= s.classes

	if a.ioi > 0 {
		ratio := ratioBin(t.rhythm.ioi / a.ioi)
		bin := signedBin(ratio-evenRatio, 3)
		t.emit(rhythmFigure, (a.ratios[1]*7+a.ratios[0])*7+bin)
		t.emit(grooveAge, countBin(a.groove.add(uint8(ratio+ratioBins*min(s.notes, 4)), 8)))
		a.ratios = [2]int{bin, a.ratios[0]}
	}
	a.ioi = t.rhythm.ioi
	age := a.notes.add(uint8(mix(mix(pitchBits(s.struck, low))+uint64(low-t.voices.origin))>>56), 4)
	t.emit(loopAge, min(bits.Len(uint(age+1))-1, 9)*2+bit(age > 0 && age%8 == 0))
	t.emit(loopRun, countBin(a.notes.run))
}

// emitLayers describes an onset of music in parts, given the lowest and highest pitches that were struck.
func (t *Tokenizer) emitLayers(s *sonority, low, high int) {
	a := &t.arrangement
	fall, rise := a.tune.pitch(0)-high, low-a.bass.pitch(0)
	inTune := a.tune.reaches(s, fall, t.rhythm.meanIOI)
	inBass := a.bass.reaches(s, rise, t.rhythm.meanIOI) && (low < s.top || !inTune)
	if inTune && inBass && low == high {
		inTune = a.bass.notes > 0 && fall < rise
		inBass = !inTune
	}
	if inTune {
		t.emitTune(s, high)
	}
	if inBass {
		if a.bass.notes > 0 && classAbove(low, a.bass.pitch(0)) != 0 {
			over := a.overBass.Add(-a.bass.pitch(0))
			t.emit(chordOverBass, int(over>>9&7<<4|over>>6&1<<3|over>>2&7))
			a.overBass = 0
		}
		t.emitLine(&a.bass, &bassFields, s, low)
	}
	now := bit(inTune)*tuneLayer + bit(s.notes > bit(inTune)+bit(inBass))*innerLayer + bit(inBass)*bassLayer
	t.emit(layers, a.layers*8+now)
	a.layers = a.layers&7*8 + now
	t.emit(layerRhythm, a.layers*3+signedBin(t.rhythm.change-3, 1))
	if inTune && a.bass.notes > 0 {
		length := signedBin(roundLog2(t.rhythm.ioi/t.rhythm.meanIOI), 1)
		t.emit(tuneOverBass, classAbove(high, a.bass.pitch(0))*3+length)
	}
	var intervals music.ClassSet
	for class := range s.classes.All() {
		intervals |= s.classes.Add(-int(class))
	}
	t.emit(intervalClasses, int(intervals>>1&63))
}
