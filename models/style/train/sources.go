package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
)

// steps returns the length of the window network's training: 4,000, or less for little music or if less is wanted.
func (c *GenreCorpus) steps(wanted int) int {
	steps := min(2*len(where(c.Train, isLabelled)), 4000)
	return min(cmp.Or(wanted, steps), steps)
}

// GenreModels are what [Join] needs of the genres.
type GenreModels struct {
	corpus *GenreCorpus
	all    *style.Model   // trained on all sources
	folds  []*style.Model // each trained without a fold's sources
}

// Genres fits a genre model. One source nearly gives a genre away, so the model is calibrated, and its threshold is
// fitted, on the answers of models that were trained without each piece's source.
func Genres(ctx context.Context, m monitor.Monitor, c *GenreCorpus, o Options) (*GenreModels, error) {
	o = Options{Seed: o.Seed, Steps: c.steps(o.Steps)}
	folds, results, err := c.crossValidate(ctx, m, o)
	if err != nil {
		return nil, err
	}
	model, err := fit(ctx, monitor.Named(m, style.Genre), &c.Config, c.Train, o)
	if err != nil {
		return nil, err
	}
	calibrateGenres(&model.Config, slices.Concat(results...))
	model.Heads[0].Ceilings = c.fitCeilings(&model.Config, folds, slices.Concat(results...))
	for _, fold := range folds {
		fold.Heads = model.Heads
	}
	return &GenreModels{c, model, folds}, nil
}

// crossValidate trains a model without each fold's sources. It runs each on the genre set's pieces from those. For the
// rejection head alone, it also runs each on the outliers and the accompaniments that are for validation.
func (c *GenreCorpus) crossValidate(
	ctx context.Context, m monitor.Monitor, o Options,
) (models []*style.Model, results [][]heldOut, err error) {
	results = make([][]heldOut, sourceFolds)
	for fold := range sourceFolds {
		m.Log(fmt.Sprintf("genre: leaving sources out, fold %d of %d", fold+1, sourceFolds))
		config := c.Config
		config.Heads = slices.Clone(c.Heads)
		inFold := func(p *Piece) bool { return c.inFold(p, fold) }
		model, err := fit(ctx, nil, &config, slices.DeleteFunc(slices.Clone(c.Train), inFold), o)
		if err != nil {
			return nil, nil, err
		}
		for _, p := range where(c.sourcesOf(fold), func(p *Piece) bool { return !p.supplementary }) {
			results[fold] = append(results[fold], runHeldOut(model, p))
		}
		for _, p := range where(c.Valid, func(p *Piece) bool { return !isLabelled(p) || isAccompaniment(p) }) {
			unlabelled := &Piece{Notes: p.Notes, Labels: []string{"", p.Labels[1]}}
			results[fold] = append(results[fold], runHeldOut(model, unlabelled))
		}
		models = append(models, model)
	}
	return models, results, nil
}

// EvaluateSourcesLeftOut scores each of a genre set's items with a genre model that was trained on all splits of the
// other folds' sources, and calibrated on the other folds' answers. The thresholds and the rest come from a model with
// genres. NewEngine runs a model as the plugin does.
func EvaluateSourcesLeftOut(
	ctx context.Context, m monitor.Monitor, model *style.Model, set *dataset.Set, items []*dataset.Item,
	newEngine func(*style.Model) (*engine.Engine, error), variants []Variant, options engine.Options,
) (*Evaluation, error) {
	const seed = 1
	c, err := ReadGenres(ctx, m, set, true, seed)
	if err != nil {
		return nil, err
	}
	genres, results, err := c.crossValidate(ctx, m, Options{Seed: seed, Steps: c.steps(0)})
	if err != nil {
		return nil, err
	}
	all := &Evaluation{set: set}
	for fold, genre := range genres {
		calibrateGenres(&genre.Config, slices.Concat(slices.Delete(slices.Clone(results), fold, fold+1)...))
		for i := range genre.Heads {
			genre.Heads[i].Threshold = model.Genre.Heads[i].Threshold
			genre.Heads[i].Ceilings = model.Genre.Heads[i].Ceilings
		}
		joined, err := model.WithGenre(genre)
		if err != nil {
			return nil, err
		}
		e, err := newEngine(joined)
		if err != nil {
			return nil, err
		}
		own := dataset.Filter(items, func(item *dataset.Item) bool {
			return c.foldOf[genreSource{genreOf(item), item.Get(sourceColumn)}] == fold
		})
		part, err := Evaluate(ctx, m, e, set, own, variants, options)
		if err != nil {
			return nil, err
		}
		all.Results, all.outputs = append(all.Results, part.Results...), part.outputs
	}
	return all, nil
}
