package report

import (
	"os"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestANarrowTerminalGetsALineForEachPlugin(t *testing.T) {
	tune, err := os.ReadFile("../../../examples/tunes/ode-to-joy.mid")
	if err != nil {
		t.Fatal(err)
	}
	run := fakeRun(t, false)
	result := run.Classify(t.Context(), inputs.Bytes("ode.mid", tune))[0]
	const want = "ode.mid\n  fake  count: 2  parity: even 75%\n\n"
	if got := string(run.Table(true, 40).Append(nil, &result)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumbersReadWell(t *testing.T) {
	for _, c := range []struct {
		value      float64
		unit, want string
	}{{-0.001, "", "0.00"}, {80.07, "%", "80.1%"}, {-1.234, "bits", "-1.23 bits"}} {
		p := engine.Prediction{Prediction: sdk.Prediction{Value: c.value}, Of: &sdk.Output{Kind: sdk.Number, Unit: c.unit}}
		if got := Answer(&p); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
