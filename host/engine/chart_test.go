package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// charting returns a plugin whose charts use its own output, the supplier's, and one of a plugin that is not there.
func charting(t *testing.T, charter func(*sdk.ChartRequest) (*sdk.Chart, error)) *engine.Plugin {
	info := sdk.Info{Name: "maker"}
	plugin, err := engine.InProcess(sdk.Plugin{Info: info, Load: func(sdk.Options) (*sdk.Model, error) {
		return &sdk.Model{
			Spec: sdk.Spec{
				Inputs:  []sdk.Input{{Medium: features.MIDI, Features: []features.ID{features.Notes}}},
				Outputs: []sdk.Output{{ID: "n", Kind: sdk.Number}},
				Chart: &sdk.ChartOffer{
					Outputs: []string{"n", suppliedOutput, "absent.n"},
					Options: []sdk.Option{{Name: "capo", Default: "0"}},
				},
			},
			Start:   func(sdk.Session) sdk.Listener { return sdk.ListenerFunc(answerOnce) },
			Charter: charter,
		}, nil
	}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return plugin
}

func answerOnce(frame *sdk.Frame, answers *sdk.Answers) error {
	if frame.End {
		answers.Add(sdk.Prediction{Output: "n"})
	}
	return nil
}

var oneNote = engine.MIDI(music.Events([]music.Note{{End: 1, Pitch: 60, Velocity: 80}}, nil), nil)

func TestAChartsSupplierRunsOnlyForAChart(t *testing.T) {
	var frames int
	var failure error
	e := engine.New(charting(t, func(r *sdk.ChartRequest) (*sdk.Chart, error) {
		got := r.Title + r.Options["capo"]
		for _, p := range r.Timeline {
			got += " " + p.Output
		}
		return &sdk.Chart{Abstain: got}, nil
	}))
	e.Hidden = append(e.Hidden, counting(t, "supplier", func(frame *sdk.Frame, answers *sdk.Answers) error {
		frames++
		return errors.Join(answerOnce(frame, answers), failure)
	}))
	timeline := engine.Options{Timeline: true}
	if report, err := e.Classify(t.Context(), oneNote, timeline); frames > 0 || report.Chart != nil {
		t.Errorf("it ran unasked: %v", err)
	}
	for _, want := range []string{"song0 n supplier.n", "song0 n"} {
		source, _, err := e.ChartSource(t.Context(), oneNote)
		if err != nil {
			t.Fatal(err)
		}
		if chart, err := source.Chart(t.Context(), "song", nil); err != nil || chart.Abstain != want {
			t.Errorf("got %+v and %v, want %q", chart, err, want)
		}
		failure = errors.New("broken")
	}
}

func TestAChartIsChecked(t *testing.T) {
	withBar := func(cells ...sdk.ChartCell) []sdk.ChartSection {
		return []sdk.ChartSection{{Bars: []sdk.ChartBar{{Cells: cells}}}}
	}
	good := withBar(sdk.ChartCell{Beats: 4})
	for want, chart := range map[string]*sdk.Chart{
		"needs sections": {},
		"needs cells":    {Sections: withBar(sdk.ChartCell{Beats: 1e9})},
		"the extension":  {Sections: good, Files: []sdk.ChartFile{{Extension: "/../x"}}},
		"each string":    {Sections: good, Diagrams: []sdk.ChartDiagram{{Frets: []int{0}}}},
		"panic":          nil,
	} {
		e := engine.New(charting(t, func(*sdk.ChartRequest) (*sdk.Chart, error) { return new(*chart), nil }))
		source, _, _ := e.ChartSource(t.Context(), oneNote)
		if _, err := source.Chart(t.Context(), "", nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
