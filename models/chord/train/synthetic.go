package train

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

// A strumming pattern has a stroke down, a stroke up or nothing for each eighth of a bar.
var strumPatterns = []string{"d-d-d-d-", "d-du-udu", "d-dud-du", "dudududu", "d---d---", "d-------"}

func (p *piece) addNote(start, end float64, pitch music.Pitch, velocity int) {
	p.notes = append(p.notes, music.Note{Start: start, End: end, Pitch: pitch, Velocity: uint8(velocity)})
}

// strum adds a bar of a chord, and its label. The pitches are in the order of a stroke down.
func (p *piece) strum(chord music.Chord, pitches []music.Pitch, pattern string, eighth float64, rng *rand.Rand) {
	start := 1.0
	if len(p.chords) > 0 {
		start = p.chords[len(p.chords)-1].end
	}
	p.chords = append(p.chords, segment[music.Chord]{start, start + float64(len(pattern))*eighth, chord})
	for i, stroke := range pattern {
		if stroke == '-' {
			continue
		}
		rest := pattern[i+1:]
		time, length := start+float64(i)*eighth, float64(1+len(rest)-len(strings.TrimLeft(rest, "-")))*eighth
		order, velocity, gap := slices.Clone(pitches), 85, augment.Uniform(rng, 0.004, 0.018)
		if stroke == 'u' {
			slices.Reverse(order)
			velocity = 65
		}
		for j, pitch := range order {
			p.addNote(time+float64(j)*gap, time+length, pitch, velocity+rng.IntN(20))
		}
	}
}

func seededBy(name string) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), 1))
}

// ukuleleStrums returns a test piece for each strumming pattern. It has a bar of the major, minor and dominant seventh
// chords of every root, in their easiest fingerings. The seed sets their order and tempo.
func ukuleleStrums(seed string) (pieces []*piece) {
	rng := seededBy(seed)
	qualities := [...]music.Quality{music.Major, music.Minor, music.Dominant7}
	for _, pattern := range strumPatterns {
		p, eighth := &piece{}, augment.Uniform(rng, 0.22, 0.35)
		for _, i := range rng.Perm(12 * len(qualities)) {
			chord := music.Chord{Root: music.PitchClass(i % 12), Quality: qualities[i/12]}
			p.strum(chord, ukulele.Standard.Pitches(ukulele.Standard.Find(chord)[0].Frets), pattern, eighth, rng)
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// randomChord returns a chord and four of its notes in close position.
func randomChord(rng *rand.Rand) (music.Chord, []music.Pitch) {
	chord := music.Chord{Root: music.PitchClass(rng.IntN(12)), Quality: pick(rng, music.Major, music.Minor)}
	if rng.IntN(3) == 0 {
		chord.Quality = pick(rng, network.BasicQualities...)
	}
	bass := chord.Root
	if notes := chord.Notes(); rng.IntN(3) == 0 {
		bass = notes[rng.IntN(len(notes))]
	}
	var pitches []music.Pitch
	for pitch := music.Pitch(48+12*rng.IntN(2)) + music.Pitch(bass); len(pitches) < 4; pitch++ {
		if chord.Classes().Has(pitch.Class()) {
			pitches = append(pitches, pitch)
		}
	}
	if named, _ := music.NameClasses(chord.Classes(), bass); slices.Contains(network.BasicQualities, named.Quality) {
		return named, pitches
	}
	return chord.Over(bass), pitches
}
