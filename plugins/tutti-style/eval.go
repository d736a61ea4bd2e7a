package main

import (
	"context"
	"fmt"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct {
	cli.EvalFlags
	Invariance bool `help:"Also count the labels that change with key and tempo."`
	Live       bool `help:"Score each file as if it were being played, without its own bars."`

	LeaveOutSources bool `help:"Score each file of a genre set with genres learnt without its source. Takes minutes."`
}

func (*evalVerb) Help() string {
	return `Examples:

  tutti style eval more-genres --model genre.weights
  tutti style eval DATA/style --split unseen --invariance
  tutti style eval DATA/genre --split all --leave-out-sources`
}

func (v *evalVerb) Run(ctx context.Context) error {
	set, err := dataset.Open(v.Data)
	if err != nil {
		return err
	}
	if !train.HasSplits(set.Items) {
		command.Warn("%s names no splits, so all of it is scored: if the model was trained on it, the figures flatter",
			set.Path)
		v.Split = dataset.All
	}
	items, err := v.Items(set)
	if err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		if e.Plugins[0].Spec.Input(features.Audio) != nil {
			return v.scoreRecordings(ctx, m, e, set, items)
		}
		evaluation, err := v.evaluate(ctx, m, e, set, items)
		if err == nil {
			fmt.Print(evaluation.Report(v.Invariance))
		}
		return err
	})
}

func (v *evalVerb) evaluate(
	ctx context.Context, m monitor.Monitor, e *engine.Engine, set *dataset.Set, items []*dataset.Item,
) (*train.Evaluation, error) {
	variants, options := train.ReportVariants(v.Invariance), engine.Options{AsLive: v.Live}
	if !v.LeaveOutSources {
		return train.Evaluate(ctx, m, e, set, items, variants, options)
	}
	model, err := style.Load(v.Model)
	if err != nil {
		return nil, err
	}
	if model.Genre == nil {
		return nil, command.Usage("--leave-out-sources needs a model that was trained with --genres")
	}
	newEngine := func(fold *style.Model) (*engine.Engine, error) {
		loaded := plugin
		loaded.Load = func(sdk.Options) (*sdk.Model, error) { return describe(fold), nil }
		return v.Engine(loaded, nil)
	}
	return train.EvaluateSourcesLeftOut(ctx, m, model, set, items, newEngine, variants, options)
}
