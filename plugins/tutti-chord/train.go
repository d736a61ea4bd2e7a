package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	More []string `arg:"" optional:"" help:"Further data sets."`
	cli.SelectionFlags
	Progressions string    `placeholder:"FILE" help:"A table of songs' chords and keys, to learn from as well."`
	From         string    `placeholder:"FILE" help:"A model, or 'bundled', to fine-tune or, for audio, to add to."`
	Steps        cli.Count `placeholder:"N" help:"Steps of learning. By default 30000, or 14000 for audio."`

	cli.AudioFlags
	Triads string `group:"Audio" placeholder:"NAME" help:"A table of recordings' triads in the first set."`
}

const midiSteps, audioSteps, renderings = 30000, 14000, 2400

func (*trainVerb) Help() string {
	return `The network for audio needs fluidsynth and ffmpeg. By default, it renders 2400 excerpts.

Examples:

  tutti chord train songs --out my.weights    # songs/a.mid, songs/a.chords.lab
  tutti chord train songs --from bundled --steps 2000 --out my.weights
  tutti chord train songs recordings --medium audio --from my.weights --out both.weights
  tutti classify --set chord.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	if !v.IsAudio() && (v.Triads != "" || v.Renders()) {
		return command.Usage("--triads, --renderings and --soundfont need --medium audio")
	}
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		weights, err := v.train(ctx, m)
		return weights, withLabelsHint(err)
	}, slices.Concat([]string{v.Data, v.Progressions, v.From}, v.More, v.SoundFont)...)
}

func (v *trainVerb) train(ctx context.Context, m monitor.Monitor) ([]byte, error) {
	data, err := v.read()
	if err != nil {
		return nil, err
	}
	options := train.Options{Steps: cmp.Or(int(v.Steps), midiSteps), Seed: v.Seed, Checkpoint: v.Checkpoint}
	if v.From != "" {
		if options.From, err = chord.Load(cli.ModelPath(v.From)); err != nil {
			return nil, err
		}
	}
	if !v.IsAudio() {
		return train.Train(ctx, m, data, options)
	}
	options.Steps = cmp.Or(int(v.Steps), audioSteps)
	audio := train.AudioOptions{
		Options: options, SoundFonts: v.SoundFonts(), Renderings: cmp.Or(int(v.Renderings), renderings),
	}
	return train.Audio(ctx, m, data, audio)
}

func (v *trainVerb) read() (data train.Data, err error) {
	data.Set, err = v.OpenSelected(v.Data, v.More...)
	if err == nil && v.Progressions != "" {
		data.Progressions, err = train.ReadProgressions(v.Progressions)
	}
	if err == nil && v.Triads != "" {
		data.Triads, err = train.ReadTriads(data.Set, v.Triads)
	}
	return data, err
}

func withLabelsHint(err error) error {
	if errors.Is(err, train.ErrNoLabels) {
		return command.Hint(err, "beside each X.mid, put X.chords.lab with lines of: start end chord")
	}
	return err
}
