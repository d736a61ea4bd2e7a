package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// attempt is one plugin's run through a piece.
type attempt struct {
	*node
	kind          sdk.Session
	showsTimeline bool
	sink          TimelineSink
	deferred      deferredFrames

	session  *session
	report   Report
	exported []Prediction // of the outputs that others need
	err      error
}

func newAttempt(n *node, medium features.Medium, options Options) *attempt {
	a := &attempt{node: n, err: n.err, showsTimeline: !n.hidden && (options.Timeline || options.AsLive)}
	a.kind = sdk.Session{Medium: medium, Live: options.AsLive, Timeline: a.showsTimeline || len(n.exports) > 0}
	if n.hidden || len(n.Chosen) > 0 {
		a.kind.Outputs = slices.Concat(n.Chosen, n.exports)
	}
	if a.showsTimeline {
		a.sink = options.Sink
	}
	return a
}

// open begins a session, unless the attempt has failed, and returns the function that ends it.
func (a *attempt) open() (end func()) {
	if a.err == nil {
		a.session, a.err = a.Plugin.open(a.kind)
	}
	if a.err != nil {
		return func() {}
	}
	return a.session.stream.Close
}

func (a *attempt) send(ctx context.Context, frame *sdk.Frame) {
	earlier := len(a.report.Timeline)
	if a.err == nil {
		a.err = a.session.exchange(ctx, frame, &a.report)
	}
	if a.err != nil || len(a.report.Timeline) == earlier {
		return
	}
	for _, p := range a.report.Timeline[earlier:] {
		if slices.Contains(a.exports, p.Output) {
			a.exported = append(a.exported, p)
		}
	}
	a.report.Timeline = a.report.Timeline[:earlier+len(a.keepChosen(a.report.Timeline[earlier:]))]
	if a.sink != nil {
		a.sink.Add(a.Plugin, a.report.Timeline)
	}
	if a.sink != nil || !a.showsTimeline {
		clear(a.report.Timeline)
		a.report.Timeline = a.report.Timeline[:0]
	}
}

// keepChosen removes, in place, the predictions of the outputs that are not reported.
func (a *attempt) keepChosen(predictions []Prediction) []Prediction {
	if len(a.Chosen) == 0 {
		return predictions
	}
	return slices.DeleteFunc(predictions, func(p Prediction) bool { return !a.Reports(p.Output) })
}

// chosenReport returns the finished report, with only the chosen outputs.
func (a *attempt) chosenReport() *Report {
	a.report.Summary = a.keepChosen(a.report.Summary)
	for i, record := range a.report.Records {
		a.report.Records[i].Summary = a.keepChosen(record.Summary)
	}
	return &a.report
}

// playDeferred sends the frames that were kept, each with the answers of other plugins up to its time.
func (a *attempt) playDeferred(ctx context.Context, all []*attempt) {
	unsent := make([][]Prediction, len(a.needs))
	for i, need := range a.needs {
		supplier := all[need.from.index]
		if supplier.err != nil {
			a.err = a.lacks(need.id, supplier.err)
			return
		}
		unsent[i] = supplier.exported
	}
	defer a.open()()
	for frame, err := range a.deferred.all() {
		for i, need := range a.needs {
			for ; len(unsent[i]) > 0 && (unsent[i][0].Time <= frame.Time || frame.End); unsent[i] = unsent[i][1:] {
				if p := unsent[i][0].Prediction; p.Output == need.output {
					need.addRow(frame, min(p.Time, frame.Time), p)
				}
			}
		}
		a.err = cmp.Or(a.err, err)
		a.send(ctx, frame)
	}
}

// discard takes back the attempt's answers.
func (a *attempt) discard() {
	a.report, a.exported = Report{}, nil
	if a.sink != nil {
		a.sink.Discard(a.Plugin)
	}
}
