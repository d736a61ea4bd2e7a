package region

import canto "github.com/tutti-midi/tutti/models/region/cantometrics"

// playerWords says what each state of the coder's TuneLines means, for those who do not know the code book.
var playerWords = map[canto.Line]map[int]string{
	canto.MelodicShape: {
		1: "phrases rise and fall in an arch", 5: "each phrase lies lower than the last",
		9: "phrases wind up and down", 13: "phrases fall",
	},
	canto.MelodicForm: {
		1: "phrases seldom come back", 2: "a long verse whose phrases come back varied",
		3: "a long verse whose phrases come back unchanged", 4: "a short verse, much varied",
		5: "a short verse, a little varied", 6: "a short verse, repeated unchanged",
		7: "a few phrases in free order, much varied", 8: "a few phrases in free order, a little varied",
		9: "a few phrases in free order", 10: "one or two phrases over and over, much varied",
		11: "one or two phrases over and over, a little varied", 12: "one or two phrases over and over", 13: "a round",
	},
	canto.PhraseCount: {
		1: "more than eight", 3: "five or seven", 5: "four or eight, of unequal length",
		6: "four or eight, of equal length", 8: "three or six, of unequal length", 9: "three or six, of equal length",
		11: "two, of unequal length", 13: "one, or two of equal length",
	},
	canto.FinalTone: {
		1: "it ends on its lowest note", 4: "it ends low in its range", 9: "it ends in the middle of its range",
		11: "it ends high in its range", 13: "it ends on its highest note",
	},
	canto.Range: {
		1: "a tone at most", 4: "a third to a fifth", 7: "a sixth to an octave", 10: "between one and two octaves",
		13: "two octaves or more",
	},
	canto.IntervalSize: {
		1: "nearly all on one note", 4: "many semitones", 7: "more steps than thirds or wider leaps",
		10: "more thirds than steps", 13: "fourths and wider leaps",
	},
}
