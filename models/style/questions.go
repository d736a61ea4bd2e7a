package style

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

// dropRare leaves out the pieces of main labels that have too few works.
func (c *Corpus) dropRare() {
	labels, _, works := census(c.Train, 0)
	rare := slices.DeleteFunc(labels, func(label string) bool { return works[label] >= folds })
	if len(rare) > 0 {
		command.Warn("labels left out because they have under %d different pieces: %d", folds, len(rare))
	}
	c.Train = slices.DeleteFunc(c.Train, func(p *Piece) bool { return spelt(rare, p.Answers[0]) != "" })
}

// ask settles the questions and their labels, and spells the pieces' answers to match.
func (c *Corpus) ask(ids []string) error {
	var kept []int
	for i, id := range ids {
		labels, pieces, works := census(c.Train, i)
		q := Question{ID: id, Labels: labels, Natural: i > 0 && id == Composer}
		if i == 0 {
			if err := enough(labels, works); err != nil {
				return err
			}
			if id == Period && !slices.ContainsFunc(labels, func(label string) bool { return spelt(Periods, label) == "" }) {
				q.Labels = slices.DeleteFunc(slices.Clone(Periods), func(period string) bool { return spelt(labels, period) == "" })
			}
		} else {
			q.Labels = slices.DeleteFunc(labels, func(label string) bool { return pieces[label] < folds })
			if id == School {
				q.OnlyFor = spelt(c.Questions[0].Labels, Periods[0])
			}
		}
		if len(q.Labels) >= 2 && len(q.Labels) <= mostLabels {
			c.Questions, kept = append(c.Questions, q), append(kept, i)
		}
	}
	for _, piece := range slices.Concat(c.Train, c.Valid) {
		for q, i := range kept {
			piece.Answers[q] = spelt(c.Questions[q].Labels, piece.Answers[i])
		}
		piece.Answers = piece.Answers[:len(kept)]
	}
	c.Valid = slices.DeleteFunc(c.Valid, func(p *Piece) bool { return p.Answers[0] == "" })
	return nil
}

// census returns a question's labels, sorted and as first spelt, and counts each one's pieces and works.
func census(all []*Piece, question int) (labels []string, pieces, works map[string]int) {
	pieces, works = map[string]int{}, map[string]int{}
	spellings, seen := map[string]string{}, map[[2]string]bool{}
	for _, piece := range all {
		folded := strings.ToLower(piece.Answers[question])
		if folded == "" {
			continue
		}
		if spellings[folded] == "" {
			spellings[folded], labels = piece.Answers[question], append(labels, piece.Answers[question])
		}
		label := spellings[folded]
		if pieces[label]++; !seen[[2]string{label, piece.Work}] {
			seen[[2]string{label, piece.Work}] = true
			works[label]++
		}
	}
	slices.Sort(labels)
	return labels, pieces, works
}

// enough refuses main labels that cannot be learnt and tested.
func enough(labels []string, works map[string]int) error {
	var scarce []string
	for _, label := range labels {
		if works[label] < folds {
			scarce = append(scarce, fmt.Sprintf("%q has %d", label, works[label]))
		}
	}
	switch {
	case len(labels) < 2:
		return command.Hint(fmt.Errorf("training needs at least two labels, and found %q", labels), "add a folder of other music to tell it from")
	case len(labels) > mostLabels:
		return command.Hint(fmt.Errorf("there are %d labels, and the limit is %d", len(labels), mostLabels), "name the column of labels with --label, or merge some")
	case len(scarce) > 0:
		if len(scarce) > 6 {
			scarce = append(scarce[:5], fmt.Sprintf("and %d more", len(scarce)-5))
		}
		return command.Hint(fmt.Errorf("too little music: each label needs at least %d different pieces, but %s", folds, strings.Join(scarce, ", ")),
			"add files (30 a label is a good start), merge small labels, or leave them out with --skip-rare")
	}
	return nil
}
