package main

import (
	"context"
	"os"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/batch"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type featuresCommand struct {
	Format   *string       `enum:"csv,jsonl" placeholder:"FORMAT" help:"One of csv (the default), jsonl."`
	Features []features.ID `placeholder:"A,B" help:"Some measures, or one stream. The default is every measure."`
	Window   float64       `placeholder:"SECONDS" help:"Give a row for each window of this length, not for each file."`
	List     bool          `help:"Describe every feature."`
	batchFlags
	featureFlags
}

func (*featuresCommand) Help() string {
	return `Examples:

  tutti features --list
  tutti features --out features.csv songs/
  tutti features --features chroma,key --window 2 song.mid`
}

func (c *featuresCommand) Run(ctx context.Context) error {
	if c.List {
		_, err := os.Stdout.Write(report.FeatureList())
		return err
	}
	x := batch.Extraction{Cadence: features.Cadence{Every: c.Window, Window: c.Window != 0, AtEnd: c.Window == 0}}
	err := x.Cadence.Check()
	if err != nil {
		return command.Usage("--window: %w", err)
	}
	if x.Settings, err = c.settings(); err != nil {
		return err
	}
	if x.Features, err = c.choose(); err != nil {
		return err
	}
	job, format, err := c.job(c.Format)
	if err != nil {
		return err
	}
	defer job.Out.Release()
	if len(c.Features) == 0 && format != "jsonl" { // a table has only the columns of the media that are there
		found, err := job.Inputs.Media(features.MIDI, features.Audio)
		if err != nil {
			return err
		}
		x.Features = slices.DeleteFunc(x.Features, func(f *features.Feature) bool {
			return len(found) > 0 && !slices.Contains(found, f.Medium)
		})
	}
	for _, feature := range x.Features {
		if !slices.Contains(job.Media, feature.Medium) {
			job.Media = append(job.Media, feature.Medium)
		}
	}
	return x.Run(ctx, job, format == "jsonl")
}

func (c *featuresCommand) choose() (chosen []*features.Feature, err error) {
	ids := c.Features
	if len(ids) == 0 {
		for _, feature := range features.Catalogue {
			if feature.IsMeasure() {
				ids = append(ids, features.ID(feature.ID.Name()))
			}
		}
	}
	for _, id := range ids {
		feature, err := features.Lookup(id)
		if err != nil {
			return nil, command.Usage("%w", err)
		}
		if !feature.IsMeasure() && (len(ids) > 1 || c.Window != 0) {
			return nil, command.Usage("%s is a stream, with rows at its own times: ask for it alone, without --window",
				id)
		}
		if !slices.Contains(chosen, feature) {
			chosen = append(chosen, feature)
		}
	}
	return chosen, nil
}
