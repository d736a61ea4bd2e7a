package emotion

import (
	"bytes"
	"fmt"
)

// The layout of the plots, in pixels.
const (
	plotColumns               = 3
	cellWidth, cellHeight     = 320, 230
	plotLeft, plotTop         = 44, 36
	plotWidth, plotHeight     = 260, 160
	withMemory, withoutMemory = `stroke-width="2"`, `stroke-width="1.2" stroke-dasharray="4 3"`
)

var axisColours = [2]string{Valence: "#0072b2", Arousal: "#d55e00"}

// SVG plots valence and arousal over time for each probe, with and without memory.
func (s *Probes) SVG() []byte {
	var svg bytes.Buffer
	width, height := plotColumns*cellWidth, (len(s.all)/plotColumns+1)*cellHeight
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#222">`+"\n", width, height)
	fmt.Fprintf(&svg, `<title>Valence and arousal of the probes</title><rect width="%d" height="%d" fill="white"/>`+"\n", width, height)
	for cell := range len(s.all) + 1 {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", cell%plotColumns*cellWidth+plotLeft, cell/plotColumns*cellHeight+plotTop)
		if cell < len(s.all) {
			s.all[cell].plot(&svg)
		} else {
			legend(&svg)
		}
		svg.WriteString("</g>\n")
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

func plotX(time float64) float64  { return time / probeSeconds * plotWidth }
func plotY(value float64) float64 { return (1 - value) / 2 * plotHeight }

func (p *probe) plot(svg *bytes.Buffer) {
	fmt.Fprintf(svg, `<text y="-12" font-weight="bold" font-size="13">%s</text>`+"\n", p.name)
	for value := -1.0; value <= 1; value += 0.5 {
		colour := "#e4e4e4"
		if value == 0 {
			colour = "#999"
		}
		fmt.Fprintf(svg, `<path d="M0 %[1]gh%[2]d" stroke="%[3]s"/><text x="-6" y="%[1]g" dy="4" text-anchor="end">%[4]g</text>`+"\n",
			plotY(value), plotWidth, colour, value)
	}
	for time := 0.0; time <= probeSeconds; time += 3 {
		fmt.Fprintf(svg, `<text x="%g" y="%d" text-anchor="middle">%g s</text>`+"\n", plotX(time), plotHeight+18, time)
	}
	for axis := range Axes {
		curve(svg, p.without, axis, withoutMemory)
		curve(svg, p.with, axis, withMemory)
	}
}

// curve leaves a gap where there is no answer.
func curve(svg *bytes.Buffer, answers []Answer, axis int, style string) {
	fmt.Fprintf(svg, `<path fill="none" stroke="%s" %s d="`, axisColours[axis], style)
	for i, a := range answers {
		move := "L"
		if i == 0 || answers[i-1].Abstain != "" {
			move = "M"
		}
		if a.Abstain == "" {
			fmt.Fprintf(svg, "%s%.1f %.1f", move, plotX(a.Time), plotY(a.Mood[axis]))
		}
	}
	svg.WriteString("\"/>\n")
}

func legend(svg *bytes.Buffer) {
	for axis, name := range Axes {
		for i, line := range [][2]string{{withMemory, "with memory"}, {withoutMemory, "without memory"}} {
			fmt.Fprintf(svg, `<path d="M0 %[1]dh36" stroke="%[2]s" %[3]s/><text x="44" y="%[1]d" dy="4">%[4]s, %[5]s</text>`+"\n",
				40+24*(2*axis+i), axisColours[axis], line[0], name, line[1])
		}
	}
}
