package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// batchFlags name the inputs and the output of a command that works through files.
type batchFlags struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"Files, folders, zip or tar archives, or - for standard input."`
	FilesFrom string   `placeholder:"LIST" help:"Take more paths from this file, one a line (- for standard input)."`
	Out       string   `short:"o" placeholder:"FILE" help:"Write to this file, not to standard output."`
	Force     bool     `help:"Replace an output file that exists."`
}

func (f *batchFlags) checkInputs() error {
	if len(f.Paths) == 0 && f.FilesFrom == "" {
		return command.Usage("name a file or a folder, or - for standard input")
	}
	if f.FilesFrom == "-" && slices.Contains(f.Paths, "-") {
		return command.Usage("standard input cannot be both the list and a piece")
	}
	out, _ := os.Stat(f.Out)
	for _, path := range append([]string{f.FilesFrom}, f.Paths...) {
		if in, err := os.Stat(path); err == nil && in.Mode().IsRegular() && os.SameFile(in, out) {
			return command.Usage("%s is both an input and the output", path)
		}
	}
	if f.FilesFrom == "" || f.FilesFrom == "-" {
		return nil
	}
	_, err := os.Stat(f.FilesFrom)
	return err
}

// output opens --out, or else returns standard output.
func (f *batchFlags) output() (*os.File, error) {
	if f.Out == "" || f.Out == "-" {
		return os.Stdout, nil
	}
	return command.Create(f.Out, f.Force)
}

// items yields the inputs. A list that cannot be read is an item with an error.
func (f *batchFlags) items(media []features.Medium) iter.Seq[inputs.Item] {
	return func(yield func(inputs.Item) bool) {
		var listErr error
		paths := func(yield func(string) bool) {
			for _, path := range f.Paths {
				if !yield(path) {
					return
				}
			}
			listErr = f.readList(yield)
		}
		for item := range inputs.Walk(paths, media) {
			if !yield(item) {
				return
			}
		}
		if listErr != nil {
			yield(inputs.Item{Name: f.FilesFrom, Err: listErr})
		}
	}
}

func (f *batchFlags) readList(yield func(string) bool) (err error) {
	list := os.Stdin
	if f.FilesFrom == "" {
		return nil
	} else if f.FilesFrom != "-" {
		if list, err = os.Open(f.FilesFrom); err != nil {
			return err
		}
		defer list.Close()
	}
	lines := bufio.NewScanner(transform.NewReader(list, unicode.BOMOverride(transform.Nop)))
	for lines.Scan() {
		if path := lines.Text(); strings.TrimSpace(path) != "" && !yield(path) {
			break
		}
	}
	return lines.Err()
}

// countable reports whether the inputs can be listed ahead, cheaply and without using them up.
func (f *batchFlags) countable() bool {
	return f.FilesFrom == "" && !slices.ContainsFunc(f.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() && (!info.Mode().IsRegular() || archive.Is(path))
	})
}

// written is what one input adds to the output and to standard error.
type written struct {
	text     []byte
	warnings []string
	failures []error
	then     func() // optional; called in the inputs' order
}

func (w *written) note(name string, warnings []string, err error) {
	for _, warning := range warnings {
		w.warnings = append(w.warnings, name+": "+warning)
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") { //nolint:errorlint // only a top-level join
		for _, each := range joined.Unwrap() {
			w.note(name, nil, each)
		}
	} else if err != nil {
		w.failures = append(w.failures, fmt.Errorf("%s: %w", name, err))
	}
}

// batch is a run over many inputs.
type batch struct {
	*batchFlags
	media  []features.Medium
	header []byte
	work   func(inputs.Item) written
	skip   func(name string) bool // optional
	finish func() error           // optional; called if the run reaches its end
}

// run writes each input's text in order, as it comes, and closes the output.
func (b batch) run(ctx context.Context, out io.WriteCloser) error {
	progress := command.NewProgress("files")
	defer progress.Done()
	var done, total atomic.Int64
	if progress.Visible() && b.countable() {
		go func() {
			count := int64(0)
			for range b.items(b.media) {
				count++
			}
			total.Store(count)
		}()
	}
	remaining := func(yield func(inputs.Item) bool) {
		for item := range b.items(b.media) {
			if b.skip != nil && b.skip(item.Name) {
				done.Add(1)
			} else if !yield(item) {
				return
			}
		}
	}
	allWell := true
	emit := func(w written) (err error) {
		for _, warning := range w.warnings {
			command.Warn("%s", warning)
		}
		for _, failure := range w.failures {
			command.Report(failure)
			allWell = false
		}
		if w.then != nil {
			w.then()
		}
		command.Above(func() { _, err = out.Write(w.text) })
		return err
	}
	err := emit(written{text: b.header})
	if err == nil {
		err = inputs.Process(ctx, remaining, b.work, func(w written) error {
			progress.Set(int(done.Add(1)), int(total.Load()))
			return emit(w)
		})
	}
	if err == nil && b.finish != nil {
		err = b.finish()
	}
	return outcome(errors.Join(err, out.Close()), allWell)
}
