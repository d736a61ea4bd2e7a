package inputs

import (
	"math/bits"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// A part is what one channel plays.
type part struct {
	down    music.PitchSet
	struck  bool        // in the open step
	latest  music.Pitch // the lowest key of its last onset
	time    float64     // of that onset
	onsets  float32
	chordal float32 // the moving average of whether it holds several pitch classes
	pitch   float32 // the moving average of its lowest key
}

// next returns the part with the open step counted.
func (p part) next() part {
	if p.struck {
		p.struck, p.onsets = false, p.onsets+1
		rate := max(1/p.onsets, 0.15)
		p.chordal += rate * (min(float32(max(p.down.Classes().Len()-1, 0)), 1) - p.chordal)
		p.pitch += rate * (float32(p.latest) - p.pitch)
	}
	return p
}

// The bass is the lowest part that is playing.
const (
	partSeconds     = 6  // how long after its last onset a part counts as playing
	highestBassPart = 52 // its mean pitch is under this
	chordalHandicap = 8  // semitones that are added for a part that plays chords
)

// The drums that mark a change of chord most often.
const (
	kick = iota
	snare
	crash
	drumCount
)

// drumOf has General MIDI's keys for those drums.
var drumOf = map[uint8]int{
	35: kick, 36: kick, 37: snare, 38: snare, 40: snare, 49: crash, 52: crash, 55: crash, 57: crash,
}

// A band follows the channels, to tell the parts that play chords from the bass and from other single lines.
type band struct {
	parts    [16]part
	used     uint16             // the channels that have played
	channels [128]uint16        // of each pitch, those that hold it or held it last
	drums    [drumCount]float64 // until when a step counts as struck with each
	rhythm   partRhythm
}

// A partRhythm tells parts with rhythms of their own from block chords that are split over channels.
type partRhythm struct {
	time  float64 // of the latest step
	apart bool    // that step left out a part that is playing
	until float64 // the parts count as independent until then
}

const (
	rollSeconds        = 0.1 // parts that strike within this of each other strike together
	independentSeconds = 2   // how long parts count as independent once they have not
)

// update takes a step, any number of times, and reports whether the parts are independent.
func (r *partRhythm) update(time float64, apart bool) bool {
	if r.apart && time-r.time >= rollSeconds { // the other parts did not follow
		r.until = time + independentSeconds
	}
	r.time, r.apart = time, apart
	return apart || time < r.until
}

func (b *band) add(e *music.Event) {
	p, pitch, channel := &b.parts[e.Channel&15], music.Pitch(e.Number&127), uint16(1)<<(e.Channel&15)
	switch {
	case e.Drum:
		if drum, found := drumOf[e.Number]; found && e.Kind == music.NoteOn {
			b.drums[drum] = e.Time + NoteStepSeconds
		}
	case e.Kind == music.NoteOn:
		for others := b.channels[pitch]; others != 0; others &= others - 1 {
			if i := bits.TrailingZeros16(others); !b.parts[i].down.Has(pitch) {
				b.channels[pitch] &^= 1 << i
			}
		}
		if !p.struck || pitch < p.latest {
			p.latest = pitch
		}
		p.down.Put(pitch)
		p.struck, p.time = true, e.Time
		b.used, b.channels[pitch] = b.used|channel, b.channels[pitch]|channel
	case e.Kind == music.NoteOff:
		p.down.Remove(pitch)
		if b.channels[pitch] != channel {
			b.channels[pitch] &^= channel
		}
	}
}

func (b *band) closeStep() {
	for used := b.used; used != 0; used &= used - 1 {
		p := &b.parts[bits.TrailingZeros16(used)]
		*p = p.next()
	}
}

// write adds the band's features to a step's rows. Those of the parts stay 0 for a single channel.
func (b *band) write(
	step *Step, sounding music.PitchSet, chroma *[12 * ChromaWidth]float32, global *[GlobalWidth]float32,
) {
	time := step.Time
	for drum, until := range b.drums {
		if time < until {
			global[globalDrums+drum] = 1
		}
	}
	if b.used&(b.used-1) == 0 {
		return
	}
	var chordal [16]float32
	var playing, struck float32
	var leftOut bool
	bass, bassPitch := -1, float32(highestBassPart)
	for used := b.used; used != 0; used &= used - 1 {
		i := bits.TrailingZeros16(used)
		p := b.parts[i].next()
		chordal[i] = p.chordal
		if time-p.time < partSeconds {
			playing++
			leftOut = leftOut || time-p.time >= rollSeconds
			if pitch := p.pitch + chordalHandicap*p.chordal; pitch < bassPitch {
				bass, bassPitch = i, pitch
			}
		}
		if b.parts[i].struck {
			struck++
		}
	}
	global[globalParts], global[globalPartsStruck] = 1+squash(playing, 4)/2, 1+squash(struck, 2)/2
	for pitch := range sounding.All() {
		row := chroma[int(pitch.Class())*ChromaWidth:]
		for channels := b.channels[pitch]; channels != 0; channels &= channels - 1 {
			if i := bits.TrailingZeros16(channels); i != bass || chordal[i] > 0.5 {
				row[chromaChordPart] += chordal[i] * (1 - row[chromaChordPart]/2)
				row[chromaLinePart] = max(row[chromaLinePart], 1-chordal[i])
			}
		}
	}
	independent := b.rhythm.update(time, struck > 0 && leftOut)
	if bass >= 0 {
		p := &b.parts[bass]
		step.InBand = chordal[bass] < 0.5 && slices.Max(chordal[:]) > 0.5 && independent
		chroma[int(p.latest.Class())*ChromaWidth+chromaBassPart] = 1.5 / (1 + float32(max(time-p.time, 0)))
	}
}
