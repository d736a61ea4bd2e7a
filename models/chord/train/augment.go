package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
)

// augment changes the excerpt's tempo, key, pedalling, parts and grid, and may add noise to its
// timing and velocities. Scores get more of this than performances do.
func (p *piece) augment(rng *rand.Rand) {
	p.stretch, p.transposition = math.Exp(augment.Uniform(rng, -0.25, 0.25)), rng.IntN(11)-5
	switch draw := rng.Float64(); {
	case p.fromScore:
		p.stretch = math.Exp(augment.Uniform(rng, -0.7, 0.5))
		if draw < 0.6 {
			p.addPedal(rng)
		}
	case draw < 0.15:
		p.pedals = nil
	}
	if draw := rng.Float64(); draw < 0.12 {
		p.dropTracks(p.notes[rng.IntN(len(p.notes))].Track, draw < 0.06)
	}
	if rng.Float64() < powerShare && len(p.melody) > 0 && p.mostlyTriads() {
		p.makePowerChords()
	}
	if rng.IntN(3) == 0 {
		p.changeParts(rng)
	}
	timing, dynamics := augment.Timing{Stretch: p.stretch}, augment.Dynamics{}
	if rng.Float64() < 0.3 || p.fromScore && rng.Float64() < 0.6 {
		noise := augment.Uniform(rng, 0.2, 1)
		timing.Jitter, timing.ArticulationNoise, dynamics.Noise = 0.014*noise, 0.25*noise, 10*noise
		timing.Articulation = math.Log(augment.Uniform(rng, 0.6, 1.1))
	}
	if rng.Float64() < 0.1 {
		dynamics = augment.Dynamics{Flat: true}
	}
	timing.Apply(p.notes, rng)
	dynamics.Apply(p.notes, rng)
	augment.Transpose(p.notes, p.transposition)
	augment.Timing{Stretch: p.stretch}.Apply(p.drums, rng)
	p.changeGrid(rng)
	p.changeChannels(rng)
	augment.StretchEvents(p.pedals, p.stretch)
}

// dropTracks keeps one track alone, or all the others, unless that leaves nothing.
func (p *piece) dropTracks(track uint16, alone bool) {
	unwanted := func(n music.Note) bool { return (n.Track == track) != alone }
	if slices.ContainsFunc(p.notes, func(n music.Note) bool { return !unwanted(n) }) {
		p.notes = slices.DeleteFunc(p.notes, unwanted)
	}
}

// addPedal pedals a score as a pianist might: changing just after most new chords and some other low notes.
func (p *piece) addPedal(rng *rand.Rand) {
	downRate, bassRate := augment.Uniform(rng, 0.2, 0.9), augment.Uniform(rng, 0.1, 0.7)
	var chord music.Chord
	last := math.Inf(-1)
	for _, n := range p.notes {
		now, _ := p.chords.at(n.Start + inputs.NoteStepSeconds)
		onChord := now != chord && rng.Float64() < 0.85
		changes := onChord || n.Pitch < 60 && n.Start-last > 0.4 && rng.Float64() < bassRate
		chord = now
		if !changes || n.Start-last < 0.25 {
			continue
		}
		last = n.Start
		up := n.Start + augment.Uniform(rng, -0.05, 0.08)
		p.pedals = append(p.pedals, pedal(up, false))
		if rng.Float64() < downRate {
			p.pedals = append(p.pedals, pedal(up+augment.Uniform(rng, 0.05, 0.12), true))
		}
	}
}

func pedal(time float64, down bool) music.Event {
	e := music.Event{Time: max(time, 0), Kind: music.Control, Number: music.Sustain}
	if down {
		e.Value = 127
	}
	return e
}

// changeChannels may put all the notes on one channel, as from a keyboard, or each on the next, as MPE does. It may
// drop the drums.
func (p *piece) changeChannels(rng *rand.Rand) {
	const mergedShare = 0.4
	draw := rng.Float64()
	if draw < mergedShare || rng.IntN(5) == 0 {
		p.drums = nil
	}
	if draw >= mergedShare {
		return
	}
	channels := 1
	if draw < 0.04 && len(p.pedals) == 0 {
		channels = 8
	}
	for i := range p.notes {
		p.notes[i].Channel = uint8(i % channels)
	}
	for i := range p.pedals {
		p.pedals[i].Channel = 0
	}
}

