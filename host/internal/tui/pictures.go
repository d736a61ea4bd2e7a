package tui

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	fretboardHeight = 7
	fretMargin      = 3 // for the number of the first fret
	stringGap       = 3
)

func fretboardWidth(hint *sdk.Hint) int { return fretMargin + stringGap*(len(hint.Tuning)-1) + 2 }

// fretboard draws a chord diagram: each string's fret on top, then the neck and the tuning.
func (d drawing) fretboard(c canvas) {
	if c.height < fretboardHeight {
		d.caption(c, "")
		return
	}
	var frets []int
	if p := d.last(); p != nil {
		frets = p.Frets[:min(len(p.Frets), len(d.Hint.Tuning))]
	}
	stopped := slices.DeleteFunc(slices.Clone(frets), func(fret int) bool { return fret <= 0 })
	first, rows := 1, fretboardHeight-2
	if len(stopped) > 0 && slices.Max(stopped) > rows {
		first = slices.Min(stopped)
		c.until(fretMargin-1).right(1, faint, strconv.Itoa(first))
	}
	// The frets are underlines, so that a row is the space between two.
	neck, wire := c.part(fretMargin, 0, c.width, c.height), style{ink: grey, ruled: true}
	for y := range rows + 1 {
		neck.repeat(0, y, stringGap*(len(d.Hint.Tuning)-1)+1, wire, " ")
	}
	for s, pitch := range d.Hint.Tuning {
		for y := range rows {
			neck.set(s*stringGap, 1+y, wire, "│")
		}
		neck.text(s*stringGap, 1+rows, faint, music.Pitch(pitch).Class().String())
	}
	number := d.answer
	number.ruled = true
	for s, fret := range frets {
		if fret < 0 {
			neck.set(s*stringGap, 0, number, "×")
			continue
		}
		neck.text(s*stringGap, 0, number, strconv.Itoa(fret))
		if fret > 0 && fret-first < rows {
			neck.set(s*stringGap, 1+fret-first, style{ink: d.accent.ink, ruled: true}, "●")
		}
	}
}

// plane draws a point with its trail. Its axes are a point's own, or two number outputs.
type plane struct {
	drawing
	x, y axis
}

type axis struct {
	*reading
	value func(*engine.Prediction) float64
}

func (p *panel) plane(d drawing) plane {
	if d.Kind == sdk.Point {
		x := axis{d.reading, func(p *engine.Prediction) float64 { return p.X }}
		y := axis{d.reading, func(p *engine.Prediction) float64 { return p.Y }}
		return plane{d, x, y}
	}
	along := func(id string) axis {
		r := p.reading(id)
		if r == nil { // it is only in the summary
			r = &reading{Output: p.plugin.Spec.Output(id)}
		}
		return axis{r, func(p *engine.Prediction) float64 { return p.Value }}
	}
	return plane{d, along(d.Hint.X), along(d.Hint.Y)}
}

// trailLength is how many answers a trail goes back; the latest third is in colour.
const trailLength = 60

func (p plane) draw(c canvas) {
	room := p.caption(c, p.percent())
	if x, y := p.x.last(), p.y.last(); p.Kind != sdk.Point && x != nil && y != nil {
		values := fmt.Sprintf("  %s %s  %s %s", p.x.title(), report.Answer(x), p.y.title(), report.Answer(y))
		if widthOf(values) <= room.width {
			room.text(0, 0, faint, values)
		}
	}
	if c = c.below(1); c.height < 3 {
		return
	}
	c.repeat(0, c.height/2, c.width, faint, "┈")
	for y := range c.height {
		c.set(c.width/2, y, faint, "┊")
	}
	c.set(c.width/2, c.height/2, faint, "┼")

	left, right := p.x.span(p.x.value)
	bottom, top := p.y.span(p.y.value)
	place := func(x, y float64) (across, down int) {
		return scale((x-left)/(right-left), 2*c.width-1), scale((top-y)/(top-bottom), 4*c.height-1)
	}
	at := func(age int) (across, down int, known bool) {
		x, y := p.x.past[len(p.x.past)-1-age], p.y.past[len(p.y.past)-1-age]
		across, down = place(p.x.value(x), p.y.value(y))
		return across, down, x.Abstain == "" && y.Abstain == ""
	}
	count := min(len(p.x.past), len(p.y.past), trailLength)
	for age := count - 1; age > 0; age-- {
		ink := faint
		if age < trailLength/3 {
			ink = p.accent
		}
		x, y, known := at(age)
		if toX, toY, goesOn := at(age - 1); known && goesOn {
			c.line(x, y, toX, toY, ink)
		}
	}
	if p.Hint != nil && len(p.Hint.Corners) == 4 {
		west, east := c.until(c.width/2), c.part(c.width/2+1, 0, c.width, c.height)
		east.right(0, faint, p.Hint.Corners[0])
		west.text(0, 0, faint, p.Hint.Corners[1])
		west.text(0, c.height-1, faint, p.Hint.Corners[2])
		east.right(c.height-1, faint, p.Hint.Corners[3])
	}
	if p.Hint != nil && len(p.Hint.Target) == 2 {
		x, y := place(p.Hint.Target[0], p.Hint.Target[1])
		c.set(x/2, y/4, strong, "◎")
	}
	if count > 0 {
		if x, y, known := at(0); known {
			c.set(x/2, y/4, p.accent, "●")
		}
	}
}

// land has a # for each two degrees square of land, east from 180° W and south
// from 80° N. It is made from Natural Earth, which is in the public domain.
//
//go:embed land.txt
var land string

const (
	landColumns, landRows = 180, 68
	landNorth, landSouth  = 80, -56
	leastMapWidth         = 32
	mostMapWidth          = 72
	mapBars               = 4
)

func mapHeight(width int) int { return min(width, mostMapWidth) * landRows / landColumns / 2 }

// atlas draws a class's bars and, if there is room for both, the likely labels on a map.
func (d drawing) atlas(c canvas) {
	rows := min(mapHeight(c.width), c.height-mapBars)
	width := min(c.width, (rows+1)*2*landColumns/landRows-1)
	if rows < mapHeight(leastMapWidth) {
		d.class(c)
		return
	}
	d.class(c.part(0, 0, c.width, c.height-rows))
	c = c.part((c.width-width)/2, c.height-rows, width, rows)
	for y := range 4 * rows {
		for x := range 2 * width {
			if land[(2*y+1)*landRows/(8*rows)*(landColumns+1)+(2*x+1)*landColumns/(4*width)] == '#' {
				c.dot(x, y, faint)
			}
		}
	}
	p := d.last()
	if p == nil {
		return
	}
	mark := func(label, glyph string) {
		place := d.Hint.Places[slices.Index(d.Labels, label)]
		c.set(scale((place.Longitude+180)/360, width-1),
			scale((landNorth-place.Latitude)/(landNorth-landSouth), rows-1), d.accent, glyph)
	}
	for _, choice := range p.Ranked() {
		if choice.Probability >= 0.1 {
			mark(choice.Label, "○")
		}
	}
	mark(p.Label, "●")
}
