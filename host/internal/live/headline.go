package live

import (
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/music"
)

// OtherNames returns the runners-up that are shown beside a headline.
func OtherNames(p *engine.Prediction) (names []string) {
	for _, choice := range report.RunnersUp(p, 0.1) {
		names = append(names, choice.Name)
	}
	return names
}

// Spelling names the twelve pitch classes from C, for a prediction of a chord in a key such as "F#:min". The chord's
// notes follow its symbol, so that E has G# and Fm has Ab, and the others follow the key. Either may be unknown.
func Spelling(p *engine.Prediction, keyLabel string) []string {
	key, _ := music.ParseKey(keyLabel) // C major has the commonest spellings
	chord, _ := music.ParseChord(p.Label)
	home := key // in which the chord has the symbol that is shown
	for index := range music.KeyCount {
		if other := music.KeyAt(index); chord.Display(home) != p.Display && chord.Display(other) == p.Display {
			home = other
		}
	}
	names := make([]string, 12)
	for class := range music.PitchClass(12) {
		names[class] = key.Spell(class)
		if chord.Classes().Has(class) {
			names[class] = chord.Spell(class, home)
		}
	}
	if symbol := chord.Display(home); chord.Bass != 0 && !chord.Classes().Has(chord.BassClass()) {
		names[chord.BassClass()] = symbol[strings.LastIndexByte(symbol, '/')+1:]
	}
	return names
}
