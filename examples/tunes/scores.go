package main

import "strings"

// A score is some voices that start together. In a voice, each word is a rest
// (r) or notes joined by +, with an optional :length in quarter notes that holds
// until the next one. Bar lines are only for the eye.
type score struct {
	file        string
	bpm         float64
	beats, unit int
	voices      []string
}

var scores = []score{
	{
		// Christian Petzold, Minuet in G, from the Notebook for Anna Magdalena Bach (1725): the first half.
		file: "minuet.mid", bpm: 126, beats: 3, unit: 4,
		voices: []string{
			`D5:1 G4:.5 A4 B4 C5 | D5:1 G4 G4 | E5 C5:.5 D5 E5 F#5 | G5:1 G4 G4 |
			C5 D5:.5 C5 B4 A4 | B4:1 C5:.5 B4 A4 G4 | F#4:1 G4:.5 A4 B4 G4 | A4:3 |
			D5:1 G4:.5 A4 B4 C5 | D5:1 G4 G4 | E5 C5:.5 D5 E5 F#5 | G5:1 G4 G4 |
			C5 D5:.5 C5 B4 A4 | B4:1 C5:.5 B4 A4 G4 | A4:1 B4:.5 A4 G4 F#4 | G4:3`,
			`G3+B3+D4:2 A3:1 | B3:3 | C4 | B3 | A3 | G3 | D4:1 B3 G3 | D4 D3:.5 C4 B3 A3 |
			B3:2 A3:1 | G3 B3 G3 | C4:3 | B3:1 C4:.5 B3 A3 G3 | A3:2 F#3:1 | G3:2 B3:1 | C4 D4 D3 | G3:2 G2:1`,
		},
	},
	{
		// Greensleeves, English traditional, over plain chords.
		file: "greensleeves.mid", bpm: 132, beats: 3, unit: 4,
		voices: []string{
			`r:2 A4:1 | C5:2 D5:1 | E5:1.5 F5:.5 E5:1 | D5:2 B4:1 | G4:1.5 A4:.5 B4:1 |
			C5:2 A4:1 | A4:1.5 G#4:.5 A4:1 | B4:2 G#4:1 | E4:2 A4:1 |
			C5:2 D5:1 | E5:1.5 F5:.5 E5:1 | D5:2 B4:1 | G4:1.5 A4:.5 B4:1 |
			C5:1.5 B4:.5 A4:1 | G#4:1.5 F#4:.5 G#4:1 | A4:3 | A4 |
			G5 | G5:1.5 F#5:.5 E5:1 | D5:2 B4:1 | G4:1.5 A4:.5 B4:1 |
			C5:2 A4:1 | A4:1.5 G#4:.5 A4:1 | B4:2 G#4:1 | E4:3 |
			G5 | G5:1.5 F#5:.5 E5:1 | D5:2 B4:1 | G4:1.5 A4:.5 B4:1 |
			C5:1.5 B4:.5 A4:1 | G#4:1.5 F#4:.5 G#4:1 | A4:6`,
			`r:3 | A2+E3+C4 | C3+G3+C4 | G2+D3+B3 | E2+B2+G3 | F2+C3+A3 | F2+C3+A3 | E2+B2+G#3 | E2+B2+G#3 |
			A2+E3+C4 | C3+G3+C4 | G2+D3+B3 | E2+B2+G3 | F2+C3+A3 | E2+B2+G#3 | A2+E3+C4 | A2+E3+C4 |
			C3+G3+E4 | C3+G3+E4 | G2+D3+B3 | E2+B2+G3 | A2+E3+C4 | F2+C3+A3 | E2+B2+G#3 | E2+B2+G#3 |
			C3+G3+E4 | C3+G3+E4 | G2+D3+B3 | E2+B2+G3 | F2+C3+A3 | E2+B2+G#3 | A2+E3+C4:6`,
		},
	},
	{
		// Ludwig van Beethoven, the theme of the Ode to Joy (1824), as a single line.
		file: "ode-to-joy.mid", bpm: 120, beats: 4, unit: 4,
		voices: []string{
			`F#4:1 F#4 G4 A4 | A4 G4 F#4 E4 | D4 D4 E4 F#4 | F#4:1.5 E4:.5 E4:2 |
			F#4:1 F#4 G4 A4 | A4 G4 F#4 E4 | D4 D4 E4 F#4 | E4:1.5 D4:.5 D4:2 |
			E4:1 E4 F#4 D4 | E4 F#4:.5 G4 F#4:1 D4 | E4 F#4:.5 G4 F#4:1 E4 | D4 E4 A3:2 |
			F#4:1 F#4 G4 A4 | A4 G4 F#4 E4 | D4 D4 E4 F#4 | E4:1.5 D4:.5 D4:2`,
		},
	},
	{
		// Johann Sebastian Bach, Prelude in C, BWV 846 (1722): bars 1 to 19.
		file: "prelude.mid", bpm: 72, beats: 4, unit: 4,
		voices: brokenChords(`
			C4 E4 G4 C5 E5 | C4 D4 A4 D5 F5 | B3 D4 G4 D5 F5 | C4 E4 G4 C5 E5 |
			C4 E4 A4 E5 A5 | C4 D4 F#4 A4 D5 | B3 D4 G4 D5 G5 | B3 C4 E4 G4 C5 |
			A3 C4 E4 G4 C5 | D3 A3 D4 F#4 C5 | G3 B3 D4 G4 B4 | G3 Bb3 E4 G4 C#5 |
			F3 A3 D4 A4 D5 | F3 Ab3 D4 F4 B4 | E3 G3 C4 G4 C5 | E3 F3 A3 C4 F4 |
			D3 F3 A3 C4 F4 | G2 D3 G3 B3 F4 | C3 E3 G3 C4 E4`),
	},
}

// brokenChords spreads five notes a bar into the prelude's figure, for three voices.
func brokenChords(bars string) []string {
	var upper, middle, bass string
	for bar := range strings.SplitSeq(bars, "|") {
		notes := strings.Fields(bar)
		upper += strings.Repeat("r:.25 r "+strings.Repeat(strings.Join(notes[2:], " ")+" ", 2), 2)
		middle += strings.Repeat("r:.25 "+notes[1]+":1.75 ", 2)
		bass += strings.Repeat(notes[0]+":2 ", 2)
	}
	return []string{upper, middle, bass}
}
