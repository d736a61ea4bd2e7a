package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// maxRetries is how often a piece starts over for a plugin that crashed or hung.
const maxRetries = 2

// Options say how to hear a piece.
type Options struct {
	Timeline bool
	// AsLive hears the piece as if it were being played, with no file-only
	// features and no look-ahead, but in large frames. It implies Timeline.
	AsLive bool
	// Sink, if set, gets the timeline in place of the report, so that a long piece needs no more memory than a short
	// one.
	Sink TimelineSink
	// Chart also runs what a chart of the piece needs, and keeps that in the report.
	Chart bool
}

// A TimelineSink takes timelines as they come. Calls for different plugins are concurrent.
type TimelineSink interface {
	// Add gets a plugin's answers to one frame, in any order, and must not keep the slice.
	Add(plugin *Plugin, predictions []Prediction)
	// Discard takes back all that a plugin has added, since it failed or the piece starts over.
	Discard(plugin *Plugin)
}

// Classify hears a whole piece. If some plugins fail, the error names them and
// the report still holds the answers of the others.
func (e *Engine) Classify(ctx context.Context, piece Piece, options Options) (*Report, error) {
	g, err := e.graph(piece.Medium)
	if err != nil {
		return &Report{}, err
	}
	var chartMaker *node
	var chartEdges []edge
	if options.Chart {
		chartMaker, chartEdges = g.addChart()
	}
	attempts := make([]*attempt, len(g.nodes))
	for i, n := range g.nodes {
		attempts[i] = newAttempt(n, piece.Medium, options)
		defer attempts[i].deferred.spool.Close()
	}
	e.alone.RLock()
	warnings, err := e.play(ctx, piece, attempts)
	e.alone.RUnlock()
	for _, a := range attempts {
		if err == nil {
			e.finish(ctx, piece, a, attempts)
			err = ctx.Err()
		}
	}
	if err != nil {
		for _, a := range attempts {
			a.discard()
		}
		return &Report{}, err
	}

	report := Report{Warnings: warnings}
	if chartMaker != nil && attempts[chartMaker.index].err == nil {
		report.Chart = newChartSource(chartMaker.Plugin, chartEdges, attempts, piece)
	}
	var failures []error
	for _, p := range e.Accepting(piece.Medium) {
		if a := attempts[g.find(p).index]; a.err != nil {
			a.discard()
			failures = append(failures, a.err)
		} else {
			report.add(a.chosenReport())
		}
	}
	slices.SortStableFunc(report.Timeline, byTime)
	return &report, errors.Join(failures...)
}

func byTime(a, b Prediction) int { return cmp.Compare(a.Time, b.Time) }

// play feeds the piece to the attempts. It returns the piece's warnings and error, and leaves the plugins' with them.
func (e *Engine) play(ctx context.Context, piece Piece, attempts []*attempt) (warnings []string, err error) {
	pipeline, blocks := features.NewPipeline(e.Settings), piece.Blocks
	defer pipeline.Recycle()
	series := make([][]*features.Series, len(attempts))
	for i, a := range attempts {
		series[i] = a.request(pipeline, piece.Medium)
		if len(a.needs) == 0 {
			defer a.open()()
		}
		if a.kind.Timeline {
			blocks = piece.inSmallBlocks
		}
	}
	for block, err := range blocks {
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, block.Warnings...)
		if attempts[0].kind.Live {
			pipeline.Feed(block.asLive())
		} else {
			pipeline.Feed(&block.Block)
		}
		give := func(i int) {
			frame := &sdk.Frame{Time: block.Time, End: block.End, Features: series[i], Rows: block.Rows}
			if a := attempts[i]; len(a.needs) == 0 {
				a.send(ctx, frame)
			} else if a.err == nil {
				a.err = a.deferred.add(frame)
			}
		}
		var others sync.WaitGroup
		for i := 1; i < len(attempts); i++ {
			others.Go(func() { give(i) })
		}
		give(0)
		others.Wait()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return warnings, nil
}

// finish runs an attempt that had to wait for others, which have finished, and tries again if its plugin was lost.
func (e *Engine) finish(ctx context.Context, piece Piece, a *attempt, all []*attempt) {
	if len(a.needs) > 0 && a.err == nil {
		e.alone.RLock()
		a.playDeferred(ctx, all)
		e.alone.RUnlock()
	}
	for range maxRetries {
		lost := a.err
		if _, isLost := errors.AsType[*LostError](lost); !isLost {
			break
		}
		a.discard()
		a.err = nil
		e.alone.Lock()
		var err error
		if len(a.needs) > 0 {
			a.playDeferred(ctx, all)
		} else {
			_, err = e.play(ctx, piece, []*attempt{a})
		}
		e.alone.Unlock()
		if err != nil {
			a.err = fmt.Errorf("%w, and the piece could not start over: %w", lost, err)
			break
		}
	}
	slices.SortStableFunc(a.exported, byTime)
}
