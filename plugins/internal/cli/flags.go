package cli

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/safefile"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
)

// Count is a flag for a number of steps, epochs or trials.
type Count int

// Validate is called by the command line's parser.
func (c Count) Validate() error {
	const most = 1_000_000
	if c < 1 || c > most {
		return command.Usage("must be from 1 to %d", most)
	}
	return nil
}

// TrainFlags are the arguments that every plugin's train command embeds.
// A command whose data is of another kind says so with the tag set:"data=...".
type TrainFlags struct {
	Data string `arg:"" help:"${data=The data set: a folder or archive.}"`
	ModelFlags
	Checkpoint string `placeholder:"FILE" help:"Save progress here, and resume from it if it exists."`
}

// ModelFlags are the flags of a command that makes a model.
type ModelFlags struct {
	Out   string `required:"" placeholder:"FILE" help:"Where to write the model."`
	Force bool   `help:"Replace the file if it exists."`
	Seed  uint64 `default:"1" help:"Seed of the random numbers."`
}

// Make claims the model's file, and then writes what train returns. See [Monitored] for the error.
func (f *ModelFlags) Make(train func(monitor.Monitor) (weights []byte, err error), inputs ...string) error {
	data := slices.Concat(midifile.Extensions, audio.Extensions, []string{".csv", ".tsv", ".lab", ".sf2"})
	if archive.Is(f.Out) || slices.Contains(data, strings.ToLower(filepath.Ext(f.Out))) {
		err := command.Usage("%s is named like the data, not like a model", f.Out)
		return command.Hint(err, "end the name in .weights")
	}
	out, err := safefile.Claim(f.Out, f.Force, inputs...)
	if err != nil {
		return err
	}
	defer out.Release()
	return Monitored(func(m monitor.Monitor) error {
		weights, err := train(m)
		if err == nil {
			err = out.Write(weights)
		}
		if err == nil {
			command.Say("wrote %s", f.Out)
		}
		return err
	})
}

// SelectionFlags narrow a data set by its columns.
type SelectionFlags struct {
	Only    []string `placeholder:"COLUMN=VALUE" sep:"none" help:"Use only files with this value. Can be repeated."`
	Without []string `placeholder:"COLUMN=VALUE" sep:"none" help:"Leave out files with this value. Can be repeated."`
}

// Select applies the flags, as [dataset.Set.Select] does.
func (f *SelectionFlags) Select(set *dataset.Set, items []*dataset.Item) ([]*dataset.Item, error) {
	var conditions []dataset.Condition
	for _, flag := range slices.Concat(f.Only, f.Without) {
		column, value, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, command.Usage("%q is not of the form COLUMN=VALUE", flag)
		}
		conditions = append(conditions, dataset.Condition{Column: column, Value: value})
	}
	return set.Select(items, conditions[:len(f.Only)], conditions[len(f.Only):])
}

// SynthFlag chooses the sounds that MIDI is rendered with.
type SynthFlag struct {
	SoundFont string `name:"soundfont" placeholder:"FILE" help:"The General MIDI sounds to use in place of TimGM6mb."`
}

// Synth returns the chosen synthesiser.
func (f SynthFlag) Synth() render.Synth {
	return render.Synth{SoundFont: cmp.Or(f.SoundFont, render.DebianSynth.SoundFont)}
}

// EvalFlags are the arguments that every plugin's eval command embeds.
type EvalFlags struct {
	Data  string `arg:"" help:"The data set: a folder or archive."`
	Split string `default:"test" help:"The split to score, or all."`
	Model string `placeholder:"FILE" help:"Score this model in place of the bundled one."`
}

// Open opens the data set and picks the split's items.
func (f *EvalFlags) Open() (*dataset.Set, []*dataset.Item, error) {
	set, err := dataset.Open(f.Data)
	if err != nil {
		return nil, nil, err
	}
	items, err := set.Split(f.Split)
	return set, items, err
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
