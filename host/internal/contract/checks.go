package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
)

var checks = []check{
	{"valid answers", (*trial).validAnswers,
		"answer for declared outputs only, in time order, " +
			"with finite numbers and one probability for each label, summing to 1"},
	{"empty input", (*trial).emptyInput,
		"with too little to go on, abstain with a reason; expect frames without rows, " +
			"any pitch from 0 to 127, and short rows in a table"},
	{"huge input", (*trial).hugeInput,
		"let the work and memory for a frame depend on that frame, not on the length of the piece, " +
			"and give the model a frame's rows at once"},
	{"repeatability", (*trial).repeatability,
		"seed random numbers afresh for each listener, use neither the clock nor the order of a map or set, " +
			"and keep nothing from one piece for the next"},
	{"concurrency", (*trial).concurrency,
		"keep all that changes in the listener, not in the model or in global variables"},
	{"frame size", (*trial).frameSize,
		"work row by row, at the rows' own times, and copy what you keep: a frame may hold any number of rows"},
	{"restart", (*trial).restart,
		"a listener's first rows may be late, and may end notes that it never saw begin: pass over those"},
	{"options", (*trial).options,
		"give the listener a Change method that takes each choice, suggestion and default, " +
			"and refuses others with an error"},
	{"latency", (*trial).latency,
		"do less for each frame: set up in Load, or ask for measures every so many seconds and not on every key"},
}

func (t *trial) validAnswers() (string, error) {
	t.stopped = "its answers must be valid first"
	count := 0
	for _, options := range t.ways() {
		report, err := t.classify(t.sample, options)
		if t.refuses(err) && !slices.ContainsFunc(t.subject.Samples, func(p engine.Piece) bool {
			return p.Medium == features.Table
		}) {
			t.stopped = "needs --input"
			return "", cmp.Or[error](t.survivesEdgeCases(),
				skipError("it refuses a made-up table: give one of its own with --input"))
		}
		if err != nil {
			return "", err
		}
		count += len(report.Timeline) + len(report.Summary) + len(report.Records)
	}
	if count == 0 {
		return "", errors.New("it gave no answer at all, and did not abstain")
	}
	t.stopped = ""
	return fmt.Sprintf("%d answers", count), nil
}

func (t *trial) emptyInput() (string, error) {
	names := ""
	for _, odd := range t.edgeCases {
		names += ", " + odd.name
	}
	return names[2:], t.survivesEdgeCases()
}

func (t *trial) survivesEdgeCases() error {
	for _, odd := range t.edgeCases {
		for _, options := range append(t.ways(), summaryOnly) {
			if err := t.survives(odd.piece, options); err != nil {
				return fmt.Errorf("given %s: %w", odd.name, err)
			}
		}
	}
	return nil
}

func (t *trial) hugeInput() (string, error) {
	if err := t.survives(t.huge.piece, summaryOnly); err != nil {
		return "", fmt.Errorf("given %s: %w", t.huge.name, err)
	}
	return t.huge.name, nil
}

func (t *trial) repeatability() (string, error) {
	first, err := t.classify(t.sample, file)
	if err != nil {
		return "", err
	}
	if err := t.gives(first, t.sample, file, "the second time"); err != nil {
		return "", err
	}
	summary := engine.Report{Summary: first.Summary, Records: first.Records}
	if err := t.gives(&summary, t.sample, summaryOnly, "when no timeline is wanted"); err != nil {
		return "", err
	}
	if err := t.givesFirstOutputAlone(first); err != nil {
		return "", err
	}
	fresh := *t
	if fresh.plugin, err = t.subject.Start(); err != nil {
		return "", err
	}
	defer fresh.plugin.Runner.Close()
	return "twice, without a timeline, and after a new start", fresh.gives(first, t.sample, file, "after a new start")
}

func (t *trial) givesFirstOutputAlone(all *engine.Report) error {
	alone, plugin, want := *t, *t.plugin, engine.Report{Records: slices.Clone(all.Records)}
	alone.plugin, plugin.Chosen = &plugin, []string{plugin.Spec.Outputs[0].ID}
	chosen := func(predictions []engine.Prediction) []engine.Prediction {
		return slices.DeleteFunc(slices.Clone(predictions), func(p engine.Prediction) bool {
			return !plugin.Reports(p.Output)
		})
	}
	want.Timeline, want.Summary = chosen(all.Timeline), chosen(all.Summary)
	for i := range want.Records {
		want.Records[i].Summary = chosen(want.Records[i].Summary)
	}
	return alone.gives(&want, t.sample, file, "when no other output is wanted")
}

