// Package jsontext writes tutti's JSON, safe for a terminal, and predictions without reflection.
package jsontext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Append adds a value that is known to have a JSON form. It also escapes the control characters
// that JSON allows and a terminal would act on.
func Append(text []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic("jsontext: " + err.Error())
	}
	for {
		i := bytes.IndexFunc(encoded, unicode.IsControl)
		if i < 0 {
			return append(text, encoded...)
		}
		control, size := utf8.DecodeRune(encoded[i:])
		text, encoded = fmt.Appendf(append(text, encoded[:i]...), `\u%04x`, control), encoded[i+size:]
	}
}

// Predictions is a list that package json writes with [AppendPrediction].
type Predictions []engine.Prediction

// MarshalJSON implements [json.Marshaler].
func (all Predictions) MarshalJSON() ([]byte, error) { return all.Append(nil), nil }

// Append adds the list.
func (all Predictions) Append(text []byte) []byte {
	text = append(text, '[')
	for i := range all {
		if i > 0 {
			text = append(text, ',')
		}
		text = AppendPrediction(text, &all[i])
	}
	return append(text, ']')
}

// AppendPrediction adds the fields that apply as a JSON object.
func AppendPrediction(text []byte, p *engine.Prediction) []byte {
	o := object(append(text, '{'))
	o.text("plugin", p.Plugin)
	o.text("output", p.Output)
	if !p.Summary {
		o.number("time", p.Time)
		if p.End > 0 {
			o.number("end", p.End)
		}
	}
	o.text("label", p.Label)
	o.text("display", p.Display)
	opening := len(o)
	for choice := range p.Choices {
		if len(o) == opening {
			o = append(o.key("probabilities"), '{')
		}
		o = AppendMillionths(append(o.next().quoted(choice.Label), ':'), choice.Probability)
	}
	if len(o) > opening {
		o = append(o, '}')
	}
	switch {
	case p.Abstain != "":
	case p.Of.Kind == sdk.Number:
		o.number("value", p.Value)
	case p.Of.Kind == sdk.Point:
		o.number("x", p.X)
		o.number("y", p.Y)
	}
	if len(p.Vector) > 0 {
		o = o.key("vector").marshalled(p.Vector)
	}
	o = withList(o, "pitches", p.Pitches, object.integer)
	o = withList(o, "frets", p.Frets, object.integer)
	o = withList(o, "evidence", p.Evidence, object.evidence)
	o.text("remark", p.Remark)
	o.text("abstain", p.Abstain)
	return append(o, '}')
}

// AppendMillionths writes a number from 0 up to six decimals, several times as fast as strconv writes a float.
func AppendMillionths(text []byte, value float64) []byte {
	millionths := uint64(value*1e6 + 0.5)
	text = strconv.AppendUint(text, millionths/1e6, 10)
	fraction := millionths % 1e6
	if fraction == 0 {
		return text
	}
	digits := [7]byte{'.'}
	for i := 6; i > 0; i-- {
		digits[i], fraction = '0'+byte(fraction%10), fraction/10
	}
	text = append(text, digits[:]...)
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}

// object is text that ends in an open JSON object or list.
type object []byte

// next adds the comma before any member but the first.
func (o object) next() object {
	if last := o[len(o)-1]; last != '{' && last != '[' {
		return append(o, ',')
	}
	return o
}

// key adds a name that needs no escapes.
func (o object) key(name string) object {
	return append(append(append(o.next(), '"'), name...), '"', ':')
}

// text adds a field unless it is empty.
func (o *object) text(name, value string) {
	if value != "" {
		*o = o.key(name).quoted(value)
	}
}

func (o *object) number(name string, value float64) {
	*o = o.key(name)
	size := math.Abs(value)
	if size != 0 && (size < 1e-3 || size > 1e9) {
		*o = o.marshalled(Round(value))
		return
	}
	if value < 0 {
		*o = append(*o, '-')
	}
	*o = AppendMillionths(*o, size)
}

func withList[T any](o object, name string, list []T, add func(object, T) object) object {
	if len(list) == 0 {
		return o
	}
	o = append(o.key(name), '[')
	for _, item := range list {
		o = add(o.next(), item)
	}
	return append(o, ']')
}

func (o object) integer(n int) object { return strconv.AppendInt(o, int64(n), 10) }

func (o object) evidence(e sdk.Evidence) object {
	o = append(o, '{').key("text").quoted(e.Text)
	o.number("weight", e.Weight)
	return append(o, '}')
}

func (o object) quoted(text string) object {
	for i := range len(text) {
		if !plain[text[i]] {
			return o.marshalled(text)
		}
	}
	return append(append(append(o, '"'), text...), '"')
}

// plain holds the bytes that never need an escape.
var plain = func() (plain [256]bool) {
	for b := ' '; b <= '~'; b++ {
		plain[b] = !strings.ContainsRune(`"\<>&`, b)
	}
	return plain
}()

// marshalled does not fail, since a checked prediction holds only finite numbers.
func (o object) marshalled(value any) object { return Append(o, value) }

// Round keeps a millionth, or seven digits of a smaller number.
func Round(value float64) float64 {
	if size := math.Abs(value); size < 1e-3 || size > 1e9 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 7, 64), 64)
		return rounded
	}
	return math.Round(value*1e6) / 1e6
}
