// Package engine takes input to features, features to plugins, and returns
// their checked predictions.
//
// Load plugins with [InProcess] and pass them to [New]. Then call
// [Engine.Classify] for a whole piece, or [Engine.Live] for playing.
package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Engine runs a set of plugins. Its methods are safe for concurrent use.
type Engine struct {
	Plugins []*Plugin
	// Hidden plugins run only where another needs their outputs, and their answers are not reported.
	Hidden   []*Plugin
	Settings features.Settings

	// A piece that starts over runs alone, so that the piece which crashed
	// a plugin cannot use up the tries of its neighbours.
	alone sync.RWMutex
}

// New returns an engine for loaded plugins.
func New(plugins ...*Plugin) *Engine { return &Engine{Plugins: plugins} }

// All returns the shown plugins and then the hidden ones.
func (e *Engine) All() []*Plugin { return slices.Concat(e.Plugins, e.Hidden) }

// Accepting returns the shown plugins that hear a medium.
func (e *Engine) Accepting(medium features.Medium) []*Plugin {
	var accepting []*Plugin
	for _, p := range e.Plugins {
		if p.Spec.Input(medium) != nil {
			accepting = append(accepting, p)
		}
	}
	return accepting
}

// Files returns the files that the plugins' options name.
func (e *Engine) Files() (paths []string) {
	for _, p := range e.All() {
		for _, option := range p.Info.Options {
			if path := p.Options[option.Name]; option.File && path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Close stops every plugin.
func (e *Engine) Close() {
	var stopping sync.WaitGroup
	for _, p := range e.All() {
		stopping.Go(p.Runner.Close)
	}
	stopping.Wait()
}

// Plugin is a loaded plugin whose Spec has passed [CheckSpec].
type Plugin struct {
	Name    string // of this instance
	Info    sdk.Info
	Spec    sdk.Spec
	Options sdk.Options
	Runner  Runner
	// Chosen, if there are any, are the only outputs that [Engine.Classify] reports.
	Chosen []string
}

// Reports returns whether an output's answers are reported.
func (p *Plugin) Reports(output string) bool {
	return len(p.Chosen) == 0 || slices.Contains(p.Chosen, output)
}

// Version names the plugin's code and its model, such as "0.1.0+1f2e3d4c".
func (p *Plugin) Version() string { return strings.Trim(p.Info.Version+"+"+p.Spec.Version, "+") }

// failure names the plugin in one of its errors.
func (p *Plugin) failure(err error) error { return fmt.Errorf("plugin %s: %w", p.Name, err) }

// request asks a pipeline for the features that the plugin wants of a medium.
// Another plugin's output gets a series that stays empty.
func (p *Plugin) request(pipeline *features.Pipeline, medium features.Medium) []*features.Series {
	input := p.Spec.Input(medium)
	all := make([]*features.Series, len(input.Features))
	for i, id := range input.Features {
		if _, _, isOutput := sdk.SplitOutput(id); isOutput {
			all[i] = &features.Series{ID: id, Width: 1}
			continue
		}
		if id == features.Samples && input.Rate > 0 {
			all[i] = pipeline.RequestSamples(input.Rate)
			continue
		}
		series, err := pipeline.Request(id, input.Cadence)
		if err != nil {
			panic("engine: unchecked spec: " + err.Error())
		}
		all[i] = series
	}
	return all
}

// A Runner is where a plugin's listeners live: this process or another.
type Runner interface {
	// Open begins a session, after restarting the plugin if it has been lost.
	Open(session sdk.Session) (Stream, error)
	Close()
}

// A Stream carries one session. It is over after an error or the last frame.
type Stream interface {
	// Exchange waits for the answers to a frame, and keeps no part of the frame.
	Exchange(ctx context.Context, frame *sdk.Frame) (*sdk.Answers, error)
	Close()
}

// LostError means that a plugin crashed or hung, so the piece may not be to blame.
type LostError struct{ Cause error }

func (e *LostError) Error() string { return e.Cause.Error() }
func (e *LostError) Unwrap() error { return e.Cause }

// InProcess loads a plugin to run in this process, without a deadline.
func InProcess(plugin sdk.Plugin, options sdk.Options) (*Plugin, error) {
	p := &Plugin{Name: plugin.Name, Info: plugin.Info}
	var err error
	if p.Options, err = plugin.Resolve(options); err != nil {
		return nil, p.failure(err)
	}
	model, err := plugin.Open(options)
	if err != nil {
		return nil, p.failure(err)
	}
	if err := CheckSpec(&model.Spec); err != nil {
		return nil, p.failure(err)
	}
	p.Spec, p.Runner = model.Spec, localRunner{model}
	return p, nil
}

type localRunner struct{ model *sdk.Model }

func (r localRunner) Open(session sdk.Session) (Stream, error) {
	return localStream{r.model.NewRun(session)}, nil
}
func (localRunner) Close() {}

type localStream struct{ run *sdk.Run }

func (l localStream) Exchange(_ context.Context, frame *sdk.Frame) (*sdk.Answers, error) {
	return l.run.Hear(frame)
}
func (localStream) Close() {}
