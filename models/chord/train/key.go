package train

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	finderWidth         = 32
	finderSteps         = 5000 // or the networks' steps, if those are fewer
	finderShardExamples = 32
	finderValidExamples = 2000
)

// labelsOf returns the chords and keys of some bars, at a second for each beat.
func labelsOf(bars []bar) (l Labels) {
	for _, p := range passagesOf(bars, 0) {
		start, end := float64(p.start), float64(p.start+p.beats)
		l.chords = append(l.chords, segment[music.Chord]{start, end, p.Chord})
		l.keys = append(l.keys, segment[music.Key]{start, end, p.key})
	}
	return l
}

// randomCadence returns a few chords that close on the tonic.
func randomCadence(rng *rand.Rand) []bar {
	minor, tonic := false, pick(rng, "C", "C", "Cmaj7", "C6")
	before, last := pick(rng, "", "F", "Dm", "Dm7", "Am F", "Am Dm", "Am7 Dm7", "Em Am Dm"), pick(rng, "G", "G7", "G7")
	if rng.IntN(3) == 0 {
		minor, tonic = true, pick(rng, "Cm", "Cm", "Cm7")
		before = pick(rng, "", "Fm", "Fm7", "Dm7b5", "Ab", "Bb Ab")
	}
	first := pick(rng, "", tonic)
	if before == "" {
		first = tonic
	}
	return barsOf(strings.Join([]string{first, before, last, tonic}, " "), minor)
}

// drawProgression returns a chord sequence with its main key. It is all or part of a song, of a piece's labels, or of
// a made-up progression. Some lose their sevenths or their thirds, and some get wrong chords, as a recogniser's do.
func (s *split) drawProgression(rng *rand.Rand) (p inputs.Progression, key int) {
	var l Labels
	switch draw := rng.Float64(); {
	case draw < 0.03:
		l = labelsOf(randomCadence(rng))
	case draw < 0.2:
		l = labelsOf(randomBars(rng, nil, pick(rng, 4, 8, 12, 13, 16, 17, 24)))
	case draw < 0.55 || len(s.progressions) == 0:
		l = pick(rng, s.pieces...).Labels
	default:
		l = pick(rng, s.progressions...).labels
	}
	chords := l.chords
	if len(chords) > 0 && rng.IntN(4) == 0 {
		chords = chords[rng.IntN(len(chords)):]
	}
	if len(chords) > 0 && rng.IntN(2) == 0 {
		chords = chords[:min(len(chords), int(augment.LogUniform(rng, 2, 120)))]
	}
	var keys segments[music.Key]
	simplify, errorRate := rng.IntN(20), pick(rng, 0, 0, 0.1)
	for _, c := range chords {
		if key, found := l.keys.at((c.start + c.end) / 2); found {
			keys = append(keys, segment[music.Key]{c.start, c.end, key})
		}
		switch third := c.value.Quality.Third(); {
		case simplify == 0:
			c.value.Quality = music.Power
		case simplify < 3 && third != music.NoChord:
			c.value.Quality = third
		}
		p.Add(c.value, c.end-c.start)
		if rng.Float64() < errorRate {
			wrong := pick(rng, chords...).value
			wrong.Quality = pick(rng, wrong.Quality, pick(rng, noteVocabulary.Qualities...))
			p.Add(wrong, (c.end-c.start)/3)
		}
	}
	if longest, found := keys.longest(); found && !p.Empty() {
		return p, longest.Index()
	}
	return p, nn.Ignore
}

