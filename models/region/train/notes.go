package train

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

const (
	// minTunes is how many tunes a region needs to be learnt from notes.
	minTunes = 25
	// unlearntShare is the class weight of all the other regions together. A learnt region has 1.
	unlearntShare = 0.25
	codingWeight  = 0.25

	rejectionUnits = 64
	exerciseCount  = 5000
	// keptShare of the tunes that are held out pass the threshold of rejection.
	keptShare = 0.95
	workFolds = 4
)

var (
	melodyRecipe = recipe{
		build: network.NewMelody, sourcePower: 0.6, penalty: 0.004, rhythmFactor: 1, steps: 3000,
		classShares: []float64{network.Traditional: 0.5, network.Composed: 0.35, network.Exercise: 0.15},
	}
	textureRecipe = recipe{
		build: network.NewTexture, sourcePower: 0.6, penalty: 0.0005, rhythmFactor: 1, steps: 3000,
		classShares: []float64{network.Traditional: 0.5, network.Composed: 0.5},
	}
)

// trainNotes trains the model for notes on the splits train and valid, and adds its weights to the parameters.
func trainNotes(
	ctx context.Context, m monitor.Monitor, params *nn.Params, coded *region.Model, music *Music, seed uint64,
) (*network.NotesConfig, error) {
	pieces, err := music.filter(isForTraining).pieces(ctx, m, coded, seed)
	if err != nil {
		return nil, err
	}
	labels := coded.Output().Labels
	t := newNotesTrainer(network.NotesConfig{
		Inputs: len(descriptor.All), Hidden: rejectionUnits, CodingWeight: codingWeight,
	}, seed)
	var names []string
	for label, name := range labels {
		others := func(p piece) bool { return !p.isTune || p.label != label || len(p.excerpts) == 0 }
		if len(slices.DeleteFunc(slices.Clone(pieces), others)) >= minTunes {
			t.config.Learnt, names = append(t.config.Learnt, label), append(names, name)
		}
	}
	if len(names) < 2 {
		return nil, fmt.Errorf("learning from notes needs two labels with %d tunes each in train and valid", minTunes)
	}
	if !slices.ContainsFunc(pieces, func(p piece) bool { return !p.traditional && len(p.excerpts) > 0 }) {
		return nil, errors.New("learning from notes needs some music that is not traditional in train or valid")
	}
	if err := t.calibrate(ctx, pieces, music.dealSources()); err != nil {
		return nil, err
	}
	if err := t.fitThreshold(ctx, pieces); err != nil {
		return nil, err
	}
	m.Log(fmt.Sprintf("notes: learning %q; temperature %.2f, smoothing %.2f, threshold %.3f",
		names, t.config.Temperature, t.config.Smoothing, t.config.Threshold))
	return &t.config, t.fit(ctx, params, pieces)
}

// A notesTrainer fits the model for notes to one selection of pieces after another.
type notesTrainer struct {
	config    network.NotesConfig
	exercises []excerpt
	seed      uint64
}

func newNotesTrainer(config network.NotesConfig, seed uint64) *notesTrainer {
	return &notesTrainer{config, exerciseExcerpts(exerciseCount, fileRandom(seed, "")), seed}
}

func (t *notesTrainer) fit(ctx context.Context, params *nn.Params, pieces []piece) error {
	if err := t.fitRegions(ctx, params, pieces); err != nil {
		return err
	}
	return t.fitRejection(ctx, params, pieces)
}

// fitRegions trains the logistic regression. Features of rhythm get a stronger penalty, since they tell more of a
// collection's notation than of its region.
func (t *notesTrainer) fitRegions(ctx context.Context, params *nn.Params, pieces []piece) error {
	var samples []sample
	for _, p := range pieces {
		for _, e := range p.excerpts {
			if p.label >= 0 && !e.treatment.isExercise() {
				samples = append(samples,
					sample{e.values, t.config.Prior(e.coded), t.config.Class(p.label), p.item.Get("source")})
			}
		}
	}
	if len(samples) == 0 {
		return errors.New("a fold leaves no tunes to learn from: there are too few sources")
	}
	shares := append(slices.Repeat([]float64{1}, len(t.config.Learnt)), unlearntShare)
	r := recipe{
		build: network.NewRegions, classShares: shares, sourcePower: 0.75, penalty: 0.04, rhythmFactor: 6, steps: 2000,
	}
	return r.fit(ctx, params, &t.config, samples, t.seed)
}