// gives reports a piece that does not get the wanted answers.
func (t *trial) gives(want *engine.Report, piece engine.Piece, options engine.Options, when string) error {
	got, err := t.classify(piece, options)
	if err == nil {
		err = difference(got, want)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", when, err)
	}
	return nil
}

func (t *trial) concurrency() (string, error) {
	const together = 8
	piece := inSmallFrames(t.sample, 20)
	alone, err := t.classify(piece, file)
	if err != nil {
		return "", err
	}
	// One piece within another finds shared state every time; pieces side by side find races.
	failures := make([]error, together+1)
	interrupted := beforeEachBlock(piece, func(n int) {
		if n == 1 {
			failures[together] = t.survives(t.other, file)
		}
	})
	if err := t.gives(alone, interrupted, file, "with another piece heard in the middle"); err != nil {
		return "", err
	}
	var running sync.WaitGroup
	for i := range together {
		running.Go(func() {
			if i%2 == 0 {
				failures[i] = t.gives(alone, piece, file, "among other pieces")
			} else {
				failures[i] = t.survives(t.other, file)
			}
		})
	}
	running.Wait()
	return fmt.Sprintf("%d sessions at once", together), cmp.Or(failures...)
}

func (t *trial) frameSize() (string, error) {
	for _, options := range t.ways() {
		whole, err := t.classify(t.sample, options)
		if err != nil {
			return "", err
		}
		when := "with a file in small frames"
		if options.AsLive {
			when = "live, in small frames"
		}
		if err := t.gives(whole, inSmallFrames(t.sample, 1), options, when); err != nil {
			return "", err
		}
	}
	return "large and small frames get the same answers", nil
}

const neverLive = skipError("a table is never live")

func (t *trial) restart() (string, error) {
	if t.input.Medium == features.Table {
		return "", neverLive
	}
	for _, from := range []float64{1.3, 4.1, 7.7} {
		if _, err := (&probe{from: from}).classify(t, t.plugin, inSmallFrames(t.sample, 7), live); err != nil {
			return "", fmt.Errorf("starting at %g s: %w", from, err)
		}
	}
	return "it joins a piece in the middle", nil
}

// The median wait for a live frame's answers must be within one of these.
const (
	limitAtOnce = 30 * time.Millisecond
	limitTimed  = 250 * time.Millisecond
)

func (t *trial) latency() (string, error) {
	if t.input.Medium == features.Table {
		return "", neverLive
	}
	limit := limitAtOnce
	if cadence := t.input.Cadence; cadence.AtEnd {
		limit = limitTimed
	} else if cadence.Every > 0 {
		limit = min(limitTimed, time.Duration(cadence.Every*float64(time.Second)))
	}
	var median time.Duration
	for range 3 { // a busy machine can spoil a try
		waits, err := t.waits()
		if err != nil {
			return "", err
		}
		if median = waits[len(waits)/2].Round(time.Microsecond); median <= limit {
			return fmt.Sprintf("median %v, limit %v", median, limit), nil
		}
	}
	return "", fmt.Errorf("a live frame takes %v (median), and the limit is %v", median, limit)
}

// waits times live frames for a second at most, and returns the times in order.
func (t *trial) waits() ([]time.Duration, error) {
	var p probe
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	started := time.Now()
	piece := beforeEachBlock(inSmallFrames(t.sample, 1), func(int) {
		if len(p.waits) >= 5 && time.Since(started) > time.Second {
			cancel()
		}
	})
	brief := *t
	brief.ctx = ctx
	if _, err := p.classify(&brief, t.plugin, piece, live); err != nil && ctx.Err() == nil {
		return nil, err
	}
	if len(p.waits) == 0 {
		return nil, skipError("its features have no rows in live play")
	}
	slices.Sort(p.waits)
	return p.waits, nil
}
