// Package train trains the region model on coded songs and on tunes, and evaluates it.
package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/coder"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

const (
	hiddenUnits = 384
	shardSize   = 64 // examples; a batch has two shards
	minSteps    = 200
	peakRate    = 0.008
	weightDecay = 0.4
	dropoutRate = 0.45

	coarseLossWeight = 0.5 // of each classification head but the finest
	placeLossWeight  = 2

	innerFolds = 5 // one song in so many is held out to choose settings on
	minSongs   = 4 * innerFolds
)

// subclassColumns divide a label's songs, from coarse to fine. Each one that a table has gets a classification head.
var subclassColumns = []string{"division", "society_id"}

// Options are the settings of [Train].
type Options struct {
	Epochs     int
	Seed       uint64
	Checkpoint string
	Music      *Music // if set, a model for notes is trained too
}

// encodedExample is an [Example] with its targets as numbers.
type encodedExample struct {
	coding  canto.Coding
	classes []int      // the target of each classification head
	place   [3]float32 // and that of the place head
}

// Train returns the weights file of a model for the examples' labels. A first network is trained without a fifth of
// the songs. That inner fold chooses the prototypes' settings, the shares in the ensemble and the temperatures. The
// model that is kept is then trained on all the songs.
func Train(ctx context.Context, m monitor.Monitor, examples []Example, o Options) ([]byte, error) {
	config := &network.Config{Labels: Labels(examples), Hidden: hiddenUnits}
	if len(config.Labels) < 2 || len(examples) < minSongs {
		return nil, fmt.Errorf("training needs at least two labels and %d songs", minSongs)
	}
	if o.Music != nil {
		if _, err := o.Music.labels(config.Labels); err != nil {
			return nil, err
		}
	}
	config.Lines, _ = LearnableLines(examples)
	config.Places = centroids(examples, config.Labels)
	encoded := encodeExamples(config, examples)
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	rng.Shuffle(len(encoded), func(i, j int) { encoded[i], encoded[j] = encoded[j], encoded[i] })

	heldOut := len(encoded) / innerFolds
	if finest := len(config.Heads) - 1; finest > 0 {
		encoded = wholeClassesFirst(encoded, finest, len(config.Heads[finest]), heldOut/2, rng)
	}
	params, err := fit(ctx, &monitor.Silent{}, config, encoded[heldOut:], Options{Epochs: o.Epochs, Seed: o.Seed})
	if err != nil {
		return nil, err
	}
	chosen, settings := *config, (*prototypeSettings)(nil)
	if len(config.Heads) > 1 {
		n := network.New(params.Share(), config)
		if settings, err = choosePrototypes(ctx, n, encoded[heldOut:], encoded[:heldOut]); err != nil {
			return nil, err
		}
		m.Log(fmt.Sprintf("%s: %v", network.Kind, settings))
		if chosen.Prototypes, err = settings.fit(params, *config, encoded[heldOut:]); err != nil {
			return nil, err
		}
	}
	fitTemperatures(network.New(params.Share(), &chosen), encoded[:heldOut], rng)
	m.Log(fmt.Sprintf("%s: temperatures %.2f for %d lines", network.Kind, chosen.Temperatures, network.CalibratedSizes))

	if params, err = fit(ctx, m, config, encoded, o); err != nil {
		return nil, err
	}
	if settings != nil {
		if chosen.Prototypes, err = settings.fit(params, *config, encoded); err != nil {
			return nil, err
		}
	}
	weights, err := encodeWeights(params, &chosen)
	if err != nil || o.Music == nil {
		return weights, err
	}
	coded, err := region.Decode(weights)
	if err != nil {
		return nil, err
	}
	if chosen.Notes, err = trainNotes(ctx, m, params, coded, o.Music, o.Seed); err != nil {
		return nil, err
	}
	return encodeWeights(params, &chosen)
}

// wholeClassesFirst moves random classes of a head to the front, up to a number of songs. So the inner fold has songs
// of societies that training lacks, as well as of those that it knows.
func wholeClassesFirst(examples []encodedExample, head, classes, songs int, rng *rand.Rand) []encodedExample {
	sizes, ranks := make([]int, classes), slices.Repeat([]int{1}, classes)
	for _, example := range examples {
		sizes[example.classes[head]]++
	}
	for _, class := range rng.Perm(classes) {
		if sizes[class] <= songs {
			songs, ranks[class] = songs-sizes[class], 0
		}
	}
	return slices.SortedStableFunc(slices.Values(examples), func(a, b encodedExample) int {
		return ranks[a.classes[head]] - ranks[b.classes[head]]
	})
}

func encodeWeights(params *nn.Params, config *network.Config) ([]byte, error) {
	header := nn.Header{Kind: network.Kind, Features: coder.Features, Half: true, Meta: config}
	if config.Notes != nil {
		header.Features = coder.TuneFeatures
	}
	return nn.Encode(params, header)
}

// LearnableLines returns the lines to train on: those that some song has. A line that equals an earlier one in 97% of
// the songs is returned among the duplicates instead, since a true coding of it would be taken for the other line.
func LearnableLines(examples []Example) (lines, duplicates []canto.Line) {
	for line := range canto.Lines {
		counts := map[canto.States]int{}
		var matches [canto.LineCount + 1]int
		for i := range examples {
			coding := &examples[i].Coding
			counts[coding[line]]++
			for _, other := range lines {
				if coding[other] == coding[line] {
					matches[other]++
				}
			}
		}
		switch {
		case counts[0] == len(examples):
		case len(counts) > 2 && 100*slices.Max(matches[:]) >= 97*len(examples):
			duplicates = append(duplicates, line)
		default:
			lines = append(lines, line)
		}
	}
	return lines, duplicates
}

