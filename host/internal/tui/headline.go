package tui

import (
	"strings"

	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/music"
)

// font gives the rows of each letter, from the top. Five rows stand on the line and a sixth hangs below.
var font = map[rune]string{
	'A': ".#. #.# ### #.# #.#", 'B': "##. #.# ##. #.# ##.", 'C': ".## #.. #.. #.. .##", 'D': "##. #.# #.# #.# ##.",
	'E': "### #.. ##. #.. ###", 'F': "### #.. ##. #.. #..", 'G': ".### #... #.## #..# .###", 'H': "#.# #.# ### #.# #.#",
	'I': "### .#. .#. .#. ###", 'J': "..# ..# ..# #.# .#.", 'K': "#.# #.# ##. #.# #.#", 'L': "#.. #.. #.. #.. ###",
	'M': "#...# ##.## #.#.# #...# #...#", 'N': "#..# ##.# #.## #..# #..#", 'O': ".##. #..# #..# #..# .##.",
	'P': "##. #.# ##. #.. #..", 'Q': ".##. #..# #..# #.#. .#.#", 'R': "##. #.# ##. #.# #.#", 'S': ".## #.. .#. ..# ##.",
	'T': "### .#. .#. .#. .#.", 'U': "#.# #.# #.# #.# ###", 'V': "#.# #.# #.# #.# .#.", 'W': "#...# #...# #.#.# ##.## #...#",
	'X': "#.# #.# .#. #.# #.#", 'Y': "#.# #.# .#. .#. .#.", 'Z': "### ..# .#. #.. ###",
	'a': "... ... .## #.# .##", 'b': "#.. #.. ##. #.# ##.", 'd': "..# ..# .## #.# .##", 'g': "... .## #.# .## ..# ##.",
	'i': "# . # # #", 'j': ".# .. .# .# .# #.", 'm': "..... ..... ####. #.#.# #.#.#", 's': "... ... .## .#. ##.", 'u': "... ... #.# #.# .##",
	'0': "### #.# #.# #.# ###", '1': ".#. ##. .#. .#. ###", '2': "##. ..# .#. #.. ###", '3': "##. ..# .#. ..# ##.", '4': "#.# #.# ### ..# ..#",
	'5': "### #.. ##. ..# ##.", '6': ".## #.. ### #.# ###", '7': "### ..# .#. .#. .#.", '8': "### #.# ### #.# ###", '9': "### #.# ### ..# ##.",
	'#': ".#.#. ##### .#.#. ##### .#.#.", '/': "..# ..# .#. #.. #..", '+': "... .#. ### .#. ...", '-': "... ... ### ... ...",
	'.': ". . . . #", '(': ".# #. #. #. .#", ')': "#. .# .# .# #.", ' ': ". . . . .",
}

const fontRows = 3

// headline draws the answer large, with the answer and its notes in plain text below.
func (d drawing) headline(c canvas) {
	if c.height <= fontRows {
		d.caption(c, d.odds())
		return
	}
	room, p := d.caption(c.below(fontRows), d.odds()), d.last()
	if p == nil {
		return
	}
	var names []string
	for _, pitch := range p.Pitches {
		names = append(names, music.Pitch(pitch).String())
	}
	room.text(1, 0, faint, strings.Join(names, " "))

	large, small := splitLarge(report.Answer(p), c.width)
	x := 0
	for _, letter := range large {
		x += drawLetter(c.part(x, 0, c.width, fontRows), d.accent, letter)
	}
	c.text(x, 1, style{ink: d.accent.ink, bold: true}, small)
}

// splitLarge returns all of a text if it can be drawn large, and otherwise its initial, with any accidental, and the rest.
func splitLarge(text string, width int) (large, small string) {
	fits := func(text string, width int) bool {
		for _, letter := range text {
			if width -= letterWidth(letter); font[letter] == "" {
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

// drawLetter puts two of the font's rows in each of the screen's, and returns the letter's width.
func drawLetter(c canvas, s style, letter rune) int {
	var halves [fontRows][5]int
	for y, row := range strings.Fields(font[letter]) {
		for x := range row {
			if row[x] == '#' {
				halves[y/2][x] |= 1 << (y % 2)
			}
		}
	}
	for y := range halves {
		for x := range letterWidth(letter) - 1 {
			c.set(x, y, s, [...]string{" ", "▀", "▄", "█"}[halves[y][x]])
		}
	}
	return letterWidth(letter)
}
