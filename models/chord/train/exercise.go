package train

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
)

// randomExercise makes up music of a kind that the data sets lack: what a player tries at a keyboard. An
// accompaniment has at most so many bars. The shorter it is, the likelier are chords by themselves.
func randomExercise(rng *rand.Rand, songs []Progression, bars int) *piece {
	var p *piece
	switch draw := rng.Float64() * float64(bars+4); {
	case draw < 0.6:
		p = brokenChords(rng, 6*bars)
	case draw < 2.8:
		p = blockChords(rng, pick(rng, 3, 12, 5*bars))
	case draw < 4:
		p = lineCliches(rng)
	default:
		p = accompany(rng, randomBars(rng, songs, bars))
	}
	if len(p.notes) == 0 { // the bars had no chords
		return randomExercise(rng, songs, bars)
	}
	if len(p.grid.Tempos) == 0 && len(p.chords) > 0 && rng.IntN(4) > 0 {
		p.gridOnChords(pick(rng, 1.0, 2, 4, 4))
	}
	slices.SortStableFunc(p.notes, func(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) })
	return p
}

// gridOnChords gives a piece a grid in 4/4, in which each chord has so many beats.
func (p *piece) gridOnChords(beats float64) {
	p.grid.Tempos = []music.Tempo{{QuarterSeconds: p.chords[0].start}}
	p.grid.Metres = []music.Metre{{Time: p.chords[0].start, Quarter: 1, Beats: 4, Unit: 4}}
	for i, c := range p.chords {
		tempo := music.Tempo{Time: c.start, Quarter: 1 + float64(i)*beats, QuarterSeconds: (c.end - c.start) / beats}
		if c.end > c.start {
			p.grid.Tempos = append(p.grid.Tempos, tempo)
		}
	}
}

func (p *piece) setTexture(texture network.Texture) {
	p.textures = segments[network.Texture]{{0, p.end() + 3, texture}}
}

func (p *piece) addNotes(start, end float64, pitches []music.Pitch) {
	for _, pitch := range pitches {
		p.addNote(start, end, pitch, 80)
	}
}

// above returns the first pitch of a class from some pitch upwards.
func above(lowest music.Pitch, class music.PitchClass) music.Pitch {
	return lowest + music.Pitch(class.Above(lowest.Class()))
}

// closeVoicing returns each class once, in the octave from some pitch upwards.
func closeVoicing(lowest music.Pitch, classes music.ClassSet) (pitches []music.Pitch) {
	for class := range classes.All() {
		pitches = append(pitches, above(lowest, class))
	}
	slices.Sort(pitches)
	return pitches
}

// brokenChords plays block and broken chords in any order, for about count notes.
func brokenChords(rng *rand.Rand, count int) *piece {
	p := &piece{}
	pace, legato, pedalled := augment.Uniform(rng, 0.12, 0.5), augment.Uniform(rng, 0.6, 1.2), rng.IntN(3) == 0
	for time := 1.0; len(p.notes) < count; {
		chord, pitches := randomChord(rng)
		start := time
		if rng.IntN(3) == 0 {
			p.addNotes(time, time+3*pace*legato, pitches)
			time += 3 * pace
		}
		// Upwards, up and down, or as an Alberti bass.
		pattern := pick(rng, []int{0, 1, 2, 3}, []int{0, 1, 2, 3, 2, 1}, []int{0, 2, 1, 3})
		for i := range len(pattern) * rng.IntN(4) {
			p.addNote(time, time+pace*legato, pitches[pattern[i%len(pattern)]], 80)
			time += pace
		}
		p.chords = append(p.chords, segment[music.Chord]{start, time, chord})
		if pedalled {
			p.pedals = append(p.pedals, pedal(start, false), pedal(start+0.05, true))
		}
	}
	p.setTexture(network.Held)
	return p
}

