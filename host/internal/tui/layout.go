package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	leastPanelWidth  = 22
	leastPanelHeight = 9
	leastCardWidth   = 40
	slowLatency      = 100 * time.Millisecond
)

// overview draws a panel for each plugin on a page of some size, which it lengthens if they need more.
func overview(page canvas, panels []*panel, width, height int) canvas {
	rows := arrange(panels, width, height)
	page = page.blank(width, max(height, len(rows)*leastPanelHeight))
	for i, row := range rows {
		top, bottom := page.height*i/len(rows), page.height*(i+1)/len(rows)
		spare, x := width-widthOfRow(row, leastPanelWidth), 0
		for j, p := range row {
			w := leastPanelWidth + p.sideWidth() + spare*(j+1)/len(row) - spare*j/len(row)
			p.draw(page.part(x, top, w, bottom-top))
			x += w
		}
	}
	return page
}

// arrange deals the panels into rows, so that they are about three times as wide as they are high.
func arrange(panels []*panel, width, height int) (best [][]*panel) {
	bestSize := -1
	for unit := leastPanelWidth; unit <= max(width, leastPanelWidth); unit++ {
		var rows [][]*panel
		for _, p := range panels {
			if n := len(rows) - 1; n >= 0 && widthOfRow(rows[n], unit)+unit+p.sideWidth() <= width {
				rows[n] = append(rows[n], p)
			} else {
				rows = append(rows, []*panel{p})
			}
		}
		rowHeight := height / max(len(rows), 1)
		if size := min(unit, 3*rowHeight); bestSize < 0 || size > bestSize && rowHeight >= leastPanelHeight {
			best, bestSize = rows, size
		}
	}
	return best
}

func widthOfRow(row []*panel, unit int) (width int) {
	for _, p := range row {
		width += unit + p.sideWidth()
	}
	return width
}

// side returns the fretboard, which is narrow enough to stand beside the other outputs, or nil.
func (p *panel) side() *reading {
	i := slices.IndexFunc(p.readings, func(r *reading) bool {
		return r.shows(sdk.Fretboard) && fretboardWidth(r.Hint) <= leastPanelWidth
	})
	if i < 0 {
		return nil
	}
	return p.readings[i]
}

func (p *panel) sideWidth() int {
	if side := p.side(); side != nil {
		return fretboardWidth(side.Hint)
	}
	return 0
}

// draw shows as much of a plugin's outputs as fits.
func (p *panel) draw(c canvas) {
	inside := c.box(p.plugin.Name, p.accent)
	p.drawHealth(c.part(c.width/3, 0, c.width-c.width/3-1, 1))
	if p.err != nil {
		inside.paragraph(style{ink: red}, p.err.Error())
		return
	}
	side := p.side()
	if side != nil {
		x := inside.width - p.sideWidth()
		p.widget(side, p.sideWidth()).draw(inside.part(x+1, 0, inside.width, inside.height))
		c.part(x+fretMargin+2, min(1+fretboardHeight, c.height-1), p.sideWidth()-2, 1).text(0, 0, faint,
			" "+side.title()+" ")
		inside = inside.until(x)
	}
	var claims []claim
	for _, r := range p.readings {
		if r == side || p.isAxis(r) {
			continue
		}
		minor := r.shows(sdk.Detail)
		claims = append(claims, claim{widget: p.widget(r, inside.width), minor: minor})
		if reasons := r.reasons(inside.width); len(reasons.heights) > 0 && !minor {
			claims = append(claims, claim{widget: reasons, aside: true})
		}
	}
	share(claims, inside.height)
	stack(inside, claims)
	footnote(c.part(1, c.height-1, inside.width+2, 1), claims)
}

// footnote writes on the bottom edge what got no row: a count of outputs, or else a remark.
func footnote(c canvas, claims []claim) {
	left, remark := 0, ""
	for _, claim := range claims {
		switch p := claim.last(); {
		case claim.height > 0 || claim.minor:
		case !claim.aside:
			left++
		case p != nil:
			remark = cmp.Or(remark, p.Remark)
		}
	}
	if left > 0 {
		c.text(0, 0, faint, fmt.Sprintf(" %d more: tab ", left))
	} else if remark != "" {
		c.text(0, 0, style{ink: amber}, " "+remark+" ")
	}
}

// isAxis reports whether a plane already shows an output.
func (p *panel) isAxis(r *reading) bool {
	return slices.ContainsFunc(p.readings, func(plane *reading) bool {
		return plane.shows(sdk.Plane) && plane.Kind != sdk.Point && (plane.Hint.X == r.ID || plane.Hint.Y == r.ID)
	})
}

