package region

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

const (
	hiddenUnits = 768
	shardSongs  = 64 // a step has two shards
	leastSteps  = 200
	peakRate    = 0.008
	weightDecay = 0.4
	dropoutRate = 0.55
	coarseLoss  = 0.5 // the weight of each level but the finest
	placeLoss   = 2   // and that of the society's place

	// The shares of examples that show only the lines of notes, and only a few lines.
	// The rest hide a random share of their lines, up to mostHidden.
	noteExamples, sparseExamples = 0.25, 0.08
	mostHidden                   = 0.5

	calibrationFolds = 5 // one song in so many is held out to fit the temperatures
	leastSongs       = 4 * calibrationFolds
)

// finerColumns group the songs within a label, from coarse to fine. Those that a table lacks are left out.
var finerColumns = []string{"division", "society_id"}

// Training says how to train.
type Training struct {
	Name       string // starts each line of progress; none is printed without it
	Epochs     int
	Seed       uint64
	Checkpoint string
}

// lesson is a song, its group at each level, and its society's position.
type lesson struct {
	coding canto.Coding
	groups []int
	place  [3]float32
}

// Train returns the weights file of a model for the examples' labels. It fits the temperatures with a
// first network that has not seen a fifth of the songs, then trains the one that it keeps on them all.
func Train(ctx context.Context, examples []Example, t Training) ([]byte, error) {
	d := &design{Labels: Labels(examples), Hidden: hiddenUnits}
	if len(d.Labels) < 2 || len(examples) < leastSongs {
		return nil, errors.New("training needs at least two labels and " + strconv.Itoa(leastSongs) + " songs")
	}
	d.Lines, _ = LearnableLines(examples)
	d.Places = places(examples, d.Labels)
	lessons := d.lessons(examples)
	random := rand.New(rand.NewPCG(t.Seed, 0))
	random.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })

	heldOut := len(lessons) / calibrationFolds
	params, err := d.fit(ctx, lessons[heldOut:], Training{Epochs: t.Epochs, Seed: t.Seed})
	if err != nil {
		return nil, err
	}
	newNetwork(params.Share(), d).calibrate(lessons[:heldOut], random)
	if t.Name != "" {
		command.Say("%s: temperatures %.2f for %d lines", t.Name, d.Temperatures, calibratedSizes)
	}
	if params, err = d.fit(ctx, lessons, t); err != nil {
		return nil, err
	}
	return nn.Encode(params, nn.Header{Kind: kind, Half: true, Meta: d})
}

// LearnableLines returns the lines that some song has, less those that only copy an earlier
// line, which it lists too. A true coding of such a line would be taken for the other.
func LearnableLines(examples []Example) (lines, copies []canto.Line) {
	for line := range canto.Lines {
		counts := map[canto.States]int{}
		var same [canto.LineCount + 1]int
		for i := range examples {
			coding := &examples[i].Coding
			counts[coding[line]]++
			for _, other := range lines {
				if coding[other] == coding[line] {
					same[other]++
				}
			}
		}
		switch {
		case counts[0] == len(examples):
		case len(counts) > 2 && 100*slices.Max(same[:]) >= 97*len(examples):
			copies = append(copies, line)
		default:
			lines = append(lines, line)
		}
	}
	return lines, copies
}

// lessons numbers the groups of each level, and notes their labels in the design.
func (d *design) lessons(examples []Example) []lesson {
	lessons := make([]lesson, len(examples))
	d.Levels = [][]int{nil}
	for label := range d.Labels {
		d.Levels[0] = append(d.Levels[0], label)
	}
	for i, example := range examples {
		place, _ := example.position()
		lessons[i] = lesson{example.Coding.Only(d.Lines), []int{slices.Index(d.Labels, example.Label)}, place}
	}
	for _, column := range finerColumns {
		if !slices.ContainsFunc(examples, func(e Example) bool { return e.Get(column) != "" }) {
			continue
		}
		numbers, labels := map[[2]string]int{}, []int{}
		for i, example := range examples {
			group := [2]string{example.Label, example.Get(column)}
			if _, known := numbers[group]; !known {
				numbers[group], labels = len(labels), append(labels, lessons[i].groups[0])
			}
			lessons[i].groups = append(lessons[i].groups, numbers[group])
		}
		d.Levels = append(d.Levels, labels)
	}
	return lessons
}

