package train

import (
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/render"
)

// General MIDI programs, by their use.
var (
	pianoPrograms  = []uint8{0, 0, 0, 1, 2, 3, 4, 5}
	guitarPrograms = []uint8{24, 24, 25, 25, 25, 26, 27}
	padPrograms    = []uint8{16, 17, 18, 19, 20, 21, 48, 49, 50, 52, 61, 62, 88, 89, 90, 95}
	bassPrograms   = []uint8{32, 33, 33, 34, 35, 36, 38, 39, 43, 58}
	leadPrograms   = []uint8{0, 11, 22, 26, 29, 30, 40, 56, 57, 65, 66, 68, 71, 73, 80, 81}
	chordPrograms  = slices.Concat(
		pianoPrograms, guitarPrograms, padPrograms, []uint8{6, 7, 11, 12, 28, 29, 30, 40, 46, 81, 105})
	rolePrograms = map[features.Role][]uint8{features.BassRole: bassPrograms, features.MelodyRole: leadPrograms}
)

// The channels of the parts that an arrangement adds.
const sungChannel, addedBassChannel, addedChordChannel = 15, 14, 13

const clipSeconds = 24

func program(channel uint8, programs []uint8, rng *rand.Rand) music.Event {
	return music.Event{Kind: music.Program, Channel: channel, Number: pick(rng, programs...)}
}

// cut returns a copy of the piece between two times, moved to start at 0.
func (p *piece) cut(from, to float64) *piece {
	c := &piece{Labels: p.between(from, to)}
	c.notes, c.controls = render.Excerpt(p.notes, p.controls, from, to)
	c.drums, _ = render.Excerpt(p.drums, nil, from, to)
	return c
}

// randomCut returns clipSeconds of a piece.
func (s *sampler) randomCut(rng *rand.Rand) *piece {
	for {
		whole := s.piece(rng)
		from := max(pick(rng, whole.notes...).Start-clipSeconds/2, 0)
		if cut := whole.cut(from, from+clipSeconds); len(cut.notes) > 0 {
			return cut
		}
	}
}

// arrangeSong varies the instruments and the balance of an excerpt. Its tune may be sung, and it may gain a bass, a
// guitar or a pad, and another piece's drums.
func (s *split) arrangeSong(rng *rand.Rand) *piece {
	p := s.randomCut(rng)
	roles, hasBass := map[[2]int]features.Role{}, false
	parts := extract(features.Block{Events: music.Events(p.notes, p.controls), Grid: &music.Grid{}}, features.Parts)[0]
	for i := range parts.Len() {
		part := features.PartAt(parts, i)
		roles[[2]int{int(part.Track), int(part.Channel)}] = part.Role
		programs := rolePrograms[part.Role]
		if programs == nil {
			programs = chordPrograms
		}
		if rng.IntN(2) == 0 {
			p.setProgram(program(part.Channel, programs, rng))
		}
		hasBass = hasBass || part.Role == features.BassRole
	}
	var line []music.Note
	var dynamics [16]augment.Dynamics
	for i := range dynamics {
		dynamics[i].Offset = augment.Uniform(rng, -20, 20)
	}
	dynamics[sungChannel].Offset += 20
	sung, lower := rng.IntN(4) > 0, music.Pitch(12*rng.IntN(2))
	for i := range p.notes {
		n := &p.notes[i]
		if sung && roles[[2]int{int(n.Track), int(n.Channel)}] == features.MelodyRole {
			n.Channel, n.Pitch = sungChannel, max(n.Pitch, 48)-lower
			line = append(line, *n)
		}
		n.Velocity = dynamics[n.Channel&15].Velocity(n.Velocity, rng)
	}
	if len(line) > 0 {
		p.clearChannel(sungChannel)
		p.controls = append(p.controls, render.Sing(line, sungChannel, rng)...)
	}
	p.addParts(hasBass, rng)
	for tries := pick(rng, 0, 10); len(p.drums) == 0 && tries > 0; tries-- {
		other := s.randomCut(rng)
		p.drums = other.drums
	}
	augment.Dynamics{Offset: augment.Uniform(rng, -15, 30)}.Apply(p.drums, rng)
	return p
}

