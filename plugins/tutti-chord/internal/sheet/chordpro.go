package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

const (
	chordsPerLine  = 8  // in free time
	longestLine    = 60 // in bytes; words that have no line breaks of their own get one at the next bar
	instrumentBars = 2  // this many without words are written as bars
)

var (
	// plainText replaces what would start a directive, a chord, markup or an escape.
	plainText = strings.NewReplacer("{", "(", "}", ")", "[", "(", "]", ")", "<", "(", ">", ")", `\`, "/")
	// knownNames spells chords as the reference program parses them.
	knownNames = strings.NewReplacer("(", "", ")", "", "E#", "F", "B#", "C", "Cb", "B", "Fb", "E")
)

func (s *Sheet) chordPro() string {
	w := &chordProWriter{Sheet: s}
	w.directive("title", s.title())
	if s.Key != nil { // the key before the capo is that of the written chords
		w.directive("key", strings.NewReplacer(" major", "", " minor", "m").Replace(s.key(s.written()).Display()))
	}
	if metre, bpm := s.pulse(); bpm > 0 {
		w.metre = metre
		w.directive("time", signature(metre))
		w.directive("tempo", fmt.Sprintf("%.0f", bpm))
	}
	if s.Capo > 0 {
		w.directive("capo", fmt.Sprint(s.Capo))
	}
	w.directive("comment-ukulele", fmt.Sprint("Tuned ", s.Instrument.Tuning))
	for _, remark := range s.remarks() {
		w.directive("comment", remark)
	}
	w.text.WriteString("\n")
	for _, chord := range s.chords() {
		if shape := s.easiest(chord, s.written()); shape != nil {
			w.directive("define-ukulele", knownNames.Replace(s.name(chord))+" "+definition(shape))
		}
	}
	w.text.WriteString("\n")
	w.body()
	return w.text.String()
}

// definition counts frets from the diagram's first, as ChordPro does.
func definition(shape *ukulele.Shape) string {
	base, _ := shape.Frets.Window()
	rows := shape.Frets
	for s, fret := range rows {
		if fret > 0 {
			rows[s] = fret - base + 1
		}
	}
	fingers := ukulele.Fingering(shape.Fingers) // to print them as frets are
	return fmt.Sprintf("base-fret %d frets %s fingers %s", base, rows, fingers)
}

type chordProWriter struct {
	*Sheet
	text  strings.Builder
	metre music.Metre // the last that was stated
}

func (w *chordProWriter) directive(name, value string) {
	fmt.Fprintf(&w.text, "{%s: %s}\n", name, plainText.Replace(value))
}

func (w *chordProWriter) bracketed(chord music.Chord) string {
	return "[" + knownNames.Replace(w.name(chord)) + "]"
}

// heading starts a section, if the bar opens one.
func (w *chordProWriter) heading(bar *chart.Bar) {
	if bar.Opens && !strings.HasSuffix(w.text.String(), "\n\n") {
		w.text.WriteString("\n")
	}
	if bar.Section != "" {
		w.directive("comment", bar.Section)
	}
}

// body writes passages with words as lines of words, and the others as bars.
func (w *chordProWriter) body() {
	next := 0
	for words := w.Words; len(words) > 0; {
		n := 1
		for n < len(words) && (words[n].Bar-words[n-1].Bar <= instrumentBars || words[n].Text[0] != ' ') {
			n++
		}
		if words[0].Bar-next >= instrumentBars {
			w.bars(w.Bars[next:words[0].Bar])
			next = words[0].Bar
		}
		w.sung(next, words[:n])
		next, words = words[n-1].Bar+1, words[n:]
	}
	w.bars(w.Bars[next:])
}

// bars writes four to a line, which starts afresh with each section and change of metre. A pickup leads into its line.
func (w *chordProWriter) bars(bars []chart.Bar) {
	for len(bars) > 0 {
		var pickup []chart.Bar
		if bars[0].Pickup && len(bars) > 1 {
			pickup, bars = bars[:1], bars[1:]
		}
		first, most := &bars[0], barsPerLine
		if first.Free() {
			most = chordsPerLine
		}
		n := 1
		for n < min(len(bars), most) && !bars[n].Opens && bars[n].Metre == first.Metre {
			n++
		}
		w.heading(first)
		if first.Free() {
			w.timedLine(bars[:n])
		} else {
			w.barLine(slices.Concat(pickup, bars[:n]))
		}
		bars = bars[n:]
	}
}

func (w *chordProWriter) timedLine(bars []chart.Bar) {
	var chords []string
	for _, bar := range bars {
		chords = append(chords, w.bracketed(bar.Slots[0].Chord)+clock(bar.Slots[0].Start))
	}
	w.text.WriteString(strings.Join(chords, "   ") + "\n")
}

// barLine puts a stroke for each beat, and names the chord at each change and at the start.
func (w *chordProWriter) barLine(bars []chart.Bar) {
	if metre := bars[len(bars)-1].Metre; metre != w.metre {
		w.metre = metre
		w.directive("time", signature(metre))
		w.directive("comment", signature(metre)) // the directive alone prints nothing
	}
	var shown *music.Chord
	for _, bar := range bars {
		if !bar.Pickup {
			w.text.WriteString("| ")
		}
		for _, slot := range bar.Slots {
			if (shown == nil || slot.Chord != *shown) && (!bar.Pickup || slot.Chord.Quality != music.NoChord) {
				w.text.WriteString(w.bracketed(slot.Chord))
				shown = &slot.Chord
			}
			w.text.WriteString("/ ")
		}
	}
	w.text.WriteString("|\n")
}

// A token is a syllable or a change of chord, in a line of words.
type token struct {
	chart.Syllable
	isChord bool
}

// sung writes the bars from one on that hold some words, in the words' own lines.
func (w *chordProWriter) sung(from int, words []chart.Syllable) {
	var line []token
	length, headed := 0, from
	flush := func() {
		// A line that only leads into a section is a part of it, and one that has only its last word there is not.
		for ; len(line) > 0 && headed <= line[len(line)/2].Bar; headed++ {
			w.heading(&w.Bars[headed])
		}
		w.wordLine(line)
		line, length = nil, 0
	}
	var shown *music.Chord
	last := words[len(words)-1].Bar
	for b := from; b <= last; b++ {
		for s, slot := range w.Bars[b].Slots {
			var here []token
			if (shown == nil || slot.Chord != *shown) && (shown != nil || slot.Chord.Quality != music.NoChord) {
				here = []token{{chart.Syllable{Text: w.bracketed(slot.Chord), Bar: b, Slot: s}, true}}
				shown = &slot.Chord
			}
			for first := true; len(words) > 0 && words[0].Bar == b && words[0].Slot == s; words = words[1:] {
				word := words[0]
				if length > 0 && (word.NewLine || length > longestLine && s == 0 && word.Text[0] == ' ') {
					if !first {
						line, here = append(line, here...), nil
					}
					end := len(line) // the chords of this bar that no word has been sung to begin the new line
					for line[end-1].isChord && line[end-1].Bar == b {
						end--
					}
					line, here = line[:end], slices.Concat(line[end:], here)
					flush()
				}
				here, length, first = append(here, token{Syllable: word}), length+len(word.Text), false
			}
			line = append(line, here...)
		}
	}
	flush()
	for ; headed <= last; headed++ {
		w.heading(&w.Bars[headed])
	}
}

// wordLine puts each chord directly before the syllable of its beat, and apart from the words if there is none.
func (w *chordProWriter) wordLine(tokens []token) {
	var line strings.Builder
	for i, t := range tokens {
		if !t.isChord {
			text := plainText.Replace(escape.Printable(t.Text))
			if i > 0 && tokens[i-1].isChord && tokens[i-1].Bar == t.Bar && tokens[i-1].Slot == t.Slot {
				text = strings.TrimPrefix(text, " ")
			}
			line.WriteString(text)
			continue
		}
		next := slices.IndexFunc(tokens[i:], func(t token) bool { return !t.isChord })
		if next < 0 || tokens[i+next].Text[0] == ' ' {
			line.WriteString(" ")
		}
		line.WriteString(t.Text)
	}
	text := strings.TrimSpace(line.String())
	if strings.HasPrefix(text, "#") { // it would start a remark
		text = " " + text
	}
	w.text.WriteString(text + "\n")
}
