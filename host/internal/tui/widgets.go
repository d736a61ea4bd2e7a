package tui

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// A widget draws one output, by its kind and hint alone.
type widget struct {
	*reading
	heights []int // at which it draws well, from the least
	draw    func(c canvas)
	picture bool // it needs its rows more than a list does
}

const (
	mostBars     = 8
	mostEvidence = 4
)

// widget chooses how to draw an output at some width. A hint that does not suit the kind is passed over.
func (p *panel) widget(r *reading, width int) widget {
	d := drawing{r, style{ink: p.accent}, strong}
	if earlier := p.lingering(r); earlier != nil {
		d = drawing{earlier, faint, faint}
	}
	switch {
	case r.shows(sdk.Headline):
		return widget{r, headlineHeights(width), func(c canvas) { d.headline(c, p.label(r.Hint.Key)) }, true}
	case r.shows(sdk.Fretboard):
		return widget{r, []int{1, fretboardHeight}, d.fretboard, true}
	case r.shows(sdk.Plane), r.Kind == sdk.Point:
		return widget{r, append([]int{1}, upTo(5, min(width/3, 19))...), p.plane(d).draw, true}
	case r.Kind == sdk.Number && r.shows(sdk.Pulse):
		return widget{r, []int{1}, d.pulse, false}
	case r.Kind == sdk.Number && (r.shows(sdk.History) || r.shows(sdk.OnNote)):
		return widget{r, upTo(1, 4), d.number, false}
	case r.Kind == sdk.Number:
		return widget{r, []int{1}, d.number, false}
	case r.Kind == sdk.Text && widthOf(r.title())+r.widest < width:
		return widget{r, []int{1}, d.words, false}
	case r.Kind == sdk.Text, r.Kind == sdk.Vector:
		return widget{r, upTo(1, 2+90/max(width, 1)), d.words, false}
	case r.shows(sdk.Map) && width >= leastMapWidth:
		return widget{r, append([]int{1}, upTo(3, mapBars+1+mapHeight(width))...), d.atlas, true}
	}
	return widget{r, append([]int{1}, upTo(3, d.bars()+1)...), d.class, false}
}

