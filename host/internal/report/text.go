package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Answer returns a prediction's answer in a few words, safe for a terminal.
func Answer(p *engine.Prediction) string {
	var answer string
	switch {
	case p.Abstain != "":
		answer = "-"
	case p.Display != "":
		answer = p.Display
	case p.Of.Kind == sdk.Number:
		answer = brief(p.Value)
		if p.Of.Unit != "" && p.Of.Unit != "%" {
			answer += " "
		}
		answer += p.Of.Unit
	case p.Of.Kind == sdk.Vector:
		answer = fmt.Sprintf("%d values", p.Of.Size)
	case p.Of.Kind == sdk.Point:
		answer = brief(p.X) + ", " + brief(p.Y)
	default:
		answer = p.Label
	}
	return escape.Printable(answer)
}

// brief keeps about three digits.
func brief(value float64) string {
	decimals := 2
	size := math.Abs(value)
	if size >= 100 || value == math.Trunc(value) {
		decimals = 0
	} else if size >= 10 {
		decimals = 1
	}
	if size < 0.005 {
		value = 0 // not -0.00
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Percent writes a probability, and never rounds a doubt away.
func Percent(probability float64) string {
	if probability < 1 {
		probability = min(probability, 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*probability)
}

// withProbability adds the answer's probability, if it has one.
func withProbability(p *engine.Prediction) string {
	if len(p.Probabilities) == 0 {
		return Answer(p)
	}
	return Answer(p) + " " + Percent(p.Probability(p.Label))
}

// RunnersUp returns the two likeliest answers that a prediction did not choose, if they have some probability.
func RunnersUp(p *engine.Prediction, leastProbability float64) (choices []engine.Choice) {
	for _, choice := range p.Ranked() {
		if choice.Label != p.Label && choice.Probability >= leastProbability && len(choices) < 2 {
			choices = append(choices, choice)
		}
	}
	return choices
}

// inFull adds the runners-up, or the reason for having no answer.
func inFull(p *engine.Prediction) string {
	if p.Abstain != "" {
		return "no answer: " + escape.Printable(p.Abstain)
	}
	var others []string
	for _, choice := range RunnersUp(p, 0.05) {
		others = append(others, escape.Printable(choice.Name)+" "+Percent(choice.Probability))
	}
	if len(others) == 0 {
		return withProbability(p)
	}
	return withProbability(p) + "  (" + strings.Join(others, ", ") + ")"
}

func title(output *sdk.Output) string { return escape.Printable(cmp.Or(output.Title, output.ID)) }

func isDetail(output *sdk.Output) bool { return output.Hint != nil && output.Hint.Show == sdk.Detail }

// Lines writes predictions over time for people: a line whenever an answer or its remark changes.
type Lines struct{ last map[*sdk.Output]string }

// Append adds a prediction's line, unless it is a detail or says nothing new.
func (l *Lines) Append(text []byte, p *engine.Prediction) []byte {
	answer := Answer(p) + p.Abstain + p.Remark
	if isDetail(p.Of) || l.last[p.Of] == answer {
		return text
	}
	if l.last == nil {
		l.last = map[*sdk.Output]string{}
	}
	l.last[p.Of] = answer
	text = fmt.Appendf(text, "%8.2f  %-20s %s", p.Time, p.Plugin+"."+p.Output, inFull(p))
	if p.Remark != "" {
		text = append(text, "  - "+escape.Printable(p.Remark)...)
	}
	return append(text, '\n')
}