func (p *panel) drawHealth(c canvas) {
	light, ink, words := "●", green, fmt.Sprintf("%.1f ms", p.latency.Seconds()*1000)
	switch {
	case p.err != nil:
		light, ink, words = "×", red, "restarting"
	case p.latency >= slowLatency:
		light, ink, words = "▲", amber, fmt.Sprintf("%d ms", p.latency.Milliseconds())
	case p.latency == 0:
		words = "ready"
	}
	if p.restarts > 0 && p.err == nil {
		words += fmt.Sprintf(" ↻%d", p.restarts)
	}
	c.set(c.right(0, faint, "   "+words+" ")+1, 0, style{ink: ink}, light)
}

// claim is a widget's share of a panel's rows.
type claim struct {
	widget
	minor  bool // it gets a row only once the others are well served
	aside  bool // it explains the claim before
	height int
}

// grow takes the claim to its next height, if that is within a limit and there are rows to spare.
func (c *claim) grow(limit int, spare *int) bool {
	i, _ := slices.BinarySearch(c.heights, c.height+1)
	if i == len(c.heights) || c.heights[i] > limit || c.heights[i]-c.height > *spare {
		return false
	}
	*spare -= c.heights[i] - c.height
	c.height = c.heights[i]
	return true
}

// rounds are the most rows that each sort of claim may reach, as a panel's rows are shared out.
var rounds = []struct{ major, picture, aside, minor int }{
	{1, 1, 0, 0}, {1, 4, 0, 0}, {3, 4, 0, 0}, {4, 6, 0, 0}, {4, 12, 2, 0}, {5, 12, 3, 0}, {5, 99, 9, 0}, {5, 99, 9, 1},
	{99, 99, 9, 1},
}

// roomy is the height from which a panel keeps a blank row between its outputs.
const roomy = 13

// share sets the claims' heights.
func share(claims []claim, rows int) {
	tall := rows >= roomy
	for round, limits := range rounds {
		if round == 3 && tall {
			rows -= min(rows, gaps(claims))
		}
		for grew := true; grew; {
			grew = false
			for i := range claims {
				c, limit := &claims[i], limits.major
				switch {
				case c.minor:
					limit = limits.minor
				case c.aside:
					limit = limits.aside
				case c.picture && round > 0: // its smallest drawing comes before any list's second row
					limit = max(limits.picture, c.heights[min(1, len(c.heights)-1)])
				}
				grew = c.grow(limit, &rows) || grew
			}
		}
	}
}

func gaps(claims []claim) (count int) {
	for _, c := range claims {
		if !c.aside && !c.minor {
			count++
		}
	}
	return max(count-1, 0)
}

// stack draws the widgets from the top, with any spare rows between the tall ones.
func stack(c canvas, claims []claim) {
	spare, y, above := c.height, 0, 0
	for _, claim := range claims {
		spare -= claim.height
	}
	for _, claim := range claims {
		if claim.height == 0 {
			continue
		}
		if y > 0 && spare > 0 && !claim.aside && max(above, claim.height) > 1 {
			y, spare = y+1, spare-1
		}
		claim.draw(c.part(0, y, c.width, claim.height))
		y, above = y+claim.height, claim.height
	}
}

// closeUp draws every output of one plugin in full, each on a card, on a page as long as that takes.
func closeUp(page canvas, p *panel, width, height int) canvas {
	type card struct {
		body, reasons widget
		help          int // rows
		x, y          int
	}
	tallest := func(w widget) int { return slices.Max(append(w.heights, 0)) }
	ends := make([]int, max(min(width/leastCardWidth, len(p.readings), 3), 1))
	cardWidth, cards := width/len(ends), []card(nil)
	for _, r := range p.readings {
		column := slices.Index(ends, slices.Min(ends))
		inner := cardWidth - 4
		next := card{p.widget(r, inner), r.reasons(inner), len(wrap(r.Help, inner)), column * cardWidth, ends[column]}
		cards = append(cards, next)
		ends[column] += tallest(next.body) + tallest(next.reasons) + next.help + 2
	}
	page = page.blank(width, max(height, 1+slices.Max(ends)))
	heading := page.until(width - 18)
	heading.text(heading.text(1, 0, style{ink: p.accent, bold: true}, p.plugin.Name)+2, 0, faint, p.plugin.Info.Title)
	p.drawHealth(page)
	for _, card := range cards {
		rows, reasons := tallest(card.body), tallest(card.reasons)
		inside := page.part(card.x, 1+card.y, cardWidth, rows+reasons+card.help+2).box(card.body.ID, p.accent)
		card.body.draw(inside.part(0, 0, inside.width, rows))
		card.reasons.draw(inside.part(0, rows, inside.width, reasons))
		inside.below(rows+reasons).paragraph(faint, card.body.Help)
	}
	return page
}
