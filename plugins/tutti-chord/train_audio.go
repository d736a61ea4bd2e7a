package main

import (
	"cmp"
	"context"

	"github.com/tutti-midi/tutti/models/chord/train"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainAudioVerb struct {
	dataFlags
	From       string    `default:"bundled" placeholder:"FILE" help:"The model whose network for notes is kept."`
	Triads     string    `placeholder:"NAME" help:"A table in the first data set, of further recordings' triads."`
	SoundFonts []string  `name:"soundfont" placeholder:"FILE" help:"General MIDI sounds, in place of four of Debian's."`
	Renderings cli.Count `default:"2400" help:"How many excerpts to render."`
	Steps      cli.Count `default:"14000" help:"Steps of learning, each on 16 examples."`
}

func (*trainAudioVerb) Help() string {
	return `It needs fluidsynth and ffmpeg. Example:

  tutti chord train-audio songs recordings --out my.weights`
}

func (v *trainAudioVerb) Run(ctx context.Context) error {
	settings := train.AudioOptions{
		Options:    train.Options{Steps: int(v.Steps), Seed: v.Seed, Checkpoint: v.Checkpoint},
		SoundFonts: v.SoundFonts, Renderings: int(v.Renderings),
	}
	if len(v.SoundFonts) == 0 {
		settings.SoundFonts = render.DebianSoundFonts
	}
	if err := settings.SoundFonts.Check(); err != nil {
		return err
	}
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		data, err := v.read()
		if err == nil && v.Triads != "" {
			data.Triads, err = train.ReadTriads(data.Sets[0], v.Triads)
		}
		if err != nil {
			return nil, err
		}
		if settings.From, err = startFrom(cmp.Or(v.From, "bundled")); err != nil {
			return nil, err
		}
		weights, err := train.Audio(ctx, m, data, settings)
		return weights, withLabelsHint(err)
	}, v.inputs(v.From)...)
}
