package main

import (
	"context"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/registry"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// featureFlags are what a user can tell the feature extractors.
type featureFlags struct {
	BPM float64 `name:"bpm" placeholder:"N" help:"The tempo in beats a minute, if you know it."`
}

func (f *featureFlags) settings() (features.Settings, error) {
	if f.BPM != 0 && !(f.BPM >= 10 && f.BPM <= 1000) {
		return features.Settings{}, command.Usage("--bpm must be between 10 and 1000")
	}
	return features.Settings{BPM: f.BPM}, nil
}

// pluginFlags choose and set up the plugins of a command.
type pluginFlags struct {
	Plugins []string `placeholder:"A,B" help:"Use only these plugins, by name or path."`
	Set     []string `sep:"none" placeholder:"PLUGIN.OPTION=VALUE" help:"Set a plugin's option. May be repeated."`
	Attach  []string `sep:"none" placeholder:"NAME=SOCKET" help:"Use a plugin that was started with --debug SOCKET."`
	Python  string   `placeholder:"PATH" help:"Run Python plugins with this interpreter."`
	logFlag
	featureFlags

	charts bool // the command shows them
}

type logFlag struct {
	PluginLog bool `help:"Show what the plugins print."`
}

func (f *logFlag) config() supervisor.Config {
	config := supervisor.DefaultConfig
	if f.PluginLog {
		config.Log = func(plugin, line string) {
			command.Say("[%s] %s", plugin, strings.ReplaceAll(line, "\t", "    "))
		}
	}
	return config
}

// playFlags are the pluginFlags of a command that runs until it is stopped.
type playFlags struct {
	pluginFlags
	Watch bool `help:"Reload a plugin when its code or model changes. Checksums are not verified."`
}

func (f *playFlags) launch(ctx context.Context) (e *engine.Engine, complete bool, err error) {
	config := f.config()
	config.Watch = f.Watch
	return f.launchWith(ctx, config)
}

// launch starts the chosen plugins, as [registry.Selection.Launch] does.
func (f *pluginFlags) launch(ctx context.Context) (e *engine.Engine, complete bool, err error) {
	return f.launchWith(ctx, f.config())
}

func (f *pluginFlags) launchWith(
	ctx context.Context, config supervisor.Config,
) (e *engine.Engine, complete bool, err error) {
	settings, err := f.settings()
	if err != nil {
		return nil, false, err
	}
	selection := registry.Selection{
		Plugins: f.Plugins, Set: f.Set, Attach: f.Attach, Python: f.Python, Charts: f.charts,
	}
	e, complete, err = selection.Launch(ctx, config)
	if err == nil {
		e.Settings = settings
	}
	return e, complete, err
}

// outcome returns a command's error, given whether everything that it has reported went well.
func outcome(err error, allWell bool) error {
	if err == nil && !allWell {
		return command.ErrReported
	}
	return err
}
