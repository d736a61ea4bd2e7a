package style

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/metrics"
)

// Training holds the settings of [Train].
type Training struct {
	Seed       uint64
	Steps      int // of the passage network; 0 suits them to the amount of music
	Checkpoint string
}

// folds is how many parts a cross-validation has, and so how many works each label needs.
const folds = 5

// From so many pieces on, a model has its full size and training.
const plenty = 1500

// Train fits a model to a corpus. It also returns the main question's answers for
// music that was held out: the corpus's Valid pieces or, if it has none, each
// fold of a cross-validation in turn. Those also calibrate the model.
func Train(ctx context.Context, c *Corpus, t Training) (*Model, *metrics.Confusion, error) {
	design, size := c.Design, min(len(c.Train), plenty)
	design.Width = 64 * (1 + 2*size/plenty)
	t.Steps = cmp.Or(t.Steps, max(12000*size*size/(plenty*plenty), 150))
	rng := rand.New(rand.NewPCG(t.Seed, 1))
	for _, piece := range c.Train {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		piece.makeProfiles(min(max(32000/len(c.Train), 1), 8), design.Expression, rng)
	}

	var trials []trial
	if len(c.Valid) == 0 {
		var err error
		if trials, err = crossValidate(ctx, &design, c.Train, t); err != nil {
			return nil, nil, err
		}
	}
	name := ""
	if size == plenty || t.Checkpoint != "" {
		name = "style"
	}
	m, err := fit(ctx, &design, c.Train, t, name)
	if err != nil {
		return nil, nil, err
	}
	for _, piece := range c.Valid {
		trials = append(trials, m.try(piece))
	}
	m.calibrate(trials)
	m.weighTraits()
	return m, m.confusion(trials), nil
}

func crossValidate(ctx context.Context, d *Design, pieces []*Piece, t Training) ([]trial, error) {
	t.Checkpoint = ""
	foldOf := dealFolds(pieces, t.Seed)
	var trials []trial
	for fold := range folds {
		command.Say("cross-validating, fold %d of %d", fold+1, folds)
		heldOut := func(p *Piece) bool { return foldOf[p.Work] == fold }
		m, err := fit(ctx, d, slices.DeleteFunc(slices.Clone(pieces), heldOut), t, "")
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			if heldOut(piece) {
				trials = append(trials, m.try(piece))
			}
		}
	}
	return trials, nil
}

// dealFolds gives the works out in turn, one label after another.
func dealFolds(pieces []*Piece, seed uint64) map[string]int {
	order, foldOf := rand.New(rand.NewPCG(seed, 2)).Perm(len(pieces)), map[string]int{}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pieces[a].Answers[0], pieces[b].Answers[0]) })
	for _, i := range order {
		if _, done := foldOf[pieces[i].Work]; !done {
			fold := len(foldOf) % folds
			foldOf[pieces[i].Work] = fold
		}
	}
	return foldOf
}

func (m *Model) confusion(trials []trial) *metrics.Confusion {
	labels := m.Questions[0].Labels
	confusion := metrics.NewConfusion(labels...)
	for _, t := range trials {
		if truth := t.piece.Answers[0]; truth != "" {
			p := m.probabilities(0, t.whole)
			confusion.Add(truth, labels[slices.Index(p, slices.Max(p))])
		}
	}
	return confusion
}
