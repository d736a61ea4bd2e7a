package report

import (
	"encoding/json"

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
	line := struct {
		File     string              `json:"file"`
		ID       string              `json:"id,omitempty"`
		Warnings []string            `json:"warnings"`
		Error    string              `json:"error,omitempty"`
		Summary  []engine.Prediction `json:"summary"`
		Timeline []engine.Prediction `json:"timeline,omitzero"`
		provenance
	}{r.File, r.ID, orEmpty(r.Warnings), errorText(r.Err), orEmpty(r.Summary), nil, f.provenance}
	if f.timeline {
		line.Timeline = orEmpty(r.Timeline)
	}
	return append(AppendJSON(text, line), '\n')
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
