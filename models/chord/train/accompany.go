package train

import (
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
)

// An accompanist plays a progression in one style. Its times are in beats.
type accompanist struct {
	piece
	rng         *rand.Rand
	passages    []passage
	beatSeconds float64
	swing       float64 // where a beat's second half begins
	legato      float64 // the share of its time for which a note is held

	lowestBass, lowestVoice music.Pitch
	octaves                 bool    // the bass is doubled
	tensionRate             float64 // of the chords, those that get tensions
	rootless, shell         bool    // the voicings of sevenths leave out the root, and the fifth
}

// A passage is the beats for which one chord holds.
type passage struct {
	music.Chord
	key          music.Key
	start, beats int
	inBar, metre int // the place of its first beat in the bar, and the beats of that bar
}

// accompany plays some bars in a random key, style and tempo.
func accompany(rng *rand.Rand, bars []bar) *piece {
	a := &accompanist{
		rng: rng, passages: passagesOf(bars, rng.IntN(12)), beatSeconds: augment.LogUniform(rng, 0.3, 0.8),
		swing: pick(rng, 0.5, 0.6, 0.667), legato: augment.Uniform(rng, 0.5, 1),
		lowestBass: music.Pitch(31 + rng.IntN(12)), lowestVoice: music.Pitch(50 + rng.IntN(15)),
		octaves: rng.IntN(4) == 0, tensionRate: pick(rng, 0, 0.4, 0.9),
		rootless: rng.IntN(3) > 0, shell: rng.IntN(2) == 0,
	}
	styles := []func() network.Texture{
		a.walking, a.walking, a.walking, a.walking, a.stride, a.stride, a.stride, a.twoBeat,
		a.blocks, a.blocks, a.blocks, a.bassFirst, a.powerChords, a.powerChords, a.shuffle,
	}
	texture := pick(rng, styles...)()
	if rng.IntN(3) == 0 && len(a.notes) > 0 {
		if rng.IntN(8) == 0 {
			a.notes = nil
		}
		a.melody()
		texture = network.Arranged
	}
	for _, p := range a.passages {
		start, end := a.time(float64(p.start)), a.time(float64(p.start+p.beats))
		a.chords = append(a.chords, segment[music.Chord]{start, end, p.Chord})
		a.keys = append(a.keys, segment[music.Key]{start, end, p.key})
	}
	a.setTexture(texture)
	if rng.IntN(2) == 0 {
		for i := range a.notes {
			a.notes[i].Channel = 0 // one player has all the parts
		}
	}
	a.setGrid(bars)
	return &a.piece
}

// setGrid gives the piece the grid that a sequencer would. Its first second is a beat before the first bar.
func (a *accompanist) setGrid(bars []bar) {
	a.grid.Tempos = []music.Tempo{{QuarterSeconds: 1}, {Time: 1, Quarter: 1, QuarterSeconds: a.beatSeconds}}
	beat := 0.0
	for i, b := range bars {
		if i == 0 || len(b.chords) != len(bars[i-1].chords) {
			metre := music.Metre{Time: a.time(beat), Quarter: 1 + beat, Beats: len(b.chords), Unit: 4}
			a.grid.Metres = append(a.grid.Metres, metre)
		}
		beat += float64(len(b.chords))
	}
}

// The channels of a band's parts. Chords are on the first.
const bassChannel, melodyChannel = 1, 2

// playOn is play on a channel.
func (a *accompanist) playOn(channel uint8, p passage, beat, beats float64, pitch music.Pitch) {
	a.play(p, beat, beats, pitch)
	a.notes[len(a.notes)-1].Channel = channel
}

// passagesOf transposes some bars, and joins the beats that have one chord.
func passagesOf(bars []bar, semitones int) (passages []passage) {
	beat := 0
	for _, b := range bars {
		key := music.Key{Tonic: b.key.Tonic.Add(semitones), Minor: b.key.Minor}
		for i, chord := range b.chords {
			chord.Root = chord.Root.Add(semitones)
			last := len(passages) - 1
			if last >= 0 && passages[last].Chord == chord && passages[last].start+passages[last].beats == beat {
				passages[last].beats++
			} else if chord.Quality != music.NoChord {
				passages = append(passages, passage{chord, key, beat, 1, i, len(b.chords)})
			}
			beat++
		}
	}
	return passages
}