// changeGrid stretches the file's grid with the notes. It may remove it, or move its bar lines, as an unmarked upbeat
// does.
func (p *piece) changeGrid(rng *rand.Rand) {
	if rng.IntN(4) == 0 {
		p.grid = music.Grid{}
	}
	p.grid = music.Grid{Tempos: slices.Clone(p.grid.Tempos), Metres: slices.Clone(p.grid.Metres)}
	for i := range p.grid.Tempos {
		p.grid.Tempos[i].Time *= p.stretch
		p.grid.Tempos[i].QuarterSeconds *= p.stretch
	}
	for i := range p.grid.Metres {
		p.grid.Metres[i].Time *= p.stretch
	}
	if len(p.grid.Metres) > 0 && rng.IntN(10) == 0 {
		metre := p.grid.Metres[len(p.grid.Metres)-1]
		metre.Quarter = float64(1 + rng.IntN(3))
		metre.Time = metre.Quarter * p.grid.Tempos[0].QuarterSeconds
		p.grid.Metres = []music.Metre{metre}
	}
}

// changeParts gives each channel of a band another articulation and loudness, and may move it by an octave or thin it
// out. Rendered accompaniments have few patterns, which the network would otherwise learn by heart.
func (p *piece) changeParts(rng *rand.Rand) {
	var parts [16][]music.Note
	for _, n := range p.notes {
		parts[n.Channel&15] = append(parts[n.Channel&15], n)
	}
	if len(parts[p.notes[0].Channel&15]) == len(p.notes) {
		return
	}
	p.notes = p.notes[:0]
	for _, notes := range parts {
		if len(notes) == 0 {
			continue
		}
		switch lowest := slices.MinFunc(notes, func(a, b music.Note) int { return cmp.Compare(a.Pitch, b.Pitch) }); {
		case lowest.Pitch >= 60:
			augment.Transpose(notes, pick(rng, -12, 0))
		case lowest.Pitch >= 45:
			augment.Transpose(notes, pick(rng, 0, 0, 12))
		}
		augment.Timing{Articulation: augment.Uniform(rng, -0.7, 0.15)}.Apply(notes, rng)
		augment.Dynamics{Offset: augment.Uniform(rng, -20, 20)}.Apply(notes, rng)
		p.notes = append(p.notes, augment.DropNotes(notes, pick(rng, 0, 0, 0.1, 0.25), rng)...)
	}
	music.SortNotes(p.notes)
}

// powerShare is the share of the rock and pop songs with a known melody that are played in power chords.
const powerShare = 0.16

// mostlyTriads tells rock and pop from jazz, where a bare fifth is a thin voicing of a fuller chord.
func (p *piece) mostlyTriads() bool {
	balance := 0
	for _, c := range p.chords {
		balance += 7 - 2*c.value.Quality.Intervals().Len()
	}
	return balance > 0
}

// makePowerChords moves each note of the accompaniment to the nearest root or fifth, and leaves the melody its thirds.
func (p *piece) makePowerChords() {
	for i, n := range p.notes {
		if c, found := p.chords.at(n.Start + inputs.NoteStepSeconds); found && !slices.Contains(p.melody, n.Track) {
			down, up := stepIn(power(c).Classes(), n.Pitch+1, -1), stepIn(power(c).Classes(), n.Pitch-1, 1)
			p.notes[i].Pitch = down
			if up-n.Pitch < n.Pitch-down {
				p.notes[i].Pitch = up
			}
		}
	}
	p.chords = slices.Clone(p.chords)
	for i := range p.chords {
		p.chords[i].value = power(p.chords[i].value)
	}
}

func power(c music.Chord) music.Chord { return music.Chord{Root: c.Root, Quality: music.Power} }