// fitRejection trains the networks for the melody and for the texture. Each sees its own features alone, so that a
// tune with a plain accompaniment is judged by the tune.
func (t *notesTrainer) fitRejection(ctx context.Context, params *nn.Params, pieces []piece) error {
	var melodies, textures []sample
	for _, e := range t.exercises {
		melodies = append(melodies, sample{values: e.values, class: network.Exercise})
	}
	for _, p := range pieces {
		for _, e := range p.excerpts {
			source := p.item.Get("source") + " " + strconv.FormatBool(e.inParts)
			melody, texture := network.Composed, network.Composed
			if p.traditional {
				melody = network.Traditional
			}
			if p.traditional || !e.inParts || e.treatment == accompanied {
				texture = network.Traditional
			}
			if e.treatment.isExercise() {
				melodies = append(melodies, sample{values: e.values, class: network.Exercise, source: "derived"})
				continue
			}
			textures = append(textures, sample{values: e.values, class: texture, source: source})
			if !hasFolkLikeMelodies(p.item) {
				melodies = append(melodies, sample{values: e.values, class: melody, source: source})
			}
		}
	}
	if len(textures) == 0 {
		return errors.New("a fold leaves no music to learn from: there are too few works")
	}
	if err := melodyRecipe.fit(ctx, params, &t.config, melodies, t.seed); err != nil {
		return err
	}
	return textureRecipe.fit(ctx, params, &t.config, textures, t.seed)
}

// hasFolkLikeMelodies reports whether only its parts tell a piece from traditional song. Many hymns are folk tunes.
func hasFolkLikeMelodies(item *dataset.Item) bool {
	return labelOf(item) == "hymn" || labelOf(item) == "early"
}

// calibrate chooses the temperature and the smoothing that give the most probable label the best Brier score, on tunes
// of the learnt regions whose sources are left out of training.
func (t *notesTrainer) calibrate(ctx context.Context, pieces []piece, folds map[*dataset.Item]int) error {
	type answer struct {
		logits, coded []float32
		label         int
	}
	var answers []answer
	for fold := range sourceFolds {
		heldOut, rest := split(pieces, func(item *dataset.Item) bool { return folds[item] == fold })
		params := nn.NewParams(0)
		if err := t.fitRegions(ctx, params, rest); err != nil {
			return err
		}
		regions := network.NewRegions(params.Share(), &t.config)
		for _, p := range heldOut {
			for _, e := range p.excerpts {
				if e.treatment <= opening && p.isTune && slices.Contains(t.config.Learnt, p.label) {
					logits := t.config.Prior(e.coded)
					kernel.Add(logits, logits, regions.Logits(e.values).Data)
					answers = append(answers, answer{logits, e.coded, p.label})
				}
			}
		}
	}
	trial, least := t.config, math.Inf(1)
	for _, trial.Temperature = range []float32{0.8, 1, 1.25, 1.5, 2, 3} {
		for _, trial.Smoothing = range []float32{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5} {
			brier := 0.0
			for _, a := range answers {
				probabilities := trial.Probabilities(a.logits, a.coded)
				miss := float64(slices.Max(probabilities))
				if miss == float64(probabilities[a.label]) {
					miss = 1 - miss
				}
				brier += miss * miss
			}
			if brier < least {
				t.config, least = trial, brier
			}
		}
	}
	return nil
}

// fitThreshold sets the threshold of rejection by cross-validation over works, on whole tunes. It is at most a half,
// so that what is probably traditional is never rejected.
func (t *notesTrainer) fitThreshold(ctx context.Context, pieces []piece) error {
	var scores []float32
	for fold := range uint32(workFolds) {
		heldOut, rest := split(pieces, func(item *dataset.Item) bool {
			return crc32.ChecksumIEEE([]byte(item.Group()))%workFolds == fold
		})
		params := nn.NewParams(0)
		if err := t.fitRejection(ctx, params, rest); err != nil {
			return err
		}
		melody, texture := network.NewMelody(params.Share(), &t.config), network.NewTexture(params.Share(), &t.config)
		for _, p := range heldOut {
			if p.isTune && len(p.excerpts) > 0 {
				values := p.excerpts[0].values
				score := melody.Probabilities(values)[network.Traditional]
				scores = append(scores, score*texture.Probabilities(values)[network.Traditional])
			}
		}
	}
	slices.Sort(scores)
	t.config.Threshold = min(scores[int((1-keptShare)*float64(len(scores)))], 0.5)
	return nil
}
