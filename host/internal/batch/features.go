package batch

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Extraction is features whose rows have the same times. Each input gets those of its medium.
type Extraction struct {
	Features []*features.Feature
	Cadence  features.Cadence
	Settings features.Settings
}

// Run runs a job that writes the features of its inputs, as JSON Lines or else as CSV.
func (x *Extraction) Run(ctx context.Context, job *Job, json bool) error {
	rows := report.NewFeatureRows(x.Features, json)
	if !json {
		job.Header = append(command.CSVStart(job.Out), rows.Header()...)
	}
	job.Work = func(item inputs.Item) (outcome Outcome) {
		body := &Spooled{}
		warnings, err := x.extract(&body.Buffer, item, rows)
		if err == nil {
			outcome.Body = body
		} else {
			body.Close()
		}
		outcome.Note(item.Name, warnings, err, err == nil)
		return outcome
	}
	return job.Run(ctx)
}

func (x *Extraction) extract(w io.Writer, item inputs.Item, rows *report.FeatureRows) (warnings []string, err error) {
	fits := func(f *features.Feature) bool { return f.Medium == item.Medium }
	if item.Err == nil && !slices.ContainsFunc(x.Features, fits) {
		return nil, command.Hint(fmt.Errorf("%s is not a feature of %s", x.Features[0].ID.Name(), item.Medium),
			"choose one with --features; --list describes them")
	}
	piece, warnings, err := item.Piece(0)
	if err != nil {
		return nil, err
	}
	pipeline, all := features.NewPipeline(x.Settings), make([]*features.Series, len(x.Features))
	for i, feature := range x.Features {
		if !fits(feature) {
			continue
		}
		if all[i], err = pipeline.Request(feature.ID, x.Cadence); err != nil {
			return warnings, err
		}
	}
	var text []byte
	for block, err := range piece.Blocks {
		if err != nil {
			return warnings, err
		}
		pipeline.Feed(&block.Block)
		text, warnings = rows.Append(text[:0], item.Name, all), append(warnings, block.Warnings...)
		if _, err := w.Write(text); err != nil {
			return warnings, err
		}
	}
	return warnings, nil
}
