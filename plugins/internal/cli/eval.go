package cli

import (
	"maps"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/dataset"
)

// EvalFlags are the arguments that every plugin's eval command embeds.
// A command with another default split says so with the tag set:"split=...".
type EvalFlags struct {
	Data  string `arg:"" help:"The data set: a folder or archive."`
	Split string `default:"${split=test}" help:"The split to use, or all."`
	Model string `placeholder:"FILE" help:"Use this model in place of the bundled one."`
	SelectionFlags
}

// Open opens the data set and picks its items, as [EvalFlags.Items] does.
func (f *EvalFlags) Open() (*dataset.Set, []*dataset.Item, error) {
	set, err := dataset.Open(f.Data)
	if err != nil {
		return nil, nil, err
	}
	items, err := f.Items(set)
	return set, items, err
}

// Items returns the selected items of the split.
func (f *EvalFlags) Items(set *dataset.Set) ([]*dataset.Item, error) {
	items, err := set.Split(f.Split)
	if err != nil {
		return nil, err
	}
	return f.Select(set, items)
}

// Engine loads the plugin in this process, with the chosen model and any further options.
func (f *EvalFlags) Engine(plugin sdk.Plugin, more sdk.Options) (*engine.Engine, error) {
	options := sdk.Options{}
	maps.Copy(options, more)
	if f.Model != "" {
		options["model"] = f.Model
	}
	loaded, err := engine.InProcess(plugin, options)
	if err != nil {
		return nil, err
	}
	return engine.New(loaded), nil
}
