package jsontext

import (
	"encoding/json"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestJSONAgreesWithTheLibrary(t *testing.T) {
	for _, text := range []string{"plain", "{", "a \"b\" \\", "<&>", "B♭\u2028", "\x1b\n", "\xff"} {
		for _, value := range []float64{0, -0.5, 1e-6, -0.001001, 123456789.654321, 2.5e-9, 1e21} {
			p := engine.Prediction{Plugin: "p", Of: &sdk.Output{Kind: sdk.Number}, Summary: true}
			p.Output, p.Value, p.Remark = "o", value, text
			want, err := json.Marshal(struct {
				Plugin string  `json:"plugin"`
				Output string  `json:"output"`
				Value  float64 `json:"value"`
				Remark string  `json:"remark"`
			}{"p", "o", value, text})
			if got := AppendPrediction(nil, &p); err != nil || string(got) != string(want) {
				t.Errorf("got %s, want %s (%v)", got, want, err)
			}
		}
	}
}
