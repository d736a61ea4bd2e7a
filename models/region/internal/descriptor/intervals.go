package descriptor

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// intervalSizes are ranges of semitones.
var intervalSizes = [...]struct {
	name        string
	least, most int
	many, few   string
}{
	{"semitones", 1, 1, "many semitone steps", "few semitone steps"},
	{"tones", 2, 2, "many whole-tone steps", "few whole-tone steps"},
	{"minor thirds", 3, 3, "many minor thirds", "few minor thirds"},
	{"major thirds", 4, 4, "many major thirds", "few major thirds"},
	{"fourths", 5, 5, "many leaps of a fourth", "few leaps of a fourth"},
	{"wide", 6, 12, "many wide leaps", "few wide leaps"},
}

func (l *list) addIntervals(t *tune) {
	intervals, moves := float64(len(t.gaps)), float64(len(t.moves))
	l.share("repeats", intervals-moves, intervals, "many repeated notes", "few repeated notes")
	var counts [25]float64 // to an octave each way
	for _, move := range t.moves {
		counts[12+min(max(move, -12), 12)]++
	}
	for _, size := range intervalSizes {
		up, down := floats.Sum(counts[12+size.least:13+size.most]), floats.Sum(counts[12-size.most:13-size.least])
		l.share(size.name, up+down, moves, size.many, size.few)
		l.add(size.name+" rise", math.Sqrt(ratio(up, moves))-math.Sqrt(ratio(down, moves)), "", "")
	}
	l.share("steps", floats.Sum(counts[10:15]), moves, "it moves mostly by step", "it leaps more than most tunes")
	l.share("falls", floats.Sum(counts[:12]), moves, "it falls more often than it rises",
		"it rises as often as it falls")
	l.share("tritones", counts[6]+counts[18], moves, "leaps of a tritone", "")
	l.share("sixths", counts[3]+counts[4]+counts[20]+counts[21], moves, "leaps of a sixth", "")
	l.add("intervals", entropy(counts[:]), "intervals of many sizes", "few sizes of interval")
}

func isStep(move int) bool { return abs(move) <= 2 }

// spans reports whether two moves go the same way, and have the given sizes in either order.
func spans(a, b, small, large int) bool {
	return a*b > 0 && min(abs(a), abs(b)) == small && max(abs(a), abs(b)) == large
}

// figures are patterns of up to three moves in a row.
var figures = [...]struct {
	name      string
	matches   func(a, b, c int) bool
	high, low string
}{
	{
		"run up", func(a, b, c int) bool { return min(a, b, c) > 0 && max(a, b, c) <= 2 },
		"runs up the scale", "few runs up the scale",
	},
	{
		"run down", func(a, b, c int) bool { return max(a, b, c) < 0 && min(a, b, c) >= -2 },
		"runs down the scale", "few runs down the scale",
	},
	{
		"broken chord", func(a, b, _ int) bool { return spans(a, b, 3, 4) || spans(a, b, 3, 5) || spans(a, b, 4, 5) },
		"it outlines chords", "it seldom outlines a chord",
	},
	{
		"upper neighbour", func(a, b, _ int) bool { return a == -b && a > 0 && isStep(a) },
		"turns to the note above and back", "",
	},
	{
		"lower neighbour", func(a, b, _ int) bool { return a == -b && a < 0 && isStep(a) },
		"turns to the note below and back", "",
	},
	{"rocking", func(a, b, _ int) bool { return a == -b && !isStep(a) }, "it leaps away and straight back", ""},
	{
		"pentatonic figure", func(a, b, _ int) bool { return spans(a, b, 2, 3) },
		"pentatonic figures, like A G E", "few figures like A G E",
	},
	{"in figure", func(a, b, _ int) bool { return spans(a, b, 1, 4) }, "figures like A F E: a third and a semitone",
		""},
	{"fourth and tone", func(a, b, _ int) bool { return spans(a, b, 2, 5) }, "figures like A G D: a tone and a fourth",
		""},
	{"two tones", func(a, b, _ int) bool { return spans(a, b, 2, 2) }, "figures like E D C: two whole tones", ""},
	{"chromatic", func(a, b, _ int) bool { return spans(a, b, 1, 1) }, "chromatic steps", ""},
	{
		"augmented second", func(a, b, c int) bool { return abs(b) == 3 && abs(a) == 1 && abs(c) == 1 && a*b > 0 },
		"augmented seconds between semitones, like G F# Eb D", "",
	},
	{
		"leap filled", func(a, b, _ int) bool { return !isStep(a) && isStep(b) && a*b < 0 },
		"leaps that turn back by step", "",
	},
	{
		"step then leap", func(a, b, _ int) bool { return isStep(a) && !isStep(b) && a*b < 0 },
		"steps that turn back by a leap", "",
	},
	{
		"zigzag", func(a, b, c int) bool { return a*b < 0 && b*c < 0 },
		"it keeps changing direction", "few changes of direction",
	},
	{"long fall", func(a, b, c int) bool { return max(a, b, c) < 0 && a+b+c <= -7 }, "tumbling descents", ""},
}

func (l *list) addFigures(t *tune) {
	for _, figure := range figures {
		count := 0.0
		for i := 2; i < len(t.moves); i++ {
			count += indicator(figure.matches(t.moves[i-2], t.moves[i-1], t.moves[i]))
		}
		l.share(figure.name, count, float64(max(len(t.moves)-2, 0)), figure.high, figure.low)
	}
}
