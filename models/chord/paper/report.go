package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/metrics"
)

const introduction = `One value unit, exp(-pi (net - mu)^2), sees the 20 finger positions of a diagram and
learns to fire for major chords. A start converges when every output is within 0.1 of its target.

  set A   3 diagrams of each major and minor chord, with 5 major fingerings set aside
  set B   the dictionary's first 3 diagrams of each
  set C   its first diagram of each
  The essay's diagrams come from a chord book that is not among the data.

`

// The inputs that the essay discusses.
const c1, e1, a3 = 1 * rows, 2 * rows, 3*rows + 2

// closeGap is the gap below which two weights count as equal.
const closeGap = 0.1

// report tabulates the trials, and then looks into the first.
func report(trials []*trial, o Options) string {
	table := metrics.NewTable("trial", "diagrams", "converged", "failed", "fewest epochs", "median", "most")
	table.Add("the essay, perceptron", 72, 1, "-", "-", 397, "-")
	for _, t := range trials {
		row := []any{t.name, len(t.patterns), len(t.runs), o.Starts - len(t.runs), "-", "-", "-"}
		if n := len(t.runs); n > 0 {
			row[4], row[5], row[6] = t.runs[0].epochs, t.runs[n/2].epochs, t.runs[n-1].epochs
		}
		table.Add(row...)
	}
	text := fmt.Sprintf("%s%s\nA start fails if it has not converged after %d epochs.\n",
		introduction, table, o.Epochs)
	runs := trials[0].runs
	if len(runs) == 0 {
		return text + "No start converged on set A, so there are no weights to show: try more starts or epochs.\n"
	}
	return text + "\n" + fretboard(runs[0]) + "\n" + observations(runs)
}

func fretboard(r run) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Weights of the quickest start on set A (%d epochs), with mu = %.2f.\n", r.epochs, r.output.mu)
	text.WriteString("The essay has net cancel mu, so its mu has the opposite sign.\n\n")
	text.WriteString("      G       C       E       A\n      ╒═══════╤═══════╤═══════╕\n")
	for row := range rows {
		fmt.Fprintf(&text, "%d", row+1)
		for s := range ukulele.Strings {
			fmt.Fprintf(&text, "%8.2f", r.output.weights[s*rows+row])
		}
		if row < rows-1 {
			text.WriteString("\n      ├───────┼───────┼───────┤\n")
		}
	}
	return text.String() + "\n      └───────┴───────┴───────┘\n"
}

// observations tests the essay's two claims. Each gap stands beside the same gap for all inputs, as a control.
func observations(runs []run) string {
	var lone, anyLone, pair, anyPair []float64
	gap := func(a, b float32) float64 { return math.Abs(float64(a - b)) }
	for _, r := range runs {
		w := r.output.weights
		lone, pair = append(lone, gap(w[a3], r.output.mu)), append(pair, gap(w[c1], w[e1]))
		for i := range w {
			anyLone = append(anyLone, gap(w[i], r.output.mu))
			for j := range i {
				anyPair = append(anyPair, gap(w[i], w[j]))
			}
		}
	}
	table := metrics.NewTable("observation", "gap", "essay", "median", "largest", "median for any inputs", "holds in")
	add := func(name, measure, essay string, gaps, control []float64) {
		slices.Sort(gaps)
		slices.Sort(control)
		held, _ := slices.BinarySearch(gaps, closeGap)
		table.Add(name, measure, essay, metrics.Fixed(gaps[len(gaps)/2], 2), metrics.Fixed(gaps[len(gaps)-1], 2),
			metrics.Fixed(control[len(control)/2], 2), fmt.Sprintf("%d of %d", held, len(gaps)))
	}
	add("a lone A3 cancels mu", "|A3 - mu|", "0.06", lone, anyLone)
	add("C1 equals E1", "|C1 - E1|", "0.00", pair, anyPair)
	return fmt.Sprintf("The essay's observations, over the starts that converged on set A. "+
		"One holds if its gap is under %.1f.\n\n%s", closeGap, table)
}