// encodeExamples numbers the classes of each head, and sets config.Heads to their labels.
func encodeExamples(config *network.Config, examples []Example) []encodedExample {
	encoded := make([]encodedExample, len(examples))
	config.Heads = [][]int{nil}
	for label := range config.Labels {
		config.Heads[0] = append(config.Heads[0], label)
	}
	for i, example := range examples {
		place, _ := example.position()
		label := slices.Index(config.Labels, example.Label)
		encoded[i] = encodedExample{example.Coding.Only(config.Lines), []int{label}, place}
	}
	for _, column := range subclassColumns {
		if !slices.ContainsFunc(examples, func(e Example) bool { return e.Get(column) != "" }) {
			continue
		}
		classes, labels := map[[2]string]int{}, []int{}
		for i, example := range examples {
			name := [2]string{example.Label, example.Get(column)}
			if _, known := classes[name]; !known {
				classes[name], labels = len(labels), append(labels, encoded[i].classes[0])
			}
			encoded[i].classes = append(encoded[i].classes, classes[name])
		}
		config.Heads = append(config.Heads, labels)
	}
	return encoded
}

func fit(
	ctx context.Context, m monitor.Monitor, config *network.Config, examples []encodedExample, o Options,
) (*nn.Params, error) {
	params := nn.NewParams(o.Seed)
	setInputMean(network.New(params, config).InputMean.Value.Data, examples)
	trainer := nn.Trainer{
		Name: network.Kind, Monitor: m, Seed: o.Seed, Checkpoint: o.Checkpoint,
		Steps:    max(o.Epochs*len(examples)/(2*shardSize), minSteps),
		Schedule: nn.Schedule{Peak: peakRate, WarmUp: 0.1, Fall: 0.9}, WeightDecay: weightDecay,
		NewShard: func(p *nn.Params) nn.Shard { return newShard(network.New(p, config), examples) },
	}
	_, err := trainer.Train(ctx, params)
	return params, err
}

// setInputMean averages each line's inputs over the songs that have the line.
func setInputMean(mean []float32, examples []encodedExample) {
	for line := range canto.Lines {
		var counts [canto.HighestState + 1]float32
		var songs float32
		for i := range examples {
			for state := range examples[i].coding[line].All() {
				counts[state]++
			}
			songs += float32(min(examples[i].coding[line], 1))
		}
		for state := range line.States().All() {
			kernel.AddScaled(mean, counts[state]/max(songs, 1), network.StateVectors().Row(line.Index(state)))
		}
	}
}

// newShard trains on a multi-task loss: each classification head's cross-entropy, and the place head's squared error.
func newShard(n *network.Network, examples []encodedExample) nn.Shard {
	n.Dropout.Rate = dropoutRate
	batch, codings := make([]*encodedExample, shardSize), make([]canto.Coding, shardSize)
	targets, places := make([]int, shardSize), nn.NewMatrix(shardSize, 3)
	placeWeights := slices.Repeat([]float32{placeLossWeight}, shardSize)
	var grad nn.Matrix
	return func(b nn.Batch) (loss, count float64) {
		for i := range batch {
			batch[i] = &examples[b.Rand.IntN(len(examples))]
			codings[i] = maskLines(batch[i].coding, b.Rand)
			copy(places.Row(i), batch[i].place[:])
		}
		hidden := n.Embed(codings, b.Rand)
		loss = nn.SquaredLoss(&grad, n.PlaceHead.Forward(hidden), places, placeWeights)
		hiddenGrad := n.PlaceHead.Backward(grad)
		for h, head := range n.Heads {
			for i := range targets {
				targets[i] = batch[i].classes[h]
			}
			weight := float32(coarseLossWeight)
			if h == len(n.Heads)-1 {
				weight = 1
			}
			loss += float64(weight) * nn.CrossEntropy{}.Loss(&grad, head.Forward(hidden), targets)
			kernel.Affine(grad.Data, weight, grad.Data, 0)
			kernel.Add(hiddenGrad.Data, hiddenGrad.Data, head.Backward(grad).Data)
		}
		n.Hidden.Learn(n.Dropout.Backward(hiddenGrad))
		return loss, shardSize
	}
}

// fitTemperatures does temperature scaling for each number of lines, on random subsets of held-out songs' lines.
func fitTemperatures(n *network.Network, heldOut []encodedExample, rng *rand.Rand) {
	const draws = 3
	const minTemperature = 0.5 // a few songs that are all classified rightly would drive it to 0
	for i, size := range network.CalibratedSizes {
		var logits []float32
		var labels []int
		for _, example := range slices.Repeat(heldOut, draws) {
			logits = append(logits, n.Logits(sampleLines(example.coding, size, rng))...)
			labels = append(labels, example.classes[0])
		}
		fitted := nn.FitTemperature(nn.Vector(logits).Reshape(len(labels), len(n.Config.Labels)), labels, nil)
		n.Config.Temperatures[i] = max(fitted, minTemperature)
	}
}
