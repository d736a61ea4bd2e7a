package train

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/style"
)

var (
	whole, opening = Variant{}, Variant{Notes: 64}
	lengths        = []Variant{{Notes: 32}, opening, {Notes: 256}, whole}
	perturbations  = []struct {
		name string
		Variant
	}{
		{"a semitone up", Variant{Semitones: 1}}, {"a fourth down", Variant{Semitones: -5}},
		{"15% faster", Variant{Tempo: 1.15}}, {"15% slower", Variant{Tempo: 0.85}},
	}
)

// ReportVariants returns the variants that [Evaluation.Report] needs.
func ReportVariants(invariance bool) []Variant {
	if !invariance {
		return lengths
	}
	variants := slices.Clone(lengths)
	for _, p := range perturbations {
		variants = append(variants, p.Variant, Variant{opening.Notes, p.Semitones, p.Tempo})
	}
	return variants
}

// Report returns the tables of metrics. Invariance adds how many labels change with key and tempo.
func (e *Evaluation) Report(invariance bool) string {
	genres := ""
	if len(e.outputs) > 1 && e.outputs[0].ID == style.Genre {
		// The other tables are about the genre if the files have one, and otherwise about the period.
		genres = e.genres()
		outputs := e.outputs[:1]
		if e.set.Has(style.Period) || len(e.main(whole).labelled()) == 0 {
			outputs = e.outputs[1:]
		}
		e = &Evaluation{e.Results, e.set, outputs}
	}
	report := e.abstentions()
	if len(e.main(whole).labelled()) > 0 {
		report += e.accuracy() + e.auxiliaryHeads()
	}
	report += e.borders() + genres
	if invariance {
		report += e.invariance()
	}
	return report
}

func (e *Evaluation) main(variant Variant) Outcomes { return e.Outcomes(variant, e.outputs[0].ID) }

func (v Variant) lengthName() string {
	if v.Notes == 0 {
		return "whole piece"
	}
	return fmt.Sprintf("first %d notes", v.Notes)
}

func answered(o Outcome) bool { return o.Abstain == "" }

// divided reports whether a prediction gives no label as much as 80%.
func divided(o Outcome) bool { return o.Abstain == "" && o.Probability(o.Label) < 0.8 }

func firm(o Outcome) bool { return answered(o) && !divided(o) }

func (e *Evaluation) abstentions() string {
	table := metrics.NewTable(fmt.Sprint(len(e.Results), " files"), "rejected %", "divided %", "calibration error")
	for _, length := range lengths {
		outcomes := e.main(length)
		rejected := outcomes.percent(func(o Outcome) bool {
			return o.Abstain == style.Unfamiliar || o.Abstain == style.NotClassical
		})
		table.Add(length.lengthName(), rejected, outcomes.percent(divided), outcomes.ece())
	}
	return table.String()
}

// bootstrapUnit returns what the bootstrap resamples: composers if they are all new to training, otherwise works.
func (e *Evaluation) bootstrapUnit() (name string, group func(*dataset.Item) string) {
	composer := func(item *dataset.Item) string { return item.Get(style.Composer) }
	trained := dataset.Filter(e.set.Items, func(item *dataset.Item) bool { return item.Split == dataset.Train })
	notNew := append(dataset.Values(trained, style.Composer), "")
	if slices.ContainsFunc(e.Results, func(r Result) bool { return slices.Contains(notNew, composer(r.Item)) }) {
		return "works", (*dataset.Item).Group
	}
	return "composers", composer
}

func (e *Evaluation) accuracy() string {
	labels, header := e.outputs[0].Labels, []string{"labels", "files"}
	for _, length := range lengths {
		header = append(header, length.lengthName())
	}
	table := metrics.NewTable(header...)
	unit, group := e.bootstrapUnit()
	row := func(name string, labels []string, kind string) {
		cells := []any{name, 0}
		for _, length := range lengths {
			outcomes := e.main(length).where(func(o Outcome) bool {
				return slices.Contains(labels, o.Truth) && (kind == "" || o.Item.Get("kind") == kind)
			})
			if len(outcomes) == 0 {
				return
			}
			cells = append(cells, outcomes.balanced(labels, group).Percent())
			cells[1] = len(outcomes)
		}
		table.Add(cells...)
	}
	row(fmt.Sprint("all ", len(labels)), labels, "")
	if slices.Equal(labels, style.Periods) {
		row("3, without modern", labels[:3], "")
		row("3, performances", labels[:3], "performance")
	}
	text := fmt.Sprintf("\nBalanced accuracy %%, with 95%% intervals from resampling %s\n%s", unit, table)
	for _, length := range []Variant{opening, whole} {
		text += fmt.Sprintf("\nConfusion, %s\n%s", length.lengthName(), e.main(length).Confusion(labels).Table())
	}
	return text
}

