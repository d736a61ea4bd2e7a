package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/render"
)

const (
	maxClips       = 6000 // which bounds the size of the weights
	degradedWeight = 0.3
	soloStride     = 3 // one in so many MIDI files is rendered for the regressor
)

// clipSettings were chosen by cross-validation over DEAM's train and valid splits, with no artist in two folds.
var clipSettings = clip.Settings{Gamma: 0.4, Ridge: 0.7, Spreads: 0.5, Level: 1, Reweight: true}

// appendClip appends the middle segment of some samples, unless they are silent.
func appendClip(examples []clip.Example, samples []float32, r *ratings, weight float32) []clip.Example {
	segments := clip.Split(slices.Collect(clip.Windows(clip.Extract(samples))))
	if len(segments) == 0 {
		return examples
	}
	return append(examples, clip.Example{
		Description: clip.Describe(segments[len(segments)/2]), Weight: weight,
		Targets: []float32{float32(r.static[emotion.Valence]), float32(r.static[emotion.Arousal])},
	})
}

// readClips returns examples of each recording, as it is and poorly recorded, and of some rendered solos.
func (t *trainer) readClips(ctx context.Context, items, midi []*dataset.Item) ([]clip.Example, error) {
	t.monitor.Log(fmt.Sprintf("measuring %d recordings", len(items)))
	recordings, err := dataset.Map(ctx, t.monitor, items, func(item *dataset.Item) ([]clip.Example, error) {
		samples, _, err := item.Opening(maxSamples)
		if err != nil {
			return nil, err
		}
		r, degraded := t.data.ratings[item], render.Degrade(samples, t.randFor(item))
		return appendClip(appendClip(nil, samples, r, 1), degraded, r, degradedWeight), nil
	})
	if err != nil || !t.Render {
		return slices.Concat(recordings...), err
	}
	var some []*dataset.Item
	for i := 0; i < len(midi); i += soloStride {
		some = append(some, midi[i])
	}
	solos, err := renderSolos(ctx, t, some, func(all []clip.Example, samples []float32, r *ratings) []clip.Example {
		return appendClip(all, samples, r, soloWeight)
	})
	return slices.Concat(slices.Concat(recordings, solos)...), err
}

// trainClips adds the regressor to a model that has its networks, and calibrates what they predict together.
func (t *trainer) trainClips(ctx context.Context, items, valid, midi []*dataset.Item) error {
	examples, err := t.readClips(ctx, items, midi)
	if err != nil || len(examples) == 0 {
		return cmp.Or(err, errors.New("every recording is silent"))
	}
	rand.New(rand.NewPCG(t.Seed, 3)).Shuffle(len(examples), reflect.Swapper(examples))
	examples = examples[:min(len(examples), maxClips)]
	params := nn.NewParams(t.Seed)
	regressor, err := clip.Fit(ctx, params, examples, clipSettings)
	if err != nil {
		return err
	}
	t.model.Clips = &emotion.Clips{
		Shape: regressor.Shape, Params: params, Regressor: regressor, Slopes: slopes(regressor, examples),
	}
	if len(valid) < minCalibration {
		return nil
	}
	outcomes, err := dataset.Map(ctx, t.monitor, valid, func(item *dataset.Item) (outcome, error) {
		samples, _, err := item.Opening(maxSamples)
		session := t.model.NewAudioSession(true, nil)
		session.Push(clip.Extract(samples, features.Mel, features.Semitones))
		return outcome{session.Predict().Mood, t.data.ratings[item].target(network.Static, 0)}, err
	})
	t.model.Audio.Calibration[network.Static] = calibrate(outcomes, false)
	return err
}

// slopes regresses the ratings on each trait's amount by itself.
func slopes(regressor *clip.Regressor, examples []clip.Example) (all [clip.TraitCount]emotion.Mood) {
	var amounts [clip.TraitCount][]float64
	var ratings [len(emotion.Axes)][]float64
	var weights []float64
	for _, e := range examples {
		for i, amount := range regressor.Amounts(e.Description) {
			amounts[i] = append(amounts[i], amount)
		}
		for axis, rating := range e.Targets {
			ratings[axis] = append(ratings[axis], float64(rating))
		}
		weights = append(weights, float64(e.Weight))
	}
	for i := range all {
		variance := stat.Variance(amounts[i], weights) + 1e-6
		for axis := range ratings {
			all[i][axis] = stat.Covariance(amounts[i], ratings[axis], weights) / variance
		}
	}
	return all
}
