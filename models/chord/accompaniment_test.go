package chord

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
)

// A performance is what a model made of a test file, in another key and tempo. Its chords and keys are moved back.
type performance struct {
	transcript
	live         bool
	key, lastKey music.Key
	scale        music.Scale
	shown        string // the names as they were shown, in the key that was played
	stretch      float64
}

// perform checks a file of testdata in twelve keys and three tempos, as a file and live.
// Half of the files keep their grid.
func perform(t *testing.T, m *Model, name string, check func(p *performance) (problem string)) {
	t.Helper()
	file, err := midifile.ReadFile("testdata/" + name + ".mid")
	if err != nil {
		t.Fatal(err)
	}
	for _, live := range []bool{false, true} {
		var problems []string
		for semitones := -5; semitones <= 6; semitones++ {
			p := &performance{live: live, stretch: []float64{1, 0.8, 1.3}[(semitones+6)%3]}
			played := &piece{notes: slices.Clone(file.Notes)}
			augment.Transpose(played.notes, semitones)
			augment.Timing{Stretch: p.stretch}.Apply(played.notes, nil)
			if semitones%2 == 0 {
				played.grid = &music.Grid{Tempos: slices.Clone(file.Grid.Tempos), Metres: file.Grid.Metres}
				played.grid.Tempos[0].QuarterSeconds *= p.stretch
			}
			session := played.play(m, live, p)
			keys, _ := session.MainKey()
			p.key, p.scale, p.shown = keys.Best(), session.MainScale(keys.Best()), p.names()
			if len(p.keys) > 0 {
				p.lastKey = p.keys[len(p.keys)-1].Best()
			}
			for _, tonic := range []*music.PitchClass{&p.key.Tonic, &p.lastKey.Tonic, &p.scale.Tonic} {
				*tonic = tonic.Add(-semitones)
			}
			// Live, the first keys of the first chord may make another, which is named until the next key.
			first := p.at(0.1)
			p.spans = slices.DeleteFunc(p.spans, func(s Span) bool { return s.Start < 0.1 && s.Chord != first })
			for i := range p.spans {
				span := &p.spans[i]
				span.Chord.Root, span.Key = span.Chord.Root.Add(-semitones), music.Key{}
				span.Scale.Tonic = span.Scale.Tonic.Add(-semitones)
			}
			if problem := check(p); problem != "" {
				problems = append(problems, fmt.Sprintf("%+d semitones: %s", semitones, problem))
			}
		}
		if len(problems) > 0 {
			t.Errorf("%s, live %v: %d wrong, such as %s", name, live, len(problems), problems[0])
		}
	}
}

// roots lists the roots, and the basses of slash chords, without repeats.
func (p *performance) roots() string {
	var roots []string
	for _, span := range p.spans {
		if c := span.Chord; c.Quality != music.NoChord {
			roots = append(roots, strings.TrimSuffix(c.Root.String()+"/"+c.BassClass().String(), "/"+c.Root.String()))
		}
	}
	return strings.Join(slices.Compact(roots), " ")
}

// inKey checks the main key and scale, and the local key at the end.
func (p *performance) inKey(key string, scales ...string) string {
	if p.key.String() != key || p.lastKey != p.key || len(scales) > 0 && !slices.Contains(scales, p.scale.Display()) {
		return fmt.Sprintf("in %v (%v), and at the end in %v; want %s %v", p.key, p.scale, p.lastKey, key, scales)
	}
	return ""
}

func differ(got, want string) string {
	if want = strings.TrimSpace(want); got != want {
		return fmt.Sprintf("got %q, want %q", got, want)
	}
	return ""
}

func TestAccompanimentsAndKeys(t *testing.T) {
	m := bundledModel(t)
	for name, check := range map[string]func(*performance) string{
		"walking_c9": func(p *performance) string { return differ(p.names(), "C9") },
		"blues_walk": func(p *performance) string {
			return differ(p.roots(), strings.Repeat("C F C G F C G ", 2)) +
				differ(fmt.Sprint(len(strings.Fields(p.names()))), "14") + p.inKey("C:maj", "C blues")
		},
		"stride": func(p *performance) string { return differ(p.names(), strings.Repeat("C6 A7 Dm7 G7 ", 2)) },
		"bass_then_voicing": func(p *performance) string {
			time := 6.1 * p.stretch
			if p.live {
				time = 6.6 * p.stretch // the voicing has come
			}
			return differ(p.roots(), "D G C A D G C A") + differ(p.at(time).Display(music.Key{}), "A7b9b13")
		},
		"shuffle56": func(p *performance) string { return differ(p.roots(), "A D A E D A E") + p.inKey("A:maj") },
		"power8ths": func(p *performance) string { return differ(p.names(), "E5 G5 A5 C5 D5 E5 G5 A5") },
		"cliche":    func(p *performance) string { return differ(p.roots(), "A A/Ab A/G A/F#") },
		"bluesblock": func(p *performance) string {
			for _, span := range p.spans {
				if span.Start > 11*p.stretch && span.Scale.Tonic != 0 {
					return fmt.Sprintf("in %v at %.1f s", span.Scale, span.Start)
				}
			}
			return p.inKey("C:maj", "C blues")
		},
		"creepkey": func(p *performance) string { return p.inKey("G:maj", "G major") },
		"dorian":   func(p *performance) string { return p.inKey("D:min", "D dorian") },
		"spelling-mixed": func(p *performance) string {
			if strings.Contains(p.shown, "#") && strings.Contains(p.shown, "b") {
				return "sharps and flats in " + p.shown
			}
			return p.inKey("F#:maj")
		},
		"spelling-leading": func(p *performance) string {
			// The leading note has the letter below the tonic's.
			names := strings.Fields(p.shown)
			tonic, leading := names[len(names)-1], names[len(names)-2]
			below := (leading[0]-'A'+1)%7 == tonic[0]-'A' || tonic == "G#m" // a symbol has no double sharp
			if !below || !strings.HasSuffix(leading, "dim7") {
				return leading + " leads to " + tonic
			}
			return p.inKey("F#:min")
		},
		"third": func(p *performance) string { return differ(Display(p.at(0.5), music.Key{}), "major third") },
	} {
		perform(t, m, name, check)
	}
}
