package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type trainVerb struct {
	cli.TrainFlags
	cli.SelectionFlags
	Label string `placeholder:"COLUMN" help:"The column of labels. By default label, period, or the only one."`

	Medium *features.Medium `enum:"midi,audio" placeholder:"midi|audio" help:"The medium; by default the commoner."`

	Expression bool `help:"Also use loudness and, in MIDI, tempo, register and fine timing, as for performers."`
	NoBars     bool `help:"Leave out the metre and the bars, even if they would help."`
	SkipRare   bool `help:"Leave out labels that have too few pieces."`

	Steps cli.Count `placeholder:"N" help:"Steps of learning. By default they grow with the music, from 150 to 12000."`
	Pop   string    `placeholder:"DIR" help:"Learn to reject the popular music of DIR/chord and DIR/emotion."`

	Genres string `placeholder:"SET" help:"With periods, also learn the genre, and name a period only where it fits."`
}

// hints holds the advice for each way in which a data set can be unfit for training.
var hints = map[error]string{
	train.ErrNoFiles:           "put the files of each label in a folder of their own, or list them in a manifest.csv",
	train.ErrTooFewLabels:      "add a folder of other music to tell it from",
	train.ErrTooManyLabels:     "name the column of labels with --label, or merge some",
	train.ErrTooManyRecordings: "train on a part of them",
	train.ErrRareLabels: "add files (30 a label is a good start), merge small labels, " +
		"or leave them out with --skip-rare",
}

func (*trainVerb) Help() string {
	return `For periods, --pop defaults to the folder that holds the data set.

Examples:

  tutti style train genres --out genre.weights           # genres/jazz/*.mid, genres/folk/*.mid
  tutti style train birds --out birds.weights            # birds/wren/*.wav, birds/robin/*.mp3
  tutti style train takes --label pianist --expression --out pianist.weights
  tutti plugins add genre --from style --set model=genre.weights`
}

func (v *trainVerb) Run(ctx context.Context) error {
	return v.Make(func(m monitor.Monitor) ([]byte, error) {
		s, err := v.choose()
		if err != nil {
			return nil, err
		}
		if s.medium == features.Audio {
			return v.trainOnRecordings(ctx, m, s)
		}
		corpus, err := v.readCorpus(ctx, m, s)
		if err != nil {
			return nil, err
		}
		options := train.Options{Seed: v.Seed, Steps: int(v.Steps), Checkpoint: v.Checkpoint}
		var genres *train.GenreModels
		if v.Genres != "" {
			if genres, err = v.trainGenres(ctx, m, options); err != nil {
				return nil, err
			}
		}
		model, confusion, err := train.Train(ctx, m, corpus, options)
		if err == nil && genres != nil {
			model, err = train.Join(ctx, model, corpus.Train, genres, v.Seed)
		}
		if err != nil {
			return nil, err
		}
		v.report(corpus, confusion)
		return model.Encode()
	}, v.Data)
}

func (v *trainVerb) trainGenres(ctx context.Context, m monitor.Monitor, o train.Options) (*train.GenreModels, error) {
	set, err := dataset.Open(v.Genres)
	if err != nil {
		return nil, err
	}
	corpus, err := train.ReadGenres(ctx, m, set, false, o.Seed)
	if err != nil {
		return nil, err
	}
	return train.Genres(ctx, m, corpus, o)
}

// A selection is the files to learn from, all of one medium, and the column of their labels.
type selection struct {
	set    *dataset.Set
	items  []*dataset.Item
	medium features.Medium
	column string
}

func (v *trainVerb) choose() (s selection, err error) {
	if s.set, err = v.OpenSelected(v.Data); err != nil {
		return s, err
	}
	if s.column, err = v.column(s.set); err != nil {
		return s, err
	}
	s.medium = v.medium(s.set.Items)
	s.items = keepMedium(s.set.Items, s.medium, " (choose with --medium)")
	return s, nil
}

func withHint(err error) error {
	for cause, hint := range hints {
		if errors.Is(err, cause) {
			return command.Hint(err, "%s", hint)
		}
	}
	return err
}

func (v *trainVerb) readCorpus(ctx context.Context, m monitor.Monitor, s selection) (*train.Corpus, error) {
	options := train.ReadOptions{Column: s.column, SkipRare: v.SkipRare, Bars: !v.NoBars && v.Genres == ""}
	corpus, err := train.ReadCorpus(ctx, m, s.set, s.items, options)
	if err != nil {
		return nil, withHint(err)
	}
	corpus.Expression, corpus.Arrangement = v.Expression, v.Genres != ""
	switch parent := filepath.Join(v.Data, ".."); {
	case v.Genres != "" && (corpus.Heads[0].ID != style.Period || v.Expression):
		err = command.Usage("--genres is for a column of periods, without --expression")
	case v.Pop != "":
		err = corpus.AddOutliers(ctx, m, v.Pop, v.Seed)
	case !arePeriods(corpus.Heads[0].Labels): // other labels get a rejection head only on request
	case train.HasPop(parent):
		err = corpus.AddOutliers(ctx, m, parent, v.Seed)
	case v.Genres == "":
		command.Say("no popular music was given with --pop, so the model will reject nothing")
	}
	return corpus, err
}

// column returns the column of labels.
func (v *trainVerb) column(set *dataset.Set) (string, error) {
	if v.Label != "" {
		return v.Label, set.Require(v.Label)
	}
	for _, column := range []string{dataset.LabelColumn, style.Period} {
		if set.Has(column) {
			return column, nil
		}
	}
	others := slices.DeleteFunc(slices.Clone(set.Columns), func(column string) bool {
		return slices.Contains([]string{"", "path", "split", "work", "group"}, column)
	})
	if len(others) != 1 {
		return "", command.Hint(command.Usage("it is not clear which column of %s holds the labels", set.Path),
			"name one with --label; it has: %s", strings.Join(set.Columns, ", "))
	}
	return others[0], nil
}

func (v *trainVerb) report(corpus *train.Corpus, confusion *metrics.Confusion) {
	how, chance := "Cross-validated accuracy", 1/float64(len(confusion.Labels))
	if len(corpus.Valid) > 0 {
		how = "Accuracy on the valid split"
	}
	printAccuracy(how, confusion)
	if confusion.Balanced() < (1+chance)/2 && !v.Expression {
		command.Say("hint: if the labels differ in how the music is played, try --expression; more files help too")
	}
}

func printAccuracy(how string, confusion *metrics.Confusion) {
	const maxMatrixLabels = 12
	fmt.Printf("%s: %s%%, or %s%% with all labels counting the same (chance is %s%%)\n", how,
		metrics.Percent(confusion.Accuracy()), metrics.Percent(confusion.Balanced()),
		metrics.Percent(1/float64(len(confusion.Labels))))
	if len(confusion.Labels) <= maxMatrixLabels {
		fmt.Printf("\n%s", confusion.Table())
	}
}