func inTop3(o Outcome) bool {
	ranked := o.Ranked()
	return slices.ContainsFunc(ranked[:min(len(ranked), 3)], func(c engine.Choice) bool { return c.Label == o.Truth })
}

// auxiliaryHeads scores each head but the main one, on the files whose true label it has.
func (e *Evaluation) auxiliaryHeads() (text string) {
	for _, output := range e.outputs[1:] {
		table, files := metrics.NewTable(output.ID, "right %", "balanced %", "in the top 3 %", "no answer %",
			"answers right %", "calibration error"), 0
		for _, length := range []Variant{opening, whole} {
			outcomes := e.Outcomes(length, output.ID).labelled()
			confusion := outcomes.Confusion(output.Labels)
			table.Add(length.lengthName(), metrics.Percent(confusion.Accuracy()), metrics.Percent(confusion.Balanced()),
				outcomes.percent(inTop3), outcomes.percent(func(o Outcome) bool { return o.Abstain != "" }),
				outcomes.where(answered).percent(func(o Outcome) bool { return o.Label == o.Truth }), outcomes.ece())
			files = len(outcomes)
		}
		if files > 0 {
			text += fmt.Sprintf("\n%d files with one of the %d labels\n%s", files, len(output.Labels), table)
		}
	}
	return text
}

// genres counts the genres that the files of each label get, and how many get a period.
func (e *Evaluation) genres() (text string) {
	label := func(o Outcome) string { return cmp.Or(e.truth(o.Item, style.Genre), "no label") }
	var labels []string
	for _, o := range e.main(whole) {
		labels = append(labels, label(o))
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	columns := []string{"none", "firm %", "a period %", "a firm period %"}
	for _, length := range []Variant{opening, whole} {
		header := slices.Concat([]string{"label", "files"}, style.Genres, columns)
		table, genres, periods := metrics.NewTable(header...), e.main(length), e.Outcomes(length, e.outputs[1].ID)
		row := func(name string, has func(Outcome) bool) {
			own := genres.where(has)
			cells := []any{name, len(own)}
			for _, genre := range append(slices.Clone(style.Genres), "") {
				cells = append(cells, len(own.where(func(o Outcome) bool { return o.Label == genre })))
			}
			ownPeriods := periods.where(has)
			table.Add(append(cells, own.percent(firm), ownPeriods.percent(answered), ownPeriods.percent(firm))...)
		}
		for _, name := range labels {
			row(name, func(o Outcome) bool { return label(o) == name })
		}
		if slices.Contains(labels, style.Classical) && len(labels) > 2 {
			row("not classical or hymn", func(o Outcome) bool {
				return label(o) != style.Classical && label(o) != style.Hymn
			})
		}
		text += fmt.Sprintf("\nGenres, %s; a firm one has 80%% or more\n%s", length.lengthName(), table)
	}
	return text
}

// borders counts the predictions for files labelled with a pair, such as "baroque-classical".
func (e *Evaluation) borders() string {
	output := e.outputs[0]
	header := slices.Concat([]string{"between", "files"}, output.Labels, []string{"one of the two %", "divided %"})
	table, found := metrics.NewTable(header...), false
	for i := 1; i < len(output.Labels); i++ {
		pair := output.Labels[i-1 : i+1]
		name := strings.Join(pair, "-")
		outcomes := e.main(whole).where(func(o Outcome) bool { return labelOf(e.set, o.Item, output.ID) == name })
		if len(outcomes) == 0 {
			continue
		}
		cells := []any{name, len(outcomes)}
		for _, label := range output.Labels {
			cells = append(cells, len(outcomes.where(func(o Outcome) bool { return o.Label == label })))
		}
		either := outcomes.percent(func(o Outcome) bool { return slices.Contains(pair, o.Label) })
		table.Add(append(cells, either, outcomes.percent(divided))...)
		found = true
	}
	if !found {
		return ""
	}
	return "\nAnswers for whole pieces on a border\n" + table.String()
}

func (e *Evaluation) invariance() string {
	table := metrics.NewTable("labels changed %", opening.lengthName(), whole.lengthName())
	for _, p := range perturbations {
		cells := []any{p.name}
		for _, length := range []Variant{opening, whole} {
			var changed metrics.Mean
			before := e.main(length)
			for i, after := range e.main(Variant{length.Notes, p.Semitones, p.Tempo}) {
				changed.Count(after.Label != before[i].Label, 1)
			}
			cells = append(cells, metrics.Percent(changed.Mean()))
		}
		table.Add(cells...)
	}
	return "\n" + table.String()
}
