package report

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// CSV writes a row for each result or, with a timeline, for each prediction.
// The columns depend only on the plugins in use.
type CSV struct {
	columns    []column
	provenance []string
	timeline   bool
}

// CSV returns the run's CSV format.
func (run Run) CSV() *CSV {
	p := run.provenance()
	return &CSV{run.columns(), []string{p.Tutti, pairs(p.Models), pairs(p.Options)}, run.Timeline}
}

func pairs(values map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, name+"="+values[name])
	}
	return command.Cell(strings.Join(all, " "))
}

var timelineColumns = []string{"plugin", "output", "time", "end", "label", "display", "probability", "value", "x", "y", "abstain"}

// Header names the columns.
func (f *CSV) Header() []byte {
	names := timelineColumns
	if !f.timeline {
		names = nil
		for _, c := range f.columns {
			for _, suffix := range c.suffixes() {
				names = append(names, c.name()+suffix)
			}
		}
	}
	return appendRow(nil, slices.Concat([]string{"file", "id"}, names, []string{"warnings", "error", "tutti", "models", "options"}))
}

// Append adds a result's rows.
func (f *CSV) Append(text []byte, r *Result) []byte {
	before := []string{command.Cell(r.File), command.Cell(r.ID)}
	after := append([]string{command.Cell(strings.Join(r.Warnings, "; ")), command.Cell(errorText(r.Err))}, f.provenance...)
	if !f.timeline {
		var cells []string
		for _, c := range f.columns {
			cells = append(cells, c.cells(engine.Find(r.Summary, c.plugin, c.ID))...)
		}
		return appendRow(text, slices.Concat(before, cells, after))
	}
	// The first row is about the file alone, so even one with no predictions has a row.
	text = appendRow(text, slices.Concat(before, make([]string, len(timelineColumns)), after))
	for _, p := range slices.Concat(r.Summary, r.Timeline) {
		text = appendRow(text, slices.Concat(before, predictionCells(&p), make([]string, len(after))))
	}
	return text
}

// suffixes follow the output's name in its columns' names.
func (c column) suffixes() []string {
	switch {
	case c.Kind == sdk.Point:
		return []string{".x", ".y"}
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
func (c column) cells(p *engine.Prediction) []string {
	cells := make([]string, len(c.suffixes()))
	switch {
	case p == nil || p.Abstain != "":
	case c.Kind == sdk.Point:
		cells[0], cells[1] = number(p.X), number(p.Y)
	case c.Kind == sdk.Number:
		cells[0] = number(p.Value)
	default:
		cells[0] = command.Cell(p.Label)
		if len(p.Probabilities) > 0 {
			cells[1] = probability(p.Probability(p.Label))
			for i := range c.Labels {
				cells[2+i] = probability(float64(p.Probabilities[i]))
			}
		}
	}
	return cells
}

func probability(p float64) string { return strconv.FormatFloat(p, 'f', 5, 64) }

func predictionCells(p *engine.Prediction) []string {
	when := func(applies bool, cell string) string {
		if applies {
			return cell
		}
		return ""
	}
	isNumber, isPoint := p.Abstain == "" && p.Of.Kind == sdk.Number, p.Abstain == "" && p.Of.Kind == sdk.Point
	return []string{
		p.Plugin, p.Output, when(!p.Summary, number(p.Time)), when(!p.Summary && p.End > 0, number(p.End)),
		command.Cell(p.Label), command.Cell(p.Display), when(len(p.Probabilities) > 0, probability(p.Probability(p.Label))),
		when(isNumber, number(p.Value)), when(isPoint, number(p.X)), when(isPoint, number(p.Y)), command.Cell(p.Abstain),
	}
}

func appendRow(text []byte, cells []string) []byte {
	buffer := bytes.NewBuffer(text)
	_ = csv.NewWriter(buffer).WriteAll([][]string{cells}) // a buffer does not fail
	return buffer.Bytes()
}
