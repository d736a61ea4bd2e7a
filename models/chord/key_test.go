package chord

import (
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

func TestTheKeyOfShortPlainMusic(t *testing.T) {
	type chords = [][]music.Pitch
	tune := func(pitches ...music.Pitch) (notes chords) {
		for i := range pitches {
			notes = append(notes, pitches[i:i+1])
		}
		return notes
	}
	m := bundledModel(t)
	for name, test := range map[string]struct {
		played chords // from the tonic
		minor  bool
	}{
		"major scale":    {played: tune(0, 2, 4, 5, 7, 9, 11, 12)},
		"harmonic minor": {played: tune(0, 2, 3, 5, 7, 8, 11, 12), minor: true},
		"Twinkle":        {played: tune(0, 0, 7, 7, 9, 9, 7, 7, 5, 5, 4, 4, 2, 2, 0)},
		"I":              {played: chords{{0, 4, 7}}},
		"I IV I":         {played: chords{{0, 4, 7}, {0, 5, 9}, {0, 4, 7}}},
		"ii V7 I":        {played: chords{{2, 5, 9}, {7, 11, 14, 17}, {0, 4, 7}}},
		"i iv V i":       {played: chords{{0, 3, 7}, {5, 8, 12}, {7, 11, 14}, {0, 3, 7}}, minor: true},
	} {
		for tonic := music.Pitch(55); tonic < 67; tonic++ {
			p := &piece{}
			for i, pitches := range test.played {
				for _, pitch := range pitches {
					p.press(float64(i)/2, 0, float64(i)/2+0.45, tonic+pitch)
				}
			}
			session := p.play(m, false, &transcript{})
			if keys, _ := session.MainKey(); keys.Best() != (music.Key{Tonic: tonic.Class(), Minor: test.minor}) {
				t.Errorf("%s on %v: got %v", name, tonic, keys.Best())
			}
		}
	}
}

func TestTheKeyOfAChordSequence(t *testing.T) {
	m := bundledModel(t)
	for symbols, want := range map[string]string{
		"C7 C7 C7 C7 F7 F7 C7 C7 G7 F7 C7 G7": "C:maj",
		"G B C Cm":                            "G:maj",
		"Dm7 G7 Dm7 G7 Dm7 G7 Dm7 G7":         "D:min",
		"D C G D":                             "D:maj",
		"Dm7 G7 Cmaj7":                        "C:maj",
		"Bm7b5 E7 Am":                         "A:min",
		"C G Am F":                            "C:maj",
		"Am G F E":                            "A:min",
		"Am Dm E7 Am":                         "A:min",
	} {
		for semitones := range 12 {
			var chords []TimedChord
			for symbol := range strings.FieldsSeq(symbols) {
				chord, _ := music.ParseChord(symbol)
				chord.Root = chord.Root.Add(semitones)
				chords = append(chords, TimedChord{chord, 4})
			}
			keys, found := m.KeyOfChords(chords)
			key := keys.Best()
			key.Tonic = key.Tonic.Add(-semitones)
			if !found || key.String() != want {
				t.Errorf("%s, %d semitones higher: got %v, want %s", symbols, semitones, key, want)
				break
			}
		}
	}
	if _, found := m.KeyOfChords([]TimedChord{{Length: 4}}); found {
		t.Error("no chord has a key")
	}
}

func TestScalesAreToldByTheirNotes(t *testing.T) {
	for mode := range music.Mode(music.ModeCount) {
		if mode == music.Locrian {
			continue // its tonic chord makes no key
		}
		var h classHistogram
		scale := music.Scale{Tonic: 2, Mode: mode}
		h.add(scale.Classes(), 1)
		if got := h.scale(scale.Key()); got != scale {
			t.Errorf("got %v, want %v", got, scale)
		}
	}
}
