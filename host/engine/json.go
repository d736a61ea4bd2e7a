package engine

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk"
)

// MarshalJSON writes the fields that apply.
func (p Prediction) MarshalJSON() ([]byte, error) { return p.AppendJSON(nil), nil }

// AppendJSON adds what MarshalJSON returns. It spares a long timeline the reflection and re-reading of package json.
func (p *Prediction) AppendJSON(text []byte) []byte {
	o := object(append(text, '{'))
	o.text("plugin", p.Plugin)
	o.text("output", p.Output)
	if !p.Summary {
		if o.number("time", p.Time); p.End > 0 {
			o.number("end", p.End)
		}
	}
	o.text("label", p.Label)
	o.text("display", p.Display)
	if ranked := p.Ranked(); len(ranked) > 0 {
		o = append(o.key("probabilities"), '{')
		for _, choice := range ranked {
			o = AppendMillionths(o.key(choice.Label), choice.Probability)
		}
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
	o = withList(o, "pitches", p.Pitches)
	o = withList(o, "frets", p.Frets)
	o = withList(o, "evidence", p.Evidence)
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
	point := len(text)
	text = strconv.AppendUint(text, 1e6+fraction, 10)
	text[point] = '.'
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}

// object is text that ends in an open JSON object.
type object []byte

func (o object) key(name string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(o.quoted(name), ':')
}

// text adds a field unless it is empty.
func (o *object) text(name, value string) {
	if value != "" {
		*o = o.key(name).quoted(value)
	}
}

func (o *object) number(name string, value float64) {
	value = Round(value)
	if size := math.Abs(value); size == 0 || 1e-6 <= size && size < 1e21 { // JSON has no exponent here
		*o = strconv.AppendFloat(o.key(name), value, 'f', -1, 64)
	} else {
		*o = o.key(name).marshalled(value)
	}
}

func withList[T any](o object, name string, list []T) object {
	if len(list) == 0 {
		return o
	}
	return o.key(name).marshalled(list)
}

func (o object) quoted(text string) object {
	if strings.ContainsFunc(text, mayNeedEscape) {
		return o.marshalled(text)
	}
	return append(append(append(o, '"'), text...), '"')
}

func mayNeedEscape(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
}

func (o object) marshalled(value any) object {
	encoded, _ := json.Marshal(value) // a checked prediction holds only finite numbers
	return append(o, encoded...)
}
