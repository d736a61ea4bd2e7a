// Package sheet writes a chart out: as plain data for a view, as ChordPro, as HTML to print, and as a MIDI file.
package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord/chart"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

const barsPerLine = 4

// Sheet is a chart, and how a player wants it.
type Sheet struct {
	*chart.Chart
	Title      string
	Transpose  int // semitones by which it sounds higher than the piece
	Capo       int // the chords are written this much lower than they sound
	Instrument *ukulele.Instrument
}

// View returns the sheet as plain data, with a file in each form.
func (s *Sheet) View() (*sdk.Chart, error) {
	view := &sdk.Chart{Title: s.title(), Facts: s.facts(), Remarks: s.remarks(), Sections: s.sections()}
	for _, pitch := range s.Instrument.Tuning {
		view.Tuning = append(view.Tuning, int(pitch))
	}
	for _, shape := range s.shapes() {
		view.Diagrams = append(view.Diagrams, sdk.ChartDiagram{Chord: s.name(shape.heard), Frets: shape.Frets[:]})
	}
	page, err := s.html(view)
	if err != nil {
		return nil, err
	}
	track, err := s.midi()
	view.Files = []sdk.ChartFile{
		{Form: "ChordPro", Extension: ".cho", Data: []byte(s.chordPro())},
		{Form: "HTML", Extension: ".html", Data: page},
		{Form: "MIDI", Extension: ".mid", Data: track},
	}
	return view, err
}

func (s *Sheet) title() string { return escape.Printable(s.Title) }

// written is the semitones from the piece's chords to those on the sheet.
func (s *Sheet) written() int { return s.Transpose - s.Capo }

// key returns the piece's key, moved by some semitones. If that is not known it is C major, for spelling.
func (s *Sheet) key(semitones int) music.Key {
	if s.Key == nil {
		return music.Key{}
	}
	return music.Key{Tonic: s.Key.Tonic.Add(semitones), Minor: s.Key.Minor}
}

func moved(chord music.Chord, semitones int) music.Chord {
	chord.Root = chord.Root.Add(semitones)
	return chord
}

// name returns what the sheet writes for one of the piece's chords.
func (s *Sheet) name(chord music.Chord) string { return s.symbol(chord, s.written()) }

func (s *Sheet) symbol(chord music.Chord, semitones int) string {
	chord = moved(chord, semitones)
	return chord.Display(spellingKey(chord, s.key(semitones)))
}

// spellingKey gives a chord from outside the key, as after a modulation, its everyday name: Bb for A#, and C#m for Dbm.
func spellingKey(chord music.Chord, key music.Key) music.Key {
	switch (music.Chord{Root: chord.Root, Quality: chord.Quality.Third()}).Display(key) {
	case "A#", "D#", "G#", "Dbm", "Gbm":
		if !key.Scale().Classes().Has(chord.Root) && !chord.Classes().Has(chord.Root.Add(6)) {
			return music.Key{}
		}
	}
	return key
}

func signature(m music.Metre) string { return fmt.Sprintf("%d/%d", m.Beats, m.Unit) }

// pulse returns the first metre, and the median tempo in beats a minute. Both are zero in free time.
func (s *Sheet) pulse() (metre music.Metre, bpm float64) {
	var lengths []float64
	for _, bar := range slices.Backward(s.Bars) {
		for i := 0; !bar.Free() && i < len(bar.Slots); i++ {
			metre, lengths = bar.Metre, append(lengths, bar.Slots[i].End-bar.Slots[i].Start)
		}
	}
	if len(lengths) == 0 {
		return metre, 0
	}
	slices.Sort(lengths)
	return metre, 60 / lengths[len(lengths)/2]
}

func (s *Sheet) facts() (facts []string) {
	if s.Key != nil {
		facts = append(facts, s.key(s.Transpose).Display())
	}
	if metre, bpm := s.pulse(); bpm > 0 {
		facts = append(facts, signature(metre), fmt.Sprintf("%.0f bpm", bpm))
	}
	if s.Capo > 0 && s.Key != nil {
		facts = append(facts, fmt.Sprintf("Capo %d, with the chords of %s", s.Capo, s.key(s.written()).Display()))
	} else if s.Capo > 0 {
		facts = append(facts, fmt.Sprintf("Capo %d", s.Capo))
	}
	return facts
}

var timingRemarks = map[chart.Timing]string{
	chart.DoubtfulBars: "The bar lines are uncertain.",
	chart.NoBeat:       "No steady beat was found, so each chord has its time in place of a bar.",
}

func (s *Sheet) remarks() (remarks []string) {
	if remark := timingRemarks[s.Timing]; remark != "" {
		remarks = append(remarks, remark)
	}
	if len(s.chords()) == 1 && len(s.Bars) > barsPerLine {
		remarks = append(remarks, "Only one chord was heard. A tune with no accompaniment is not harmonised.")
	}
	return append(remarks, s.advice())
}

// A cell is a run of one chord within a bar.
type cell struct {
	chart.Slot
	first, beats int // of the bar's slots
}

func cellsOf(bar *chart.Bar) (cells []cell) {
	for i, slot := range bar.Slots {
		if i == 0 || slot.Chord != bar.Slots[i-1].Chord {
			cells = append(cells, cell{Slot: slot, first: i})
		}
		last := &cells[len(cells)-1]
		last.End, last.beats = slot.End, last.beats+1
	}
	return cells
}

func (s *Sheet) sections() (sections []sdk.ChartSection) {
	words, number := s.Words, 0
	metre, _ := s.pulse()
	for b, bar := range s.Bars {
		var shown sdk.ChartBar
		if !bar.Free() && !bar.Pickup {
			number++
			shown.Number = number
		}
		if !bar.Free() && bar.Metre != metre {
			metre, shown.Metre = bar.Metre, signature(bar.Metre)
		}
		for _, c := range cellsOf(&bar) {
			var text strings.Builder
			for ; len(words) > 0 && words[0].Bar == b && words[0].Slot < c.first+c.beats; words = words[1:] {
				text.WriteString(words[0].Text)
			}
			if text.Len() > 0 && len(words) > 0 && !strings.HasPrefix(words[0].Text, " ") {
				text.WriteString("-")
			}
			cell := sdk.ChartCell{
				Time: max(c.Start, 0), End: max(c.End, 0), Words: escape.Printable(strings.TrimSpace(text.String())),
			}
			if !bar.Pickup || c.Chord.Quality != music.NoChord {
				cell.Chord = s.name(c.Chord)
			}
			if !bar.Free() {
				cell.Beats = c.beats
			}
			shown.Cells = append(shown.Cells, cell)
		}
		if bar.Pickup {
			sections = append(sections, sdk.ChartSection{Name: "Pickup"})
		} else if bar.Opens {
			sections = append(sections, sdk.ChartSection{Name: bar.Section})
		}
		last := &sections[len(sections)-1]
		last.Bars = append(last.Bars, shown)
	}
	return sections
}

// clock writes seconds as minutes and seconds.
func clock(seconds float64) string {
	whole := int(seconds + 0.5)
	return fmt.Sprintf("%d:%02d", whole/60, whole%60)
}
