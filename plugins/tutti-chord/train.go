package main

import (
	"context"
	"errors"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/train"
	ukuleletrain "github.com/tutti-midi/tutti/models/chord/ukulele/train"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

// dataFlags are the arguments that both networks' training takes.
type dataFlags struct {
	cli.TrainFlags
	More []string `arg:"" optional:"" help:"Further data sets."`
	cli.SelectionFlags
	Progressions string `placeholder:"FILE" help:"A table of songs' chords and keys, to learn from as well."`
}

type trainVerb struct {
	dataFlags
	From  string    `placeholder:"FILE" help:"Fine-tune this model, or 'bundled'."`
	Steps cli.Count `default:"30000" help:"Steps of learning, each on 16 examples."`
}

func (*trainVerb) Help() string {
	return `Examples:

  tutti chord train songs --out my.weights    # songs/a.mid, songs/a.chords.lab
  tutti chord train songs --from bundled --steps 2000 --out my.weights
  tutti classify --set chord.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		data, err := v.read()
		if err != nil {
			return nil, err
		}
		settings := train.Options{Steps: int(v.Steps), Seed: v.Seed, Checkpoint: v.Checkpoint}
		if settings.From, err = startFrom(v.From); err != nil {
			return nil, err
		}
		weights, err := train.Train(ctx, m, data, settings)
		return weights, withLabelsHint(err)
	}, v.inputs(v.From)...)
}

// inputs returns the paths that are read.
func (v *dataFlags) inputs(others ...string) []string {
	return slices.Concat([]string{v.Data, v.Progressions}, v.More, others)
}

func (v *dataFlags) read() (data train.Data, err error) {
	for _, path := range append([]string{v.Data}, v.More...) {
		set, err := dataset.Open(path)
		if err != nil {
			return data, err
		}
		if set.Items, err = v.Select(set, set.Items); err != nil {
			return data, err
		}
		data.Sets = append(data.Sets, set)
	}
	if v.Progressions != "" {
		data.Progressions, err = train.ReadProgressions(v.Progressions)
	}
	return data, err
}

// startFrom returns the model to start from, or nil.
func startFrom(path string) (*chord.Model, error) {
	switch path {
	case "":
		return nil, nil
	case "bundled":
		return chord.Load("")
	}
	return chord.Load(path)
}

func withLabelsHint(err error) error {
	if errors.Is(err, train.ErrNoLabels) {
		return command.Hint(err, "beside each X.mid, put X.chords.lab with lines of: start end chord")
	}
	return err
}

type trainUkuleleVerb struct {
	cli.ModelFlags
	Steps cli.Count `default:"30000" help:"Steps of learning."`
}

func (v *trainUkuleleVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) { return ukuleletrain.Train(ctx, m, v.Seed, int(v.Steps)) })
}
