package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// The General MIDI programs that a made-up accompaniment is played on: guitars, and sometimes a piano.
var strumPrograms = []uint8{24, 24, 25, 25, 25, 25, 26, 27, 0, 0}

// A stroke is what the hand does at one step of a pattern.
type stroke struct {
	bass, chord, muted bool
	velocity           float64
}

// A pattern is two bars of strokes.
type pattern struct {
	steps   int // in a beat
	strokes [2][4][4]stroke
	swing   float64 // the delay of every second step, in steps
	spread  float64 // seconds from one string to the next
	ring    float64 // the share of the time to the next chord that one sounds for
}

// newPattern draws a way to strum, or to play chords over a bass, for beats of a length.
func newPattern(seconds float64, compound bool, rng *rand.Rand) *pattern {
	p := &pattern{steps: 2, spread: augment.LogUniform(rng, 0.002, 0.014), ring: min(0.3+1.5*rng.Float64(), 1)}
	switch {
	case compound:
		p.steps = 3
	case seconds > augment.Uniform(rng, 0.48, 0.8):
		p.steps = 4
	case rng.IntN(4) == 0:
		p.swing = augment.Uniform(rng, 0.15, 0.4)
	}
	overBass, muting, backbeat := rng.IntN(5) < 2, rng.IntN(4) == 0, augment.Uniform(rng, -5, 20)
	on, off := augment.Uniform(rng, 0.6, 1), augment.Uniform(rng, 0.2, 0.9) // chances of a chord
	if overBass {
		on, off, p.spread = augment.Uniform(rng, 0.3, 0.7), augment.Uniform(rng, 0.1, 0.5), p.spread/3
	}
	for bar := range p.strokes {
		for beat := range p.strokes[bar] {
			for step := range p.steps {
				k := stroke{chord: rng.Float64() < off, velocity: 68 + 8*rng.NormFloat64()}
				if step == 0 {
					k.chord, k.bass = rng.Float64() < on, overBass && beat%2 == 0
					k.velocity += 12 + backbeat*float64(beat%2)
				}
				k.bass = k.bass || !overBass && k.chord && step%2 == 0
				k.muted = muting && !k.chord && !k.bass
				p.strokes[bar][beat][step] = k
			}
		}
	}
	p.strokes[0][0][0].bass, p.strokes[0][0][0].chord = true, true
	if rng.IntN(2) == 0 {
		p.strokes[1] = p.strokes[0]
	}
	return p
}

// strum replaces a passage's notes by one player's accompaniment to their harmony. It reports whether it could.
func (s *passage) strum(rng *rand.Rand) bool {
	if len(s.beats) < 16 || s.beats[0].position == 0 {
		return false
	}
	seconds := (s.beats[len(s.beats)-1].time - s.beats[0].time) / float64(len(s.beats)-1)
	p, jitter := newPattern(seconds, s.beats[0].compound, rng), augment.Uniform(rng, 0.004, 0.02)
	var notes []music.Note
	var voicing []music.Pitch
	var last [6]int // 1 + the index of each string's latest note
	bar, held := 0, 2+2*rng.IntN(2)
	for i, b := range s.beats[:len(s.beats)-1] {
		place := max(b.position-1, 0)
		if place == 0 {
			bar++
		}
		if voicing == nil || place%held == 0 && place+1 != b.beats {
			voicing = voice(s.notes, b.time, s.beats[min(i+held, len(s.beats)-1)].time)
		}
		for step := range p.steps {
			k := p.strokes[bar%2][place%4][step]
			if rng.IntN(10) == 0 {
				k.chord = !k.chord
			}
			share := (float64(step) + p.swing*float64(step%2)) / float64(p.steps)
			time := b.time + share*(s.beats[i+1].time-b.time) + jitter*rng.NormFloat64()
			velocity := k.velocity + 7*rng.NormFloat64()
			for course, pitch := range voicing {
				if struck := k.muted || k.bass && course == 0 || k.chord && course > 0; !struck {
					continue
				}
				delay := p.spread * (float64(course) - 2) * float64(1-step%2*2) // off-beats are upstrokes
				n := music.Note{
					Start: time + delay, End: time + 2*seconds, Pitch: pitch,
					Velocity: uint8(min(max(velocity+5*rng.NormFloat64(), 20), 127)),
				}
				if k.muted {
					n.End, n.Velocity = n.Start+0.02, n.Velocity*2/3
				}
				if last[course] > 0 {
					before := &notes[last[course]-1]
					before.End = min(before.End, before.Start+max(p.ring*(n.Start-before.Start)-0.01, 0.01))
				}
				notes, last[course] = append(notes, n), len(notes)+1
			}
		}
	}
	if len(notes) < 48 {
		return false
	}
	slices.SortStableFunc(notes, byStart)
	s.notes, s.pedal = notes, nil
	return true
}

// voice returns a guitar's voicing of the notes between two times: their lowest, and five of their three commonest
// pitch classes.
func voice(notes []music.Note, from, until float64) (voicing []music.Pitch) {
	const lowE = 40
	var lengths [12]float64
	bass := music.Pitch(math.MaxInt8)
	for _, n := range notes {
		if length := min(n.End, until) - max(n.Start, from); length > 0.06 && !n.Drum {
			lengths[n.Pitch%12] += length
			bass = min(bass, n.Pitch)
		}
	}
	if bass == math.MaxInt8 {
		return nil
	}
	classes := []music.Pitch{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	slices.SortStableFunc(classes, func(a, b music.Pitch) int { return cmp.Compare(lengths[b], lengths[a]) })
	voicing = append(voicing, lowE+(bass%12+12-lowE%12)%12)
	for pitch := voicing[0] + 4; len(voicing) < 6 && pitch < 76; pitch++ {
		if slices.Contains(classes[:3], pitch%12) && lengths[pitch%12] > 0 {
			voicing = append(voicing, pitch)
		}
	}
	return voicing
}
