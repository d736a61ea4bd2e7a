package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Table returns the run's format for people. Many inputs get a row each if
// that fits the width, or else a line for each plugin. One input, or a timeline, gets a block.
func (run Run) Table(many bool, width int) Format {
	const roomForNames = 20
	g := grid{columns: slices.DeleteFunc(run.columns(), func(c output) bool { return isDetail(c.Output) })}
	for _, c := range g.columns {
		g.widths = append(g.widths, c.width())
	}
	if many && !run.Timeline && len(g.Header())+roomForNames <= width {
		return g
	}
	b := blocks{explain: !many}
	for _, c := range run.columns() {
		b.pluginWidth = max(b.pluginWidth, utf8.RuneCountInString(c.plugin.Name))
		b.titleWidth = max(b.titleWidth, utf8.RuneCountInString(title(c.Output)))
	}
	if many && !run.Timeline {
		return digests{pluginWidth: b.pluginWidth}
	}
	return b
}

// forPeople is what the formats for people share.
type forPeople struct{}

func (forPeople) Header() []byte         { return nil }
func (forPeople) encoder(string) encoder { return new(Lines).Append }
func (forPeople) rows(*Text) int         { return 0 }

// width is known before any answer is, so that rows can be written as they come.
func (c output) width() int {
	const percent, unlisted, number = len(" 100%"), 8, len("-0.00 ")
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
		width += percent
	}
	return max(width, len(c.name()))
}

// grid has the file last, since names have any length.
type grid struct {
	forPeople
	columns []output
	widths  []int
}

func (f grid) Header() (text []byte) {
	for i, c := range f.columns {
		text = fmt.Appendf(text, "%-*s  ", f.widths[i], c.name())
	}
	return append(text, "file\n"...)
}

func (f grid) write(w *bufio.Writer, r *Result, _ *timeline, _ int) error {
	if !r.Answered() {
		return nil
	}
	text := w.AvailableBuffer()
	for i, c := range f.columns {
		cell := "-"
		if p := engine.Find(r.Summary, c.plugin.Name, c.ID); p != nil {
			cell = withProbability(p)
		}
		text = fmt.Appendf(text, "%-*s  ", f.widths[i], cell)
	}
	return put(w, append(text, escape.Printable(r.Name())+"\n"...))
}

// digests hold what a grid does, on a line for each plugin.
type digests struct {
	forPeople
	pluginWidth int
}

func (f digests) write(w *bufio.Writer, r *Result, _ *timeline, _ int) error {
	if !r.Answered() {
		return nil
	}
	text := w.AvailableBuffer()
	text = append(text, escape.Printable(r.Name())...)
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
		text = fmt.Appendf(text, "  %s: %s", p.Output, withProbability(p))
	}
	return put(w, append(text, "\n\n"...))
}

type blocks struct {
	forPeople
	pluginWidth, titleWidth int
	explain                 bool
}

func (f blocks) write(w *bufio.Writer, r *Result, t *timeline, _ int) error {
	if !r.Answered() && t.len() == 0 {
		return nil
	}
	if err := cmp.Or(put(w, []byte(escape.Printable(r.Name())+"\n")), t.write(w, "")); err != nil {
		return err
	}
	text := w.AvailableBuffer()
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
	return put(w, append(text, '\n'))
}

func (f blocks) appendReasons(text []byte, p *engine.Prediction) []byte {
	indent := strings.Repeat(" ", f.pluginWidth+6)
	if p.Remark != "" {
		text = append(text, indent+escape.Printable(p.Remark)+"\n"...)
	}
	if !f.explain {
		return text
	}
	for _, e := range p.Evidence {
		sign := "+ "
		if e.Weight < 0 {
			sign = "- "
		}
		text = append(text, indent+sign+escape.Printable(e.Text)+"\n"...)
	}
	return text
}
