package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style/sound"
)

// soundSettings were chosen on everyday sounds and on genres.
var soundSettings = clip.Settings{Gamma: 0.3, Ridge: 0.1, Spreads: 0.6}

// Fit is [Train] for recordings.
func (c *Recordings) Fit(
	ctx context.Context, m monitor.Monitor, seed uint64,
) (*sound.Model, *metrics.Confusion, error) {
	var wholes, excerpts heldOutSounds
	score := func(model *sound.Model, pieces []*Piece) {
		for _, piece := range pieces {
			r, label := c.sounds[piece], slices.Index(model.Labels, piece.Labels[0])
			wholes.add(model, label, r.segments...)
			for _, e := range r.excerpts {
				excerpts.add(model, label, e)
			}
		}
	}
	foldOf := assignFolds(c.Train, seed)
	for fold := 0; fold < folds && len(c.Valid) == 0; fold++ {
		m.Log(fmt.Sprintf("cross-validating, fold %d of %d", fold+1, folds))
		model, err := c.fit(ctx, where(c.Train, func(p *Piece) bool { return foldOf[p.Work] != fold }))
		if err != nil {
			return nil, nil, err
		}
		score(model, where(c.Train, func(p *Piece) bool { return foldOf[p.Work] == fold }))
	}
	model, err := c.fit(ctx, c.Train)
	if err != nil {
		return nil, nil, err
	}
	score(model, c.Valid)
	files := len(wholes.labels)
	model.Recent = sound.Calibration{Temperature: excerpts.temperature(files), MaxNovelty: excerpts.novelty(0.97)}
	model.Whole = sound.Calibration{
		Temperature: wholes.temperature(files),
		MaxNovelty:  max(wholes.novelty(0.98), excerpts.novelty(0.9)), // files may be short, or from another room
	}
	confusion := metrics.NewConfusion(model.Labels...)
	for i, label := range wholes.labels {
		confusion.Add(model.Labels[label], model.Predict(&wholes.scores[i], model.Whole).Label)
	}
	return model, confusion, nil
}

// fit gives each label the same weight, and within it each work.
func (c *Recordings) fit(ctx context.Context, pieces []*Piece) (*sound.Model, error) {
	head, settings := c.Heads[0], soundSettings
	if c.Expression {
		settings.Level = 1
	}
	_, _, works := countLabels(pieces, 0)
	versions, allWorks := map[[2]string]int{}, 0
	for _, piece := range pieces {
		versions[[2]string{piece.Labels[0], piece.Work}]++
	}
	for _, count := range works {
		allWorks += count
	}
	var examples []clip.Example
	for _, piece := range pieces {
		label, excerpts := piece.Labels[0], c.sounds[piece].excerpts
		targets := make([]float32, len(head.Labels))
		targets[slices.Index(head.Labels, label)] = 1
		shares := len(works) * works[label] * versions[[2]string{label, piece.Work}] * len(excerpts)
		for _, e := range excerpts {
			weight := float32(allWorks) / float32(shares)
			examples = append(examples, clip.Example{Description: e.description, Targets: targets, Weight: weight})
		}
	}
	model := &sound.Model{Output: head.ID, Labels: head.Labels, Params: nn.NewParams(0)}
	var err error
	if model.Regressor, err = clip.Fit(ctx, model.Params, examples, settings); err != nil {
		return nil, err
	}
	model.Profiles = make([][clip.TraitCount]float64, len(head.Labels))
	for _, e := range examples {
		label := slices.Index(e.Targets, 1)
		model.ExampleLabels = append(model.ExampleLabels, label)
		for i, amount := range model.Regressor.Amounts(e.Description) {
			if i != clip.Loudness || c.Expression {
				model.Profiles[label][i] += amount * float64(e.Weight) * float64(len(works)) / float64(allWorks)
			}
		}
	}
	return model, nil
}

// heldOutSounds are scores from models that were not trained on them, and the true labels.
type heldOutSounds struct {
	scores []sound.Scores
	labels []int
}

func (h *heldOutSounds) add(model *sound.Model, label int, excerpts ...passage) {
	var scores sound.Scores
	for _, e := range excerpts {
		model.Add(&scores, e.description, e.seconds)
	}
	h.scores, h.labels = append(h.scores, scores), append(h.labels, label)
}

// temperature is temperature scaling. As in Platt scaling, it counts one error more among the files than it saw, so
// that a few without a mistake do not make the model certain.
func (h *heldOutSounds) temperature(files int) float32 {
	logits := nn.Matrix{Rows: 2 * len(h.scores), Cols: len(h.scores[0].Logits)}
	var labels []int
	var weights []float32
	for i, s := range h.scores {
		others := slices.Clone(s.Logits)
		others[h.labels[i]] = slices.Min(others) - 1
		logits.Data = append(append(logits.Data, s.Logits...), s.Logits...)
		labels = append(labels, h.labels[i], slices.Index(others, slices.Max(others)))
		weights = append(weights, 1, 1/float32(files))
	}
	return nn.FitTemperature(logits, labels, weights)
}

// novelty returns a quantile of the novelty of the sounds that got the right label.
func (h *heldOutSounds) novelty(share float64) float32 {
	all := []float32{0}
	for i, s := range h.scores {
		if s.Logits[h.labels[i]] == slices.Max(s.Logits) {
			all = append(all, s.Novelty)
		}
	}
	slices.Sort(all)
	return all[int(share*float64(len(all)))]
}
