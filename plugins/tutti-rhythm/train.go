package main

import (
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	More  []string  `arg:"" optional:"" help:"Further data sets."`
	Steps cli.Count `default:"14000" help:"Steps of learning, each on about 2,300 onsets."`

	Audio      bool      `group:"Audio" help:"Train a network for audio, on recordings and on rendered MIDI."`
	From       string    `group:"Audio" placeholder:"FILE" help:"Start from this model in place of the bundled one."`
	Renderings cli.Count `group:"Audio" default:"1100" help:"How many passages of MIDI to render."`
	Fonts      []string  `group:"Audio" name:"soundfont" sep:"none" placeholder:"FILE" help:"Render with these sounds."`
}

func (*trainVerb) Help() string {
	return `A file's beats are in NAME.beats.txt beside it, with a time and a place in the bar on each line. A score
without one is labelled by its own tempos and time signatures.

Examples:

  tutti rhythm train songs scores --out my.weights
  tutti rhythm train songs recordings --audio --from my.weights --out both.weights
  tutti classify --set rhythm.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	if !v.Audio && (v.From != "" || len(v.Fonts) > 0) {
		return command.Usage("--from and --soundfont need --audio")
	}
	paths := append([]string{v.Data}, v.More...)
	inputs := slices.Concat(paths, v.Fonts)
	if v.From != "" {
		inputs = append(inputs, v.From)
	}
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		var midi, sounds []*dataset.Item
		for _, path := range paths {
			set, err := dataset.Open(path)
			if err != nil {
				return nil, err
			}
			for _, item := range dataset.Filter(set.Items, train.Reads) {
				if item.IsAudio() {
					sounds = append(sounds, item)
				} else {
					midi = append(midi, item)
				}
			}
		}
		if len(sounds) > 0 && !v.Audio {
			m.Log("the recordings are left out: --audio trains on them")
		}
		pieces, err := train.ReadPieces(ctx, m, midi)
		if err != nil {
			return nil, err
		}
		config := train.Options{Steps: int(v.Steps), Seed: v.Seed, Checkpoint: v.Checkpoint}
		if v.Audio {
			return v.trainAudio(ctx, m, config, pieces, sounds)
		}
		return train.Train(ctx, m, pieces, config)
	}, inputs...)
}

func (v *trainVerb) trainAudio(
	ctx context.Context, m monitor.Monitor, config train.Options, pieces []*train.Piece, sounds []*dataset.Item,
) ([]byte, error) {
	base, err := rhythm.Load(v.From)
	if err != nil {
		return nil, err
	}
	recordings, err := train.ReadRecordings(ctx, m, sounds)
	if err != nil {
		return nil, err
	}
	c := train.AudioOptions{Options: config, From: base, SoundFonts: v.Fonts, Renderings: int(v.Renderings)}
	if len(c.SoundFonts) == 0 {
		c.SoundFonts = render.DebianSoundFonts
	}
	return train.Audio(ctx, m, pieces, recordings, c)
}
