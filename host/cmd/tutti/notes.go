package main

import (
	"context"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type notesCommand struct {
	Format *string `enum:"table,jsonl" placeholder:"FORMAT" help:"One of table (the default), jsonl."`
	batchFlags
}

func (*notesCommand) Help() string {
	return `Examples:

  tutti notes song.mid
  tutti notes --format jsonl songs/`
}

func (c *notesCommand) Run(ctx context.Context) error {
	if err := c.checkInputs(); err != nil {
		return err
	}
	if formatFor(c.Format, c.Out, "table") == "csv" {
		return command.Hint(command.Usage("notes has no csv format"), "use a .jsonl file, or tutti features --features notes")
	}
	out, err := c.output()
	if err != nil {
		return err
	}
	return batch{batchFlags: &c.batchFlags, media: []features.Medium{features.MIDI}, work: c.read}.run(ctx, out)
}

func (c *notesCommand) read(item inputs.Item) (w written) {
	file, err := item.MIDI()
	if formatFor(c.Format, c.Out, "table") == "jsonl" {
		w.text = report.NotesJSON(item.Name, file, err)
	} else if err == nil {
		w.text = report.NotesTable(item.Name, file)
	}
	if err != nil {
		w.note(item.Name, nil, err)
	} else {
		w.note(item.Name, file.Warnings, nil)
		file.Recycle()
	}
	return w
}
