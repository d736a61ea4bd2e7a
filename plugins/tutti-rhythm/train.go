package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	More []string `arg:"" optional:"" help:"Further data sets."`
	cli.SelectionFlags
	Steps cli.Count `placeholder:"N" help:"Steps of learning. By default 14000, or 3000 for audio."`

	cli.AudioFlags
	From string `group:"Audio" placeholder:"FILE" help:"Start from this model in place of the bundled one."`
}

const midiSteps, audioSteps, renderings = 14000, 3000, 1100

func (*trainVerb) Help() string {
	return `A file's beats are in NAME.beats.txt beside it, with a time and a place in the bar on each line. A score
without one is labelled by its own tempos and time signatures. For audio, 1100 excerpts are rendered by default.

Examples:

  tutti rhythm train songs scores --out my.weights
  tutti rhythm train songs recordings --medium audio --from my.weights --out both.weights
  tutti classify --set rhythm.model=my.weights song.mid`
}

func (v *trainVerb) Run(ctx context.Context) error {
	if !v.IsAudio() && (v.From != "" || v.Renders()) {
		return command.Usage("--from, --renderings and --soundfont need --medium audio")
	}
	inputs := slices.Concat([]string{v.Data, v.From}, v.More, v.SoundFont)
	return v.Make(func(m monitor.Monitor) ([]byte, error) { return v.train(ctx, m) }, inputs...)
}

func (v *trainVerb) train(ctx context.Context, m monitor.Monitor) ([]byte, error) {
	set, err := v.OpenSelected(v.Data, v.More...)
	if err != nil {
		return nil, err
	}
	items := dataset.Filter(set.Items, train.Reads)
	midi := dataset.Filter(items, func(item *dataset.Item) bool { return !item.IsAudio() })
	sounds := dataset.Filter(items, (*dataset.Item).IsAudio)
	if len(sounds) > 0 && !v.IsAudio() {
		m.Log("the recordings are left out: --medium audio trains on them")
	}
	pieces, err := train.ReadPieces(ctx, m, midi)
	if err != nil {
		return nil, err
	}
	options := train.Options{Steps: cmp.Or(int(v.Steps), midiSteps), Seed: v.Seed, Checkpoint: v.Checkpoint}
	if !v.IsAudio() {
		return train.Train(ctx, m, pieces, options)
	}
	options.Steps = cmp.Or(int(v.Steps), audioSteps)
	audio := train.AudioOptions{
		Options: options, SoundFonts: v.SoundFonts(), Renderings: cmp.Or(int(v.Renderings), renderings),
	}
	if audio.From, err = rhythm.Load(cli.ModelPath(v.From)); err != nil {
		return nil, err
	}
	recordings, err := train.ReadRecordings(ctx, m, sounds)
	if err != nil {
		return nil, err
	}
	return train.Audio(ctx, m, pieces, recordings, audio)
}