// trainKeyFinder adds a key finder to the parameters.
func trainKeyFinder(ctx context.Context, m monitor.Monitor, all *nn.Params, train, valid *split, o Options) error {
	params := nn.NewParams(o.Seed)
	network.NewKeyFinder(params, finderWidth)
	// lossOf returns the loss over so many examples, and adds to the gradients if learn is set.
	lossOf := func(f *network.KeyFinder, data *split, count int, rng *rand.Rand, learn bool) (loss metrics.Mean) {
		var grad nn.Matrix
		for range count {
			progression, key := data.drawProgression(rng)
			loss.Add(nn.CrossEntropy{}.Loss(&grad, f.Forward(&progression), []int{key}), 1)
			if learn {
				f.Backward(grad)
			}
		}
		return loss
	}
	trainer := nn.Trainer{
		Name: "key", Monitor: m, Steps: min(finderSteps, o.Steps), Seed: o.Seed,
		Schedule: nn.Schedule{Peak: 0.005, WarmUp: 0.03, Fall: 0.7}, WeightDecay: 0.3, Clip: 1,
		NewShard: func(p *nn.Params) nn.Shard {
			finder := network.NewKeyFinder(p, finderWidth)
			return func(batch nn.Batch) (float64, float64) {
				loss := lossOf(finder, train, finderShardExamples, batch.Rand, true)
				return loss.Sum, loss.Weight
			}
		},
		Validate: func() float64 {
			finder := network.NewKeyFinder(params.Share(), finderWidth)
			loss := lossOf(finder, valid, finderValidExamples, rand.New(rand.NewPCG(1, 1)), false)
			return loss.Mean()
		},
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return err
	}
	all.CopyIn(params.All()...)
	return nil
}

// A keyExample is a whole piece with the index of its main key.
type keyExample struct {
	chord.KeyStatistics
	target int
}

// keyExamples runs the model over a split's pieces whose key is labelled. It stops early if ctx is cancelled.
func keyExamples(ctx context.Context, model *chord.Model, data *split) (examples []keyExample) {
	for _, p := range data.pieces {
		if key, found := p.keys.longest(); found && ctx.Err() == nil {
			_, session := transcribe(model, features.MIDI, p.rows(true), false)
			examples = append(examples, keyExample{session.KeyStatistics(), key.Index()})
		}
	}
	return examples
}

// fitKey fits the regression on train, and the ensemble on valid.
func fitKey(ctx context.Context, model *chord.Model, train, valid *split) {
	c := &model.Config.Key
	c.Temperature, c.LocalFinder = 1, 0
	fitKeyWeights(c, keyExamples(ctx, model, train))
	fitKeyMembers(c, c.Members[:], keyExamples(ctx, model, valid))
	c.LocalFinder, c.LocalSeconds = localFinder, localSeconds
}

// The weight of the key finder in the local key, and the time constant of that key.
const localFinder, localSeconds = 1, 1.5

// fitKeyWeights fits the logistic regression by full-batch gradient descent with weight decay.
func fitKeyWeights(c *chord.KeyClassifier, examples []keyExample) {
	const epochs, rate, decay = 500, 0.5, 0.001
	var xs []nn.Matrix
	var targets []int
	for _, e := range examples {
		if x, ok := e.Features(); ok {
			xs, targets = append(xs, x), append(targets, e.target)
		}
	}
	for range epochs {
		before := *c
		for mode := range c.Weights {
			kernel.Affine(c.Weights[mode][:], 1-rate*decay, c.Weights[mode][:], 0)
		}
		for i, x := range xs {
			grad := before.Regression(x)
			nn.Softmax(grad[:], grad[:], 1)
			grad[targets[i]]--
			for key, g := range grad {
				kernel.AddScaled(c.Weights[key/12][:], -rate*g/float32(len(xs)), x.Row(key%12))
			}
		}
	}
}

// fitKeyMembers weights the ensemble's members for the least cross-entropy, which also calibrates it (stacking). A
// Gaussian prior keeps a few pieces that are all right from asking for certainty.
func fitKeyMembers(c *chord.KeyClassifier, members []float32, examples []keyExample) {
	const epochs, rate, priorMean, priorPrecision = 1000, 0.2, 0.4, 20
	logits := make([]chord.KeyLogits, len(examples))
	for i := range examples {
		logits[i] = c.MemberLogits(&examples[i].KeyStatistics)
	}
	step := rate / float32(len(examples)+priorPrecision)
	for range epochs {
		before := [len(c.Members)]float32(members)
		for i, e := range examples {
			grad := logits[i].Sum(before)
			nn.Softmax(grad[:], grad[:], 1)
			grad[e.target]--
			for member := range before {
				members[member] -= step * kernel.Dot(grad[:], logits[i][member][:])
			}
		}
		for member, weight := range before {
			members[member] = max(members[member]-step*priorPrecision*(weight-priorMean), 0)
		}
	}
}
