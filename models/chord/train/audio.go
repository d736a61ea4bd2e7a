package train

import (
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/render"
)

var (
	audioShape = network.Shape{
		Width: 64, Reverse: []bool{false, true, false, false}, Qualities: noteShape.Qualities,
		StepHeads: true, NoChordHead: true, HarmonicUnits: 32,
	}
	audioVocabulary = audioShape.Vocabulary()
)

// AudioOptions are the settings of [Audio].
type AudioOptions struct {
	Options
	SoundFonts render.SoundFonts
	Renderings int // of train; valid gets an eighth as many
}

// Audio fits the network for audio to renderings of the labelled MIDI files, and to the labelled recordings. It
// returns a weights file that has the rest from the model From, or else from the bundled one.
func Audio(ctx context.Context, m monitor.Monitor, data Data, o AudioOptions) ([]byte, error) {
	const changedCopies = 3
	if err := o.SoundFonts.Check(); err != nil {
		return nil, err
	}
	train, err := readClips(ctx, m, data, dataset.Train, o.SoundFonts, o.Renderings, changedCopies, o.Seed)
	if err != nil {
		return nil, err
	}
	valid, err := readClips(ctx, m, data, dataset.Valid, o.SoundFonts, o.Renderings/8+1, 0, o.Seed+1)
	if err != nil {
		return nil, err
	}
	model, err := trainAudioNetwork(ctx, m, train, valid, o.Options)
	if err != nil {
		return nil, err
	}
	fitAudioDecoder(ctx, model, valid)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return model.Encode()
}

func readClips(
	ctx context.Context, m monitor.Monitor, data Data, name string, fonts render.SoundFonts, renderings, copies int,
	seed uint64,
) (*clipSet, error) {
	pieces, err := readSplit(ctx, m, data, name)
	if err != nil {
		return nil, err
	}
	recorded, err := readRecordings(ctx, m, data, name, copies, seed)
	if err != nil {
		return nil, err
	}
	rendered, err := pieces.renderClips(ctx, m, fonts, renderings, seed)
	return newClipSet(slices.Concat(recorded, rendered, steadyNoises(renderings/20, seed))), err
}

func trainAudioNetwork(
	ctx context.Context, m monitor.Monitor, train, valid *clipSet, o Options,
) (*chord.Model, error) {
	base, err := o.base()
	if err != nil {
		return nil, err
	}
	params := nn.NewParams(o.Seed)
	newObjective(params, features.Audio, audioShape).network.Initialise()
	trainer := nn.Trainer{
		Name: "audio", Monitor: m, Steps: o.Steps, Shards: shards, Seed: o.Seed, Checkpoint: o.Checkpoint,
		Schedule: nn.Schedule{Peak: 0.005, WarmUp: 0.03, Fall: 0.7}, WeightDecay: 0.05, Clip: 1,
		Optimiser: nn.AdamW{Beta2: 0.99},
		NewShard: func(p *nn.Params) nn.Shard {
			return newObjective(p, features.Audio, audioShape).shard(train.examples)
		},
		Validate: newObjective(params.Share(), features.Audio, audioShape).
			validation(valid.examples, min(2*validExcerpts, o.Steps)),
	}
	if _, err := trainer.Train(ctx, params); err != nil {
		return nil, err
	}
	config := base.Config
	config.Notes = new(config.ShapeOf(features.MIDI))
	config.Shape, config.Spectrum, config.AudioDecoder = audioShape, features.Semitones2, startAudioDecoder
	carryOver(params, base.Params(), func(name string) bool { return !isForAudio(name) })
	return chord.New(params, config), nil
}

var startAudioDecoder = chord.DecoderSettings{
	ChordPenalty: 0.3, BassPenalty: 0.3, ChordMargin: 0.5, BassMargin: 0.6, PenaltyDiscount: 0.5, MarginDiscount: 0.5,
	NoChordFloor: 0.1, NoChordReward: 1.2, LiveNoChordReward: 2,
	RootBonus: 0.3, Inversions: true, OtherNames: true,
}

// fitAudioDecoder chooses the decoder's settings by coordinate ascent, and weights the members of the main key.
func fitAudioDecoder(ctx context.Context, model *chord.Model, valid *clipSet) {
	d := &model.Config.AudioDecoder
	ascend(ctx, func() float64 { return audioScore(model, valid, false) }, setting{&d.NoChordReward, 0.4, 5},
		setting{&d.ChordPenalty, 0.1, 2}, setting{&d.PenaltyDiscount, 0.2, 1}, setting{&d.RootBonus, 0.15, 1})
	ascend(ctx, func() float64 { return audioScore(model, valid, true) }, setting{&d.LiveNoChordReward, 0.5, 8},
		setting{&d.ChordMargin, 0.15, 2}, setting{&d.MarginDiscount, 0.2, 0.9}, setting{&d.BassMargin, 0.1, 0.95})
	if !model.HasKeyFinder() {
		return
	}
	key := &model.Config.Key
	key.AudioMembers = [...]float32{0, 1, 1, 0} // so that the sessions run the key finder
	var examples []keyExample
	for _, c := range slices.Concat(valid.clips[:]...) {
		_, session := transcribe(model, features.Audio, chord.Rows{c.spectra}, false)
		_, heard := session.MainKey()
		if label, found := c.keys.longest(); found && heard {
			examples = append(examples, keyExample{session.KeyStatistics(), label.Index()})
		}
	}
	fitKeyMembers(key, key.AudioMembers[:], examples)
}

// audioScore sums over the kinds of clip, by their shares: the accuracies less the cost of the names, or for a kind
// with no chords, minus the share of the clips with a false one. Labels of triads alone say nothing of the rest.
func audioScore(model *chord.Model, valid *clipSet, live bool) (sum float64) {
	for kind, clips := range valid.clips {
		var s Score
		for _, c := range clips {
			predicted, _ := transcribe(model, features.Audio, chord.Rows{c.spectra}, live)
			score := c.between(0, c.seconds()).scoreChords(predicted.chords)
			if c.triadsOnly {
				score.Quality, score.Bass, score.Changes = metrics.Mean{}, metrics.Mean{}, metrics.Mean{}
			}
			s.merge(score)
		}
		var accuracy metrics.Mean
		for _, part := range [...]metrics.Mean{s.Root, s.MajorMinor, s.Quality, s.Bass} {
			accuracy.Merge(part)
		}
		switch {
		case s.Changes.Weight > 0:
			sum += kindShares[kind] * (accuracy.Mean() - s.nameCost(live))
		case accuracy.Weight > 0:
			sum += kindShares[kind] * accuracy.Mean()
		case s.FalsePieces.Weight > 0:
			sum -= kindShares[kind] * s.FalsePieces.Mean()
		}
	}
	return sum
}
