package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/region"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type surveyVerb struct {
	cli.EvalFlags `set:"split=all"`

	By string `placeholder:"COLUMN" help:"The column that names a file's collection (collection, or its folder)."`
}

func (v *surveyVerb) Run(ctx context.Context) error {
	set, items, err := v.Open()
	if err != nil {
		return err
	}
	if v.By == "" && set.Has(dataset.LabelColumn) {
		v.By = dataset.LabelColumn
	}
	column := cmp.Or(v.By, "collection")
	if err := set.Require(column); err != nil {
		return err
	}
	e, err := v.Engine(plugin, nil)
	if err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		type answer struct{ collection, label string }
		answers, err := dataset.Classify(ctx, m, e, items, engine.Options{},
			func(item *dataset.Item, report *engine.Report) (answer, error) {
				return answer{item.Get(column), engine.Find(report.Summary, plugin.Name, region.Output).Label}, nil
			})
		if err != nil {
			return err
		}
		labels := map[string][]string{}
		for _, a := range answers {
			labels[a.collection] = append(labels[a.collection], cmp.Or(a.label, "no answer"))
		}
		table := metrics.NewTable(column, "files", "first", "%", "second", "%", "third", "%")
		for _, name := range slices.Sorted(maps.Keys(labels)) {
			table.Add(append([]any{name, len(labels[name])}, commonest(labels[name], 3)...)...)
		}
		fmt.Print(table)
		return nil
	})
}

// commonest returns table cells for the n most frequent labels, each with its percentage.
func commonest(labels []string, n int) (cells []any) {
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	for _, label := range ranked[:min(n, len(ranked))] {
		cells = append(cells, label, metrics.Percent(float64(counts[label])/float64(len(labels))))
	}
	return cells
}
