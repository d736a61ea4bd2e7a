package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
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
	x := extraction{cadence: features.Cadence{Every: c.Window, Window: c.Window != 0, AtEnd: c.Window == 0}}
	err := x.cadence.Check()
	if err != nil {
		return command.Usage("--window: %w", err)
	}
	if x.settings, err = c.settings(); err != nil {
		return err
	}
	if x.chosen, err = c.choose(); err != nil {
		return err
	}
	if err := c.checkInputs(); err != nil {
		return err
	}
	out, err := c.output()
	if err != nil {
		return err
	}
	x.rows = report.NewFeatureRows(x.chosen, formatFor(c.Format, c.Out, "csv") == "jsonl")
	return batch{batchFlags: &c.batchFlags, media: []features.Medium{x.chosen[0].Medium}, header: x.rows.Header(), work: x.work}.run(ctx, out)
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
			return nil, command.Usage("%s is a stream, with rows at its own times: ask for it alone, without --window", id)
		}
		if !slices.Contains(chosen, feature) {
			chosen = append(chosen, feature)
		}
	}
	return chosen, nil
}

type extraction struct {
	chosen   []*features.Feature
	cadence  features.Cadence
	settings features.Settings
	rows     *report.FeatureRows
}

func (x *extraction) work(item inputs.Item) (w written) {
	text, warnings, err := x.extract(item)
	w.text = text
	w.note(item.Name, warnings, err)
	return w
}

func (x *extraction) extract(item inputs.Item) (text []byte, warnings []string, err error) {
	if first := x.chosen[0]; item.Err == nil && item.Medium != first.Medium {
		return nil, nil, command.Hint(fmt.Errorf("%s is not a feature of %s", first.ID.Name(), item.Medium), "choose one with --features; --list describes them")
	}
	piece, warnings, err := item.Piece(0)
	if err != nil {
		return nil, nil, err
	}
	pipeline, all := features.NewPipeline(x.settings), make([]*features.Series, len(x.chosen))
	for i, feature := range x.chosen {
		if all[i], err = pipeline.Request(feature.ID, x.cadence); err != nil {
			return nil, warnings, err
		}
	}
	for block, err := range piece.Blocks {
		if err != nil {
			return nil, warnings, err
		}
		pipeline.Feed(&block.Block)
		text = x.rows.Append(text, item.Name, all)
	}
	return text, warnings, nil
}
