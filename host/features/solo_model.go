package features

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// Fitted on the train splits: see solo_fit_test.go.
//
//go:embed solo_model.json
var soloModelJSON []byte

var shippedSoloModel = sync.OnceValue(func() (m *soloModel) {
	if err := json.Unmarshal(soloModelJSON, &m); err != nil {
		panic("features: " + err.Error())
	}
	return m
})

// soloModel holds the weights of [F0], [SoloNotes] and [SoundKinds]. Each is fitted to the rows of those before it.
type soloModel struct {
	F0    f0Model
	Onset onsetModel
	Sound soundModel
}