// blockChords plays so many chords of any quality and inversion in any order: together, uneven or rolled. Some are
// only two notes.
func blockChords(rng *rand.Rand, count int) *piece {
	p := &piece{}
	every, held := augment.LogUniform(rng, 0.15, 4), augment.Uniform(rng, 0.2, 1.02)
	apart := min(pick(rng, 0, 0.01), every*held/6)
	if rng.IntN(3) == 0 {
		apart, held = augment.LogUniform(rng, 0.03, 0.3), augment.Uniform(rng, 0.8, 1)
		every = max(every, 9*apart)
	}
	pairRate := pick(rng, 0, 0, 0, 0.1, 0.8)
	var chord music.Chord
	pedalling, spread, even := rng.IntN(6), rng.IntN(2) == 0, rng.IntN(2) == 0
	if pedalling < 2 {
		p.pedals = append(p.pedals, pedal(0, true))
	}
	time := 1.0
	for range count {
		if chord.Quality == music.NoChord || rng.IntN(6) > 0 { // or else another voicing of the last chord
			chord = music.Chord{Root: music.PitchClass(rng.IntN(12)), Quality: pick(rng, noteVocabulary.Qualities...)}
		}
		classes := chord.Classes()
		if rng.IntN(3) == 0 {
			classes |= randomTensions(rng, chord.Quality).Add(int(chord.Root))
		}
		if rng.Float64() < pairRate {
			classes = music.Classes(chord.Root, chord.Root.Add(1+rng.IntN(11)))
		}
		bass := pick(rng, chord.Root, pick(rng, slices.Collect(classes.All())...))
		pitches := closeVoicing(above(music.Pitch(45+rng.IntN(20)), bass), classes)
		if spread {
			pitches = append(closeVoicing(music.Pitch(53+rng.IntN(10)), classes), above(38, bass))
			slices.Sort(pitches)
		}
		if rng.IntN(2) == 0 {
			rng.Shuffle(len(pitches), func(i, j int) { pitches[i], pitches[j] = pitches[j], pitches[i] })
		}
		length := every
		if !even {
			length *= augment.Uniform(rng, 1, 2)
		}
		for i, pitch := range pitches {
			p.addNote(time+float64(i)*apart, time+length*held, pitch, 80)
		}
		if pedalling == 0 {
			p.pedals = append(p.pedals, pedal(time+0.03, false), pedal(time+0.15, true))
		}
		if name, found := music.NameClasses(classes, bass); found {
			p.chords = append(p.chords, segment[music.Chord]{time, time + length, name})
		}
		time += length
	}
	p.setTexture(network.Held)
	return p
}

// randomTensions returns some ninths, elevenths and thirteenths that suit a quality, as intervals.
func randomTensions(rng *rand.Rand, quality music.Quality) music.ClassSet {
	of := music.Classes
	switch quality {
	case music.Dominant7:
		return pick(rng, of(2), of(2), of(2), of(9), of(2, 9), of(2, 9), of(1), of(3), of(1, 8), of(3, 8), of(2, 6, 9))
	case music.Major7:
		return pick(rng, of(2), of(2), of(2, 9), of(6), of(2, 6))
	case music.Minor7:
		return pick(rng, of(2), of(2), of(5), of(2, 5))
	case music.Major, music.Minor, music.Major6, music.Minor6, music.MinorMajor7, music.Dominant7Sus4:
		return of(2)
	}
	return 0
}

// lineCliches plays triads under which the bass falls by semitones from the root, while the other notes are held or
// struck again. The root stays.
func lineCliches(rng *rand.Rand) *piece {
	p := &piece{}
	time, length := 1.0, augment.LogUniform(rng, 0.6, 3.5)
	held, strikes, withRoot := rng.IntN(2) == 0, pick(rng, 1, 1, 2, 4), rng.IntN(2) == 0
	for range 1 + rng.IntN(3) {
		root := music.PitchClass(rng.IntN(12))
		line := []music.Quality{music.Minor, music.MinorMajor7, music.Minor7, music.Minor6}
		if rng.IntN(4) == 0 {
			line = []music.Quality{music.Major, music.Major7, music.Dominant7}
		}
		bass, upper := above(music.Pitch(36+rng.IntN(25)), root), line[0].Intervals()
		if !withRoot {
			upper &^= music.Classes(0)
		}
		pitches := closeVoicing(max(bass+1, music.Pitch(50+rng.IntN(14))), upper.Add(int(root)))
		if held {
			p.addNotes(time, time+length*(float64(len(line))-pick(rng, 0, 0.05)), pitches)
		}
		for i, quality := range line {
			pitch := bass - music.Pitch(i)
			p.addNote(time, time+length*pick(rng, 1, augment.Uniform(rng, 0.85, 1)), pitch, 80)
			for j := 0; j < strikes && !held; j++ {
				each := length / float64(strikes)
				p.addNotes(time+each*float64(j), time+each*(float64(j)+0.95), pitches)
			}
			chord := music.Chord{Root: root, Quality: quality}.Over(pitch.Class())
			p.chords = append(p.chords, segment[music.Chord]{time, time + length, chord})
			texture := network.Comping
			if i == 0 {
				texture = network.Held
			}
			p.textures = append(p.textures, segment[network.Texture]{time, time + length, texture})
			time += length
		}
	}
	return p
}

// randomTune plays a bar or two of a melody alone, with no labels.
func randomTune(rng *rand.Rand) *piece {
	p, scale := &piece{}, music.Key{Tonic: music.PitchClass(rng.IntN(12))}.Scale().Classes()
	pitch, pace, direction := music.Pitch(55+rng.IntN(20)), augment.LogUniform(rng, 0.12, 0.6), pick(rng, -1, 1)
	for i := range 4 + rng.IntN(8) {
		pitch = stepIn(scale, pitch, pick(rng, direction, direction, -direction))
		p.addNote(1+float64(i)*pace, 1+(float64(i)+0.9)*pace, pitch, 80)
	}
	return p
}
