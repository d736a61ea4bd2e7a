package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/internal/inputs"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

const (
	maxSamples         = 120 * music.SampleRate // of a recording, to bound its memory
	recordingsPerBatch = 12
	solosPerBatch      = 8
	soloWeight         = 0.35
	spliceShare        = 0.25 // of the sequences
	// The standard deviation of the random gain, in decibels. A record's level says more than a microphone's.
	recordingGain, soloGain = 4, 8
	arousalPerDecibel       = 0.004
)

type audioExample struct {
	inputs.AudioStep
	targets targets
}

// audioVersion holds the audible steps of one augmentation of a piece.
type audioVersion []audioExample

// appendVersion appends the audible steps of some samples, if there are any.
func appendVersion(versions []audioVersion, samples []float32, r *ratings) []audioVersion {
	var v audioVersion
	all, _ := features.Extract(features.Block{Samples: samples}, features.Mel, features.Semitones) // the features exist
	new(inputs.AudioExtractor).Push(all[0], all[1], func(time float64, step *inputs.AudioStep) {
		if step != nil {
			step.First = len(v) == 0 // a version is one sequence, whatever its silences
			v = append(v, audioExample{*step, targets{r.target(network.Dynamic, time), r.target(network.Static, time)}})
		}
	})
	if len(v) == 0 {
		return versions
	}
	return append(versions, slices.Clone(v))
}

// readRecordings returns each recording as it is and, if augmented, also in a simulated room.
func (t *trainer) readRecordings(ctx context.Context, items []*dataset.Item, augmented bool) ([][]audioVersion, error) {
	return nonEmpty(dataset.Map(ctx, t.monitor, items, func(item *dataset.Item) ([]audioVersion, error) {
		samples, _, err := item.Opening(maxSamples)
		if err != nil {
			return nil, err
		}
		versions := appendVersion(nil, samples, t.data.ratings[item])
		if augmented {
			rng := t.randFor(item)
			start := min(rng.IntN(music.SampleRate/4), len(samples)) // so that the steps fall differently
			versions = appendVersion(versions, simulateRoom(samples[start:], 0.3, rng), t.data.ratings[item])
		}
		return versions, nil
	}))
}

// soloPrograms are General MIDI sounds: mostly pianos, then electric piano, guitars, harp, organ, strings and winds.
var soloPrograms = []uint8{0, 0, 0, 0, 0, 0, 1, 4, 24, 24, 25, 46, 19, 21, 40, 42, 71, 73}

// renderSolos renders three excerpts of each solo piece: as played, augmented, and as its melody alone.
// The network for notes gives them pseudo-labels, since most pieces have only a quadrant. Add makes the examples.
func renderSolos[T any](
	ctx context.Context, t *trainer, items []*dataset.Item, add func([]T, []float32, *ratings) []T,
) ([][]T, error) {
	const seconds = network.ContextSteps * emotion.AudioStep
	render := func(item *dataset.Item, file *midifile.File) (versions []T, _ error) {
		events, rng := file.Events(), t.randFor(item)
		if !isSolo(events) {
			return nil, nil
		}
		events = slices.DeleteFunc(events, func(e music.Event) bool { return e.Kind == music.Program })
		augmentations := []augmentation{{}, randomAugmentation(rng, events), randomAugmentation(rng, events)}
		augmentations[2].keepMelody(rng)
		for _, a := range augmentations {
			changed := a.apply(events)
			excerpt := crop(changed, augment.Uniform(rng, 0, max(duration(changed)-seconds, 0)), seconds)
			static, dynamic := predictNotes(t.model, excerpt)
			if static.Abstain != "" {
				continue
			}
			samples, err := t.Synth.Render(ctx, withProgram(excerpt, *pick(rng, soloPrograms)))
			if err != nil {
				return nil, err
			}
			samples = samples[:min(len(samples), seconds*music.SampleRate)]
			if rng.IntN(4) > 0 {
				samples = simulateRoom(samples, 1, rng)
			}
			versions = add(versions, samples, &ratings{static: static.Mood, dynamic: dynamic})
		}
		return versions, nil
	}
	return nonEmpty(dataset.MapMIDI(ctx, t.monitor, items, render))
}

func withProgram(events []music.Event, program uint8) (changes []music.Event) {
	for channel := range uint8(16) {
		changes = append(changes, music.Event{Kind: music.Program, Channel: channel, Number: program})
	}
	return append(changes, events...)
}

// predictNotes returns the predictions for a whole piece, and for the time steps that have one.
func predictNotes(model *emotion.Model, events []music.Event) (static emotion.Prediction, steps []emotion.Prediction) {
	session := model.NewNoteSession(func(p emotion.Prediction) {
		if p.Abstain == "" {
			steps = append(steps, p)
		}
	})
	series, end := noteSeries(events)
	session.Push(series, end, true)
	return session.Predict(), steps
}

