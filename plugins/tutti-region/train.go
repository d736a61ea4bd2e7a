package main

import (
	"context"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

// trainingFlags are shared by train and by eval, which trains for each fold.
type trainingFlags struct {
	Label  string    `default:"region" placeholder:"COLUMN" help:"The column to predict (${default})."`
	Epochs cli.Count `default:"60" help:"Passes over the training songs."`
	songFlags
}

type trainVerb struct {
	cli.TrainFlags
	trainingFlags
	Tunes    string `and:"notes" placeholder:"SET" help:"Also learn from these MIDI tunes, labelled as the songs are."`
	Others   string `and:"notes" placeholder:"SET" help:"With --tunes: MIDI files of music that should get no answer."`
	Melodies string `placeholder:"SET" help:"With --tunes: the melody corpus, for more tunes of its regions."`
}

func (*trainVerb) Help() string {
	return `--only and --without choose among the coded songs. All the tunes are used.

Examples:

  tutti region train songs.csv --label village --out my.weights
  tutti classify --set region.model=my.weights new.csv
  tutti region train DATA/cantometrics --tunes DATA/world --others DATA/genre --out my.weights`
}

func (v *trainVerb) Run(ctx context.Context) error {
	if v.Melodies != "" && v.Tunes == "" {
		return command.Usage("--melodies needs --tunes and --others")
	}
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		examples, err := v.examples(m, v.Data, v.Label)
		if err != nil {
			return nil, err
		}
		_, duplicates := train.LearnableLines(examples)
		for _, line := range duplicates {
			command.Warn("%v is left out, since it only copies an earlier line", line)
		}
		options := train.Options{Epochs: int(v.Epochs), Seed: v.Seed, Checkpoint: v.Checkpoint}
		if v.Tunes != "" {
			if options.Music, err = train.OpenMusic(v.Tunes, dataset.Selection{}, v.Others, v.Melodies); err != nil {
				return nil, err
			}
		}
		return train.Train(ctx, m, examples, options)
	}, v.Data, v.Tunes, v.Others, v.Melodies)
}
