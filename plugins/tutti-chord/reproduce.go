package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/chord/ukulele/perceptron"
)

const dictionaryHint = "give the path of a chord dictionary, DATA/chord/ukulele.csv: a table of root, quality, frets and base_fret, " +
	"made from github.com/tombatossals/chords-db as models/chord/ukulele/README.md describes"

type reproduceVerb struct {
	Dictionary string `arg:"" optional:"" help:"The chord dictionary, ukulele.csv, or its folder. It does not come with tutti."`
	Starts     uint16 `default:"100" help:"Random starts of each trial."`
	Epochs     uint32 `default:"5000" help:"Epochs after which a start has failed."`
	Seed       uint64 `default:"1" help:"Seed of the random numbers."`
}

func (c *reproduceVerb) Run(ctx context.Context) error {
	if c.Dictionary == "" {
		return command.Hint(command.Usage("reproduce needs chord diagrams to train on"), dictionaryHint)
	}
	dictionary, err := readDictionary(c.Dictionary)
	if err != nil {
		return err
	}
	report, err := perceptron.Reproduce(ctx, dictionary, perceptron.Settings{Starts: int(c.Starts), Epochs: int(c.Epochs), Seed: c.Seed})
	if err != nil {
		return fmt.Errorf("%s: %w", c.Dictionary, err)
	}
	_, err = fmt.Print(report)
	return err
}

func readDictionary(path string) ([]ukulele.Entry, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "ukulele.csv")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, command.Hint(err, dictionaryHint)
	}
	defer file.Close()
	entries, err := ukulele.ReadDictionary(file)
	if err != nil {
		return nil, command.Hint(fmt.Errorf("%s: %w", path, err), dictionaryHint)
	}
	return entries, nil
}
