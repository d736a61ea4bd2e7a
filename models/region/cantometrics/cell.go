package cantometrics

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// Numbers says what a cell that holds one number means.
type Numbers string

// The meanings of a number.
const (
	Detect       Numbers = "detect" // whichever the table proves
	StateNumbers Numbers = "states"
	BitMasks     Numbers = "masks"
)

var (
	// A spreadsheet may group the thousands of a mask, and give any number decimal zeros or an exponent.
	numberPattern    = regexp.MustCompile(`^(\d{1,2})[,.'’ \x{a0}\x{202f}](\d{3})(?:[.,]0+)?$|^(\d+)(?:[.,]0+)?$|^(\d(?:\.\d+)?[eE]\+?\d+)$`)
	separatorPattern = regexp.MustCompile(`(?i)[,;/|+&\n]|\band\b`)
	numberedPattern  = regexp.MustCompile(`^(\d+)\s*(\D.*)$`)
	numberingPattern = regexp.MustCompile(`^(?:cantometrics?|line|l|cv|f)*(\d+)(\D.*)?$`)
	spellings        = strings.NewReplacer("metre", "meter", "isation", "ization")
)

// wholeNumber reads a cell that holds one number and nothing else.
func wholeNumber(text string) (int, bool) {
	if number, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int(number), true
	}
	parts := numberPattern.FindStringSubmatch(width.Narrow.String(text))
	if parts == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Join(parts[1:], ""), 64)
	return int(number), err == nil && number == math.Trunc(number) && number < math.MaxInt32
}

func isUncoded(text string) bool {
	if number, ok := wholeNumber(text); ok {
		return number == 0
	}
	return strings.Trim(text, "-–—?.") == "" || isOneOf(text, "na", "nan", "null", "uncoded", "notcoded")
}

// asState and asMask return 0 for a number that the line does not allow.
func (l Line) asState(number int) States {
	if number > HighestState {
		return 0
	}
	return Of(number) & l.States()
}

func (l Line) asMask(number int) States {
	if number&^int(l.States()) != 0 {
		return 0
	}
	return States(number)
}

// parse reads a cell that is coded. Names and lists are states whatever one number means.
func (l Line) parse(text string, numbers Numbers) (States, error) {
	number, alone := wholeNumber(text)
	var states States
	switch {
	case alone && numbers == BitMasks:
		if states = l.asMask(number); states == 0 {
			return 0, fmt.Errorf("%v cannot have the bit mask %d; its states are %s", l, number, l.Choices())
		}
	case alone:
		states = l.asState(number)
	default:
		if states = l.state(text); states == 0 {
			states = l.list(text)
		}
	}
	if states == 0 {
		return 0, fmt.Errorf("%v has no state %.60q; its states are %s", l, text, l.Choices())
	}
	return states, nil
}

// list reads several states, or returns 0 if any is impossible.
func (l Line) list(text string) (states States) {
	for _, part := range separatorPattern.Split(text, -1) {
		words := strings.Fields(part)
		if state := l.state(strings.Join(words, " ")); state != 0 {
			states |= state
			continue
		}
		for _, word := range words {
			state := l.state(word)
			// Spaces part numbers only: "very slow" must never be read as two names.
			if _, isNumber := wholeNumber(word); state == 0 || !isNumber {
				return 0
			}
			states |= state
		}
	}
	return states
}

// state reads one state's number, its name, or both if they agree.
func (l Line) state(text string) States {
	if number, ok := wholeNumber(text); ok {
		return l.asState(number)
	}
	if parts := numberedPattern.FindStringSubmatch(text); parts != nil {
		return l.state(parts[1]) & l.state(parts[2])
	}
	return statesByName()[l][nameKey(text)]
}

func nameKey(name string) string { return spellings.Replace(fold(name)) }

// statesByName also knows a name without its last word, such as "short" for
// "short phrases", where that is one state's alone.
var statesByName = sync.OnceValue(func() (byName [LineCount + 1]map[string]States) {
	for line := range Lines {
		names, starts := map[string]States{}, map[string]States{}
		for state := range line.States().All() {
			for _, name := range book[line].names[state] {
				names[nameKey(name)] = Of(state)
				if last := strings.LastIndex(name, " "); last > 0 {
					starts[nameKey(name[:last])] |= Of(state)
				}
			}
		}
		for start, states := range starts {
			if names[start] == 0 && states.Len() == 1 {
				names[start] = states
			}
		}
		byName[line] = names
	}
	return byName
})

var linesByTitle = sync.OnceValue(func() map[string]Line {
	lines := map[string]Line{}
	for line := range Lines {
		for _, title := range book[line].titles {
			lines[fold(title)] = line
		}
	}
	return lines
})

// lineNamed reads "line_24", "L24", "24", "Tempo" or "24. Tempo". It returns 0 for anything else.
func lineNamed(text string) Line {
	if number, ok := wholeNumber(text); ok {
		text = strconv.Itoa(number)
	}
	text = fold(text)
	parts := numberingPattern.FindStringSubmatch(text)
	if parts == nil {
		return linesByTitle()[text]
	}
	number, _ := strconv.Atoi(parts[1])
	if number > LineCount || parts[2] != "" && linesByTitle()[parts[2]] != Line(number) {
		return 0
	}
	return Line(number)
}