func (t *trainer) trainAudio(ctx context.Context, items, validItems, midi []*dataset.Item) error {
	t.monitor.Log(fmt.Sprintf("reading %d recordings", len(items)+len(validItems)))
	recordings, err := t.readRecordings(ctx, items, true)
	var valid, solos [][]audioVersion
	if err == nil && len(validItems) > 0 {
		valid, err = t.readRecordings(ctx, validItems, false)
	}
	if err == nil && t.Render && len(midi) > 0 {
		t.monitor.Log(fmt.Sprintf("rendering the solo pieces among %d MIDI files", len(midi)))
		solos, err = renderSolos(ctx, t, midi, appendVersion)
	}
	if err != nil || len(recordings) == 0 {
		return cmp.Or(err, errors.New("every recording is silent or too short"))
	}
	var sample [][]float32
	for _, versions := range slices.Concat(recordings, solos) {
		for i := range versions[0] {
			sample = append(sample, versions[0][i].Features[:])
		}
	}
	t.model.Audio = newWeights(t.Seed)
	ensemble := network.NewEnsemble(t.model.Audio.Params)
	ensemble.Init(sample)
	_, err = nn.Trainer{
		Name: "sound", Monitor: t.monitor, Seed: t.Seed, Checkpoint: t.Checkpoint, Shards: network.Members,
		NewShard: func(p *nn.Params) nn.Shard { return audioShard(p, recordings, solos) },
		Steps:    max(t.Epochs*len(recordings)/recordingsPerBatch, 1),
		Schedule: nn.Schedule{Peak: 0.002, WarmUp: 0.03, Fall: 0.9}, WeightDecay: 0.5,
	}.Train(ctx, t.model.Audio.Params)
	if err == nil && len(valid) >= minCalibration {
		t.model.Audio.Calibration[network.Dynamic] = calibrateDynamic(ensemble, valid)
	}
	return err
}

func calibrateDynamic(ensemble *network.Ensemble, pieces [][]audioVersion) emotion.Calibration {
	var outcomes []outcome
	for _, versions := range pieces {
		for _, e := range versions[0] {
			outputs := ensemble.Predict(&e.AudioStep)
			outcomes = append(outcomes, outcome{outputs[network.Dynamic], e.targets[network.Dynamic]})
		}
	}
	return calibrate(outcomes, true)
}

// audioShard trains the member of the ensemble that has the shard's number.
func audioShard(p *nn.Params, recordings, solos [][]audioVersion) nn.Shard {
	ensemble := network.NewEnsemble(p)
	var batch audioBatch
	var grad nn.Matrix
	return func(b nn.Batch) (loss, count float64) {
		batch = audioBatch{batch.images[:0], batch.features[:0], batch.targets[:0], batch.lengths[:0]}
		for range recordingsPerBatch {
			batch.addSequence(recordings, recordingGain, 1, b.Rand)
		}
		for i := 0; i < solosPerBatch && len(solos) > 0; i++ {
			batch.addSequence(solos, soloGain, soloWeight, b.Rand)
		}
		net, rows := ensemble.Members[b.Shard], len(batch.targets)
		x := ensemble.Standardiser.Forward(nn.Matrix{Rows: rows, Cols: inputs.AudioFeatures, Data: batch.features})
		loss = batchLoss(&grad, net.Forward(net.Embed(batch.images, x, b.Rand), batch.lengths), batch.targets)
		net.Backward(grad)
		return loss, float64(rows)
	}
}

type audioBatch struct {
	images, features []float32
	targets          []targets
	lengths          []int
}

// addSequence adds a random crop of a piece, at a random gain with the given standard deviation.
// It often splices two pieces, since ratings hardly change within one.
func (b *audioBatch) addSequence(pieces [][]audioVersion, gainDeviation, weight float64, rng *rand.Rand) {
	lengths, before := []int{network.ContextSteps}, len(b.targets)
	if rng.Float64() < spliceShare {
		first := 4 + rng.IntN(network.ContextSteps-8)
		lengths = []int{first, network.ContextSteps - first}
	}
	for _, length := range lengths {
		version := *pick(rng, *pick(rng, pieces))
		length = min(length, len(version))
		gain := float32(gainDeviation * rng.NormFloat64())
		for _, e := range version[rng.IntN(len(version)-length+1):][:length] {
			e.Features[inputs.Level] += gain
			for head := range e.targets {
				e.targets[head].weight, e.targets[head].shift[emotion.Arousal] = weight, arousalPerDecibel*float64(gain)
			}
			b.images, b.features = append(b.images, e.Image[:]...), append(b.features, e.Features[:]...)
			b.targets = append(b.targets, e.targets)
		}
	}
	b.lengths = append(b.lengths, len(b.targets)-before)
}
