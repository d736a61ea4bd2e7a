package report

import (
	"encoding/json"
	"math"
	"path/filepath"

	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/sdk"
)

// jamsVersion is the version of the schema that the files follow.
const jamsVersion = "0.3.4"

// fields is a JSON object. The jams library refuses any field that its schema lacks, except in a sandbox.
type fields map[string]any

type jamsObservation struct {
	Time       float64 `json:"time"`
	Duration   float64 `json:"duration"`
	Value      any     `json:"value"`
	Confidence any     `json:"confidence"`
}

// jams returns a JAMS document with an annotation for each output.
func (a *Annotations) jams() []byte {
	var annotations []fields
	for _, each := range a.list {
		list, namespace := a.observations(each)
		data := make([]jamsObservation, len(list))
		for i, o := range list {
			data[i] = o.inJAMS(namespace)
		}
		sandbox := fields{"plugin": each.plugin.Name, "output": each.ID}
		if each.summary != nil {
			sandbox["summary"] = json.RawMessage(jsontext.AppendPrediction(nil, each.summary))
		}
		annotations = append(annotations, fields{
			"namespace": namespace, "time": 0, "duration": a.duration, "data": data, "sandbox": sandbox,
			"annotation_metadata": fields{
				"annotation_tools": "tutti " + sdk.Version, "data_source": "program", "version": each.plugin.Version(),
				"annotator": fields{"name": each.name()},
			},
		})
	}
	return append(jsontext.Append(nil, fields{
		"file_metadata": fields{
			"title": escape.UTF8(filepath.Base(a.file)), "duration": a.duration, "jams_version": jamsVersion,
		},
		"annotations": annotations,
		"sandbox":     a.run.provenance(),
	}), '\n')
}

func (o *observation) inJAMS(namespace string) jamsObservation {
	j := jamsObservation{Time: o.start, Duration: o.end - o.start, Value: o.label}
	// Readers add the two, and mir_eval refuses chords that overlap even by a rounding error.
	for j.Time+j.Duration > o.end {
		j.Duration = math.Nextafter(j.Duration, 0)
	}
	if o.confidence > 0 {
		j.Confidence = jsontext.Round(o.confidence)
	}
	switch namespace {
	case vectorNamespace:
		j.Value = o.values
	case beatNamespace:
		j.Value = o.values[0]
	case tempoNamespace:
		j.Value, j.Confidence = o.values[0], 1 // the schema needs a number: its weight among rival tempos
	}
	return j
}
