package train

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

const (
	// minTunes is how many tunes a region needs to be learnt from notes.
	minTunes     = 25
	codingWeight = 0.25
	// unlearntShare is the class weight of all the regions that are not learnt, together. The learnt ones average 1.
	unlearntShare = 0.2
	// sizePower gives a learnt region a class weight in proportion to its samples to this power.
	sizePower = 0.2
	// calibrationLimit is the calibration error that is allowed with sources left out.
	calibrationLimit = 0.05

	notesUnits    = 64
	exerciseCount = 7000
	// The threshold of rejection keeps at most these shares of held-out whole tunes, and of other music's openings.
	keptTunes, keptOthers = 0.98, 0.1
	workFolds             = 4
)

var (
	melodyRecipe = recipe{
		build: network.NewMelody, sourcePower: 0.6, penalty: 0.002, rhythmFactor: 1, steps: 5000,
		classShares: []float64{network.Traditional: 0.5, network.Composed: 0.35, network.Exercise: 0.2},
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
		Inputs: len(descriptor.All), Hidden: notesUnits, CodingWeight: codingWeight,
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
	if err := t.fitThreshold(ctx, pieces); err != nil {
		return nil, err
	}
	if err := t.calibrate(ctx, pieces, music.dealSources()); err != nil {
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

// fitRegions trains the network over regions. Features of rhythm get a stronger penalty, since they tell more of a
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
	shares := make([]float64, len(t.config.Learnt)+1)
	for _, s := range samples {
		shares[s.class]++
	}
	learnt := shares[:len(t.config.Learnt)]
	for class, size := range learnt {
		learnt[class] = math.Pow(size, sizePower)
	}
	shares[len(learnt)] = unlearntShare * stat.Mean(learnt, nil)
	r := recipe{
		build: network.NewRegions, classShares: shares, sourcePower: 0.75, penalty: 0.01, rhythmFactor: 3, steps: 3000,
	}
	return r.fit(ctx, params, &t.config, samples, t.seed)
}

// fitRejection trains the networks for the melody and for the texture. Each sees its own features alone, so that a
// tune with a plain accompaniment is classified by the tune.
func (t *notesTrainer) fitRejection(ctx context.Context, params *nn.Params, pieces []piece) error {
	var melodies, textures []sample
	for _, e := range t.exercises {
		melodies = append(melodies, sample{values: e.values, class: network.Exercise})
	}
	for _, p := range pieces {
		if p.isStandIn {
			continue
		}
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

// calibrate chooses the temperature and the smoothing on tunes of the learnt regions whose sources are left out of
// training. Answers are right far more often on known sources, so it takes the most confident pair whose calibration
// error is within the limit, or failing that the pair with the least error.
func (t *notesTrainer) calibrate(ctx context.Context, pieces []piece, folds map[*dataset.Item]int) error {
	type answer struct {
		logits, coded []float32
		traditional   float32
		label         int
	}
	var answers []answer
	for fold := range sourceFolds {
		heldOut, rest := split(pieces, func(item *dataset.Item) bool { return folds[item] == fold })
		params := nn.NewParams(0)
		if err := t.fit(ctx, params, rest); err != nil {
			return err
		}
		notes := network.NewNotes(params.Share(), &t.config)
		for _, p := range heldOut {
			for _, e := range p.excerpts {
				if e.treatment > opening || !p.isTune || !slices.Contains(t.config.Learnt, p.label) {
					continue
				}
				if traditional := notes.Traditional(e.values); traditional >= t.config.Threshold {
					logits := t.config.Prior(e.coded)
					kernel.Add(logits, logits, notes.Regions.Logits(e.values).Data)
					answers = append(answers, answer{logits, e.coded, traditional, p.label})
				}
			}
		}
	}
	trial, leastError, mostConfident := t.config, math.Inf(1), 0.0
	for _, trial.Temperature = range []float32{1, 1.25, 1.5, 2, 3} {
		for _, trial.Smoothing = range []float32{0, 0.05, 0.1, 0.15, 0.2, 0.225, 0.25, 0.275, 0.3, 0.4, 0.5} {
			var calibration metrics.Calibration
			confidence := 0.0
			for _, a := range answers {
				probabilities := trial.Probabilities(a.logits, a.coded, a.traditional)
				best := slices.Max(probabilities)
				calibration.Add(float64(best), best == probabilities[a.label])
				confidence += float64(best)
			}
			excess := max(calibration.ECE(), calibrationLimit)
			if excess < leastError || excess == leastError && confidence > mostConfident {
				t.config, leastError, mostConfident = trial, excess, confidence
			}
		}
	}
	return nil
}

// fitThreshold sets the threshold of rejection by cross-validation over works. It is at most a half, so that
// what is probably traditional is never rejected.
func (t *notesTrainer) fitThreshold(ctx context.Context, pieces []piece) error {
	var tunes, others []float32
	for fold := range uint32(workFolds) {
		heldOut, rest := split(pieces, func(item *dataset.Item) bool {
			return crc32.ChecksumIEEE([]byte(item.Group()))%workFolds == fold
		})
		params := nn.NewParams(0)
		if err := t.fitRejection(ctx, params, rest); err != nil {
			return err
		}
		shared := params.Share()
		notes := network.Notes{
			Melody: network.NewMelody(shared, &t.config), Texture: network.NewTexture(shared, &t.config),
		}
		for _, p := range heldOut {
			isOther := !p.traditional && !p.isStandIn && !hasFolkLikeMelodies(p.item)
			for _, e := range p.excerpts {
				if p.isTune && e.treatment == whole {
					tunes = append(tunes, notes.Traditional(e.values))
				} else if isOther && e.treatment == opening {
					others = append(others, notes.Traditional(e.values))
				}
			}
		}
	}
	t.config.Threshold = min(max(thresholdKeeping(keptTunes, tunes), thresholdKeeping(keptOthers, others)), 0.5)
	return nil
}

// thresholdKeeping returns the score that a share of the scores reach, or 0 if there are none. It sorts them.
func thresholdKeeping(share float64, scores []float32) float32 {
	if len(scores) == 0 {
		return 0
	}
	slices.Sort(scores)
	return scores[int((1-share)*float64(len(scores)))]
}
