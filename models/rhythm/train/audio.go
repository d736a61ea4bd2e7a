package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/internal/parallel"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// AudioOptions are the settings of [Audio].
type AudioOptions struct {
	Options
	From       *rhythm.Model // its network for MIDI is kept, and is where training starts
	SoundFonts render.SoundFonts
	Renderings int // of train; valid gets a tenth as many
}

// The shares of the training that each kind of sound gets.
const renderedShare, recordedShare, noBeatShare = 0.74, 0.22, 0.04

// Audio renders passages of the pieces, fits a network and a decoder to those and the recordings, and returns the
// weights file.
func Audio(
	ctx context.Context, m monitor.Monitor, pieces []*Piece, recordings []*Recording, o AudioOptions,
) ([]byte, error) {
	if len(pieces) > 0 {
		if err := o.SoundFonts.Check(); err != nil {
			return nil, err
		}
	}
	pieces = withoutHeldOutWorks(pieces)
	train, err := o.sounds(ctx, m, pieces, recordings, dataset.Train, o.Renderings, 0)
	if err != nil {
		return nil, err
	}
	valid, err := o.sounds(ctx, m, pieces, recordings, dataset.Valid, (o.Renderings+9)/10, 0.4)
	if err != nil {
		return nil, err
	}
	base, meta := o.From.MIDI()
	shape := meta.Shape
	shape.Audio = true
	params := nn.NewParams(o.Seed)
	network.New(params, shape)
	inherit(params, base)
	if params, err = o.trainNetwork(ctx, m, params, shape, train, valid); err != nil {
		return nil, err
	}
	if params, err = o.fineTune(ctx, m, params, shape, pieces, recordings, valid); err != nil {
		return nil, err
	}
	// There is less sound than MIDI, so the network knows the split train too well to fit the decoder on.
	f := o.newFitter(m, params, shape, valid, valid)
	meta.Audio = &rhythm.Metadata{Shape: shape}
	if meta.Audio.Decoder, err = f.fitModes(ctx); err != nil {
		return nil, err
	}
	return nn.Encode(join(base, params), nn.Header{
		Kind: rhythm.Kind, Features: append([]features.ID{features.Events}, inputs.AudioFeatures...), Half: true,
		Meta: meta,
	})
}

// fineTune trains a network further, mostly on one player's accompaniments. It returns the mean of the weights before
// and after, which forgets less of other music.
func (o AudioOptions) fineTune(
	ctx context.Context, m monitor.Monitor, params *nn.Params, shape network.Shape,
	pieces []*Piece, recordings []*Recording, valid *sampler,
) (*nn.Params, error) {
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(p *Piece) bool {
		return !p.listed || p.performed() || p.Item.Split != dataset.Train
	})
	if len(pieces) == 0 {
		return params, nil
	}
	o.Seed, o.Steps, o.Checkpoint = o.Seed+1, (o.Steps+4)/5, ""
	train, err := o.sounds(ctx, m, pieces, recordings, dataset.Train, (o.Renderings+3)/4, 0.75)
	if err != nil {
		return nil, err
	}
	tuned, err := o.trainNetwork(ctx, m, join(nn.NewParams(0), params), shape, train, valid)
	if err != nil {
		return nil, err
	}
	for i, p := range tuned.All() {
		kernel.Blend(p.Value.Data, 0.5, 0.5, params.All()[i].Value.Data)
	}
	return halfPrecision(tuned)
}

