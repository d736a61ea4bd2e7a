package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Table returns the run's format for people. Many inputs get a row each if
// that fits the width, or else a line for each plugin. One input, or a timeline, gets a block.
func (run Run) Table(many bool, width int) Format {
	const roomForNames = 20
	grid := rows{columns: slices.DeleteFunc(run.columns(), func(c column) bool { return isDetail(c.Output) })}
	for _, c := range grid.columns {
		grid.widths = append(grid.widths, c.width())
	}
	if many && !run.Timeline && len(grid.Header())+roomForNames <= width {
		return grid
	}
	b := blocks{explain: !many}
	for _, c := range run.columns() {
		b.pluginWidth = max(b.pluginWidth, utf8.RuneCountInString(c.plugin))
		b.titleWidth = max(b.titleWidth, utf8.RuneCountInString(title(c.Output)))
	}
	if many && !run.Timeline {
		return digests{b.pluginWidth}
	}
	return b
}

// width is known before any answer is, so that rows can be written as they come.
func (c column) width() int {
	const odds, unlisted, number = len(" 100%"), 8, len("-0.00 ")
	width := unlisted
	switch c.Kind {
	case sdk.Number:
		width = number + len(c.Unit)
	case sdk.Point:
		width = 2*number + 1
	case sdk.Class:
		names := c.Labels
		if len(c.Names) > 0 {
			names = c.Names
		}
		for _, name := range names {
			width = max(width, utf8.RuneCountInString(name))
		}
		width += odds
	}
	return max(width, len(c.name()))
}

// rows has the file last, since names have any length.
type rows struct {
	columns []column
	widths  []int
}

func (f rows) Header() (text []byte) {
	for i, c := range f.columns {
		text = fmt.Appendf(text, "%-*s  ", f.widths[i], c.name())
	}
	return append(text, "file\n"...)
}

func (f rows) Append(text []byte, r *Result) []byte {
	if len(r.Summary) == 0 && r.Err != nil {
		return text
	}
	for i, c := range f.columns {
		cell := "-"
		if p := engine.Find(r.Summary, c.plugin, c.ID); p != nil {
			cell = withOdds(p)
		}
		text = fmt.Appendf(text, "%-*s  ", f.widths[i], cell)
	}
	return append(text, command.Printable(r.Name())+"\n"...)
}

// digests hold what rows do, on a line for each plugin.
type digests struct{ pluginWidth int }

func (digests) Header() []byte { return nil }

func (f digests) Append(text []byte, r *Result) []byte {
	if len(r.Summary) == 0 && r.Err != nil {
		return text
	}
	text = append(text, command.Printable(r.Name())...)
	previous := ""
	for i := range r.Summary {
		p := &r.Summary[i]
		if isDetail(p.Of) {
			continue
		}
		if p.Plugin != previous {
			text = fmt.Appendf(text, "\n  %-*s", f.pluginWidth, p.Plugin)
		}
		previous = p.Plugin
		text = fmt.Appendf(text, "  %s: %s", p.Output, withOdds(p))
	}
	return append(text, "\n\n"...)
}

type blocks struct {
	pluginWidth, titleWidth int
	explain                 bool
}

func (blocks) Header() []byte { return nil }

func (f blocks) Append(text []byte, r *Result) []byte {
	if len(r.Summary)+len(r.Timeline) == 0 && r.Err != nil {
		return text
	}
	text = append(text, command.Printable(r.Name())+"\n"...)
	var lines Lines
	for i := range r.Timeline {
		text = lines.Append(text, &r.Timeline[i])
	}
	previous := ""
	for i := range r.Summary {
		p := &r.Summary[i]
		plugin := p.Plugin
		if plugin == previous {
			plugin = ""
		}
		previous = p.Plugin
		text = fmt.Appendf(text, "  %-*s  %-*s  %s\n", f.pluginWidth, plugin, f.titleWidth, title(p.Of), inFull(p))
		text = f.appendReasons(text, p)
	}
	return append(text, '\n')
}

func (f blocks) appendReasons(text []byte, p *engine.Prediction) []byte {
	indent := strings.Repeat(" ", f.pluginWidth+6)
	if p.Remark != "" {
		text = append(text, indent+command.Printable(p.Remark)+"\n"...)
	}
	if !f.explain {
		return text
	}
	for _, e := range p.Evidence {
		sign := "+ "
		if e.Weight < 0 {
			sign = "- "
		}
		text = append(text, indent+sign+command.Printable(e.Text)+"\n"...)
	}
	return text
}
