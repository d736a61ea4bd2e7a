package main

import (
	"context"
	"errors"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	cli.SelectionFlags
	Epochs cli.Count `default:"10" help:"Passes over the training recordings."`
	Render bool      `default:"true" negatable:"" help:"Also learn from the MIDI files rendered with fluidsynth."`
	cli.SynthFlag

	Medium *features.Medium `enum:"midi,audio" placeholder:"midi|audio" help:"Train only this medium's network."`
}

func (*trainVerb) Help() string {
	return `Examples:

  tutti emotion train moods --out my.weights    # moods/happy/*.flac, moods/sad/*.mid
  tutti classify --set emotion.model=my.weights song.flac`
}

func (v *trainVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		data, err := openData(v.Data)
		if err != nil {
			return nil, err
		}
		if data.Set.Items, err = v.Select(data.Set, data.Set.Items); err != nil {
			return nil, err
		}
		options := train.Options{
			Seed: v.Seed, Checkpoint: v.Checkpoint, Epochs: int(v.Epochs), Render: v.Render, Synth: v.Synth(),
		}
		if v.Medium != nil {
			options.Medium = *v.Medium
		}
		model, err := train.Train(ctx, m, data, options)
		if err != nil {
			return nil, err
		}
		return model.Encode()
	}, v.Data)
}

func openData(path string) (*train.Data, error) {
	data, err := train.OpenData(path)
	if errors.As(err, new(train.RatingError)) {
		err = command.Hint(err, "give each file a valence and an arousal or a quadrant, "+
			"or keep the files in folders named %s", strings.Join(emotion.Words, ", "))
	}
	return data, err
}
