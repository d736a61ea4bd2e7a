package tui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tutti-midi/tutti/host/escape"
)

// colour is one of xterm's 256, or 0 for the terminal's own.
type colour uint8

// The colours are mid tones, which read on a light or a dark background. No meaning rests on colour alone.
const (
	grey   colour = 244
	red    colour = 196
	amber  colour = 172
	green  colour = 35
	blue   colour = 33
	ivory  colour = 254
	ebony  colour = 235
	silver colour = 248
	sky    colour = 117
)

var accents = []colour{blue, 168, 35, 166, 134, 37}

type style struct {
	ink, paper  colour
	bold, ruled bool
}

var (
	plain  = style{}
	strong = style{bold: true}
	faint  = style{ink: grey}
)

func (s style) write(text *strings.Builder) {
	text.WriteString("\x1b[0")
	if s.bold {
		text.WriteString(";1")
	}
	if s.ruled {
		text.WriteString(";4")
	}
	if s.ink != 0 {
		text.WriteString(";38;5;")
		text.WriteString(strconv.Itoa(int(s.ink)))
	}
	if s.paper != 0 {
		text.WriteString(";48;5;")
		text.WriteString(strconv.Itoa(int(s.paper)))
	}
	text.WriteByte('m')
}

// cell holds one character. The cell after a wide one is covered.
type cell struct {
	glyph string
	style
	wide bool
}

// canvas is a rectangle of the screen. Whatever is drawn outside it is cut off.
type canvas struct {
	cells         []cell
	stride        int
	width, height int
}

// blank returns an empty canvas, in the memory of this one if it fits.
func (c canvas) blank(width, height int) canvas {
	cells := slices.Grow(c.cells[:0], width*height)[:width*height]
	clear(cells)
	return canvas{cells, width, width, height}
}

// part returns a rectangle of the canvas.
func (c canvas) part(x, y, width, height int) canvas {
	width, height = min(width, c.width-x), min(height, c.height-y)
	if x < 0 || y < 0 || width <= 0 || height <= 0 {
		return canvas{}
	}
	return canvas{c.cells[y*c.stride+x:], c.stride, width, height}
}

// below returns the rows from y down.
func (c canvas) below(y int) canvas { return c.part(0, y, c.width, c.height) }

func (c canvas) row(y int) []cell { return c.cells[y*c.stride:][:c.width] }

// set draws one of the dashboard's own glyphs, which are all one cell wide.
func (c canvas) set(x, y int, s style, glyph string) {
	if x >= 0 && y >= 0 && x < c.width && y < c.height {
		c.cells[y*c.stride+x] = cell{glyph: glyph, style: s}
	}
}

func (c canvas) repeat(x, y, count int, s style, glyph string) {
	for i := range count {
		c.set(x+i, y, s, glyph)
	}
}

// text writes any text, as text, with an ellipsis if it does not fit. It returns the column after it.
func (c canvas) text(x, y int, s style, text string) int {
	if x < 0 || y < 0 || x >= c.width || y >= c.height {
		return x
	}
	for text = ansi.Truncate(escape.Printable(text), c.width-x, "…"); text != ""; {
		glyph, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(glyph):]
		if width > 0 && x+width <= c.width {
			c.row(y)[x] = cell{glyph, s, width > 1}
			x += width
		}
	}
	return x
}

// right writes text that ends at the right edge, and returns the column where it starts.
func (c canvas) right(y int, s style, text string) int {
	x := max(c.width-widthOf(text), 0)
	c.text(x, y, s, text)
	return x
}

// until returns the columns before x.
func (c canvas) until(x int) canvas { return c.part(0, 0, x, c.height) }

// paragraph writes text over as many rows as it needs and has, and returns how many it took.
func (c canvas) paragraph(s style, text string) int {
	lines := wrap(text, c.width)
	if last := c.height - 1; last >= 0 && len(lines) > c.height {
		lines = append(lines[:last], strings.Join(lines[last:], " "))
	}
	for y, line := range lines {
		c.text(0, y, s, line)
	}
	return len(lines)
}

