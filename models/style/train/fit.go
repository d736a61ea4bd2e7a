package train

import (
	"context"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/network"
)

// fit trains both classifiers on the pieces. The monitor, which may be nil, follows the window network.
func fit(ctx context.Context, m monitor.Monitor, c *style.Config, pieces []*Piece, o Options) (*style.Model, error) {
	s := newSampler(c, pieces)
	// Each classifier has its own parameters, so that the optimiser spends no time on the other's.
	_, histogramParams, err := s.fitHistogram(ctx, o.Seed)
	if err != nil {
		return nil, err
	}
	windowParams := nn.NewParams(o.Seed)
	network.NewWindow(windowParams, c.Vocabulary(), c.Width, c.LogitCount())
	_, err = nn.Trainer{
		Name: "style", Monitor: m, Every: (o.Steps + 4) / 5, Checkpoint: o.Checkpoint,
		NewShard: func(p *nn.Params) nn.Shard { return s.windowShard(p, o.Seed) }, Steps: o.Steps, Seed: o.Seed,
		Schedule: nn.Schedule{Peak: 0.006, WarmUp: 0.05, Fall: 0.95}, WeightDecay: windowSettingsFor(c).weightDecay,
	}.Train(ctx, windowParams)
	if err != nil {
		return nil, err
	}
	params := nn.NewParams(o.Seed)
	params.CopyIn(append(windowParams.All(), histogramParams.All()...)...)
	return style.New(*c, params)
}

const shardWindows = 32

// windowSettings are the hyperparameters of the window network.
type windowSettings struct {
	weightDecay   float64
	excerptNotes  int
	freshExcerpts int     // for each step and shard
	coldStartRate float64 // the share of windows that start with their excerpt, when the tokenizer has no context
}

// windowSettingsFor returns those that were chosen for the genres, for the periods beside them, or for other labels.
func windowSettingsFor(c *style.Config) windowSettings {
	switch {
	case c.IsGenreModel():
		return windowSettings{0.15, 256, 5, 0.35}
	case c.Arrangement:
		return windowSettings{0.15, 96, 8, 0.5}
	}
	return windowSettings{0.5, 256, 5, 0.35}
}

// An excerptCache holds the tokenized excerpts that a shard cuts its windows from. Each step replaces the oldest.
// An excerpt depends on its number alone, so training can resume.
type excerptCache [1024]struct {
	sequence
	number, piece int
}

func (c *excerptCache) draw(s *sampler, b nn.Batch, seed uint64) (excerpt *sequence, piece int) {
	settings := windowSettingsFor(s.Config)
	number := 1 + b.Step*settings.freshExcerpts + b.Rand.IntN(len(c))
	slot := &c[number%len(c)]
	if slot.number != number {
		rng := rand.New(rand.NewPCG(^seed, uint64(number*b.Shards+b.Shard)*0x9e3779b97f4a7c15))
		slot.number, slot.piece = number, s.draw(rng)
		slot.tokenize(s.pieces[slot.piece].excerpt(settings.excerptNotes, s.Expression, rng), s.Config)
	}
	return &slot.sequence, slot.piece
}

func (s *sampler) windowShard(p *nn.Params, seed uint64) nn.Shard {
	net := network.NewWindow(p, s.Vocabulary(), s.Width, s.LogitCount())
	batch := windowBatch{net: net, sum: make([]float32, s.Width)}
	criterion, excerpts := multiHeadLoss{sampler: s, smoothing: 0.1}, new(excerptCache)
	return func(b nn.Batch) (float64, float64) {
		batch.reset()
		pieces := make([]int, 0, shardWindows*prefixes)
		for range shardWindows {
			excerpt, piece := excerpts.draw(s, b, seed)
			first, count := 0, min(network.WindowOnsets, excerpt.onsets())
			if b.Rand.Float64() > windowSettingsFor(s.Config).coldStartRate {
				first = b.Rand.IntN(excerpt.onsets() - count + 1)
			}
			dropped := quarterOfBits(b.Rand) // feature dropout of whole fields, at a rate of 0.25, or 0.44 for genres
			if s.IsGenreModel() {
				dropped |= quarterOfBits(b.Rand)
			}
			batch.add(excerpt, first, count, dropped)
			for range prefixes {
				pieces = append(pieces, piece)
			}
		}
		loss, grad := criterion.loss(batch.forward(b.Rand), pieces)
		batch.backward(grad)
		return loss, float64(grad.Rows)
	}
}

// quarterOfBits returns bits that are each set with a probability of a quarter.
func quarterOfBits(rng *rand.Rand) uint64 {
	some, others := rng.Uint64(), rng.Uint64()
	return some & others
}
