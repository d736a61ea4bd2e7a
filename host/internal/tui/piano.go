package tui

import (
	"strconv"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	lowestWhite, highestWhite = 12, 63 // A0 and C8, counted in white keys from pitch 0
	likely                    = 0.08   // the least probability that gets a mark
)

var whiteClasses = [7]int{0, 2, 4, 5, 7, 9, 11}

func pitchOfWhite(white int) int { return white/7*12 + whiteClasses[white%7] }

// piano draws a keyboard under a row for forecasts. A narrow window shows the part that is being played.
type piano struct {
	colourless bool
	shift      int // white keys from the middle of the keyboard
}

// draw shows the keys that sound, and on each key the computer's letter that plays it, if any.
func (k *piano) draw(c canvas, b *board, keys keys, letter func(pitch int) string) {
	const all = highestWhite - lowestWhite + 1
	step := max(min(c.width/all, 3), 2)
	count := min((c.width-1)/step, all)
	if count < 1 {
		return
	}
	first := k.follow(keys.sounding, count)
	c = c.part((c.width-count*step)/2, 0, count*step, c.height)
	var columns [128]int // 1 + each pitch's column, or 0
	for i := range count {
		pitch, x := pitchOfWhite(first+i), i*step
		k.white(c.part(x, 1, step, c.height), pitch, keys, letter(pitch))
		columns[pitch] = x + 1
		if i < count-1 && pitchOfWhite(first+i+1) == pitch+2 {
			k.black(c.part(x+step-1, 1, 1, c.height-2), pitch+1, keys, letter(pitch+1))
			columns[pitch+1] = x + step
		}
	}
	for pitch := range keys.sounding.All() {
		if columns[pitch] == 0 && int(pitch) < pitchOfWhite(first) {
			c.set(0, 0, strong, "◀")
		} else if columns[pitch] == 0 {
			c.set(c.width-1, 0, strong, "▶")
		}
	}
	forecast(c, b, &columns)
}

// follow returns the first white key to show, having moved only as far as the sounding notes need.
func (k *piano) follow(sounding music.PitchSet, count int) int {
	middle := (lowestWhite + highestWhite + 1 - count) / 2
	first := middle + k.shift
	if low, found := sounding.Lowest(); found {
		high, _ := sounding.Highest()
		first = min(max(first, int(high)*7/12+2-count), int(low)*7/12)
	}
	first = min(max(first, lowestWhite), highestWhite+1-count)
	k.shift = first - middle
	return first
}

// mark tells a key that is down from one that a pedal holds.
func (k keys) mark(pitch int) string {
	if k.held.Has(music.Pitch(pitch)) {
		return "●"
	} else if k.sounding.Has(music.Pitch(pitch)) {
		return "○"
	}
	return ""
}

var lit = map[string]style{"●": {ink: ivory, paper: blue, bold: true}, "○": {ink: ebony, paper: sky}}

func (k *piano) white(c canvas, pitch int, keys keys, letter string) {
	mark := keys.mark(pitch)
	face, edge := style{ink: ebony, paper: ivory}, style{ink: silver, paper: ivory}
	if mark != "" {
		face, letter = lit[mark], mark
	}
	for y := range c.height {
		c.repeat(0, y, c.width-1, face, " ")
		c.set(c.width-1, y, edge, "│")
	}
	c.set(0, c.height-1, face, letter)
	if pitch%12 == 0 && mark == "" {
		c.text(0, 0, style{ink: grey, paper: ivory}, strconv.Itoa(pitch/12-1))
	}
}

func (k *piano) black(c canvas, pitch int, keys keys, letter string) {
	mark := keys.mark(pitch)
	face, fill := style{ink: ivory, paper: ebony}, " "
	if mark != "" {
		face, letter = lit[mark], mark
	}
	if k.colourless {
		fill = "█"
	}
	for y := range c.height {
		c.set(0, y, face, fill)
	}
	if letter != "" {
		c.set(0, c.height-1, face, letter)
	}
}

// forecast marks the likely labels of every output that has the pitches hint, and its answer most strongly.
func forecast(c canvas, b *board, columns *[128]int) {
	for _, p := range b.panels {
		for _, r := range p.readings {
			answer := r.last()
			if !r.shows(sdk.Pitches) || answer == nil || p.err != nil {
				continue
			}
			mark := func(label, glyph string) {
				if pitch, err := strconv.ParseUint(label, 10, 7); err == nil {
					c.set(columns[pitch]-1, 0, style{ink: p.accent}, glyph)
				}
			}
			for i, probability := range answer.Probabilities {
				if probability >= likely {
					mark(answer.Labels[i], "▽")
				}
			}
			mark(answer.Label, "▼")
		}
	}
}

// heard returns the keys to show when the input is audio: the sung pitch is down, and the headlines' pitches sound.
func (b *board) heard() (k keys) {
	if b.sung.Pitch > 0 {
		k.held.Put(b.sung.Key)
		k.sounding.Put(b.sung.Key)
	}
	for _, p := range b.panels {
		for _, r := range p.readings {
			if answer := r.last(); answer != nil && r.shows(sdk.Headline) {
				for _, pitch := range answer.Pitches {
					k.sounding.Put(music.Pitch(pitch))
				}
			}
		}
	}
	return k
}
