package report

import (
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestNumbersAreWrittenBriefly(t *testing.T) {
	for _, c := range []struct {
		value      float64
		unit, want string
	}{
		{0, "", "0"}, {1, "", "1"}, {-1, "", "-1"}, {0.314, "", "0.31"}, {-0.004, "", "0.00"},
		{73.21, "%", "73.2%"}, {2.5, "bits", "2.50 bits"}, {120.4, "BPM", "120 BPM"},
	} {
		p := engine.Prediction{
			Prediction: sdk.Prediction{Value: c.value}, Of: &sdk.Output{Kind: sdk.Number, Unit: c.unit},
		}
		if got := Answer(&p); got != c.want {
			t.Errorf("%v %s is written %q, want %q", c.value, c.unit, got, c.want)
		}
	}
}

func TestALineHoldsItsRemarkAndComesWhenThatChanges(t *testing.T) {
	var lines Lines
	var text []byte
	output := &sdk.Output{Kind: sdk.Text}
	for time, remark := range []string{"perhaps\n", "perhaps\n", ""} {
		p := sdk.Prediction{Output: "b", Time: float64(time), Label: "yes", Remark: remark}
		text = lines.Append(text, &engine.Prediction{Plugin: "a", Prediction: p, Of: output})
	}
	want := "    0.00  a.b                  yes  - " + escape.Printable("perhaps\n") + "\n" +
		"    2.00  a.b                  yes\n"
	if string(text) != want {
		t.Errorf("got %q, want %q", text, want)
	}
}
