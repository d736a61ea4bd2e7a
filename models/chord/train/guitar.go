package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

var guitarStrings = [...]music.Pitch{40, 45, 50, 55, 59, 64}

// guitarVoicing returns the pitches of a chord in one position of the neck, from the bass upwards. Each string takes a
// note that is still missing if it can reach one.
func guitarVoicing(chord music.Chord, classes music.ClassSet, rng *rand.Rand) []music.Pitch {
	for {
		lowest := rng.IntN(3)
		bass := above(guitarStrings[lowest], chord.BassClass())
		position := max(int(bass-guitarStrings[lowest])-rng.IntN(3), 0)
		pitches, missing := []music.Pitch{bass}, classes&^music.Classes(bass.Class())
		for _, open := range guitarStrings[lowest+1:] {
			var reachable, wanted []music.Pitch
			for pitch := open + music.Pitch(position); pitch < open+music.Pitch(position)+4; pitch++ {
				if classes.Has(pitch.Class()) {
					reachable = append(reachable, pitch)
				}
				if missing.Has(pitch.Class()) {
					wanted = append(wanted, pitch)
				}
			}
			if len(wanted) > 0 {
				reachable = wanted
			}
			if len(reachable) > 0 && (len(wanted) > 0 || rng.IntN(5) > 0) {
				pitches = append(pitches, pick(rng, reachable...))
				missing &^= music.Classes(pitches[len(pitches)-1].Class())
			}
		}
		if classes.Len() > 3 {
			missing &^= music.Classes(chord.Root.Add(7))
		}
		if len(pitches) > 1 && (missing == 0 || rng.IntN(30) == 0) {
			return pitches
		}
	}
}

// A guitar pattern has a letter for each eighth: a stroke down or up, the bass, the other bass, the upper strings
// together, both bass and upper strings, a string by its number from the top, or nothing.
var guitarPatterns = slices.Concat(strumPatterns, []string{
	"b-c-o-c-", "b-dub-du", "a-c-oc-c", "a--coc-c", "a-a-a-a-", "a--a--a-", "a--a----", "-c-c-c-c", "b-c-c-",
	"b321o321", "b323b123", "b212o212", "a3o2b1o3", "b32123", "bo3b12o3",
})

// A guitarist accompanies chords in one style, on a guitar or a ukulele.
type guitarist struct {
	pattern               string
	eighth, legato, swing float64
	// The shares of the chords that get tensions, that come an eighth early, and that are approached by a semitone.
	tensionRate, pushRate, approachRate float64
	// The shares of the chords that are thinned to three or four notes of any kind, and of the triads that gain a
	// note or two of the key.
	thinRate, colourRate float64
	ukulele              bool
}

func randomGuitarist(rng *rand.Rand) guitarist {
	return guitarist{
		pattern: pick(rng, guitarPatterns...), eighth: augment.LogUniform(rng, 0.14, 0.4),
		legato: pick(rng, 1, 1, augment.Uniform(rng, 0.3, 1)), swing: pick(rng, 0, 0, 0.3),
		tensionRate: pick(rng, 0, 0.2, 0.7), pushRate: pick(rng, 0, 0, 0.5), approachRate: pick(rng, 0, 0, 0.3),
		thinRate: pick(rng, 0, 0.3, 0.9), ukulele: rng.IntN(8) == 0,
	}
}

func (g guitarist) voicing(chord music.Chord, key music.Key, rng *rand.Rand) []music.Pitch {
	classes := chord.Classes()
	if rng.Float64() < g.colourRate {
		classes |= colour(chord, key, rng)
	}
	if rng.Float64() < g.tensionRate {
		classes |= randomTensions(rng, chord.Quality).Add(int(chord.Root))
	}
	if classes.Has(chord.Root.Add(2)) && classes.Len() > 3 && rng.Float64() < g.thinRate/3 {
		classes &^= music.Classes(3, 4).Add(int(chord.Root)) // the ninth takes the place of the third
	}
	if g.ukulele {
		return closeVoicing(music.Pitch(60+rng.IntN(4)), classes)
	}
	pitches := guitarVoicing(chord, classes, rng)
	if rng.Float64() >= g.thinRate {
		return pitches
	}
	// The doubled notes and the fifth go first, and then any but the bass and the seventh.
	for size := 3 + rng.IntN(2); len(pitches) > size; {
		i := 1 + rng.IntN(len(pitches)-1)
		class := pitches[i].Class()
		doubled := slices.ContainsFunc(pitches[:i], func(p music.Pitch) bool { return p.Class() == class })
		seventh := chord.Classes().Has(class) && class.Above(chord.Root) >= 10
		if doubled || class == chord.Root.Add(7) || !seventh && rng.IntN(3) == 0 {
			pitches = slices.Delete(pitches, i, i+1)
		}
	}
	return pitches
}

