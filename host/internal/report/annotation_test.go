package report

import (
	"math/rand/v2"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestLabLines(t *testing.T) {
	for _, c := range []struct {
		output   sdk.Output
		timeline []observation
		want     string
	}{
		{
			sdk.Output{ID: "chord", Kind: sdk.Class},
			[]observation{
				{start: 1, label: "G"}, {start: 1, end: 9, label: "Am7"}, {start: 2, end: 3, label: "A:min7"},
				{start: 3.5}, {start: 4, end: 9, label: "C/E"}, {start: 6, label: "F"},
			},
			"0.000000\t1.000000\tN\n1.000000\t3.000000\tA:min7\n3.000000\t4.000000\tN\n4.000000\t5.000000\tC:maj/3\n",
		},
		{sdk.Output{ID: "chord", Kind: sdk.Class}, nil, "0.000000\t5.000000\tN\n"},
		{
			sdk.Output{ID: "chord", Kind: sdk.Text},
			[]observation{{label: "C"}, {start: 2, label: "two\nlines"}},
			"0.000000\t2.000000\tC\n2.000000\t5.000000\ttwo\\nlines\n",
		},
		{
			sdk.Output{ID: "key", Kind: sdk.Class},
			[]observation{{start: 2, label: "F#:min"}},
			"0.000000\t2.000000\tX\n2.000000\t5.000000\tF# minor\n",
		},
		{
			sdk.Output{ID: "tempo", Kind: sdk.Number},
			[]observation{{start: 1, values: []float64{90.5}}, {start: 2}},
			"1.000000\t2.000000\t90.5\n",
		},
		{
			sdk.Output{ID: "step", Kind: sdk.Number, Hint: &sdk.Hint{Show: sdk.Pulse}},
			[]observation{
				{values: []float64{1}}, {values: []float64{2}}, {start: 1},
				{start: 5, values: []float64{3}}, {start: 6, values: []float64{1}},
			},
			"0.000000\n5.000000\n",
		},
	} {
		a := Annotations{run: Run{Timeline: true}, duration: 5}
		got, err := a.lab(&annotation{output: output{&engine.Plugin{Name: "p"}, &c.output}, timeline: c.timeline})
		if string(got) != c.want {
			t.Errorf("%s: got %q, %v, want %q", c.output.ID, got, err, c.want)
		}
	}
}

func TestAnIntervalOfJAMSNeverPassesItsEnd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		o := observation{start: jsontext.Round(rng.Float64()), end: jsontext.Round(1 + 10*rng.Float64())}
		j := o.inJAMS(chordNamespace)
		if end := j.Time + j.Duration; end > o.end || end < o.end-1e-9 {
			t.Fatalf("%v to %v ends at %v", o.start, o.end, end)
		}
	}
}

func TestATempoHasTheConfidenceThatJAMSNeeds(t *testing.T) {
	a, tempo := Annotations{duration: 5}, sdk.Output{ID: "tempo", Kind: sdk.Number}
	timeline := []observation{{values: []float64{90}}}
	of := output{&engine.Plugin{Name: "p"}, &tempo}
	list, namespace := a.observations(&annotation{output: of, timeline: timeline})
	if got := list[0].inJAMS(namespace); namespace != "tempo" || got != (jamsObservation{0, 5, 90.0, 1}) {
		t.Errorf("got %s, %+v", namespace, got)
	}
}
