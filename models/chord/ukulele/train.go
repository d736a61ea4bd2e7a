package ukulele

import (
	"context"
	"hash/crc32"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn"
)

const shardSize = 64

// Split says what training did with a fingering in standard tuning: "train",
// "valid" or "test", 80 to 10 to 10 by a hash. Frets an octave apart go together.
func Split(f Fingering) string {
	switch crc32.ChecksumIEEE([]byte(Fingering(Standard.pattern(f)).String())) % 10 {
	case 0:
		return "test"
	case 1:
		return "valid"
	}
	return "train"
}

// Patterns returns a split's part of all that the network can be shown:
// each string muted, or at a fret from 0 to 11.
func Patterns(split string) (all []Fingering) {
	for i := range stringInputs * stringInputs * stringInputs * stringInputs {
		var f Fingering
		for s := range f {
			f[s], i = i%stringInputs+Muted, i/stringInputs
		}
		if Split(f) == split {
			all = append(all, f)
		}
	}
	return all
}

func bestName(names []Name) music.Chord {
	if len(names) == 0 {
		return music.Chord{}
	}
	return names[0].Chord
}

func labelled(split string) (fingerings []Fingering, labels []int) {
	fingerings = Patterns(split)
	for _, f := range fingerings {
		labels = append(labels, classOf(bestName(Standard.Lookup(f))))
	}
	return fingerings, labels
}

// Train teaches a network Lookup's first name for each pattern of the training
// split, and returns its weights file. It needs no data.
func Train(ctx context.Context, seed uint64, steps int) ([]byte, error) {
	params := nn.NewParams(seed)
	net := newLayers(params)
	valid, validLabels := labelled("valid")
	var validInputs nn.Bags
	for _, f := range valid {
		pattern(f).addTo(&validInputs)
	}
	var unused nn.Matrix
	trainer := nn.Trainer{
		Name: weightsKind, NewShard: shardsOf(labelled("train")), Steps: steps, Seed: seed,
		Schedule: nn.Schedule{Peak: 0.006, WarmUp: 0.02, Fall: 0.7}, WeightDecay: 0.1,
		Validate: func() float64 {
			return nn.CrossEntropy{}.Loss(&unused, net.forward(&validInputs), validLabels) / float64(len(valid))
		},
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, err
	}
	meta := networkMeta{Temperature: nn.FitTemperature(net.forward(&validInputs), validLabels, nil)}
	return nn.Encode(params, nn.Header{Kind: weightsKind, Half: true, Meta: meta})
}

func shardsOf(fingerings []Fingering, labels []int) func(*nn.Params) nn.Shard {
	return func(p *nn.Params) nn.Shard {
		net, wanted := newLayers(p), make([]int, shardSize)
		var inputs nn.Bags
		var grad nn.Matrix
		return func(b nn.Batch) (loss, count float64) {
			inputs.Reset()
			for i := range wanted {
				drawn := b.Rand.IntN(len(fingerings))
				pattern(fingerings[drawn]).addTo(&inputs)
				wanted[i] = labels[drawn]
			}
			loss = nn.CrossEntropy{}.Loss(&grad, net.forward(&inputs), wanted)
			net.frets.Learn(net.hidden.Backward(net.out.Backward(grad)))
			return loss, shardSize
		}
	}
}

// Agreement is how often a network says what theory says.
type Agreement struct {
	Any   metrics.Tally // its answer is one of Lookup's
	First metrics.Tally // its answer is Lookup's first
	Third metrics.Tally // major or minor, where the first name has a third
}

// Agreement scores fingerings in standard tuning.
func (n *Network) Agreement(fingerings []Fingering) (a Agreement) {
	judge := n.NewJudge(Standard)
	for _, f := range fingerings {
		names, verdict := Standard.Lookup(f), judge.Verdict(f)
		a.Any.Count(verdict.AgreesWith(names), 1)
		a.First.Count(verdict.Chord == bestName(names), 1)
		if third := bestName(names).Quality.Third(); third != music.NoChord {
			a.Third.Count(verdict.Third() == third, 1)
		}
	}
	return a
}