// time returns the seconds at a beat.
func (a *accompanist) time(beat float64) float64 {
	whole, part := math.Modf(beat)
	if part == 0.5 {
		part = a.swing
	}
	return 1 + (whole+part)*a.beatSeconds
}

// play holds some pitches from a beat of a passage, but not beyond its end.
func (a *accompanist) play(p passage, beat, beats float64, pitches ...music.Pitch) {
	start, end := a.time(float64(p.start)+beat), a.time(float64(p.start)+min(beat+beats, float64(p.beats)))
	a.addNotes(start, start+a.legato*(end-start), pitches)
}

func (a *accompanist) playBass(p passage, beat, beats float64, pitch music.Pitch) {
	a.playOn(bassChannel, p, beat, beats, pitch)
	if a.octaves {
		a.playOn(bassChannel, p, beat, beats, pitch+12)
	}
}

func (a *accompanist) bassOf(p passage) music.Pitch { return above(a.lowestBass, p.BassClass()) }

// fifthOf returns the note that alternates with a passage's bass.
func (a *accompanist) fifthOf(p passage) music.Pitch {
	notes := p.Notes()
	if p.Bass != 0 {
		return a.bassOf(p)
	}
	return above(a.lowestBass, notes[min(2, len(notes)-1)])
}

// voicing returns the notes that one hand plays of a chord.
func (a *accompanist) voicing(p passage) []music.Pitch {
	intervals := p.Quality.Intervals()
	if intervals.Len() > 3 {
		if a.rng.Float64() < a.tensionRate {
			intervals |= randomTensions(a.rng, p.Quality)
		}
		if a.rootless {
			intervals &^= music.Classes(0)
		}
		if a.shell || intervals.Len() > 4 || intervals.Has(8) {
			intervals &^= music.Classes(7)
		}
	}
	return closeVoicing(a.lowestVoice+music.Pitch(a.rng.IntN(3)), intervals.Add(int(p.Root)))
}

// comp plays the voicings in a rhythm, which has a stroke or none for each eighth of a bar.
func (a *accompanist) comp() {
	rhythms := []string{
		"x--x----", "x--x----", "x--x--x-", "--x---x-", "x-x-x-x-", "x---x---", "x-------", "-x---x--", "-x-x-x-x",
		"---x---x", "x----x--", "-x--x---",
	}
	rhythm, varied, length := pick(a.rng, rhythms...), a.rng.IntN(3) == 0, pick(a.rng, 0.5, 1, 1.3, 4)
	for _, p := range a.passages {
		if varied {
			rhythm = pick(a.rng, rhythms...)
		}
		var strokes []float64
		for eighth := range 2 * p.beats {
			if rhythm[(2*p.inBar+eighth)%(2*p.metre)%len(rhythm)] == 'x' {
				strokes = append(strokes, float64(eighth)/2)
			}
		}
		if len(strokes) == 0 {
			strokes = append(strokes, 0)
		}
		strokes = append(strokes, float64(p.beats))
		voicing := a.voicing(p)
		for i, beat := range strokes[:len(strokes)-1] {
			if varied && a.rng.IntN(4) == 0 {
				voicing = a.voicing(p)
			}
			a.play(p, beat, min(length, strokes[i+1]-beat), voicing...)
		}
	}
}

// scaleOf returns the key's scale, bent to fit a passage's chord.
func scaleOf(p passage) music.ClassSet {
	scale := music.Classes(0, 2, 4, 5, 7, 9, 11)
	if p.key.Minor {
		scale = scale.Add(3)
	}
	scale = scale.Add(int(p.key.Tonic))
	foreign := p.Classes() &^ scale
	return scale&^(foreign.Add(1)|foreign.Add(-1)) | p.Classes()
}

// stepIn returns the next pitch of some classes, upwards (1) or downwards (-1).
func stepIn(classes music.ClassSet, from music.Pitch, direction int) music.Pitch {
	pitch := int(from) + direction
	for !classes.Has(music.Pitch(pitch).Class()) {
		pitch += direction
	}
	return music.Pitch(pitch)
}