// wrap breaks text into lines, of which empty text has none.
func wrap(text string, width int) []string {
	if text == "" {
		return nil
	}
	const unbroken = "\u2011" // so that a minus stays with its number
	wrapped := ansi.Wrap(strings.ReplaceAll(escape.Printable(text), "-", unbroken), width, "")
	return strings.Split(strings.ReplaceAll(wrapped, unbroken, "-"), "\n")
}

func widthOf(text string) int { return ansi.StringWidth(escape.Printable(text)) }

// box draws a titled frame, and returns the space inside it.
func (c canvas) box(title string, accent colour) canvas {
	right, bottom := c.width-1, c.height-1
	c.repeat(0, 0, c.width, faint, "─")
	c.repeat(0, bottom, c.width, faint, "─")
	for y := 1; y < bottom; y++ {
		c.set(0, y, faint, "│")
		c.set(right, y, faint, "│")
	}
	c.set(0, 0, faint, "╭")
	c.set(right, 0, faint, "╮")
	c.set(0, bottom, faint, "╰")
	c.set(right, bottom, faint, "╯")
	c.until(right).text(1, 0, style{ink: accent, bold: true}, " "+title+" ")
	return c.part(2, 1, c.width-4, c.height-2)
}

// paste copies another canvas over the top left of this one.
func (c canvas) paste(from canvas) {
	for y := range min(c.height, from.height) {
		copy(c.row(y), from.row(y))
	}
}

func (c canvas) String() string {
	var text strings.Builder
	text.Grow(4 * c.width * c.height)
	for y := range c.height {
		if y > 0 {
			text.WriteByte('\n')
		}
		current := plain
		for x, row := 0, c.row(y); x < len(row); x++ {
			if row[x].style != current {
				current = row[x].style
				current.write(&text)
			}
			text.WriteString(row[x].glyph)
			if row[x].glyph == "" {
				text.WriteByte(' ')
			} else if row[x].wide {
				x++
			}
		}
		if current != plain {
			plain.write(&text)
		}
	}
	return text.String()
}

// dot lights one of a cell's two by four Braille dots, beside those of the same cell that are lit.
func (c canvas) dot(x, y int, s style) {
	if x < 0 || y < 0 || x >= 2*c.width || y >= 4*c.height {
		return
	}
	const blank = '⠀'
	at := &c.row(y / 4)[x/2]
	pattern := blank
	for _, lit := range at.glyph {
		if lit>>8 == blank>>8 {
			pattern = lit
		}
	}
	*at = cell{glyph: string(pattern | [4][2]rune{{1, 8}, {2, 16}, {4, 32}, {64, 128}}[y%4][x%2]), style: s}
}

// line lights the dots from one to another.
func (c canvas) line(x, y, toX, toY int, s style) {
	steps := max(toX-x, x-toX, toY-y, y-toY, 1)
	for i := range steps + 1 {
		c.dot(x+(toX-x)*i/steps, y+(toY-y)*i/steps, s)
	}
}

var eighthsUp = []string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}

// bar fills a share of the top row from the left.
func (c canvas) bar(s style, share float64) {
	c.repeat(0, 0, c.width, faint, "·")
	c.repeat(0, 0, scale(share, c.width), s, "■")
}

// column fills a share of one column from the bottom.
func (c canvas) column(x int, s style, share float64) {
	eighths := max(scale(share, 8*c.height), 1)
	for y := c.height - 1; y >= 0 && eighths > 0; y, eighths = y-1, eighths-8 {
		c.set(x, y, s, eighthsUp[min(eighths, 8)])
	}
}

// scale turns a share from 0 to 1 into a whole number from 0 to most.
func scale(share float64, most int) int {
	if !(share > 0) {
		return 0
	}
	return int(min(share, 1)*float64(most) + 0.5)
}
