package tui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/report"
)

// font gives the rows of each letter, from the top. Five rows stand on the line and a sixth hangs below.
var font = map[rune]string{
	'A': ".#. #.# ### #.# #.#", 'B': "##. #.# ##. #.# ##.", 'C': ".## #.. #.. #.. .##", 'D': "##. #.# #.# #.# ##.",
	'E': "### #.. ##. #.. ###", 'F': "### #.. ##. #.. #..", 'G': ".### #... #.## #..# .###", 'H': "#.# #.# ### #.# #.#",
	'I': "### .#. .#. .#. ###", 'J': "..# ..# ..# #.# .#.", 'K': "#.# #.# ##. #.# #.#", 'L': "#.. #.. #.. #.. ###",
	'M': "#...# ##.## #.#.# #...# #...#", 'N': "#..# ##.# #.## #..# #..#", 'O': ".##. #..# #..# #..# .##.",
	'P': "##. #.# ##. #.. #..", 'Q': ".##. #..# #..# #.#. .#.#", 'R': "##. #.# ##. #.# #.#", 'S': ".## #.. .#. ..# ##.",
	'T': "### .#. .#. .#. .#.", 'U': "#.# #.# #.# #.# ###", 'V': "#.# #.# #.# #.# .#.",
	'W': "#...# #...# #.#.# ##.## #...#",
	'X': "#.# #.# .#. #.# #.#", 'Y': "#.# #.# .#. .#. .#.", 'Z': "### ..# .#. #.. ###",
	'a': "... ... .## #.# .##", 'b': "#.. #.. ##. #.# ##.", 'd': "..# ..# .## #.# .##", 'g': "... .## #.# .## ..# ##.",
	'i': "# . # # #", 'j': ".# .. .# .# .# #.", 'm': "..... ..... ####. #.#.# #.#.#", 's': "... ... .## .#. ##.",
	'u': "... ... #.# #.# .##",
	'0': "### #.# #.# #.# ###", '1': ".#. ##. .#. .#. ###", '2': "##. ..# .#. #.. ###", '3': "##. ..# .#. ..# ##.",
	'4': "#.# #.# ### ..# ..#",
	'5': "### #.. ##. ..# ##.", '6': ".## #.. ### #.# ###", '7': "### ..# .#. .#. .#.", '8': "### #.# ### #.# ###",
	'9': "### #.# ### ..# ##.",
	'#': ".#.#. ##### .#.#. ##### .#.#.", '/': "..# ..# .#. #.. #..", '+': "... .#. ### .#. ...",
	'-': "... ... ### ... ...",
	'.': ". . . . #", '(': ".# #. #. #. .#", ')': "#. .# .# .# #.", ' ': ". . . . .",
}

const (
	fontRows    = 3
	widthPerDot = 22 // of a panel, for each cell that a dot of the font may be wide
)

// headlineHeights are those of one line, of large letters over it, and of the earlier answers under that, at each zoom.
func headlineHeights(width int) []int {
	heights := []int{1, fontRows + 1, fontRows + 2}
	for zoom := 2; zoom <= min(width/widthPerDot, 3); zoom++ {
		heights = append(heights, zoom*fontRows+2)
	}
	return heights
}

// headline draws the answer large, then in plain text with its notes and other names, and then the answers that led
// to it. The key is the label of the output that the hint names for it.
func (d drawing) headline(c canvas, key string) {
	if c.height <= fontRows {
		d.caption(c, d.percent())
		return
	}
	zoom := (c.height - 1) / fontRows
	room, p := d.caption(c.below(zoom*fontRows), ""), d.last()
	c.text(0, zoom*fontRows+1, faint, d.progression(c.width))
	if p == nil {
		return
	}
	x := room.text(1, 0, faint, spell(p, key))
	for _, name := range live.OtherNames(p) {
		if other := "  or " + name; x+widthOf(other) <= room.width {
			x = room.text(x, 0, faint, other)
		}
	}

	large, small := splitLarge(report.Answer(p), c.width/zoom)
	x = 0
	for _, letter := range large {
		x += drawLetter(c.part(x, 0, c.width, zoom*fontRows), d.accent, letter, zoom)
	}
	c.text(x, zoom*fontRows/2, style{ink: d.accent.ink, bold: true}, small)
}

// spell names a prediction's pitches.
func spell(p *engine.Prediction, key string) string {
	var names []string
	spelling := live.Spelling(p, key)
	for _, pitch := range p.Pitches {
		name := spelling[pitch%12]
		natural := pitch - strings.Count(name, "#") + strings.Count(name, "b") // Cb4 is B3
		names = append(names, name+strconv.Itoa((natural+12)/12-2))
	}
	return strings.Join(names, " ")
}

// progression lists as many of the latest answers as fit, without pauses and passing names.
func (r *reading) progression(width int) (list string) {
	var next *engine.Prediction // the first prediction of the answer that came next, or a pause
	listed := ""
	for i, p := range slices.Backward(r.past) {
		answer := report.Answer(p)
		if i > 0 && p.Abstain == "" && r.past[i-1].Abstain == "" && report.Answer(r.past[i-1]) == answer {
			continue
		}
		isLeftOut := p.Abstain != "" || answer == listed || next != nil && isPassing(p, next)
		next = p
		if isLeftOut {
			continue
		}
		longer := strings.TrimSuffix(answer+" › "+list, " › ")
		if widthOf(longer) > width {
			break
		}
		list, listed = longer, answer
	}
	return list
}

// isPassing reports whether an answer was at once revised, or soon had notes added to make the next.
func isPassing(p, next *engine.Prediction) bool {
	const revised, builtOn = 0.25, 1 // seconds
	isPart := len(p.Pitches) > 0 && len(p.Pitches) < len(next.Pitches) &&
		!slices.ContainsFunc(p.Pitches, func(pitch int) bool { return !slices.Contains(next.Pitches, pitch) })
	lasted := next.Time - p.Time
	return lasted < revised || isPart && lasted < builtOn
}

// splitLarge returns all of a text if it can be drawn large, and otherwise its initial, with any accidental, and the
// rest.
func splitLarge(text string, width int) (large, small string) {
	fits := func(text string, width int) bool {
		for _, letter := range text {
			width -= letterWidth(letter)
			if font[letter] == "" {
				return false
			}
		}
		return width >= -1
	}
	if fits(text, width) {
		return text, ""
	}
	initial := 1
	if len(text) > 1 && text[0] >= 'A' && text[0] <= 'G' && (text[1] == '#' || text[1] == 'b') {
		initial++
	}
	if text != "" && fits(text[:initial], width-widthOf(text[initial:])-1) {
		return text[:initial], text[initial:]
	}
	return "", text
}

// letterWidth includes the gap after it.
func letterWidth(letter rune) int { return strings.IndexByte(font[letter], ' ') + 1 }

// drawLetter draws in half cells, which are about square, and returns the letter's width.
func drawLetter(c canvas, s style, letter rune, zoom int) int {
	rows := strings.Fields(font[letter])
	inked := func(x, y int) int {
		if y/zoom < len(rows) && rows[y/zoom][x/zoom] == '#' {
			return 1
		}
		return 0
	}
	for y := range c.height {
		for x := range zoom * len(rows[0]) {
			c.set(x, y, s, [...]string{" ", "▀", "▄", "█"}[inked(x, 2*y)+2*inked(x, 2*y+1)])
		}
	}
	return zoom * letterWidth(letter)
}
