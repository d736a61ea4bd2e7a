package sheet

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/plugins/tutti-chord/internal/diagram"
)

// A bar whose chords and their gaps take more letters than this gets smaller ones.
const roomyLetters = 13

//go:embed sheet.html
var pageText string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"clock": clock,
		"lines": func(bars []sdk.ChartBar) [][]sdk.ChartBar { return slices.Collect(slices.Chunk(bars, barsPerLine)) },
		"crowded": func(bar sdk.ChartBar) bool {
			letters := 0
			for _, c := range bar.Cells {
				letters += utf8.RuneCountInString(c.Chord) + 1
			}
			return letters > roomyLetters
		},
	}).Parse(pageText))
})

// html writes a page that needs no other file, and no script.
func (s *Sheet) html(view *sdk.Chart) ([]byte, error) {
	var diagrams []template.HTML
	for _, shape := range s.shapes() {
		chord := moved(shape.heard, s.written())
		d := diagram.New(s.Instrument.Tuning, shape.Frets, chord, spellingKey(chord, s.key(s.written())))
		diagrams = append(diagrams, template.HTML(diagram.SVG([]diagram.Diagram{d}))) // it escapes its own text
	}
	var text bytes.Buffer
	err := page().Execute(&text, map[string]any{"Chart": view, "Diagrams": diagrams, "Tuning": s.Instrument.Tuning})
	return text.Bytes(), err
}
