// Package train fits and evaluates style models. Start with [ReadCorpus] and [Train], or with [Evaluate].
package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
)

// Options are the settings of [Train].
type Options struct {
	Seed       uint64
	Steps      int // of the window network; 0 suits them to the amount of music
	Checkpoint string
}

const (
	folds    = 5    // of a cross-validation, and so the number of works that each label needs
	fullSize = 1500 // from so many pieces on, a model has its full width and number of steps
)

// Train fits a model to a corpus. It also returns the main head's confusion matrix on held-out pieces, which calibrate
// the model too. They are the corpus's Valid pieces or, if it has none, each fold of a cross-validation in turn.
// A corpus with bars loses them if they do not help.
func Train(ctx context.Context, m monitor.Monitor, c *Corpus, o Options) (*style.Model, *metrics.Confusion, error) {
	if c.Bars {
		if err := c.selectBars(ctx, m, o.Seed); err != nil {
			return nil, nil, err
		}
	}
	if err := c.makeHistograms(ctx, o.Seed); err != nil {
		return nil, nil, err
	}
	config, size := c.Config, min(len(c.Train), fullSize)
	config.Width = 64 * (1 + 2*size/fullSize)
	fullSteps := 12000
	if c.Arrangement { // with less weight decay, it learns sooner
		fullSteps /= 2
	}
	o.Steps = cmp.Or(o.Steps, max(fullSteps*size*size/(fullSize*fullSize), 150))

	var results []heldOut
	if len(c.Valid) == 0 {
		var err error
		if results, err = crossValidate(ctx, m, &config, c.Train, o); err != nil {
			return nil, nil, err
		}
	}
	if size < fullSize && o.Checkpoint == "" {
		m = nil // a short training needs no progress
	}
	model, err := fit(ctx, m, &config, c.Train, o)
	if err != nil {
		return nil, nil, err
	}
	for _, piece := range c.Valid {
		results = append(results, runHeldOut(model, piece))
	}
	calibrate(&model.Config, results)
	if c.Arrangement {
		fitOpeningBias(&model.Config, results)
	}
	if err := c.fitThresholds(ctx, &model.Config, results, o.Seed); err != nil {
		return nil, nil, err
	}
	return model, mainConfusion(model, results), nil
}

func crossValidate(
	ctx context.Context, m monitor.Monitor, c *style.Config, all []*Piece, o Options,
) ([]heldOut, error) {
	o.Checkpoint = ""
	foldOf := assignFolds(all, o.Seed)
	var results []heldOut
	for fold := range folds {
		m.Log(fmt.Sprintf("cross-validating, fold %d of %d", fold+1, folds))
		inFold := func(p *Piece) bool { return foldOf[p.Work] == fold }
		model, err := fit(ctx, nil, c, slices.DeleteFunc(slices.Clone(all), inFold), o)
		if err != nil {
			return nil, err
		}
		for _, piece := range all {
			if inFold(piece) {
				results = append(results, runHeldOut(model, piece))
			}
		}
	}
	return results, nil
}

// assignFolds gives each work a fold, stratified by the main label.
func assignFolds(pieces []*Piece, seed uint64) map[string]int {
	order, foldOf := rand.New(rand.NewPCG(seed, 2)).Perm(len(pieces)), map[string]int{}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pieces[a].Labels[0], pieces[b].Labels[0]) })
	for _, i := range order {
		if _, done := foldOf[pieces[i].Work]; !done {
			fold := len(foldOf) % folds
			foldOf[pieces[i].Work] = fold
		}
	}
	return foldOf
}

func mainConfusion(model *style.Model, results []heldOut) *metrics.Confusion {
	labels := model.Heads[0].Labels
	confusion := metrics.NewConfusion(labels...)
	for _, r := range results {
		if truth := r.piece.Labels[0]; truth != "" {
			p := model.Probabilities(0, r.whole)
			confusion.Add(truth, labels[slices.Index(p, slices.Max(p))])
		}
	}
	return confusion
}
