package train

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
)

const maxLabels = 200

// The ways in which a corpus's main labels can be unfit for training.
var (
	ErrTooFewLabels  = errors.New("training needs at least two labels")
	ErrTooManyLabels = errors.New("too many labels")
	ErrRareLabels    = errors.New("too little music")
)

var notInID = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]+`)

// headID turns the name of a column into a valid ID for an output.
func headID(column string) string {
	return cmp.Or(strings.Trim(notInID.ReplaceAllString(strings.ToLower(column), "_"), "_"), dataset.LabelColumn)
}

// findLabel returns the label that differs from a text in letter case at most, or "".
func findLabel(labels []string, text string) string {
	if i := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, text) }); i >= 0 {
		return labels[i]
	}
	return ""
}

// dropRare leaves out the pieces of main labels that have too few works.
func (c *Corpus) dropRare(m monitor.Monitor) {
	labels, _, works := countLabels(c.Train, 0)
	rare := slices.DeleteFunc(labels, func(label string) bool { return works[label] >= folds })
	if len(rare) > 0 {
		m.Log(fmt.Sprintf("warning: labels left out because they have under %d different pieces: %d", folds, len(rare)))
	}
	c.Train = slices.DeleteFunc(c.Train, func(p *Piece) bool { return findLabel(rare, p.Labels[0]) != "" })
}

// makeHeads makes a head for each ID that has enough labels, and gives the pieces' labels the heads' spelling.
func (c *Corpus) makeHeads(ids []string) error {
	var kept []int
	for i, id := range ids {
		labels, pieces, works := countLabels(c.Train, i)
		head := style.Head{ID: id, Labels: labels, Unweighted: i > 0 && id == style.Composer}
		if i == 0 {
			if err := checkMainLabels(labels, works); err != nil {
				return err
			}
			absent := func(period string) bool { return findLabel(labels, period) == "" }
			periods := slices.DeleteFunc(slices.Clone(style.Periods), absent)
			if id == style.Period && len(periods) == len(labels) {
				head.Labels = periods
			}
		} else {
			head.Labels = slices.DeleteFunc(labels, func(label string) bool { return pieces[label] < folds })
			if id == style.School {
				head.OnlyFor = findLabel(c.Heads[0].Labels, style.Periods[0])
			}
		}
		if len(head.Labels) >= 2 && len(head.Labels) <= maxLabels {
			c.Heads, kept = append(c.Heads, head), append(kept, i)
		}
	}
	for _, piece := range slices.Concat(c.Train, c.Valid) {
		for head, i := range kept {
			piece.Labels[head] = findLabel(c.Heads[head].Labels, piece.Labels[i])
		}
		piece.Labels = piece.Labels[:len(kept)]
	}
	c.Valid = slices.DeleteFunc(c.Valid, func(p *Piece) bool { return p.Labels[0] == "" })
	if len(c.Heads) > 1 && c.Heads[1].ID == style.Composer {
		c.Heads[1].Within = periodsOf(c.Heads[1].Labels, c.Train)
	}
	return nil
}

// periodsOf returns the period that most of each composer's pieces have.
func periodsOf(composers []string, pieces []*Piece) (periods []string) {
	for _, composer := range composers {
		labels, counts, _ := countLabels(where(pieces, func(p *Piece) bool { return p.Labels[1] == composer }), 0)
		periods = append(periods, slices.MaxFunc(labels, func(a, b string) int { return counts[a] - counts[b] }))
	}
	return periods
}

// countLabels returns a head's labels, sorted and as first spelt, and counts each one's pieces and works.
func countLabels(all []*Piece, head int) (labels []string, pieces, works map[string]int) {
	pieces, works = map[string]int{}, map[string]int{}
	spellings, seen := map[string]string{}, map[[2]string]bool{}
	for _, piece := range all {
		folded := strings.ToLower(piece.Labels[head])
		if folded == "" {
			continue
		}
		if spellings[folded] == "" {
			spellings[folded], labels = piece.Labels[head], append(labels, piece.Labels[head])
		}
		label := spellings[folded]
		pieces[label]++
		if !seen[[2]string{label, piece.Work}] {
			seen[[2]string{label, piece.Work}] = true
			works[label]++
		}
	}
	slices.Sort(labels)
	return labels, pieces, works
}

// checkMainLabels refuses labels that cannot be learnt and cross-validated.
func checkMainLabels(labels []string, works map[string]int) error {
	var rare []string
	for _, label := range labels {
		if works[label] < folds {
			rare = append(rare, fmt.Sprintf("%q has %d", label, works[label]))
		}
	}
	if len(rare) > 6 {
		rare = append(rare[:5], fmt.Sprintf("and %d more", len(rare)-5))
	}
	switch {
	case len(labels) < 2:
		return fmt.Errorf("%w, and found %q", ErrTooFewLabels, labels)
	case len(labels) > maxLabels:
		return fmt.Errorf("%w: there are %d, and the limit is %d", ErrTooManyLabels, len(labels), maxLabels)
	case len(rare) > 0:
		return fmt.Errorf("%w: each label needs at least %d different pieces, but %s",
			ErrRareLabels, folds, strings.Join(rare, ", "))
	}
	return nil
}
