package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/render"
)

const (
	renderedSeconds = 26
	renderedOnsets  = 260
	renderedCopies  = 2 // of each rendered passage, in different rooms
)

// A renderer renders passages of MIDI as sound.
type renderer struct {
	fonts        render.SoundFonts
	pieces       *sampler
	interference [][]float32 // voices and noises
	alone        float64     // the chance that a passage with bars becomes one player's accompaniment
}

// renderShare is sourceShare for rendering. Most recordings are of bands.
func (p *Piece) renderShare() float64 {
	switch kind := p.Item.Get("kind"); {
	case kind == "transcribed" || p.performed():
		return 2.6
	case kind == "rendered":
		return 0.7
	case p.listed:
		return 1.6
	}
	return 0.2
}

// render plays a random passage. Some are in free time, or become held chords, drums alone or an accompaniment.
func (r *renderer) render(ctx context.Context, rng *rand.Rand) ([]*Piece, error) {
	piece := r.pieces.piece(rng)
	s, programs := piece.draw(renderedOnsets, rng), piece.programs
	drums := slices.DeleteFunc(slices.Clone(s.notes), func(n music.Note) bool { return !n.Drum })
	switch choice := rng.Float64(); {
	case choice < 0.05:
		s.unmeasure(rng)
	case choice < 0.08:
		s.hold(rng)
	case r.alone > 0 && choice < 0.16 && len(drums) >= 48:
		s.notes = drums
	case choice > 1-r.alone && piece.listed && !piece.performed() && s.strum(rng):
		programs = [16]uint8(slices.Repeat([]uint8{strumPrograms[rng.IntN(len(strumPrograms))]}, 16))
	}
	from := s.notes[0].Start - 0.3*rng.Float64()
	notes, pedal := render.Excerpt(s.notes, s.pedal, from, from+renderedSeconds)
	s.moveMarks(func(time float64) float64 { return time - from })
	for i := range notes {
		notes[i].Track = 0 // humanise numbers them, and fluidsynth plays only so many tracks
	}
	notes, controls := arrange(notes, programs, rng)
	samples, err := r.fonts.Play(ctx, music.Events(notes, append(controls, pedal...)), rng)
	if err != nil {
		return nil, err
	}
	pieces := make([]*Piece, renderedCopies)
	for i := range pieces {
		mixed := slices.Clone(samples)
		if len(r.interference) > 0 && rng.IntN(3) == 0 {
			other := r.interference[rng.IntN(len(r.interference))]
			render.Mix(mixed, other[rng.IntN(len(other)/2+1):], augment.Uniform(rng, -22, -2))
		}
		pieces[i] = detectOnsets(piece.Item, render.Degrade(mixed, rng), s.beats)
		pieces[i].divisionKnown = s.knowsMetre
	}
	return pieces, nil
}

// hold turns a passage into a few chords that are held for seconds on end.
func (s *passage) hold(rng *rand.Rand) {
	var held []music.Note
	pitched := slices.DeleteFunc(slices.Clone(s.notes), func(n music.Note) bool { return n.Drum })
	for start := 0.0; start < renderedSeconds && len(pitched) > 0; {
		end, first := start+augment.LogUniform(rng, 3, 30), rng.IntN(len(pitched))
		for _, n := range pitched[first:min(first+1+rng.IntN(6), len(pitched))] {
			n.Start, n.End = start, end
			held = append(held, n)
		}
		start = end
	}
	if len(held) > 0 {
		s.notes, s.pedal, s.beats, s.free = held, nil, nil, true
	}
}

// The General MIDI programs that a lone part is played on: mostly keyboards and guitars.
var soloPrograms = []uint8{
	0, 0, 0, 0, 0, 1, 2, 4, 5, 6, 11, 16, 19, 21, 24, 24, 25, 25, 25, 26, 27, 29, 40, 42, 46, 48, 48, 52, 56, 65,
	71, 73, 81, 89, 105,
}

// arrange gives each channel an instrument and a volume, and sometimes has the melody sung.
func arrange(notes []music.Note, programs [16]uint8, rng *rand.Rand) ([]music.Note, []music.Event) {
	const volume, singer = 7, 15 // a controller and a channel
	var controls []music.Event
	if programs == [16]uint8{} {
		solo := soloPrograms[rng.IntN(len(soloPrograms))]
		for channel := range programs {
			programs[channel] = solo
		}
	}
	kits := []uint8{0, 0, 8, 16, 24, 25, 32, 40}
	for channel, program := range programs {
		switch {
		case channel == 9:
			program = kits[rng.IntN(len(kits))]
		case rng.IntN(4) == 0 && programs[0] != programs[singer]:
			program = program&^7 + uint8(rng.IntN(8)) // of the same family
		}
		controls = append(controls, music.Event{Kind: music.Program, Channel: uint8(channel), Number: program},
			music.Event{Kind: music.Control, Channel: uint8(channel), Number: volume, Value: uint8(70 + rng.IntN(58))})
	}
	if rng.IntN(3) > 0 {
		return notes, controls
	}
	line := augment.MelodyOnly(music.Events(notes, nil), augment.Uniform(rng, 0.8, 1), 2)
	if len(line) == len(notes) {
		notes = nil
	}
	notes = slices.DeleteFunc(notes, func(n music.Note) bool { return n.Channel == singer })
	for i := range line {
		n := &line[i]
		n.Channel, n.Velocity = singer, uint8(80+rng.IntN(40))
		n.Start = min(max(n.Start+0.02*rng.NormFloat64(), 0), n.End-0.01)
	}
	return append(notes, line...), append(controls, render.Sing(line, singer, rng)...)
}
