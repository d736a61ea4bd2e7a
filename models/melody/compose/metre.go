package compose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Metre is a time signature.
type Metre struct{ Beats, Unit int }

// longestBar is the most steps that a bar may have.
const longestBar = 48

// ParseMetre reads a time signature such as "6/8".
func ParseMetre(text string) (Metre, error) {
	above, below, _ := strings.Cut(text, "/")
	beats, _ := strconv.Atoi(strings.TrimSpace(above))
	unit, _ := strconv.Atoi(strings.TrimSpace(below))
	if m := (Metre{beats, unit}); m.valid() {
		return m, nil
	}
	return Metre{}, fmt.Errorf("%q is not a metre such as 4/4, 3/4 or 6/8, with a bar of at most 12 quarter notes", text)
}

func (m Metre) valid() bool {
	return slices.Contains([]int{2, 4, 8, 16}, m.Unit) && m.Beats >= 2 && m.Beats <= longestBar && m.Steps() <= longestBar
}

// Steps returns the number of sixteenths in a bar.
func (m Metre) Steps() int { return m.Beats * 16 / m.Unit }

// beat returns the steps in a beat, which is dotted in 6/8.
func (m Metre) beat() int {
	if m.Beats%3 == 0 && (m.Beats > 3 || m.Unit >= 8) {
		return 3 * 16 / m.Unit
	}
	return 16 / m.Unit
}

// span returns the longest division of the bar that begins at a step.
func (m Metre) span(step int) int {
	bar, beat := m.Steps(), m.beat()
	place := (step%bar + bar) % bar
	switch {
	case place == 0:
		return bar
	case bar == 4*beat && place == 2*beat:
		return 2 * beat
	case place%beat == 0:
		return beat
	case place%4 == 0 && beat%4 == 0:
		return 4
	case place%2 == 0 && beat%2 == 0:
		return 2
	}
	return 1
}

// The weight of each length of note, beside the model's. Knowing no tempo, the model
// cannot tell sixteenths from eighths, and would settle on either.
var lengthWeights = [longestBar + 1]float32{1: 0.12, 2: 1, 3: 0.5, 4: 1.5, 6: 1.5, 8: 1, 12: 0.5, 16: 0.3, 24: 0.1}

// syncopation weighs a note that outlasts the division of the bar on which it begins.
const syncopation = 0.02

// weigh says how well a note of some length suits a step.
func (m Metre) weigh(step, length int) float32 {
	span := m.span(step)
	switch {
	case length > m.beat() && m.span(step+length) < m.beat() && m.beat()%3 == 0:
		return syncopation * lengthWeights[length] // it would blur a dotted beat
	case length <= span:
		return lengthWeights[length]
	case span > 1 && length == 2*span:
		return syncopation * lengthWeights[length]
	}
	return 0
}