// colour adds to a major or minor triad some of the key's second, sixth and seventh above its root.
func colour(chord music.Chord, key music.Key, rng *rand.Rand) (added music.ClassSet) {
	if chord.Quality != music.Major && chord.Quality != music.Minor {
		return 0
	}
	sixth := music.Classes(9)
	if chord.Quality == music.Minor && rng.IntN(4) > 0 {
		sixth = 0
	}
	second, seventh := music.Classes(2), music.Classes(10, 11)
	return pick(rng, second, sixth, seventh, seventh, second|seventh, second|sixth).Add(int(chord.Root)) &
		key.Scale().Classes()
}

// play returns the notes for some chords, on a channel.
func (g guitarist) play(l Labels, channel uint8, rng *rand.Rand) (notes []music.Note) {
	place := 0
	for _, c := range l.chords {
		key, _ := l.keys.at(c.start)
		if c.start > 1 && rng.Float64() < g.pushRate {
			c.start -= g.eighth
			place += len(g.pattern) - 1
		}
		for i := range notes {
			notes[i].End = max(min(notes[i].End, c.start), notes[i].Start+0.03)
		}
		count := max(int(math.Round((c.end-c.start)/g.eighth)), 1)
		eighth, pitches, first := (c.end-c.start)/float64(count), g.voicing(c.value, key, rng), len(notes)
		for i := range count {
			letter, time := g.pattern[place%len(g.pattern)], c.start+(float64(i)+g.swing*float64(place%2))*eighth
			place++
			if letter == '-' && i > 0 {
				continue
			}
			if i > 2 && rng.IntN(10) == 0 {
				pitches = g.voicing(c.value, key, rng)
			}
			struck := stroke(letter, c.value, pitches, rng)
			if i > 2 && i == count-1 && rng.Float64() < g.approachRate {
				struck = stroke(letter, c.value, g.voicing(c.value, key, rng), rng)
				step := pick(rng, -2, -1, 1, 2)
				for j := range struck {
					struck[j] = music.Pitch(int(struck[j]) + step)
				}
			}
			end, gap := c.end, pick(rng, 0.002, augment.Uniform(rng, 0.004, 0.02))
			if g.legato < 1 {
				end = min(end, time+2*g.legato*eighth)
			}
			for j, pitch := range struck {
				start := time + float64(j)*gap
				for k := first; k < len(notes); k++ {
					if notes[k].Pitch == pitch {
						notes[k].End = min(notes[k].End, start)
					}
				}
				notes = append(notes, music.Note{
					Start: start, End: max(end, start+0.05), Pitch: pitch, Channel: channel,
					Velocity: uint8(50 + rng.IntN(55)),
				})
			}
		}
	}
	return notes
}

// stroke returns the pitches that a letter of a pattern strikes, in order.
func stroke(letter byte, chord music.Chord, pitches []music.Pitch, rng *rand.Rand) []music.Pitch {
	upper := slices.Clone(pitches[max(len(pitches)-3-rng.IntN(2), 1):])
	switch letter {
	case 'u':
		slices.Reverse(upper)
		return upper
	case 'c':
		return upper
	case 'b':
		return []music.Pitch{pitches[0]}
	case 'o':
		if fifth := chord.Root.Add(7); chord.Classes().Has(fifth) {
			return []music.Pitch{above(max(pitches[0]-6, guitarStrings[0]), fifth)}
		}
		return []music.Pitch{pitches[1]}
	case 'a':
		return append(upper, pitches[0])
	case '1', '2', '3':
		return []music.Pitch{pitches[max(len(pitches)-int(letter-'0'), 0)]}
	}
	return slices.Clone(pitches)
}
