package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/internal/web"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type classifyCommand struct {
	Format     *string `enum:"table,jsonl,csv" placeholder:"FORMAT" help:"One of table, jsonl, csv. The default is table, or what the name of --out says."`
	Timeline   bool    `help:"Give the predictions over time too."`
	FirstNotes *int    `placeholder:"N" help:"Hear only the first N notes of each MIDI file."`
	batchFlags
	Resume bool   `help:"Continue the --out file of a run that was stopped."`
	Report string `placeholder:"FILE.html" help:"Also write one self-contained page with plots."`
	pluginFlags
}

func (*classifyCommand) Help() string {
	return `Examples:

  tutti classify song.mid
  tutti classify --timeline --plugins NAME song.mid
  tutti classify --report report.html songs/
  tutti classify --out results.csv --resume collection.zip more/`
}

func (c *classifyCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	collectSooner()
	e, complete, err := c.launch()
	if err != nil {
		return err
	}
	defer e.Close()

	run := report.Run{Engine: e, Timeline: c.Timeline}
	if c.FirstNotes != nil {
		run.FirstNotes = *c.FirstNotes
	}
	format := c.format(run)
	job := batch{batchFlags: &c.batchFlags, media: searchedMedia(e), header: format.Header()}
	classify := func(ctx context.Context, item inputs.Item) ([]report.Result, func()) {
		return run.Classify(ctx, item), nil
	}
	if c.Report != "" {
		page := web.NewReport(run)
		classify, job.finish = page.Classify, func() error { return c.writeReport(page) }
	}
	job.work = func(item inputs.Item) (w written) {
		var results []report.Result
		results, w.then = classify(ctx, item)
		for _, result := range results {
			w.text = format.Append(w.text, &result)
			w.note(result.Name(), result.Warnings, result.Err)
		}
		return w
	}
	if !c.Resume {
		out, err := c.output()
		if err != nil {
			return err
		}
		return outcome(job.run(ctx, out), complete)
	}
	out, earlier, err := reopen(c.Out, format.(report.Resumable))
	if err != nil {
		return fmt.Errorf("cannot resume %s: %w", c.Out, err)
	}
	if job.skip = earlier.Take; earlier.Keep > 0 {
		job.header = nil
	}
	job.finish = func() error {
		if strays := earlier.Strays(); strays > 0 {
			command.Warn("this run did not name %d of the inputs in %s; a path that is written differently is another input", strays, c.Out)
		}
		return nil
	}
	if earlier.Failed {
		command.Warn("some of the earlier results in %s are errors", c.Out)
	}
	return outcome(job.run(ctx, out), complete && !earlier.Failed)
}

// collectSooner trades a little time for memory, here and in the plugins, unless
// the user has set GOGC. Live play keeps Go's default, which interrupts it less often.
func collectSooner() {
	const percent = 70
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
		_ = os.Setenv("GOGC", strconv.Itoa(percent)) // it fails only for a malformed name
	}
}

func (c *classifyCommand) check() error {
	switch {
	case c.FirstNotes != nil && *c.FirstNotes < 1:
		return command.Usage("--first-notes must be at least 1")
	case c.Resume && (c.Out == "" || c.Out == "-" || c.Force || c.formatName() == "table"):
		return command.Usage("--resume needs --out FILE in the csv or jsonl format, and no --force")
	}
	return cmp.Or(c.checkInputs(), c.checkReport())
}

func (c *classifyCommand) formatName() string { return formatFor(c.Format, c.Out, "table") }

// formatFor returns the format that is asked for, or that the output's name implies, or else a default.
func formatFor(asked *string, out, otherwise string) string {
	switch extension := strings.ToLower(filepath.Ext(out)); {
	case asked != nil:
		return *asked
	case extension == ".csv":
		return "csv"
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json":
		return "jsonl"
	}
	return otherwise
}

func (c *classifyCommand) format(run report.Run) report.Format {
	switch c.formatName() {
	case "jsonl":
		return run.JSONLines()
	case "csv":
		return run.CSV()
	}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || c.Out != "" {
		width = math.MaxInt
	}
	many := len(c.Paths) != 1 || c.FilesFrom != "" || slices.ContainsFunc(c.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() || archive.Is(path)
	})
	return run.Table(many, width)
}

// searchedMedia are those looked for in folders. Tables count only when named, since folders of music hold manifests.
func searchedMedia(e *engine.Engine) []features.Medium {
	media := slices.DeleteFunc([]features.Medium{features.MIDI, features.Audio}, func(m features.Medium) bool { return len(e.Accepting(m)) == 0 })
	if len(media) == 0 {
		return []features.Medium{features.Table}
	}
	return media
}

// reopen returns an output file, cut back to the results that are surely whole.
func reopen(path string, format report.Resumable) (*os.File, *report.Progress, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, err
	}
	progress, err := format.Resume(file)
	if err == nil {
		err = file.Truncate(progress.Keep)
	}
	if err == nil {
		_, err = file.Seek(progress.Keep, io.SeekStart)
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, progress, nil
}