func (p *piece) setProgram(program music.Event) {
	p.controls = append(slices.DeleteFunc(p.controls, func(e music.Event) bool {
		return e.Channel == program.Channel && e.Kind == music.Program
	}), program)
}

func (p *piece) clearChannel(channel uint8) {
	p.controls = slices.DeleteFunc(p.controls, func(e music.Event) bool { return e.Channel == channel })
}

// addParts may add a bass, and a guitar or a pad, which play the labels.
func (p *piece) addParts(hasBass bool, rng *rand.Rand) {
	add := func(channel uint8, programs []uint8, g guitarist, keep func(*music.Note) bool) {
		for _, n := range g.play(p.Labels, channel, rng) {
			if keep(&n) {
				p.notes = append(p.notes, n)
			}
		}
		p.clearChannel(channel)
		p.setProgram(program(channel, programs, rng))
	}
	if !hasBass && rng.IntN(2) == 0 {
		g := randomGuitarist(rng)
		g.pattern, g.ukulele = pick(rng, "b-------", "b--bb---", "bbbbbbbb", "b-b-b-b-", "b---o---"), false
		add(addedBassChannel, bassPrograms, g, func(n *music.Note) bool {
			chord, _ := p.chords.at(n.Start + g.eighth/2)
			isBass := n.Pitch.Class() == chord.BassClass() || n.Pitch.Class() == chord.Root.Add(7)
			n.Pitch -= 12
			return isBass && n.Pitch < 46
		})
	}
	all := func(*music.Note) bool { return true }
	switch g := randomGuitarist(rng); rng.IntN(6) {
	case 0, 1:
		add(addedChordChannel, append([]uint8{29, 30}, guitarPrograms...), g, all)
	case 2:
		g.pattern, g.legato = "-", 1
		add(addedChordChannel, padPrograms, g, all)
	}
}

// arrangeGuitar has a guitar play a progression, alone or under a sung tune. Half the players add notes of their own.
func (s *split) arrangeGuitar(rng *rand.Rand) *piece {
	for {
		p, g := accompany(rng, randomBars(rng, s.progressions, longBars)).cut(0, clipSeconds), randomGuitarist(rng)
		p.triadsOnly = rng.IntN(2) == 0
		if p.triadsOnly {
			g.colourRate = augment.Uniform(rng, 0.3, 1)
		}
		line := slices.DeleteFunc(p.notes, func(n music.Note) bool { return n.Channel != melodyChannel })
		p.controls = append(render.Sing(line, melodyChannel, rng), program(0, guitarPrograms, rng))
		p.notes = append(line, g.play(p.Labels, 0, rng)...)
		if len(p.notes) > 0 {
			return p
		}
	}
}

// arrangeStrums strums exactly the labelled chords on a ukulele or a guitar, mostly triads, in a key or in any order.
// So a seventh is learnt from its sound, and not from the style.
func arrangeStrums(rng *rand.Rand) *piece {
	p := &piece{controls: []music.Event{program(0, append([]uint8{24, 24, 46, 105}, guitarPrograms...), rng)}}
	pattern, eighth := pick(rng, strumPatterns...), augment.LogUniform(rng, 0.16, 0.4)
	onUkulele, inKey, tonic := rng.IntN(5) < 3, rng.IntN(3) == 0, music.PitchClass(rng.IntN(12))
	for range int(clipSeconds / (8 * eighth)) {
		chord := music.Chord{Root: music.PitchClass(rng.IntN(12)), Quality: pick(rng, music.Major, music.Minor)}
		switch {
		case inKey:
			chord = pick(rng, keyChords...)
			chord.Root = chord.Root.Add(int(tonic))
		case rng.IntN(3) == 0:
			chord.Quality = pick(rng, music.Dominant7, music.Dominant7, music.Minor7, music.Major7)
		}
		pitches := guitarVoicing(chord, chord.Classes(), rng)
		if onUkulele {
			shapes := ukulele.Standard.Find(chord)
			pitches = ukulele.Standard.Pitches(pick(rng, shapes[0], pick(rng, shapes[:min(len(shapes), 3)]...)).Frets)
		}
		p.strum(chord, pitches, pattern, eighth, rng)
	}
	return p
}