// walking comps over a bass on every beat. It plays a boogie figure, or walks through the chord and the scale and
// approaches the next chord by a step.
func (a *accompanist) walking() network.Texture {
	boogie := a.rng.IntN(4) == 0
	figure := pick(a.rng, []int{0, 4, 7, 9, 10, 9, 7, 4}, []int{0, 4, 7, 9, 12, 9, 7, 4}, []int{0, 4, 7, 9},
		[]int{0, 4, 7, 4}, []int{0, 7, 10, 12}, []int{0, 12, 10, 7})
	offRootRate := pick(a.rng, 0, 0, 0.15, 0.4) // of the chords, those whose bass starts on another note
	a.octaves, a.legato = a.octaves && boogie, max(a.legato, 0.7)
	for i, p := range a.passages {
		pitch, direction := a.bassOf(p), pick(a.rng, -1, 1)
		for beat := range p.beats {
			if pitch < a.lowestBass || pitch > a.lowestBass+14 {
				direction = max(min(int(a.lowestBass)-int(pitch), 1), -1)
			}
			switch draw := a.rng.Float64(); {
			case beat == 0 && i > 0 && draw < offRootRate:
				pitch = stepIn(p.Classes(), pitch, direction)
			case beat == 0:
			case boogie:
				pitch = above(a.lowestBass, p.Root) + music.Pitch(figure[beat%len(figure)])
				if pitch.Class() == p.Root.Add(4) && p.Quality.Third() == music.Minor {
					pitch--
				}
			case beat == p.beats-1 && i+1 < len(a.passages) && draw < 0.6:
				pitch = music.Pitch(int(a.bassOf(a.passages[i+1])) + pick(a.rng, -1, -1, 1, 2, -2))
			case beat%p.metre == 0 && draw < 0.6:
				pitch = a.bassOf(p)
			default:
				pitch = stepIn(pick(a.rng, p.Classes(), scaleOf(p)), pitch, direction)
			}
			a.playBass(p, float64(beat), 1, pitch)
		}
	}
	a.comp()
	return network.Comping
}

// stride alternates a bass note with a voicing, as in ragtime, a polka or a waltz.
func (a *accompanist) stride() network.Texture {
	a.octaves, a.rootless, a.tensionRate = a.rng.IntN(2) == 0, a.rng.IntN(4) == 0, a.tensionRate/3
	a.shell, a.lowestVoice = a.shell && !a.rootless && a.rng.IntN(2) == 0, music.Pitch(50+a.rng.IntN(10))
	pedalled, each := a.rng.IntN(6) == 0, pick(a.rng, 1, 1, 1, 0.5)
	for _, p := range a.passages {
		voicing, period := a.voicing(p), 2
		if p.metre == 3 && each == 1 {
			period = 3
		}
		for i := range int(float64(p.beats) / each) {
			beat := float64(i) * each
			if i%period != 0 || p.beats == 1 && each == 1 {
				a.play(p, beat, each, voicing...)
			}
			if i%period != 0 {
				continue
			}
			a.playBass(p, beat, each, [...]music.Pitch{a.bassOf(p), a.fifthOf(p)}[i/period%2])
			if time := a.time(float64(p.start) + beat); pedalled {
				a.pedals = append(a.pedals, pedal(time, false), pedal(time+0.06, true))
			}
		}
	}
	return network.Comping
}

// twoBeat comps over a bass that alternates between root and fifth, with or without the upbeats of a bossa nova.
func (a *accompanist) twoBeat() network.Texture {
	bossa := a.rng.IntN(2) == 0
	for _, p := range a.passages {
		for beat := 0; beat < p.beats; beat += 2 {
			pitch := [...]music.Pitch{a.bassOf(p), a.fifthOf(p)}[beat/2%2]
			a.playBass(p, float64(beat), 1.5, pitch)
			if bossa && beat+2 <= p.beats {
				a.playBass(p, float64(beat)+1.5, 0.5, pick(a.rng, pitch, a.fifthOf(p)))
			}
		}
	}
	a.comp()
	return network.Comping
}

// blocks plays each chord whole, once or several times in a bar.
func (a *accompanist) blocks() network.Texture {
	each, oneHand := pick(a.rng, 1, 2, 4, 4, 4, 8), a.rng.IntN(3) == 0
	a.beatSeconds, a.legato = augment.LogUniform(a.rng, 0.2, 1), pick(a.rng, a.legato, 0.95)
	a.shell = a.shell && a.rootless && a.rng.IntN(2) == 0
	inverted := oneHand && a.rng.IntN(2) == 0
	for i, p := range a.passages {
		voicing := append(a.voicing(p), a.bassOf(p))
		if inverted {
			voicing = closeVoicing(a.lowestVoice, p.Classes())
			a.passages[i].Chord = p.Over(voicing[0].Class())
		} else if oneHand {
			voicing = closeVoicing(above(a.lowestVoice-5, p.BassClass()), p.Classes().With(p.BassClass()))
		}
		for beat := 0; beat < p.beats; beat += each {
			a.play(p, float64(beat), float64(each), voicing...)
		}
	}
	return network.Held
}

