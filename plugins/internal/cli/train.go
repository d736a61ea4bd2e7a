package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/safefile"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/monitor"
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
	Out   string `required:"" short:"o" placeholder:"FILE" help:"Where to write the model."`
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

// ModelPath returns the path to load for the value of --from, where "bundled" means the model that is built in.
func ModelPath(from string) string {
	if from == "bundled" {
		return ""
	}
	return from
}
