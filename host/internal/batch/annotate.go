package batch

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Annotate runs a job whose one input becomes a .lab or .jams file, of the named outputs or else the default ones.
// With no answers, it writes no file.
func Annotate(ctx context.Context, job *Job, run report.Run, format string) error {
	if err := job.protect(run.Engine.Files()...); err != nil {
		return err
	}
	annotations, err := run.NewAnnotations(format)
	if err != nil {
		return err
	}
	job.Work = func(item inputs.Item) (outcome Outcome) {
		warnings, answered, err := annotations.Classify(ctx, item)
		outcome.Note(item.Name, warnings, err, answered)
		return outcome
	}
	if err := job.each(ctx, nil, nil); err != nil { // no outcome has a body to write
		return err
	}
	if job.answered {
		text, err := annotations.Text()
		if err != nil {
			return fmt.Errorf("%s: %w", job.Inputs.Paths[0], err)
		}
		if err := job.Out.Write(text); err != nil {
			return err
		}
	}
	if job.failed {
		return command.ErrReported
	}
	return nil
}
