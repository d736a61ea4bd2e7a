package music

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) Chord {
	t.Helper()
	chord, err := ParseChord(text)
	if err != nil {
		t.Fatal(err)
	}
	return chord
}

func TestParseChord(t *testing.T) {
	for label, forms := range map[string]string{
		"Bb:min7":               "Bbm7|bbm7|B♭-7|A#min7|Bb minor 7| Bbmi7 |BbMIN7|Bb:min7",
		"B:min7":                "bm7",
		"F#:hdim7":              "F#m7b5|Gbø|F♯m7(♭5)|F#-7-5",
		"C:maj7":                "CM7|CMaj7|CΔ|C△7|Cma7|CMAJ7",
		"C:maj7/3":              "Cmaj7/E|cmaj7/e",
		"C:maj6(9)":             "C6/9|C69|C6add9",
		"C:maj6(9)/3":           "C6/9/E",
		"C:minmaj7":             "CmM7|Cm(maj7)|Cmmaj7|C-Δ7",
		"C:aug":                 "C+|Caugmented",
		"C:aug(b7)":             "C+7|C7+|C7#5|C7+5",
		"C:dim7/bb7":            "C°7/A|C:dim7/6",
		"C:maj":                 "C|c|CM|C major|B#|C:(1,3,5)",
		"C:maj/b7":              "C/Bb|C/b7",
		"C:9":                   "C:7(9)|C7(9)|C7/9",
		"C:maj(9)":              "Cadd9|C:maj(9)",
		"A:min7/b3":             "Am7/C",
		"D:7(#9)":               "D7#9|D7(+9)|D7+9",
		"E:maj(*5,b5)":          "E(b5)|E-5",
		"C:minmaj7(9)":          "Cm(maj9)|Cm9(maj7)|Cm9maj7",
		"G:sus4(b7,9)/b7":       "G9sus/F",
		"N":                     "N|n.c.",
		"C:maj7(#11)":           "Cmaj7#11|CΔ#11|Cmaj7(+11)|C7M(#11)",
		"C:7(*5,b9,#9,#11,b13)": "C7alt|Calt7|Calt",
		"C:7(b13)":              "C7b13|C7(b13)|C7-13",
		"C:sus4(b7,9,13)":       "C13sus4|C13sus",
		"C:sus4(b7)":            "C7sus4|Csus7|C7/4|C7(4)",
		"G:maj(4)":              "Gadd4|G(add4)",
		"D:sus2(b7)":            "D7sus2",
		"C:maj9":                "C7M(9)|CM9|Cmaj7/9",
		"C:7(b9,#11)":           "C7(b9,#11)|C7#11b9|C7(9-/11+)",
		"C:9(#11,13)":           "C13#11",
		"C:7(*3)":               "C7no3|C7(omit 3)",
		"C:maj(11)":             "Cadd11",
		"B:7":                   "H7|B7",
		"F#:maj":                "Fis|Ges|Fis-Dur",
		"Eb:maj":                "Es|Dis",
		"Ab:min":                "Asm|gis-moll",
		"E:sus4":                "Esus|Esus4",
		"Eb:sus2":               "Essus2",
	} {
		for form := range strings.SplitSeq(forms, "|") {
			if got, err := ParseChord(form); err != nil || got.String() != label {
				t.Errorf("%q: got %v (%v), want %s", form, got, err, label)
			}
		}
	}
	for _, text := range []string{"", "X", "Cfoo", "C/", "C/J", "C:maj(99)",
		"0003", "é", "C(", "C77", "Cmm", "C//E", "Cadd", "C:", "Face"} {
		if got, err := ParseChord(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}

// someQualities returns the common qualities, and a seeded sample of any others.
func someQualities(others int) []Quality {
	qualities, rng := slices.Clone(CommonQualities[:]), rand.New(rand.NewPCG(1, 1))
	for range others {
		qualities = append(qualities, (Quality(rng.Uint32()&rng.Uint32())>>8 | unison).normal())
	}
	return qualities
}

func TestEveryChordReadsBack(t *testing.T) {
	const degree = `(b*|#*)([1-9]|1[0-3])`
	harte := regexp.MustCompile(`^[A-G][b#]?:(maj|min|dim|aug|1|5|sus2|sus4|maj6|min6|7|maj7|min7|dim7|` +
		`hdim7|minmaj7|9|maj9|min9|11|min11|13|maj13|min13)` +
		`(\(\*?` + degree + `(,\*?` + degree + `)*\))?(/` + degree + `)?$`)
	for _, quality := range someQualities(100) {
		for i := range 144 {
			chord := Chord{PitchClass(i / 12), quality, uint8(i % 12)}
			if !harte.MatchString(chord.String()) {
				t.Errorf("%s is not a Harte label", chord)
			}
			for _, text := range []string{chord.String(), chord.Display(KeyAt(i * 7 % KeyCount))} {
				if got := mustParse(t, text); got != chord {
					t.Errorf("%s reads back as %s, not %s", text, got, chord)
				}
			}
		}
	}
}

func TestSpelling(t *testing.T) {
	for _, c := range []struct {
		key                  Key
		name, display, notes string
	}{
		{Key{}, "C major", "Db", "Db F Ab"},
		{Key{}, "C major", "G#dim7", "G# B D F"},
		{Key{}, "C major", "Cdim7", "C Eb Gb Bbb"},
		{Key{9, true}, "A minor", "E7/G#", "E G# B D"},
		{Key{6, true}, "F# minor", "C#", "C# E# G#"},
		{Key{1, false}, "Db major", "Gbmaj7", "Gb Bb Db F"},
		{Key{11, false}, "B major", "D#m", "D# F# A#"},
		{Key{3, true}, "Eb minor", "Cb", "Cb Eb Gb"},
		{Key{3, true}, "Eb minor", "Bm", "B D F#"},
		{Key{8, true}, "G# minor", "D#7/G", "D# F## A# C#"},
		{Key{8, false}, "Ab major", "E", "E G# B"},
		{Key{6, true}, "F# minor", "E#dim7", "E# G# B D"},
		{Key{6, true}, "F# minor", "C#7/E#", "C# E# G# B"},
		{Key{1, false}, "Db major", "Gbm", "Gb Bbb Db"},
		{Key{}, "C major", "Fmaj7b5/B", "F A Cb E"},
		{Key{}, "C major", "Bb(b5)/E", "Bb D Fb"},
		{Key{}, "C major", "Eb/Ab", "Eb G Bb"},
		{Key{}, "C major", "C/F#", "C E G"},
		{Key{3, true}, "Eb minor", "Abm/Cb", "Ab Cb Eb"},
	} {
		chord := mustParse(t, c.display)
		var notes []string
		for _, note := range chord.Notes() {
			notes = append(notes, chord.Spell(note, c.key))
		}
		if c.key.Display() != c.name || chord.Display(c.key) != c.display || strings.Join(notes, " ") != c.notes {
			t.Errorf("got %s in %s with %v, want %+v", chord.Display(c.key), c.key.Display(), notes, c)
		}
	}
}

func TestRootsFollowTheScaleDegreesInEveryKey(t *testing.T) {
	const letters = "CDEFGAB"
	for index := range KeyCount {
		key, numerals := KeyAt(index), "I ii iii IV V7 vi viio7"
		if key.Minor {
			numerals = "i iiø7 III iv V7 VI viio7"
		}
		tonic, all := strings.IndexByte(letters, key.Display()[0]), ""
		for step, numeral := range strings.Fields(numerals) {
			chord, _ := key.Scale().ParseNumeral(numeral)
			root := chord.Spell(chord.Root, key)
			doubleSharp := key == Key{8, true} && step == 6 // F## is written G
			if root[0] != letters[(tonic+step)%7] && !doubleSharp || !strings.HasPrefix(chord.Display(key), root) {
				t.Errorf("%s in %s is %s", numeral, key.Display(), chord.Display(key))
			}
			all += root
		}
		if !key.Minor && strings.Contains(all, "#") && strings.Contains(all, "b") {
			t.Errorf("%s mixes sharps and flats: %s", key.Display(), all)
		}
	}
}

func TestABassHasAnEverydayName(t *testing.T) {
	odd := regexp.MustCompile(`/(Fb|Cb|.bb|.##)$`)
	for _, quality := range someQualities(20) {
		for i := range 144 * KeyCount {
			key, chord := KeyAt(i/144), Chord{PitchClass(i % 12), quality, uint8(i / 12 % 12)}
			symbol := chord.Display(key)
			if odd.MatchString(symbol) && (key != Key{3, true} || !strings.HasSuffix(symbol, "/Cb")) {
				t.Fatalf("%s in %s", symbol, key.Display())
			}
		}
	}
}

func TestAPitchHasTheOctaveOfItsLetter(t *testing.T) {
	for _, c := range []struct {
		key   Key
		pitch Pitch
		want  string
	}{{Key{9, true}, 68, "G#4"}, {Key{3, true}, 59, "Cb4"}, {Key{6, false}, 65, "E#4"}, {Key{}, 0, "C-1"}} {
		if got := c.key.SpellPitch(c.pitch); got != c.want {
			t.Errorf("%d in %s is %s, want %s", c.pitch, c.key, got, c.want)
		}
	}
}

// stack holds the notes an octave apart, the first in the bass.
func stack(notes ...PitchClass) (held PitchSet) {
	for i, note := range notes {
		held.Put(Pitch(12*(i+2)) + Pitch(note))
	}
	return held
}

func TestNameChord(t *testing.T) {
	for played, want := range map[string]string{
		"E A C": "Am/E", "C E A": "Am/C", "C E G A": "C6", "A C E G": "Am7", "E G A C": "Am7/E",
		"D F A B": "Dm6", "F B D A": "Bm7b5/F", "C E Bb": "C7", "C E B": "Cmaj7", "C E Bb D": "C9",
		"C F G": "Csus4", "F G C": "Fsus2", "G C F": "Csus4/G", "E G# C": "Eaug", "D F Ab B": "Ddim7",
		"C E G D": "Cadd9", "C Eb G Bb D": "Cm9", "C E G A D": "C6/9", "G F B E": "G13", "F# C E G": "C/F#",
		"C G": "C5", "C E": "N.C.", "C C# D": "N.C.", "": "N.C.",
	} {
		var notes []PitchClass
		for name := range strings.FieldsSeq(played) {
			note, _, _ := CutNote(name)
			notes = append(notes, note)
		}
		if got, ok := NameChord(stack(notes...)); got.Display(Key{}) != want || ok != (want != "N.C.") {
			t.Errorf("%s: got %s, want %s", played, got.Display(Key{}), want)
		}
	}
}

func TestEveryTriadAndSeventhInEveryInversion(t *testing.T) {
	// These inversions are another chord in root position.
	renamed := map[Chord]Quality{
		{0, Minor7, 3}: Major6, {0, HalfDiminished7, 3}: Minor6, {0, Sus4, 5}: Sus2, {0, Sus2, 7}: Sus4,
		{0, Dominant7Sus4, 5}: Sus4 | ninth, {0, Dominant7Sus4, 10}: Sus2 | sixth,
		{0, Dominant7Sus4, 7}: Minor9 | eleventh,
		{0, Augmented, 4}:     Augmented, {0, Augmented, 8}: Augmented,
		{0, Diminished7, 3}: Diminished7, {0, Diminished7, 6}: Diminished7, {0, Diminished7, 9}: Diminished7,
	}
	for _, quality := range CommonQualities[:14] {
		for root := range PitchClass(12) {
			chord := Chord{Root: root, Quality: quality}
			for _, bass := range chord.Notes() {
				want := chord.Over(bass)
				if other, ok := renamed[Chord{0, quality, want.Bass}]; ok {
					want = Chord{Root: bass, Quality: other}
				} else if quality == MinorMajor7 && want.Bass == 11 {
					want.Quality = Minor
				} else if quality == Sus2 && want.Bass == 2 {
					want = Chord{Root: root.Add(7), Quality: Sus4}.Over(bass)
				}
				if got, _ := NameChord(stack(append([]PitchClass{bass}, chord.Notes()...)...)); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"B♭-7", "C6/9/E", "A:min7(*5,9)/b3", "Fis13sus4(b9,no5)", "bVII7M/ii"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err == nil && (mustParse(t, chord.Display(Key{})) != chord || mustParse(t, chord.String()) != chord) {
			t.Errorf("%q does not read back", text)
		}
		if chord, err = (Scale{}).ParseNumeral(text); err == nil {
			if back, _ := (Scale{}).ParseNumeral(Scale{}.Numeral(chord)); back != chord {
				t.Errorf("the numeral %q does not read back", text)
			}
		}
	})
}

func BenchmarkNameChord(b *testing.B) {
	held := stack(4, 7, 9, 0)
	b.ReportAllocs()
	for b.Loop() {
		NameChord(held)
	}
}

func TestClassesOfEveryPitch(t *testing.T) {
	for pitch := range Pitch(128) {
		var set PitchSet
		set.Put(pitch)
		if set.Classes() != Classes(pitch.Class()) {
			t.Errorf("%v has the classes %012b", pitch, set.Classes())
		}
	}
}

func TestAnotherNameSharesTheFirstsSpelling(t *testing.T) {
	for _, names := range [][2]string{
		{"Ebm7", "Gb6/Eb"}, {"E6", "C#m7/E"}, {"Bdim7", "Abdim7/B"}, {"Fdim7", "Bdim7/F"},
	} {
		if got := mustParse(t, names[1]).DisplayBeside(mustParse(t, names[0]), Key{}); got != names[1] {
			t.Errorf("beside %s: %s, want %s", names[0], got, names[1])
		}
	}
}
