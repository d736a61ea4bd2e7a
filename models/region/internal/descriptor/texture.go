package descriptor

import (
	"math"
	"strconv"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/region/coder"
)

// plainChords has the sets of pitch classes that lie within a major or minor triad or a dominant seventh.
var plainChords = func() (plain [1 << 12]bool) {
	for _, chord := range []music.ClassSet{music.Classes(0, 3, 7), music.Classes(0, 4, 7, 10)} {
		for root := range 12 {
			whole := chord.Add(root)
			for set := range plain {
				plain[set] = plain[set] || music.ClassSet(set)&^whole == 0
			}
		}
	}
	return plain
}()

// addTexture adds the features of the notes beside the melody. They tell a plain accompaniment from composed parts,
// and play no part in the choice of a region.
func (l *list) addTexture(melody []features.LineNote, onsets []coder.Onset) {
	var classes [12]float64
	var sizes [5]float64     // onsets by the number of pitch classes that are down
	var bassMoves [8]float64 // by semitones, up to a fifth or more
	var chordCounts = map[music.ClassSet]float64{}
	var notes, others, alone, together, chords, plain, clashes, above, span, busy, lines float64
	var bass, tune music.Pitch
	var wasAlone, wasSingle bool
	for i := range onsets {
		o := &onsets[i]
		rest, hasMelody := o.Struck, false
		for ; len(melody) > 0 && melody[0].Time <= o.Time+music.ChordSeconds; melody = melody[1:] {
			tune, hasMelody = melody[0].Pitch, true
			rest.Remove(tune)
		}
		down := o.Down.Classes()
		sizes[min(max(down.Len(), 1), len(sizes))-1]++
		clashes += indicator(down&down.Add(1) != 0)
		low, sounds := rest.Lowest()
		if !sounds {
			wasAlone = false
			continue
		}
		high, _ := rest.Highest()
		for pitch := range rest.All() {
			classes[pitch%12]++
			notes++
		}
		if others > 0 {
			move := abs(int(low) - int(bass))
			bassMoves[min(move, len(bassMoves)-1)]++
			lines += indicator(wasSingle && low == high && move > 0 && isStep(move))
		}
		backing := o.Down
		backing.Remove(tune)
		plain += indicator(plainChords[backing.Classes()])
		chordCounts[backing.Classes()]++
		others, chords = others+1, chords+indicator(high > low)
		alone, together = alone+indicator(!hasMelody), together+indicator(hasMelody)
		busy += indicator(wasAlone && !hasMelody)
		above += indicator(high > tune)
		span += float64(min(abs(int(tune)-int(low)), 48))
		bass, wasAlone, wasSingle = low, !hasMelody, low == high
	}
	all := float64(len(onsets))
	for size, count := range sizes {
		l.share("classes down "+strconv.Itoa(size+1), count, all, "", "")
	}
	// Each share below is of all the onsets, so that a stray note beside a lone melody counts for little.
	presence := ratio(others, all)
	for size, count := range bassMoves {
		l.share("bass "+strconv.Itoa(size), count, all, "", "")
	}
	for i := range classes {
		classes[i] = ratio(classes[i], notes)
	}
	inKey, _ := fit(&classes, diatonic)
	concentration := 0.0
	for _, count := range chordCounts {
		concentration += count * count
	}
	l.share("others", notes, all, "", "")
	l.share("alone", alone, all, "", "")
	l.share("together", together, all, "", "")
	l.share("busy", busy, all, "", "")
	l.share("chords", chords, all, "", "")
	l.share("lines", lines, all, "", "")
	l.share("rich chords", others-plain, all, "", "")
	l.share("clashes", clashes, all, "", "")
	l.share("above", above, all, "", "")
	l.share("chromatic backing", (1-inKey)*presence, 1, "", "")
	l.add("span", ratio(span, others)*math.Sqrt(presence), "", "")
	l.add("backing classes", entropy(classes[:])*math.Sqrt(presence), "", "")
	l.add("backing chords", math.Log(max(ratio(others*others, concentration), 1))*math.Sqrt(presence), "", "")
}
