// Package train fits the emotion model ([Train]), scores it ([Evaluate]) and tests its robustness ([Checker]).
package train

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/render"
)

// Options are the settings of [Train].
type Options struct {
	Seed       uint64
	Checkpoint string          // of the ensemble for audio; the network for notes takes seconds
	Epochs     int             // passes over the recordings
	Render     bool            // also train the ensemble on the solo MIDI files,
	Synth      render.Synth    // rendered with this
	Medium     features.Medium // if set, the other medium keeps its bundled weights
}

type trainer struct {
	Options
	monitor monitor.Monitor
	data    *Data
	model   *emotion.Model
}

// Train fits a model on the train split, and calibrates it on the valid split if there is one.
// For a medium that the data lack, it keeps the bundled weights.
func Train(ctx context.Context, m monitor.Monitor, data *Data, o Options) (*emotion.Model, error) {
	items, err := data.Set.Split(dataset.Train)
	if err != nil {
		return nil, err
	}
	valid, _ := data.Set.Split(dataset.Valid)
	midi, recordings := ByMedium(items)
	validMIDI, validRecordings := ByMedium(valid)
	notes, audio := len(midi) > 0 && o.Medium != features.Audio, len(recordings) > 0 && o.Medium != features.MIDI
	t := &trainer{o, m, data, &emotion.Model{}}
	switch {
	case !notes && !audio:
		return nil, fmt.Errorf("%s has no %s files to train on", data.Set.Path, o.Medium)
	case !notes || !audio:
		m.Log("training on only one of MIDI and audio, and keeping the bundled network for the other")
		t.model, err = emotion.Load("")
	}
	if err == nil && audio && t.Render && len(midi) > 0 {
		err = t.Synth.Check()
	}
	if err == nil && notes {
		err = t.trainNotes(ctx, midi, validMIDI)
	}
	if err == nil && audio {
		err = t.trainAudio(ctx, recordings, validRecordings, midi)
	}
	if err == nil && audio {
		err = t.trainClips(ctx, recordings, validRecordings, midi)
	}
	return t.model, err
}

// randFor returns random numbers that depend only on the seed and an item, so that items can be read in parallel.
func (t *trainer) randFor(item *dataset.Item) *rand.Rand {
	hash := fnv.New64()
	hash.Write([]byte(item.Group() + "/" + item.Path))
	return rand.New(rand.NewPCG(t.Seed, hash.Sum64()))
}

func pick[T any](rng *rand.Rand, from []T) *T { return &from[rng.IntN(len(from))] }

// target is the label for one head. A row of outputs has one for each.
type target struct {
	mood      emotion.Mood
	signsOnly bool
	shift     emotion.Mood // how far augmentation should move the output from the rating
	weight    float64
}

type targets = [network.Heads]target

// loss is the squared error. For signs alone, it is the logistic loss and a little squared error from the prototype.
func (t *target) loss(grad, out []float32) (loss float64) {
	const logisticWeight, squaredWeight = 0.1, 0.05
	for axis, want := range t.mood {
		y := float64(out[axis]) - t.shift[axis]
		value, slope := (y-want)*(y-want), 2*(y-want)
		if t.signsOnly {
			sign := math.Copysign(1/temperature, want)
			p := 1 / (1 + math.Exp(-sign*y))
			value = squaredWeight*value - logisticWeight*math.Log(p)
			slope = squaredWeight*slope - logisticWeight*sign*(1-p)
		}
		loss, grad[axis] = loss+t.weight*value, float32(t.weight*slope)
	}
	return loss
}

// batchLoss sums the loss of each row and head, and makes grad its gradient.
func batchLoss(grad *nn.Matrix, out nn.Matrix, rows []targets) (loss float64) {
	grad.Resize(out.Rows, out.Cols)
	for i := range rows {
		for head := range network.Heads {
			loss += rows[i][head].loss(grad.Row(i)[2*head:], out.Row(i)[2*head:])
		}
	}
	return loss
}

const (
	temperature    = 0.15 // of the logits of the signs, in training
	minCalibration = 30   // the fewest pieces that a calibration is fitted on
)

var uncalibrated = emotion.Calibration{Scale: emotion.Mood{1, 1}, Temperature: emotion.Mood{temperature, temperature}}

func newWeights(seed uint64) emotion.Weights {
	heads := [...]emotion.Calibration{uncalibrated, uncalibrated}
	return emotion.Weights{Params: nn.NewParams(seed), Calibration: heads}
}

// outcome is a head's output beside its target.
type outcome struct {
	output emotion.Mood
	target
}

// calibrate fits each axis's temperature. With matchMoments, it first gives the outputs the mean and standard
// deviation of the ratings, since least squares draws them towards the middle.
func calibrate(outcomes []outcome, matchMoments bool) emotion.Calibration {
	c := uncalibrated
	for axis := range emotion.Axes {
		var outputs, ratings []float64
		for _, o := range outcomes {
			if !o.signsOnly {
				outputs, ratings = append(outputs, o.output[axis]), append(ratings, o.mood[axis])
			}
		}
		if matchMoments && len(outputs) > minCalibration {
			c.Scale[axis] = min(stat.StdDev(ratings, nil)/(stat.StdDev(outputs, nil)+1e-6), 2)
			c.Shift[axis] = stat.Mean(ratings, nil) - c.Scale[axis]*stat.Mean(outputs, nil)
		}
		logits, signs := nn.NewMatrix(len(outcomes), 2), make([]int, len(outcomes))
		for i, o := range outcomes {
			logits.Row(i)[0] = float32(c.Apply(0, o.output).Mood[axis] / temperature)
			if o.mood[axis] < 0 {
				signs[i] = 1
			}
		}
		c.Temperature[axis] *= float64(nn.FitTemperature(logits, signs, nil))
	}
	return c
}