// bassFirst holds each bass note, and adds the voicing a little later.
func (a *accompanist) bassFirst() network.Texture {
	delay := pick(a.rng, 0.5, 1, 1, 2)
	a.legato = augment.Uniform(a.rng, 0.9, 1)
	for _, p := range a.passages {
		for beat := 0; beat < p.beats; beat += p.metre {
			late := min(delay, float64(min(p.beats-beat, p.metre))/2)
			a.playBass(p, float64(beat), float64(p.metre), a.bassOf(p))
			a.play(p, float64(beat)+late, float64(p.metre)-late, a.voicing(p)...)
		}
	}
	return network.Held
}

// powerChords plays roots and fifths, held or repeated.
func (a *accompanist) powerChords() network.Texture {
	each, withBass := pick(a.rng, 0.5, 0.5, 0.5, 1, 2, 4), a.rng.IntN(3) == 0
	layered := withBass && a.rng.IntN(2) == 0 // a second instrument plays them higher up
	lowest, notes := music.Pitch(38+a.rng.IntN(14)), 2+a.rng.IntN(2)
	for i, p := range a.passages {
		a.passages[i].Chord = power(p.Chord)
		root := above(lowest, p.Root)
		for beat := 0.0; beat < float64(p.beats); beat += each {
			a.play(p, beat, each, []music.Pitch{root, root + 7, root + 12}[:notes]...)
			if layered {
				a.play(p, beat, each, closeVoicing(a.lowestVoice, a.passages[i].Classes())...)
			}
			if withBass {
				a.playOn(bassChannel, p, beat, each, root-12)
			}
		}
	}
	return network.Comping
}

// shuffle plays each root with its fifth and sixth in turn, and perhaps its seventh. That has no third, so it is
// labelled as a power chord.
func (a *accompanist) shuffle() network.Texture {
	if a.rng.IntN(3) > 0 && len(a.passages) > 4 {
		a.passages = passagesOf(randomBlues(a.rng), a.rng.IntN(12))
	}
	figure := pick(a.rng, []music.Pitch{7, 9}, []music.Pitch{7, 9}, []music.Pitch{7, 9, 10, 9})
	each, lowest := pick(a.rng, 0.5, 0.5, 0.5, 1), music.Pitch(36+a.rng.IntN(14))
	for i, p := range a.passages {
		a.passages[i].Chord = power(p.Chord)
		root := above(lowest, p.Root)
		for beat := 0.0; beat < float64(p.beats); beat += each {
			a.play(p, beat, each, root, root+figure[int(beat)%len(figure)])
		}
	}
	return network.Comping
}

// melody adds a line that moves through the scale, leans on the chord's notes, and has chromatic notes and rests.
func (a *accompanist) melody() {
	middle := music.Pitch(62 + a.rng.IntN(16))
	pitch, direction, chromaticRate := middle, 1, pick(a.rng, 0, 0, 0.1, 0.2)
	lengths := pick(a.rng, []float64{0.5, 0.5, 0.5, 0.5, 0.5, 1}, []float64{0.5, 0.5, 1, 1, 2}, []float64{1, 1, 2, 3})
	a.legato = augment.Uniform(a.rng, 0.8, 1)
	for _, p := range a.passages {
		for beat := 0.0; beat < float64(p.beats); {
			length := pick(a.rng, lengths...)
			if pitch < middle-7 || pitch > middle+7 {
				direction = max(min(int(middle)-int(pitch), 1), -1)
			} else if a.rng.IntN(3) == 0 {
				direction = -direction
			}
			switch draw := a.rng.Float64(); {
			case draw < chromaticRate && length < 1:
				pitch = music.Pitch(int(pitch) + direction)
			case draw < 0.65 && length < 2:
				pitch = stepIn(scaleOf(p), pitch, direction)
			default:
				pitch = stepIn(p.Classes(), pitch, direction)
			}
			if a.rng.IntN(7) > 0 {
				a.playOn(melodyChannel, p, beat, length, pitch)
			}
			beat += length
		}
	}
}