// keyChords are a beginner's chords in C major.
var keyChords = []music.Chord{
	{Quality: music.Major}, {Root: 2, Quality: music.Minor}, {Root: 4, Quality: music.Minor},
	{Root: 5, Quality: music.Major}, {Root: 7, Quality: music.Major}, {Root: 7, Quality: music.Dominant7},
	{Root: 9, Quality: music.Minor},
}

// arrangeExercise plays an exercise on one instrument, or with a bass and a lead.
func (s *split) arrangeExercise(rng *rand.Rand) *piece {
	whole := randomExercise(rng, s.progressions, longBars)
	whole.controls = whole.pedals
	p := whole.cut(0, max(clipSeconds, whole.notes[0].End))
	augment.Dynamics{Noise: 10}.Apply(p.notes, rng)
	p.controls = append(p.controls, program(0, pick(rng, pianoPrograms, guitarPrograms, chordPrograms), rng),
		program(bassChannel, bassPrograms, rng), program(melodyChannel, leadPrograms, rng))
	return p
}

// arrangeNoHarmony plays drums alone, a tune alone or single notes, which have no chord.
func (s *split) arrangeNoHarmony(rng *rand.Rand) *piece {
	other := s.randomCut(rng)
	p := &piece{}
	p.rests = segments[bool]{{0, 2 * clipSeconds, true}}
	switch {
	case len(other.drums) > 0 && rng.IntN(2) == 0:
		p.drums = other.drums
	case rng.IntN(3) == 0:
		p.notes = randomTune(rng).notes
		p.controls = render.Sing(p.notes, 0, rng)
	default:
		for time := 0.5; time < clipSeconds/2; time += augment.Uniform(rng, 3, 5) {
			p.addNote(time, time+augment.LogUniform(rng, 0.2, 3), music.Pitch(28+rng.IntN(60)), 40+rng.IntN(80))
		}
		p.controls = []music.Event{program(0, pick(rng, chordPrograms, leadPrograms, bassPrograms), rng)}
	}
	return p
}

// singleSeconds is the time from one single chord to the next, in which a sound dies away.
const singleSeconds = 4

// singleChords plays some chords far apart, each for between two lengths of time. The first begins half a second in.
func singleChords(count int, shortest, longest float64, guitar bool, rng *rand.Rand) *piece {
	p := &piece{}
	for i := range count {
		chord, pitches := randomChord(rng)
		gap := pick(rng, 0, 0.003)
		switch {
		case guitar:
			chord.Bass = 0
			pitches, gap = guitarVoicing(chord, chord.Classes(), rng), augment.Uniform(rng, 0.003, 0.03)
		case rng.IntN(3) == 0:
			pitches = append([]music.Pitch{above(music.Pitch(33+rng.IntN(12)), chord.BassClass())}, pitches...)
		case chord.Classes().Len() == 3 && rng.IntN(2) == 0:
			pitches = pitches[:3]
		}
		start := 0.5 + float64(i)*singleSeconds
		end, velocity := start+augment.LogUniform(rng, shortest, longest), 45+rng.IntN(55)
		for j, pitch := range pitches {
			p.addNote(start+float64(j)*gap, end, pitch, velocity+rng.IntN(25))
		}
		p.chords = append(p.chords, segment[music.Chord]{start, end, chord})
	}
	return p
}
