package report

import (
	"bufio"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/sdk"
)

// CSV writes a row for each result or, with a timeline, for each prediction.
// The columns depend only on the plugins in use.
type CSV struct {
	columns      []output
	provenance   []string
	timeline     bool
	names        []string
	provenanceAt int // among the names
	width        int // how many of the names are in use
}

var timelineColumns = []string{
	"plugin", "output", "time", "end", "label", "display", "probability", "value", "x", "y", "abstain",
}

// CSV returns the run's CSV format.
func (run Run) CSV() *CSV {
	p := run.provenance()
	f := &CSV{provenance: []string{p.Tutti, pairs(p.Models), pairs(p.Options)}, timeline: run.Timeline}
	f.names = []string{"file", "id"}
	if f.timeline {
		f.names = append(f.names, timelineColumns...)
	} else {
		f.columns = run.columns()
	}
	var words []string
	for _, c := range f.columns {
		for _, suffix := range c.suffixes() {
			f.names = append(f.names, c.name()+suffix)
		}
		if c.hasDisplay() {
			words = append(words, c.name()+".display")
		}
		words = append(words, c.name()+".abstain")
	}
	f.names = append(f.names, "warnings", "error")
	f.provenanceAt = len(f.names)
	f.names = slices.Concat(f.names, []string{"tutti", "models", "options"}, words, []string{"rows"})
	f.width = len(f.names)
	return f
}

func pairs(values map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, name+"="+values[name])
	}
	return escape.Cell(strings.Join(all, " "))
}

// Header names the columns.
func (f *CSV) Header() []byte { return appendRow(nil, f.names[:f.width]) }

func (f *CSV) encoder(file string) encoder { return f.predictionRows(file, "") }

func (f *CSV) predictionRows(file, id string) encoder {
	before := appendCells(nil, escape.Cell(file), escape.Cell(id), "")
	after := strings.Repeat(",", f.width-2-len(timelineColumns)) + "\n"
	return func(text []byte, p *engine.Prediction) []byte {
		return append(appendCells(append(text, before...), predictionCells(p)...), after...)
	}
}

func (f *CSV) write(w *bufio.Writer, r *Result, t *timeline, rows int) error {
	cells := []string{escape.Cell(r.File), escape.Cell(r.ID)}
	if f.timeline {
		// The first row is about the file alone, so even one with no predictions has a row.
		cells = append(cells, make([]string, len(timelineColumns))...)
	}
	var words []string
	for _, c := range f.columns {
		p := engine.Find(r.Summary, c.plugin.Name, c.ID)
		cells, words = append(cells, c.cells(p)...), append(words, c.words(p)...)
	}
	cells = append(cells, escape.Cell(strings.Join(r.Warnings, "; ")), escape.Cell(errorText(r.Err)))
	cells = slices.Concat(cells, f.provenance, words, []string{when(rows > 0, strconv.Itoa(rows))})
	text := appendRow(w.AvailableBuffer(), cells[:f.width])
	if !f.timeline {
		return put(w, text)
	}
	encode := f.predictionRows(r.File, r.ID)
	for i := range r.Summary {
		text = encode(text, &r.Summary[i])
	}
	return cmp.Or(put(w, text), t.write(w, ""))
}

func (f *CSV) rows(t *Text) int {
	rows := len(t.Results)
	if f.timeline {
		for i := range t.Results {
			rows += len(t.Results[i].Summary)
		}
		rows += t.len()
	}
	return rows
}

func (c output) hasDisplay() bool { return c.Kind == sdk.Class || c.Kind == sdk.Text }

// words are the answer as people read it, and the reason if there is none.
func (c output) words(p *engine.Prediction) []string {
	if p == nil {
		p = &engine.Prediction{}
	}
	if c.hasDisplay() {
		return []string{escape.Cell(cmp.Or(p.Display, p.Label)), escape.Cell(p.Abstain)}
	}
	return []string{escape.Cell(p.Abstain)}
}

// suffixes follow the output's name in its columns' names.
func (c output) suffixes() []string {
	switch {
	case c.Kind == sdk.Point:
		return []string{".x", ".y"}
	case c.Kind == sdk.Vector:
		suffixes := make([]string, c.Size)
		for i := range suffixes {
			suffixes[i] = "." + strconv.Itoa(i)
		}
		return suffixes
	case c.Kind != sdk.Class:
		return []string{""}
	}
	suffixes := []string{"", ".probability"}
	for _, label := range c.Labels {
		suffixes = append(suffixes, ".p."+label)
	}
	return suffixes
}

// cells are empty where the plugin gave no answer.
func (c output) cells(p *engine.Prediction) []string {
	cells := make([]string, len(c.suffixes()))
	switch {
	case p == nil || p.Abstain != "":
	case c.Kind == sdk.Point:
		cells[0], cells[1] = number(p.X), number(p.Y)
	case c.Kind == sdk.Vector:
		return vectorCells(p)
	case c.Kind == sdk.Number:
		cells[0] = number(p.Value)
	default:
		cells[0] = escape.Cell(p.Label)
		if len(p.Probabilities) > 0 {
			cells[1] = probability(p.Probability(p.Label))
			for i := range c.Labels {
				cells[2+i] = probability(float64(p.Probabilities[i]))
			}
		}
	}
	return cells
}

func vectorCells(p *engine.Prediction) []string {
	cells := make([]string, len(p.Vector))
	for i, value := range p.Vector {
		cells[i] = strconv.FormatFloat(float64(value), 'g', -1, 32)
	}
	return cells
}

func probability(p float64) string { return strconv.FormatFloat(p, 'f', 5, 64) }

func when(applies bool, cell string) string {
	if applies {
		return cell
	}
	return ""
}

func predictionCells(p *engine.Prediction) []string {
	isNumber, isPoint := p.Abstain == "" && p.Of.Kind == sdk.Number, p.Abstain == "" && p.Of.Kind == sdk.Point
	value := when(isNumber, number(p.Value)) + strings.Join(vectorCells(p), " ")
	return []string{
		p.Plugin, p.Output, when(!p.Summary, number(p.Time)), when(!p.Summary && p.End > 0, number(p.End)),
		escape.Cell(p.Label), escape.Cell(p.Display),
		when(len(p.Probabilities) > 0, probability(p.Probability(p.Label))),
		value, when(isPoint, number(p.X)), when(isPoint, number(p.Y)), escape.Cell(p.Abstain),
	}
}

func appendRow(text []byte, cells []string) []byte { return append(appendCells(text, cells...), '\n') }

// appendCells quotes as RFC 4180 does. A csv.Writer for each row would cost a timeline most of its time.
func appendCells(text []byte, cells ...string) []byte {
	for i, cell := range cells {
		if i > 0 {
			text = append(text, ',')
		}
		if strings.ContainsAny(cell, ",\"\r\n") || strings.HasPrefix(cell, " ") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		text = append(text, cell...)
	}
	return text
}
