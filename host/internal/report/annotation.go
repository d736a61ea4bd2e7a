package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// The formats of annotations. A file of either describes one piece.
const (
	Lab  = "lab"
	JAMS = "jams"
)

// IsAnnotation reports whether a format is one of those.
func IsAnnotation(format string) bool { return format == Lab || format == JAMS }

// Annotations are some outputs' answers about one piece.
type Annotations struct {
	run      Run
	format   string
	list     []*annotation
	file     string
	duration float64
}

// annotation is one output's answers.
type annotation struct {
	output
	timeline []observation
	summary  *engine.Prediction
}

// NewAnnotations prepares a file of the run's outputs. If none were chosen, a .lab file gets the default.
func (run Run) NewAnnotations(format string) (*Annotations, error) {
	if format == Lab && !run.choseOutputs() {
		name := defaultOutput(run.outputs())
		if name == "" {
			return nil, withChoices(command.Usage("say which output to write, with --outputs"), run.outputs())
		}
		if err := run.Choose([]string{name}); err != nil {
			return nil, err
		}
	}
	a := &Annotations{run: run, format: format}
	for _, o := range run.outputs() {
		if format == Lab && o.Scope == sdk.Everywhere && o.ID != keyOutput && !run.Timeline {
			return nil, command.Usage("a .lab file of %s needs --timeline", o.name())
		}
		a.list = append(a.list, &annotation{output: o})
	}
	return a, nil
}

// defaultOutput names the first class that is a headline, with chords before the others, or else the only output.
func defaultOutput(all []output) (name string) {
	for _, o := range all {
		headline := o.Kind == sdk.Class && o.shows(sdk.Headline)
		if headline && o.ID == chordOutput {
			return o.name()
		}
		if name == "" && (headline || len(all) == 1) {
			name = o.name()
		}
	}
	return name
}

// Classify gathers the answers about a piece. If a plugin fails, those of the others may still be worth writing.
func (a *Annotations) Classify(ctx context.Context, item inputs.Item) (warnings []string, answered bool, err error) {
	piece, warnings, err := item.Piece(a.run.FirstNotes)
	if err != nil {
		return nil, false, err
	}
	if piece.Medium == features.Table {
		return nil, false, fmt.Errorf("a .%s file describes music in time, and this is a table", a.format)
	}
	a.file = item.Name
	answers, err := a.run.Engine.Classify(ctx, a.measured(piece), engine.Options{Timeline: a.run.Timeline, Sink: a})
	for _, each := range a.list {
		each.summary = engine.Find(answers.Summary, each.plugin.Name, each.ID)
		slices.SortStableFunc(each.timeline, func(p, q observation) int { return cmp.Compare(p.start, q.start) })
	}
	// An output with no answers is left out, unless it is what the user asked for.
	if err != nil || len(a.list) > 1 {
		a.list = slices.DeleteFunc(a.list, func(each *annotation) bool {
			return each.summary == nil && len(each.timeline) == 0
		})
	}
	if err == nil && len(a.list) == 0 {
		err = errors.New("no plugin has an answer")
	}
	return slices.Concat(warnings, answers.Warnings), len(a.list) > 0, err
}

// measured returns a piece that notes its duration as it is read.
func (a *Annotations) measured(piece engine.Piece) engine.Piece {
	blocks := piece.Blocks
	piece.Blocks = func(yield func(*engine.Block, error) bool) {
		for block, err := range blocks {
			if err == nil {
				a.duration = jsontext.Round(block.Time)
			}
			if !yield(block, err) {
				return
			}
		}
	}
	return piece
}

// Add implements [engine.TimelineSink].
func (a *Annotations) Add(plugin *engine.Plugin, predictions []engine.Prediction) {
	for _, each := range a.list {
		for i := range predictions {
			if p := &predictions[i]; each.plugin == plugin && p.Output == each.ID {
				each.timeline = append(each.timeline, observe(p))
			}
		}
	}
}

// Discard implements [engine.TimelineSink].
func (a *Annotations) Discard(plugin *engine.Plugin) {
	for _, each := range a.list {
		if each.plugin == plugin {
			each.timeline = nil
		}
	}
}

// Text returns the whole file.
func (a *Annotations) Text() ([]byte, error) {
	if a.format == Lab {
		return a.lab(a.list[0])
	}
	return a.jams(), nil
}