func upTo(first, last int) (numbers []int) {
	for n := first; n <= last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// reasons draws what an output says beside its answer. Its heights are empty if it has never said any.
func (r *reading) reasons(width int) widget {
	rows := min(r.evidence, mostEvidence)
	if r.remarks {
		rows += 1 + 60/max(width, 1)
	}
	return widget{reading: r, heights: upTo(1, rows), draw: func(c canvas) {
		p := r.last()
		if p == nil {
			return
		}
		if p.Remark != "" {
			c = c.below(c.paragraph(style{ink: amber}, p.Remark))
		}
		for y, e := range p.Evidence {
			sign := "+ "
			if e.Weight < 0 {
				sign = "− "
			}
			c.text(0, y, faint, sign+e.Text)
		}
	}}
}

// drawing is an output with the styles of its marks and of its answer.
type drawing struct {
	*reading
	accent, answer style
}

func (r *reading) title() string { return cmp.Or(r.Title, r.ID) }

// caption writes the title and the answer on the top row, before some figure, and returns the room between them.
func (d drawing) caption(c canvas, figure string) (room canvas) {
	answer, s := d.abstention(), faint
	if p := d.last(); p != nil {
		answer, s = report.Answer(p), d.answer
	}
	if figure != "" && widthOf(d.title()+answer+figure)+2 <= c.width {
		c = c.until(c.right(0, faint, figure) - 1)
	}
	x := c.until(max(c.width-widthOf(answer)-1, c.width/2)).text(0, 0, faint, d.title())
	return c.part(c.text(x+1, 0, s, answer)+1, 0, c.width, 1)
}

// percent returns the answer's probability, if it has one.
func (d drawing) percent() string {
	if p := d.last(); p != nil && len(p.Probabilities) > 0 {
		return report.Percent(p.Probability(p.Label))
	}
	return ""
}

// bars is how many are worth drawing.
func (d drawing) bars() int {
	if len(d.Labels) == 0 {
		return mostBars / 2
	}
	return min(len(d.Labels), mostBars)
}

func (d drawing) class(c canvas) {
	p := d.last()
	switch {
	case c.height < 3:
		d.caption(c, d.percent())
	case p == nil:
		c.text(0, 0, faint, d.title())
		c.below(1).paragraph(faint, d.abstention())
	default:
		if len(p.Probabilities) > 0 && widthOf(d.title()+report.Answer(p)) >= c.width { // the top bar names the answer
			c.text(0, 0, faint, d.title())
		} else {
			d.caption(c, "")
		}
		d.choices(c.below(1), p.Ranked())
	}
}

// choices draws a bar for each of the likeliest labels and, with the history hint, how it has moved.
func (d drawing) choices(c canvas, ranked []engine.Choice) {
	const figure = len(" 100%")
	names := 4
	for _, name := range slices.Concat(d.Names, d.Labels[len(d.Names):], d.last().Labels[len(d.Labels):]) {
		names = max(names, widthOf(name))
	}
	names = min(names, c.width-figure-4)
	for y, choice := range ranked[:min(len(ranked), c.height, d.bars())] {
		ink := faint
		if choice.Label == d.last().Label {
			ink = strong
		}
		c.until(names).text(0, y, ink, choice.Name)
		c.right(y, ink, report.Percent(choice.Probability))
		room := c.part(names+1, y, c.width-names-figure, 1)
		if d.shows(sdk.History) && room.width >= 16 {
			d.trend(room.until(room.width/3-1), choice.Label)
			room = room.part(room.width/3, 0, room.width, 1)
		}
		room.bar(d.accent, choice.Probability)
	}
}

// trend plots a label's probability over all the past answers, in one row.
func (d drawing) trend(c canvas, label string) {
	for x := range 2 * c.width {
		if p := d.past[(len(d.past)-1)*x/(2*c.width-1)]; p.Abstain == "" {
			c.dot(x, 3-scale(p.Probability(label), 3), d.accent)
		}
	}
}

// history draws a column for each past answer, with the latest on the right.
func (d drawing) history(c canvas, share func(*engine.Prediction) float64) {
	for age := range min(c.width, len(d.past)) {
		if p := d.past[len(d.past)-1-age]; p.Abstain == "" {
			c.column(c.width-1-age, d.accent, share(p))
		}
	}
}

func (d drawing) number(c canvas) {
	p, note := d.last(), ""
	if p != nil && d.shows(sdk.OnNote) && len(p.Pitches) > 0 {
		note = music.Pitch(p.Pitches[0]).String()
	}
	room := d.caption(c, note)
	low, high := d.span(func(p *engine.Prediction) float64 { return p.Value })
	share := func(p *engine.Prediction) float64 { return (p.Value - low) / (high - low) }
	if c.height > 1 {
		d.history(c.below(1), share)
	} else if gauge := c.width - 26; p != nil && d.Min < d.Max && gauge >= 4 && room.width >= gauge {
		room.part(room.width-gauge, 0, gauge, 1).bar(d.accent, share(p))
	}
}

var beatsInBar = regexp.MustCompile(`\d+$`)

// pulse draws a light for each beat of the bar, with the present one lit.
func (d drawing) pulse(c canvas) {
	p := d.last()
	if p == nil {
		d.caption(c, "")
		return
	}
	beats, _ := strconv.Atoi(beatsInBar.FindString(p.Display))
	x := c.text(0, 0, faint, d.title())
	for place := 1; place <= min(max(beats, int(p.Value)), c.width); place++ {
		if place == int(p.Value) {
			x = c.text(x+1, 0, d.accent, "●")
		} else {
			x = c.text(x+1, 0, faint, "○")
		}
	}
}

// span returns the output's range or, if it declares none, that of its answers.
func (r *reading) span(value func(*engine.Prediction) float64) (low, high float64) {
	if r.Min < r.Max {
		return r.Min, r.Max
	}
	for _, p := range r.past {
		low, high = min(low, value(p)), max(high, value(p))
	}
	if low == high {
		return -1, 1
	}
	return low, high
}

func (d drawing) words(c canvas) {
	switch p := d.last(); {
	case p == nil || widthOf(d.title()+report.Answer(p)) < c.width:
		d.caption(c, "")
	case c.height < 3:
		c.paragraph(plain, report.Answer(p))
	default:
		c.text(0, 0, faint, d.title())
		c.below(1).paragraph(plain, report.Answer(p))
	}
}