// sounds returns a sampler of all the sound of a split.
func (o AudioOptions) sounds(
	ctx context.Context, m monitor.Monitor, pieces []*Piece, recordings []*Recording,
	split string, passages int, alone float64,
) (*sampler, error) {
	recordings = slices.DeleteFunc(slices.Clone(recordings), func(r *Recording) bool { return r.item.Split != split })
	rd := renderer{fonts: o.SoundFonts, pieces: newSampler(pieces, split, (*Piece).renderShare), alone: alone}
	for _, r := range recordings {
		if len(r.beats) == 0 {
			rd.interference = append(rd.interference, r.samples)
		}
	}
	if len(rd.pieces.pieces) == 0 {
		passages = 0
	}
	stream := uint64(split[0]) // each split has random numbers of its own
	rendered, err := makeAll(ctx, m, "renderings", passages, o.Seed, stream<<32,
		func(_ int, rng *rand.Rand) ([]*Piece, error) { return rd.render(ctx, rng) })
	if err != nil {
		return nil, err
	}
	recorded, err := makeAll(ctx, m, "recordings", len(recordings), o.Seed, stream<<33,
		func(i int, rng *rand.Rand) ([]*Piece, error) { return recordings[i].variants(rng), nil })
	if err != nil {
		return nil, err
	}
	var withBeats, without []*Piece
	for _, p := range recorded {
		if p.free {
			without = append(without, p)
		} else {
			withBeats = append(withBeats, p)
		}
	}
	if len(withBeats) == 0 && !slices.ContainsFunc(rendered, func(p *Piece) bool { return !p.free }) {
		return nil, ErrNoPieces
	}
	s := &sampler{}
	s.add(rendered, renderedShare)
	s.add(withBeats, recordedShare)
	s.add(without, noBeatShare)
	m.Log(fmt.Sprintf("rhythm: %s has %d rendered sounds, %d recorded ones and %d with no beat",
		split, len(rendered), len(withBeats), len(without)))
	return s, nil
}

// makeAll runs numbered jobs on all cores, each with random numbers of its own, and joins their pieces in order.
func makeAll(
	ctx context.Context, m monitor.Monitor, unit string, jobs int, seed, stream uint64,
	job func(number int, rng *rand.Rand) ([]*Piece, error),
) ([]*Piece, error) {
	made := make([][]*Piece, jobs)
	err := parallel.Each(ctx, m, unit, jobs, func(i int) (err error) {
		made[i], err = job(i, rand.New(rand.NewPCG(seed, stream+uint64(i))))
		return err
	})
	if err != nil {
		return nil, err
	}
	tooShort := func(p *Piece) bool { return len(p.notes) < rhythm.FewestOnsets }
	return slices.DeleteFunc(slices.Concat(made...), tooShort), nil
}

// add gives some sounds a share of the draws. Each counts for the square root of its number of onsets.
func (s *sampler) add(pieces []*Piece, share float64) {
	var sum, total float64
	for _, p := range pieces {
		sum += math.Sqrt(float64(len(p.notes)))
	}
	if n := len(s.cumulative); n > 0 {
		total = s.cumulative[n-1]
	}
	for _, p := range pieces {
		total += share * math.Sqrt(float64(len(p.notes))) / sum
		s.pieces, s.cumulative = append(s.pieces, p), append(s.cumulative, total)
	}
}

// inherit starts a network for audio from that for MIDI: all but the weights on the inputs that MIDI lacks.
func inherit(audio, midi *nn.Params) {
	for _, from := range midi.All() {
		for _, to := range audio.All() {
			if to.Name != network.AudioPrefix+from.Name {
				continue
			}
			rows := from.Value.Rows
			switch from.Name {
			case "embedding.w":
				rows = inputs.SharedCausal
			case "mixer.w":
				rows += inputs.SharedAhead - inputs.AheadSize
			}
			copy(to.Value.Data, from.Value.Slice(0, rows).Data)
		}
	}
}

// join returns a model's weights for MIDI with new ones for audio.
func join(base, audio *nn.Params) *nn.Params {
	kept := slices.DeleteFunc(slices.Clone(base.All()), func(p *nn.Param) bool {
		return strings.HasPrefix(p.Name, network.AudioPrefix)
	})
	joined := nn.NewParams(0)
	joined.CopyIn(append(kept, audio.All()...)...)
	return joined
}
