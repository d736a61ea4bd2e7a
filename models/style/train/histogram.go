package train

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// histogramSettings are the hyperparameters of the histogram model.
type histogramSettings struct {
	examples          int     // the most excerpts of a piece
	shortest, longest float64 // in notes
	maxSteps          int
	rate, epsilon     float64 // of learning, and of the standardisation
}

// histogramSettingsFor returns those that were chosen for the genres, or for any other labels.
func histogramSettingsFor(c *style.Config) histogramSettings {
	if c.IsGenreModel() {
		return histogramSettings{16, 32, 1000, 1400, 0.05, 0.015}
	}
	return histogramSettings{8, 64, 3000, 1500, 0.01, 0.004}
}

// histogramDropout is the rate of dropout, of whole fields for the genres and otherwise of single inputs.
const histogramDropout = 0.5

// A histogram is a sparse Hellinger map.
type histogram struct {
	tokens []tokenizer.Token
	values []float32
}

// makeHistograms gives every training piece its examples for the histogram model, from excerpts of log-uniform length.
func (c *Corpus) makeHistograms(ctx context.Context, seed uint64) error {
	rng, s := rand.New(rand.NewPCG(seed, 1)), histogramSettingsFor(&c.Config)
	var excerpt sequence
	counts := make([]float32, c.Vocabulary())
	for _, p := range c.Train {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		count := min(max(4000*s.examples/len(c.Train), 1), s.examples)
		if p.supplementary {
			count = max(count/3, 1)
		}
		p.histograms = make([]histogram, count)
		for i := range p.histograms {
			length := s.shortest * math.Pow(s.longest/s.shortest, (float64(i)+rng.Float64())/float64(count))
			excerpt.tokenize(p.excerpt(int(length), c.Expression, rng), &c.Config)
			clear(counts)
			for _, token := range excerpt.tokens {
				counts[token]++
			}
			network.Hellinger(counts, counts)
			for token, value := range counts {
				if h := &p.histograms[i]; value > 0 {
					h.tokens, h.values = append(h.tokens, tokenizer.Token(token)), append(h.values, value)
				}
			}
		}
	}
	return nil
}

// expand returns the histograms as rows of dst, without any tokens beyond the vocabulary.
func expand(dst *nn.Matrix, histograms []histogram, vocabulary int) [][]float32 {
	dst.Reset(len(histograms), vocabulary)
	rows := make([][]float32, len(histograms))
	for i, h := range histograms {
		rows[i] = dst.Row(i)
		for k, token := range h.tokens {
			if int(token) < vocabulary {
				rows[i][token] = h.values[k]
			}
		}
	}
	return rows
}

// drawHistograms returns random examples as rows of dst, and the pieces that they come from.
func (s *sampler) drawHistograms(dst *nn.Matrix, count int, rng *rand.Rand) (rows [][]float32, pieces []int) {
	histograms, pieces := make([]histogram, count), make([]int, count)
	for i := range count {
		pieces[i] = s.draw(rng)
		choices := s.pieces[pieces[i]].histograms
		histograms[i] = choices[rng.IntN(len(choices))]
	}
	return expand(dst, histograms, s.Vocabulary()), pieces
}

func (s *sampler) fitHistogram(ctx context.Context, seed uint64) (*network.Histogram, *nn.Params, error) {
	params, settings := nn.NewParams(seed), histogramSettingsFor(s.Config)
	histogram := network.NewHistogram(params, s.Vocabulary(), s.LogitCount())
	clear(histogram.Output.W.Value.Data)
	sample, _ := s.drawHistograms(new(nn.Matrix), 4096, rand.New(rand.NewPCG(seed, 0)))
	histogram.FitScale(sample, settings.epsilon)
	steps := min(max(len(where(s.pieces, isLabelled)), 150), settings.maxSteps)
	_, err := nn.Trainer{
		NewShard: s.histogramShard, Steps: steps, Shards: 1, Seed: seed,
		Schedule: nn.Schedule{Peak: settings.rate, WarmUp: 0.05, Fall: 0.95}, WeightDecay: 0.1,
	}.Train(ctx, params)
	return histogram, params, err
}

func (s *sampler) histogramShard(p *nn.Params) nn.Shard {
	net := network.NewHistogram(p, s.Vocabulary(), s.LogitCount())
	criterion, dropout := multiHeadLoss{sampler: s}, nn.Dropout{Rate: histogramDropout}
	var inputs nn.Matrix
	return func(b nn.Batch) (float64, float64) {
		histograms, pieces := s.drawHistograms(&inputs, 64, b.Rand)
		x := net.Standardise(histograms...)
		if s.IsGenreModel() {
			dropFields(x, dropout.Rate, b.Rand)
		} else {
			x = dropout.Forward(x, b.Rand)
		}
		logits := net.Output.Forward(x)
		loss, grad := criterion.loss(logits, pieces)
		net.Output.Learn(grad)
		return loss, float64(grad.Rows)
	}
}

// dropFields is feature dropout over whole fields, in each row of a batch.
func dropFields(x nn.Matrix, rate float64, rng *rand.Rand) {
	for i := range x.Rows {
		for first, end := range tokenizer.Fields() {
			scale := 1 / (1 - rate)
			if rng.Float64() < rate {
				scale = 0
			}
			kernel.Affine(x.Row(i)[first:end], float32(scale), x.Row(i)[first:end], 0)
		}
	}
}
