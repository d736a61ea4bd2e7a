package sdk

import (
	"encoding/json"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// Message returns the frame as it travels. It shares the frame's memory.
func (f *Frame) Message() *wire.Frame {
	return &wire.Frame{
		Time: f.Time, End: f.End,
		Features: each(f.Features, func(s *features.Series) *wire.Series {
			return &wire.Series{
				Id: string(s.ID), Width: uint32(s.Width), Times: bytesOf(s.Times), Values: bytesOf(s.Values),
				Predictions: predictionMessages(f.Outputs[s.ID]),
			}
		}),
		Changes: each(f.Changes, func(c Change) *wire.Change {
			return &wire.Change{Time: c.Time, Option: c.Option, Value: c.Value}
		}),
		Rows: each(f.Rows, func(r Row) *wire.Row { return &wire.Row{Line: uint32(r.Line), Cells: r.Cells} }),
	}
}

func frameFrom(m *wire.Frame) *Frame {
	frame := &Frame{Time: m.Time, End: m.End}
	frame.Changes = each(m.Changes, func(c *wire.Change) Change { return Change{c.Time, c.Option, c.Value} })
	frame.Rows = each(m.Rows, func(r *wire.Row) Row { return Row{Line: int(r.Line), Cells: r.Cells} })
	frame.Features = each(m.Features, func(s *wire.Series) *features.Series {
		id := features.ID(s.Id)
		if len(s.Predictions) > 0 {
			if frame.Outputs == nil {
				frame.Outputs = map[features.ID][]Prediction{}
			}
			frame.Outputs[id] = each(s.Predictions, predictionFrom)
		}
		times, values := numbersIn[float64](s.Times), numbersIn[float32](s.Values)
		return &features.Series{ID: id, Width: int(s.Width), Times: times, Values: values}
	})
	return frame
}

func (a *Answers) message() *wire.Reply {
	reply := &wire.Reply{
		Timeline: predictionMessages(a.Timeline),
		Summary:  predictionMessages(a.Summary),
		Records: each(a.Records, func(r Record) *wire.Record {
			return &wire.Record{
				Id: r.ID, Summary: predictionMessages(r.Summary), Warnings: r.Warnings, Error: r.Error,
			}
		}),
		Warnings: a.Warnings,
		Refusals: each(a.Refusals, func(r Refusal) *wire.Refusal {
			return &wire.Refusal{Index: uint32(r.Index), Reason: strings.ToValidUTF8(r.Reason, "?")}
		}),
	}
	for output, hint := range a.Hints {
		if reply.Hints == nil {
			reply.Hints = map[string]string{}
		}
		text, _ := json.Marshal(hint) // the host refuses what a failure leaves
		reply.Hints[output] = string(text)
	}
	return reply
}

// AnswersFrom returns the answers in a reply.
func AnswersFrom(m *wire.Reply) (*Answers, error) {
	answers := &Answers{
		Timeline: each(m.Timeline, predictionFrom),
		Summary:  each(m.Summary, predictionFrom),
		Records: each(m.Records, func(r *wire.Record) Record {
			return Record{ID: r.Id, Summary: each(r.Summary, predictionFrom), Warnings: r.Warnings, Error: r.Error}
		}),
		Warnings: m.Warnings,
		Refusals: each(m.Refusals, func(r *wire.Refusal) Refusal { return Refusal{int(r.Index), r.Reason} }),
	}
	for output, text := range m.Hints {
		var hint *Hint
		if err := json.Unmarshal([]byte(text), &hint); err != nil {
			return nil, fmt.Errorf("its hint for %.40q is not valid: %w", output, err)
		}
		answers.SetHint(output, hint)
	}
	return answers, nil
}

// predictionMessages allocates the messages in one block, since a timeline has many.
func predictionMessages(predictions []Prediction) []*wire.Prediction {
	narrow := func(n int) int32 { return int32(n) }
	block, messages := make([]wire.Prediction, len(predictions)), make([]*wire.Prediction, len(predictions))
	for i := range predictions {
		p, m := &predictions[i], &block[i]
		m.Output, m.Time, m.End, m.Label, m.Display = p.Output, p.Time, p.End, p.Label, p.Display
		m.Probabilities, m.Labels, m.Names, m.Value, m.X, m.Y = p.Probabilities, p.Labels, p.Names, p.Value, p.X, p.Y
		m.Pitches, m.Frets = each(p.Pitches, narrow), each(p.Frets, narrow)
		m.Evidence = each(p.Evidence, func(e Evidence) *wire.Evidence {
			return &wire.Evidence{Text: e.Text, Weight: e.Weight}
		})
		m.Remark, m.Abstain, m.Vector, messages[i] = p.Remark, p.Abstain, p.Vector, m
	}
	return messages
}

func predictionFrom(m *wire.Prediction) Prediction {
	widen := func(n int32) int { return int(n) }
	return Prediction{
		Output: m.Output, Time: m.Time, End: m.End, Label: m.Label, Display: m.Display,
		Probabilities: m.Probabilities, Labels: m.Labels, Names: m.Names, Value: m.Value, X: m.X, Y: m.Y,
		Pitches: each(m.Pitches, widen), Frets: each(m.Frets, widen),
		Evidence: each(m.Evidence, func(e *wire.Evidence) Evidence { return Evidence{Text: e.Text, Weight: e.Weight} }),
		Remark:   m.Remark, Abstain: m.Abstain, Vector: m.Vector,
	}
}

func each[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// bytesOf views numbers as bytes. Every system that tutti builds for is little-endian.
func bytesOf[N float32 | float64](numbers []N) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(N(0))))
}

// numbersIn views a decoded field as numbers. The field is an allocation of
// its own, which Go aligns to the numbers' size.
func numbersIn[N float32 | float64](data []byte) []N {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*N)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(N(0))))
}
