package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Launch starts the chosen plugins, and hidden ones for the outputs that they need. It reports those that fail and
// goes on without them; complete is then false. The caller closes the engine.
func (s Selection) Launch(
	ctx context.Context, config supervisor.Config,
) (e *engine.Engine, complete bool, err error) {
	all, chosen, err := s.instances()
	if err != nil {
		return nil, false, err
	}
	e = engine.New()
	if e.Plugins, err = launch(ctx, config, chosen); err == nil {
		err = launchNeeded(ctx, config, e, all, chosen, s.Charts)
	}
	var stopped []*engine.Plugin
	for _, p := range e.Plugins {
		if failure := e.CheckNeeds(p); failure != nil && err == nil {
			command.Report(failure)
			stopped = append(stopped, p)
		}
	}
	for _, p := range stopped {
		e.Plugins = slices.DeleteFunc(e.Plugins, func(other *engine.Plugin) bool { return other == p })
		p.Runner.Close()
	}
	if err == nil && len(e.Plugins) == 0 {
		err = fmt.Errorf("no plugin started: %w", command.ErrReported)
	}
	if err != nil {
		e.Close()
		return nil, false, err
	}
	return e, len(e.Plugins) == len(chosen), nil
}

// launch returns the plugins that start, and reports the others. A wrong option is an error.
func launch(
	ctx context.Context, config supervisor.Config, instances []supervisor.Instance,
) (started []*engine.Plugin, err error) {
	plugins, failures := config.LaunchAll(ctx, instances)
	for i, failure := range failures {
		if isWrongOption(failure) {
			err = command.Usage("%w", failure)
		} else if errors.Is(failure, context.Canceled) {
			err = failure
		} else if failure != nil {
			command.Report(failure)
		} else {
			started = append(started, plugins[i])
		}
	}
	return started, err
}

// launchNeeded adds hidden plugins until none needs one that has not been tried.
func launchNeeded(
	ctx context.Context, config supervisor.Config, e *engine.Engine, all, tried []supervisor.Instance, charts bool,
) error {
	for {
		before := len(tried)
		for _, p := range e.All() {
			needs := p.Needs()
			if charts && p == e.ChartMaker() {
				needs = append(needs, p.ChartNeeds()...)
			}
			for _, name := range needs {
				instance, err := Find(all, name)
				if again, _ := Find(tried, name); err == nil && again == nil {
					tried = append(slices.Clip(tried), *instance)
				}
			}
		}
		if len(tried) == before {
			return nil
		}
		started, err := launch(ctx, config, tried[before:])
		e.Hidden = append(e.Hidden, started...)
		if err != nil {
			return err
		}
	}
}

// Suppliers starts the installed plugins whose outputs one plugin needs. The caller closes the engine, in which they
// are hidden.
func Suppliers(ctx context.Context, config supervisor.Config, p *engine.Plugin) (*engine.Engine, error) {
	e := engine.New(p)
	err := launchNeeded(ctx, config, e, supervisor.Installed(), []supervisor.Instance{{Name: p.Name}}, false)
	err = cmp.Or(err, e.CheckNeeds(p))
	e.Plugins = nil
	return e, err
}

func isWrongOption(err error) bool {
	_, wrong := errors.AsType[*sdk.OptionError](err)
	return wrong
}