func (d *design) fit(ctx context.Context, lessons []lesson, t Training) (*nn.Params, error) {
	params := nn.NewParams(t.Seed)
	setUsual(newNetwork(params, d).usual.Value.Data, lessons)
	trainer := nn.Trainer{
		Name: t.Name, Seed: t.Seed, Checkpoint: t.Checkpoint,
		Steps:    max(t.Epochs*len(lessons)/(2*shardSongs), leastSteps),
		Schedule: nn.Schedule{Peak: peakRate, WarmUp: 0.1, Fall: 0.9}, WeightDecay: weightDecay,
		NewShard: func(p *nn.Params) nn.Shard { return newNetwork(p, d).shard(lessons) },
	}
	_, err := trainer.Train(ctx, params)
	return params, err
}

// setUsual sets each line's inputs to their mean over the songs that have the line.
func setUsual(usual []float32, lessons []lesson) {
	for line := range canto.Lines {
		var counts [canto.HighestState + 1]float32
		var songs float32
		for i := range lessons {
			for state := range lessons[i].coding[line].All() {
				counts[state]++
			}
			songs += float32(min(lessons[i].coding[line], 1))
		}
		for state := range line.States().All() {
			kernel.AddScaled(usual, counts[state]/max(songs, 1), spread().Row(line.Index(state)))
		}
	}
}

func (n *network) shard(lessons []lesson) nn.Shard {
	n.dropout.Rate = dropoutRate
	codings, drawn, groups := make([]canto.Coding, shardSongs), make([]*lesson, shardSongs), make([]int, shardSongs)
	points, placeWeights := nn.NewMatrix(shardSongs, 3), slices.Repeat([]float32{placeLoss}, shardSongs)
	var grad nn.Matrix
	return func(b nn.Batch) (loss, count float64) {
		for i := range codings {
			drawn[i] = &lessons[b.Rand.IntN(len(lessons))]
			codings[i] = hideSome(drawn[i].coding, b.Rand)
			copy(points.Row(i), drawn[i].place[:])
		}
		hidden := n.activate(codings, b.Rand)
		loss = nn.SquaredLoss(&grad, n.place.Forward(hidden), points, placeWeights)
		total := n.place.Backward(grad)
		for level, layer := range n.levels {
			for i := range groups {
				groups[i] = drawn[i].groups[level]
			}
			weight := float32(coarseLoss)
			if level == len(n.levels)-1 {
				weight = 1
			}
			loss += float64(weight) * nn.CrossEntropy{}.Loss(&grad, layer.Forward(hidden), groups)
			kernel.Affine(grad.Data, weight, grad.Data, 0)
			kernel.Add(total.Data, total.Data, layer.Backward(grad).Data)
		}
		n.hidden.Learn(n.dropout.Backward(total))
		return loss, shardSongs
	}
}

// hideSome leaves lines uncoded at random, so that the network learns to answer for any subset.
func hideSome(coding canto.Coding, random *rand.Rand) canto.Coding {
	share := mostHidden * random.Float64()
	switch draw := random.Float64(); {
	case draw < sparseExamples:
		return Sample(coding, 1+random.IntN(12), random)
	case draw < sparseExamples+noteExamples:
		coding, share = coding.Only(canto.NoteLines), share/2
	}
	for line := range coding {
		if random.Float64() < share {
			coding[line] = 0
		}
	}
	return coding
}

// Sample keeps at most so many of the coded lines, drawn at random.
func Sample(coding canto.Coding, count int, random *rand.Rand) canto.Coding {
	lines := coding.Lines()
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return coding.Only(lines[:min(count, len(lines))])
}

// calibrate fits the temperatures on songs that the network has not seen, each with several draws of lines.
func (n *network) calibrate(lessons []lesson, random *rand.Rand) {
	const draws = 3
	for i, size := range calibratedSizes {
		var logits nn.Matrix
		var labels []int
		for _, l := range slices.Repeat(lessons, draws) {
			logits.Data = append(logits.Data, n.logits([]canto.Coding{Sample(l.coding, size, random)}).Data...)
			labels = append(labels, l.groups[0])
		}
		// A few songs that are all answered rightly would call for certainty.
		n.Temperatures[i] = max(nn.FitTemperature(nn.Vector(logits.Data).Reshape(len(labels), len(n.Labels)), labels, nil), 0.5)
	}
}
