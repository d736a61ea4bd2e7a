// Package report writes what tutti found: as text for people, and as JSON
// Lines and CSV for programs.
package report

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Run is a way of classifying inputs.
type Run struct {
	Engine     *engine.Engine
	Timeline   bool
	Chart      bool // results also hold what their charts are made from
	FirstNotes int  // 0 for all
}

// Result is the outcome for a file, or for one record of a table.
type Result struct {
	File     string
	ID       string // of the record
	Summary  []engine.Prediction
	Warnings []string
	Chart    *engine.ChartSource
	Err      error // the rest may still hold the answers of some plugins
}

// Answered reports whether the result holds more than an error.
func (r *Result) Answered() bool { return r.Err == nil || len(r.Summary) > 0 }

// Name says which input the result is about.
func (r *Result) Name() string {
	if r.ID != "" {
		return r.File + ": " + r.ID
	}
	return r.File
}

// Classify returns one result for a piece of music, and one for each record of a table.
// In a run with timelines, those go to the sinks.
func (run Run) Classify(ctx context.Context, item inputs.Item, sinks ...engine.TimelineSink) []Result {
	piece, warnings, err := item.Piece(run.FirstNotes)
	if err != nil {
		return []Result{{File: item.Name, Err: err}}
	}
	options := engine.Options{Timeline: run.Timeline, Sink: tee(sinks), Chart: run.Chart}
	answers, err := run.Engine.Classify(ctx, piece, options)
	whole := Result{
		File: item.Name, Summary: answers.Summary, Warnings: slices.Concat(warnings, answers.Warnings), Err: err,
		Chart: answers.Chart,
	}
	if len(answers.Records) == 0 {
		return []Result{whole}
	}
	results := mergeRecords(item.Name, answers.Records)
	results[0].Warnings = slices.Concat(whole.Warnings, results[0].Warnings)
	if whole.Err != nil || len(whole.Summary) > 0 {
		whole.Warnings = nil
		results = append(results, whole)
	}
	return results
}

type tee []engine.TimelineSink

func (sinks tee) Add(plugin *engine.Plugin, predictions []engine.Prediction) {
	for _, sink := range sinks {
		sink.Add(plugin, predictions)
	}
}

func (sinks tee) Discard(plugin *engine.Plugin) {
	for _, sink := range sinks {
		sink.Discard(plugin)
	}
}

// mergeRecords joins what different plugins say about one ID.
func mergeRecords(file string, records []engine.Record) []Result {
	type occurrence struct {
		id  string
		nth int
	}
	var results []Result
	place, seen := map[occurrence]int{}, map[[2]string]int{}
	for _, record := range records {
		seen[[2]string{record.Plugin, record.ID}]++
		key := occurrence{record.ID, seen[[2]string{record.Plugin, record.ID}]}
		if _, known := place[key]; !known {
			place[key] = len(results)
			results = append(results, Result{File: file, ID: record.ID})
		}
		r := &results[place[key]]
		r.Summary, r.Warnings = append(r.Summary, record.Summary...), append(r.Warnings, record.Warnings...)
		r.Err = errors.Join(r.Err, record.Err)
	}
	return results
}

// errorText puts an error on one line, or returns "" for none.
func errorText(err error) string {
	if err == nil {
		return ""
	}
	return strings.ReplaceAll(err.Error(), "\n", "; ")
}

// provenance is what a study needs to repeat a run.
type provenance struct {
	Tutti   string            `json:"tutti"`
	Models  map[string]string `json:"models"`
	Options map[string]string `json:"options"`
}

// Setup is the same for two runs only if they have the same plugins, models and options.
func (run Run) Setup() string {
	sum := sha256.Sum256(fmt.Appendf(run.CSV().Header(), "%q", run.provenance()))
	return hex.EncodeToString(sum[:8])
}

func (run Run) provenance() provenance {
	p := provenance{Tutti: sdk.Version, Models: map[string]string{}, Options: map[string]string{}}
	for _, plugin := range run.Engine.All() {
		p.Models[plugin.Name] = plugin.Version()
		for name, value := range plugin.Options {
			if value != "" {
				p.Options[plugin.Name+"."+name] = escape.UTF8(value)
			}
		}
	}
	if run.choseOutputs() {
		p.Options["outputs"] = strings.Join(names(run.outputs()), " ")
	}
	if run.FirstNotes > 0 {
		p.Options["first-notes"] = strconv.Itoa(run.FirstNotes)
	}
	if run.Timeline {
		p.Options["timeline"] = "true"
	}
	if bpm := run.Engine.Settings.BPM; bpm > 0 {
		p.Options["bpm"] = number(bpm)
	}
	return p
}
