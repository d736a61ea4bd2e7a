package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/chord/paper"
	"github.com/tutti-midi/tutti/models/chord/ukulele/dictionary"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

const dictionaryHint = "give the path of a chord dictionary, DATA/chord/ukulele.csv: " +
	"a table of root, quality, frets and base_fret, " +
	"made from github.com/tombatossals/chords-db as models/chord/ukulele/README.md describes"

type reproduceVerb struct {
	Dictionary string    `arg:"" optional:"" help:"ukulele.csv or its folder. Without one, find's diagrams are used."`
	Starts     cli.Count `default:"100" help:"Random starts of each trial."`
	Epochs     cli.Count `default:"5000" help:"Epochs after which a start has failed."`
	Seed       uint64    `default:"1" help:"Seed of the random numbers."`
}

func (v *reproduceVerb) Run(ctx context.Context) error {
	entries, err := v.diagrams()
	if err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		options := paper.Options{Starts: int(v.Starts), Epochs: int(v.Epochs), Seed: v.Seed}
		report, err := paper.Reproduce(ctx, m, entries, options)
		if err != nil {
			return fmt.Errorf("%s: %w", v.Dictionary, err)
		}
		_, err = fmt.Print(report)
		return err
	})
}

func (v *reproduceVerb) diagrams() ([]dictionary.Entry, error) {
	if v.Dictionary != "" {
		return readDictionary(v.Dictionary)
	}
	command.Say("using the diagrams that find gives; the model card's figures come from DATA/chord/ukulele.csv")
	return dictionary.Triads(), nil
}

func readDictionary(path string) ([]dictionary.Entry, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "ukulele.csv")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, command.Hint(err, dictionaryHint)
	}
	defer file.Close()
	entries, err := dictionary.Read(file)
	if err != nil {
		return nil, command.Hint(fmt.Errorf("%s: %w", path, err), dictionaryHint)
	}
	return entries, nil
}
