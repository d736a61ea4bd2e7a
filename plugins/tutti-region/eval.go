package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type evalVerb struct {
	Data   string `arg:"" help:"A table of coded songs or the Global Jukebox's folder; with --others, MIDI tunes."`
	Others string `placeholder:"SET" help:"Score on MIDI: the tunes, and this music that should get no answer."`
	Split  string `placeholder:"NAME" help:"For coded songs, a column of folds; for tunes, a split; or all."`
	Model  string `placeholder:"FILE" help:"Use this model in place of the bundled one."`
	Seed   uint64 `default:"1" help:"Seed of each fold's training."`
	trainingFlags

	LeaveOutSources bool   `help:"With --others: score each tune with classifiers trained without its source."`
	Melodies        string `placeholder:"SET" help:"With --leave-out-sources: the melody corpus, to train on too."`
}

func (*evalVerb) Help() string {
	return `Coded songs are cross-validated, by default over the column fold or else five random folds. With --model or
--split all, a trained model is scored on every song. Tunes are scored on the split test by default.

Examples:

  tutti region eval songs.csv --label village
  tutti region eval DATA/cantometrics --split society_fold
  tutti region eval DATA/world --others DATA/genre --leave-out-sources`
}

func (v *evalVerb) Run(ctx context.Context) error {
	all := strings.EqualFold(v.Split, dataset.All)
	switch {
	case v.Melodies != "" && !v.LeaveOutSources:
		return command.Usage("--melodies needs --leave-out-sources")
	case v.LeaveOutSources && (v.Others == "" || v.Split != "" && !all):
		return command.Usage("--leave-out-sources needs --others, and scores all splits")
	case v.Others != "":
		return cli.Monitored(func(m monitor.Monitor) error { return v.evaluateNotes(ctx, m) })
	case v.Model != "" && v.Split != "" && !all:
		return command.Usage("cross-validation trains its own models, so --model does not go with --split %s", v.Split)
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		examples, err := v.examples(m, v.Data, v.Label)
		if err != nil {
			return err
		}
		if all || v.Model != "" {
			return v.evaluate(ctx, examples)
		}
		return v.crossValidate(ctx, m, examples)
	})
}

func (v *evalVerb) evaluateNotes(ctx context.Context, m monitor.Monitor) error {
	model, err := region.Load(v.Model)
	if err != nil {
		return err
	}
	selection, err := v.Selection()
	if err != nil {
		return err
	}
	music, err := train.OpenMusic(v.Data, selection, v.Others, v.Melodies)
	if err != nil {
		return err
	}
	var evaluation *train.NotesEvaluation
	if v.LeaveOutSources {
		evaluation, err = train.EvaluateSourcesLeftOut(ctx, m, model, music, v.Seed, newEngine)
	} else {
		evaluation, err = train.EvaluateNotes(ctx, m, model, music, cmp.Or(v.Split, dataset.Test), newEngine)
	}
	if errors.Is(err, train.ErrNoNotes) {
		return command.Hint(err, "train it with --tunes and --others, or see its answers with tutti region survey")
	} else if err != nil {
		return err
	}
	fmt.Print(evaluation.Table())
	return nil
}

func (v *evalVerb) evaluate(ctx context.Context, examples []train.Example) error {
	model, err := region.Load(v.Model)
	if err != nil {
		return err
	}
	e, err := newEngine(model)
	if err != nil {
		return err
	}
	defer e.Close()
	network := train.NewEvaluation(train.Labels(examples))
	if _, err := network.Add(ctx, e, examples); err != nil {
		return err
	}
	fmt.Printf("%d songs. Any that the model was trained on flatter it; "+
		"the bundled one was trained on the Global Jukebox's.\n\n", len(examples))
	printEvaluations(network, nil)
	return nil
}

func (v *evalVerb) crossValidate(ctx context.Context, m monitor.Monitor, examples []train.Example) error {
	if v.Split == "" && examples[0].Get("fold") != "" {
		v.Split = "fold"
	}
	folds, err := train.Folds(examples, v.Split)
	if err != nil {
		return command.Hint(err, "the Global Jukebox's folder has the columns fold and society_fold")
	}
	cv, err := train.CrossValidate(ctx, m, folds, train.Options{Epochs: int(v.Epochs), Seed: v.Seed}, newEngine)
	if err != nil {
		return err
	}
	fmt.Printf("%d songs in %d folds (%s), each scored by models trained on the others.\n\n",
		len(examples), len(folds), escape.Printable(cmp.Or(v.Split, "at random")))
	printEvaluations(cv.Network, cv.Baseline)

	header := []string{"fold", "songs"}
	for _, subset := range train.LineSubsets {
		header = append(header, subset.Name)
	}
	table := metrics.NewTable(header...)
	for i, fold := range folds {
		row := []any{fold.Name, len(fold.Test)}
		for _, accuracy := range cv.Accuracies[i] {
			row = append(row, metrics.Percent(accuracy))
		}
		table.Add(row...)
	}
	fmt.Printf("\nThe network's accuracy in each fold, %%:\n%v", table)
	return nil
}

// newEngine serves a model in this process. A table's numbers are states.
func newEngine(model *region.Model) (*engine.Engine, error) {
	load := func(sdk.Options) (*sdk.Model, error) { return serve(model, canto.StateNumbers), nil }
	loaded, err := engine.InProcess(sdk.Plugin{Info: plugin.Info, Load: load}, nil)
	if err != nil {
		return nil, err
	}
	return engine.New(loaded), nil
}

// printEvaluations prints the network's metrics, and the baseline's unless it is nil.
func printEvaluations(network, baseline train.Evaluation) {
	table := metrics.NewTable("model", "lines", "accuracy %", "balanced %", "calibration error")
	add := func(name string, evaluation train.Evaluation) {
		for i, m := range evaluation {
			accuracy, balanced := metrics.Percent(m.Confusion.Accuracy()), metrics.Percent(m.Confusion.Balanced())
			table.Add(name, train.LineSubsets[i].Name, accuracy, balanced, m.Calibration.ECE())
		}
	}
	add("network", network)
	add("perceptron", baseline)
	fmt.Printf("%v\nThe network's answers, with all lines:\n%v", table, network.ConfusionTable())
}
