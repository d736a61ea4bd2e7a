package style

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style/ear"
)

// fit trains both judges on the pieces. A name makes it report its progress.
func fit(ctx context.Context, d *Design, pieces []*Piece, t Training, name string) (*Model, error) {
	m, l := &Model{Design: *d, params: nn.NewParams(t.Seed)}, newLesson(d, pieces)
	// Each judge learns on parameters of its own, so that neither pays for the other's.
	passageParams, profileParams := nn.NewParams(t.Seed), nn.NewParams(t.Seed)
	newPassageNet(passageParams, d.Width, d.outputs())
	profiles := newProfileNet(profileParams, d.outputs())
	clear(profiles.output.W.Value.Data)
	profiles.fitScale(l.drawProfiles(4096, rand.New(rand.NewPCG(t.Seed, 0)), new([]int)))

	schedule := nn.Schedule{Peak: 0.01, WarmUp: 0.05, Fall: 0.95}
	_, err := nn.Trainer{
		NewShard: l.profileShard, Steps: min(max(len(pieces), 150), 1500), Shards: 1, Seed: t.Seed, Schedule: schedule, WeightDecay: 0.1,
	}.Train(ctx, profileParams)
	if err != nil {
		return nil, err
	}
	schedule.Peak = 0.006
	_, err = nn.Trainer{
		Name: name, NewShard: func(p *nn.Params) nn.Shard { return l.passageShard(p, t.Seed) },
		Steps: t.Steps, Every: (t.Steps + 4) / 5, Seed: t.Seed, Schedule: schedule, WeightDecay: 0.5, Checkpoint: t.Checkpoint,
	}.Train(ctx, passageParams)
	for _, param := range append(passageParams.All(), profileParams.All()...) {
		copy(m.params.Add(param.Name, param.Value.Rows, param.Value.Cols, nil).Value.Data, param.Value.Data)
	}
	return m, err
}

// makeProfiles gives a piece the profiles of some excerpts, from short to long.
func (p *Piece) makeProfiles(count int, expression bool, rng *rand.Rand) {
	const shortest, longest = 64, 3000
	var heard passage
	p.profiles = make([][]float32, count)
	for i := range p.profiles {
		length := shortest * math.Pow(float64(longest)/shortest, (float64(i)+rng.Float64())/float64(count))
		heard.hear(p.excerpt(int(length), expression, rng), expression)
		counts := make([]float32, ear.Vocabulary())
		for _, token := range heard.tokens {
			counts[token]++
		}
		profileOf(counts, counts)
		p.profiles[i] = counts
	}
}

// drawProfiles returns random profiles, and sets of to the pieces that they come from.
func (l *lesson) drawProfiles(count int, rng *rand.Rand, of *[]int) [][]float32 {
	profiles := make([][]float32, count)
	*of = (*of)[:0]
	for i := range profiles {
		piece := l.draw(rng)
		choice := l.pieces[piece].profiles
		profiles[i], *of = choice[rng.IntN(len(choice))], append(*of, piece)
	}
	return profiles
}

func (l *lesson) profileShard(p *nn.Params) nn.Shard {
	net, marker, dropout := newProfileNet(p, l.outputs()), marker{lesson: l}, nn.Dropout{Rate: 0.5}
	return func(b nn.Batch) (float64, float64) {
		input := net.standardise(l.drawProfiles(64, b.Rand, &marker.of)...)
		loss, grad := marker.mark(net.output.Forward(dropout.Forward(input, b.Rand)))
		net.output.Learn(grad)
		return loss, float64(grad.Rows)
	}
}

const (
	shardWindows  = 32
	excerptNotes  = 256
	freshExcerpts = 5    // for each step and shard
	coldShare     = 0.35 // of windows start with their excerpt, when the ear knows nothing yet
)

// A pool holds the excerpts that a shard cuts its windows from. Each step retires
// the oldest. An excerpt depends on its number alone, so training can resume.
type pool [1024]struct {
	passage
	number, piece int
}

func (p *pool) pick(l *lesson, b nn.Batch, seed uint64) (excerpt *passage, piece int) {
	number := 1 + b.Step*freshExcerpts + b.Rand.IntN(len(p))
	slot := &p[number%len(p)]
	if slot.number != number {
		rng := rand.New(rand.NewPCG(^seed, uint64(number*b.Shards+b.Shard)*0x9e3779b97f4a7c15))
		slot.number, slot.piece = number, l.draw(rng)
		slot.hear(l.pieces[slot.piece].excerpt(excerptNotes, l.Expression, rng), l.Expression)
	}
	return &slot.passage, slot.piece
}

func (l *lesson) passageShard(p *nn.Params, seed uint64) nn.Shard {
	batch := passageBatch{net: newPassageNet(p, l.Width, l.outputs()), sum: make([]float32, l.Width)}
	marker, excerpts := marker{lesson: l, smoothing: 0.1}, new(pool)
	return func(b nn.Batch) (float64, float64) {
		batch.reset()
		marker.of = marker.of[:0]
		for range shardWindows {
			excerpt, piece := excerpts.pick(l, b, seed)
			first, count := 0, min(windowMoments, excerpt.moments())
			if b.Rand.Float64() > coldShare {
				first = b.Rand.IntN(excerpt.moments() - count + 1)
			}
			some, others := b.Rand.Uint64(), b.Rand.Uint64()
			batch.add(excerpt, first, count, some&others) // deaf to a quarter of the fields
			for range stages {
				marker.of = append(marker.of, piece)
			}
		}
		loss, grad := marker.mark(batch.forward(b.Rand))
		batch.backward(grad)
		return loss, float64(grad.Rows)
	}
}
