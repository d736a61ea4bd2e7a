package report

import (
	"encoding/json"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
)

// JSONLines writes a line for each result.
type JSONLines struct {
	provenance provenance
	timeline   bool
}

// JSONLines returns the run's JSON Lines format.
func (run Run) JSONLines() *JSONLines { return &JSONLines{run.provenance(), run.Timeline} }

// Header is empty.
func (*JSONLines) Header() []byte { return nil }

// Append adds a result's line.
func (f *JSONLines) Append(text []byte, r *Result) []byte {
	text = AppendJSON(text, struct {
		File     string   `json:"file"`
		ID       string   `json:"id,omitempty"`
		Warnings []string `json:"warnings"`
		Error    string   `json:"error,omitempty"`
	}{r.File, r.ID, orEmpty(r.Warnings), errorText(r.Err)})
	text = appendPredictions(append(text[:len(text)-1], `,"summary":`...), r.Summary)
	if f.timeline {
		text = appendPredictions(append(text, `,"timeline":`...), r.Timeline)
	}
	rest := AppendJSON(nil, f.provenance)[1:] // its fields and the closing brace
	return append(append(append(text, ','), rest...), '\n')
}

func appendPredictions(text []byte, predictions []engine.Prediction) []byte {
	const usualBytes = 256
	text = append(slices.Grow(text, usualBytes*len(predictions)), '[')
	for i := range predictions {
		if i > 0 {
			text = append(text, ',')
		}
		text = predictions[i].AppendJSON(text)
	}
	return append(text, ']')
}

// AppendJSON adds a value that is known to have a JSON form.
func AppendJSON(text []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic("report: " + err.Error())
	}
	return append(text, encoded...)
}

// orEmpty makes a nil list [] in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
