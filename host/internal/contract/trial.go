package contract

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// The ways to hear a piece.
var (
	summaryOnly = engine.Options{}
	file        = engine.Options{Timeline: true}
	live        = engine.Options{AsLive: true}
)

// trial checks a plugin on one medium.
type trial struct {
	ctx     context.Context
	subject Subject
	plugin  *engine.Plugin
	input   sdk.Input
	material
	stopped string // why the remaining checks would tell nothing
}

func newTrial(ctx context.Context, subject Subject, plugin *engine.Plugin, input sdk.Input) *trial {
	t := &trial{ctx: ctx, subject: subject, plugin: plugin, input: input, material: materialFor(input.Medium)}
	for _, sample := range subject.Samples {
		if sample.Medium == input.Medium {
			t.sample = sample
		}
	}
	return t
}

// ways returns the sessions that give a timeline. A table is never live.
func (t *trial) ways() []engine.Options {
	if t.input.Medium == features.Table {
		return []engine.Options{file}
	}
	return []engine.Options{file, live}
}

func (t *trial) classify(piece engine.Piece, options engine.Options) (*engine.Report, error) {
	return (&probe{}).classify(t, t.plugin, piece, options)
}

// survives hears a piece that the plugin may refuse, if it is a table: only the plugin knows its columns.
func (t *trial) survives(piece engine.Piece, options engine.Options) error {
	_, err := t.classify(piece, options)
	if t.refuses(err) {
		return nil
	}
	return err
}

func (t *trial) refuses(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused && t.input.Medium == features.Table
}

// refusal is an error that a listener chose to return.
type refusal struct{ error }

// probe stands between the engine and the plugin for one piece.
type probe struct {
	engine.Runner
	from  float64         // the listener starts here, as after a restart
	waits []time.Duration // for each frame that had rows
}

func (p *probe) classify(
	t *trial, plugin *engine.Plugin, piece engine.Piece, options engine.Options,
) (*engine.Report, error) {
	probed := *plugin
	p.Runner, probed.Runner = plugin.Runner, p
	e := engine.New(&probed)
	e.Hidden = t.subject.hidden
	return e.Classify(t.ctx, piece, options)
}

func (p *probe) Open(session sdk.Session) (engine.Stream, error) {
	stream, err := p.Runner.Open(session)
	return &probeStream{Stream: stream, probe: p, latest: map[string]float64{}}, err
}

type probeStream struct {
	engine.Stream
	*probe
	latest map[string]float64 // the time of each output's last answer
}

func (s *probeStream) Close() { s.Stream.Close() }

func (s *probeStream) Exchange(ctx context.Context, frame *sdk.Frame) (*sdk.Answers, error) {
	if frame.Time < s.from && !frame.End {
		return &sdk.Answers{}, nil
	}
	started := time.Now()
	answers, err := s.Stream.Exchange(ctx, frame)
	if slices.ContainsFunc(frame.Features, func(rows *features.Series) bool { return rows.Len() > 0 }) {
		s.waits = append(s.waits, time.Since(started))
	}
	switch _, lost := errors.AsType[*engine.LostError](err); {
	case lost:
		return nil, errors.New(err.Error()) // or the engine would try again, and hide the crash
	case err != nil && !strings.HasPrefix(err.Error(), "panic: "):
		return nil, refusal{err}
	case err != nil:
		return nil, err
	}
	return answers, s.checkTimes(answers.Timeline)
}

// checkTimes sees the answers before the engine sorts them.
func (s *probeStream) checkTimes(timeline []sdk.Prediction) error {
	for _, p := range timeline {
		switch {
		case p.Time < s.latest[p.Output]:
			return fmt.Errorf("output %s goes back in time, from %g s to %g s", p.Output, s.latest[p.Output], p.Time)
		case p.End != 0 && p.End < p.Time:
			return fmt.Errorf("output %s has an answer at %g s that ends at %g s", p.Output, p.Time, p.End)
		}
		s.latest[p.Output] = p.Time
	}
	return nil
}
