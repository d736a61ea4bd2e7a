package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/tutti-midi/tutti/host/internal/batch"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/internal/tuning"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type classifyCommand struct {
	Format     *string  `enum:"table,jsonl,csv,lab,jams" placeholder:"NAME" help:"One of table, jsonl, csv, lab, jams."`
	Outputs    []string `placeholder:"PLUGIN.OUTPUT" help:"Compute and write only these outputs."`
	Timeline   bool     `help:"Give the predictions over time too."`
	FirstNotes *int     `placeholder:"N" help:"Hear only the first N notes of each MIDI file."`
	batchFlags
	Resume bool   `help:"Continue the --out file of a run that was stopped."`
	Report string `placeholder:"FILE.html" help:"Also write one self-contained page with plots."`
	pluginFlags
}

func (*classifyCommand) Help() string {
	return `The format is a table, unless --format or the name of --out says otherwise. Examples:

  tutti classify song.mid
  tutti classify --timeline --outputs chord.chord,rhythm.beat song.mid
  tutti classify --timeline --out song.lab song.mid
  tutti classify --report report.html songs/
  tutti classify --out results.csv --resume collection.zip more/`
}

func (c *classifyCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	c.Force = c.Force || c.Resume
	formats := command.Formats{".lab": report.Lab, ".jams": report.JAMS}
	maps.Copy(formats, formatsByName)
	job, format, err := c.jobIn(formats, c.Format)
	if err != nil {
		return err
	}
	defer job.Out.Release()
	if err := c.checkFormat(job, format); err != nil {
		return err
	}
	if c.Report != "" {
		job.Beside, err = command.Claim(c.Report, c.Force, []string{".html", ".htm"}, c.inputPaths()...)
		if err != nil {
			return err
		}
		defer job.Beside.Release()
	}
	tuning.ForFiles()
	c.charts = c.Report != ""
	if len(c.Plugins) == 0 {
		c.Plugins = pluginsOf(c.Outputs)
	}
	e, complete, err := c.launch(ctx)
	if err != nil {
		return err
	}
	defer e.Close()
	run := report.Run{Engine: e, Timeline: c.Timeline, FirstNotes: *cmp.Or(c.FirstNotes, new(0))}
	if err := run.Choose(c.Outputs); err != nil {
		return err
	}
	if report.IsAnnotation(format) {
		return outcome(batch.Annotate(ctx, job, run, format), complete)
	}
	return outcome(batch.Classify(ctx, job, run, c.format(run, job, format), c.Resume), complete)
}

// pluginsOf returns the plugins that some outputs name, or nil if one of them names none.
func pluginsOf(outputs []string) (plugins []string) {
	for _, output := range outputs {
		plugin, _, named := strings.Cut(output, ".")
		if !named || !supervisor.ValidName(strings.ToLower(plugin)) {
			return nil
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

var errResumeUsage = command.Usage("--resume needs --out FILE in the csv or jsonl format, and no --force")

func (c *classifyCommand) check() error {
	switch {
	case c.FirstNotes != nil && *c.FirstNotes < 1:
		return command.Usage("--first-notes must be at least 1")
	case c.Resume && c.Force:
		return errResumeUsage
	case c.Report != "" && c.Resume:
		return command.Usage("--report needs all the results, so it does not go with --resume")
	case c.Report != "" && len(c.Outputs) > 0:
		return command.Usage("--report draws every output, so it does not go with --outputs")
	case c.Report == "-":
		return command.Usage("--report takes the name of a file")
	case c.Report != "" && filepath.Clean(c.Report) == filepath.Clean(c.Out):
		return command.Usage("%s cannot be the report as well as --out", c.Report)
	}
	return nil
}

// checkFormat refuses what the format cannot hold.
func (c *classifyCommand) checkFormat(job *batch.Job, format string) error {
	switch annotates := report.IsAnnotation(format); {
	case c.Resume && (job.Out.IsStream() || format != "csv" && format != "jsonl"):
		return errResumeUsage
	case annotates && !job.Inputs.IsOneFile():
		return command.Hint(command.Usage("a .%s file describes one piece, so name one input file", format),
			"run tutti once for each piece, or write .csv or .jsonl, which hold many")
	case annotates && c.Report != "":
		return command.Usage("--report does not go with the %s format", format)
	case format == report.Lab && len(c.Outputs) > 1:
		return command.Hint(command.Usage("a .lab file holds one output"), "a .jams file holds several")
	}
	return nil
}

func (c *classifyCommand) format(run report.Run, job *batch.Job, name string) report.Format {
	switch name {
	case "jsonl":
		return run.JSONLines()
	case "csv":
		job.Header = command.CSVStart(job.Out)
		return run.CSV()
	}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || c.ToFile() {
		width = math.MaxInt
	}
	return run.Table(!job.Inputs.IsOneFile(), width)
}
