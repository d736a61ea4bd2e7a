package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/style"
)

// knownKept is the share of held-out known music that the rejection head lets through.
const knownKept = 0.995

// never is a threshold that no probability reaches.
const never = 2

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

// fitThreshold fits one value on the excerpts of about 32 and 64 notes, and one on the whole pieces. Sample turns a
// piece's logits into what choose needs.
func fitThreshold[T any](
	results []heldOut, sample func(*Piece, style.Logits) T, choose func(samples []T) float32,
) *style.Threshold {
	var openings, wholes []T
	for _, r := range results {
		wholes = append(wholes, sample(r.piece, r.whole))
		for _, logits := range r.excerpts {
			if logits.Notes > 16 && logits.Notes <= style.OpeningNotes {
				openings = append(openings, sample(r.piece, logits))
			}
		}
	}
	return &style.Threshold{Opening: choose(openings), Whole: choose(wholes)}
}

// keeping returns the quantiles of a score that a share of the results reach.
func keeping(share float32, results []heldOut, score func(style.Logits) float32) *style.Threshold {
	sample := func(_ *Piece, logits style.Logits) float32 { return score(logits) }
	return fitThreshold(results, sample, func(scores []float32) float32 { return reachedBy(share, scores) })
}

// reachedBy returns the score that a share of the scores reach, or 0 if there are none.
func reachedBy(share float32, scores []float32) float32 {
	if len(scores) == 0 {
		return 0
	}
	slices.Sort(scores)
	return scores[int((1-share)*float32(len(scores)))]
}

// fitRejection gives the rejection head, if there is one, its threshold. It rejects nothing that is likelier known
// than not.
func fitRejection(c *style.Config, results []heldOut) {
	head := len(c.Heads) - 1
	if c.Heads[head].ID != style.RejectionHead {
		return
	}
	known := where(results, func(r heldOut) bool { return r.piece.Labels[head] == style.Known })
	c.Heads[head].Threshold = keeping(knownKept, known, func(logits style.Logits) float32 {
		return min(c.Probabilities(head, logits)[0], 0.5)
	})
}

// An answer is a head's confidence in its likeliest label, with a weight that is negative if that label is wrong.
type answer struct {
	confidence float32
	gain       float64
}

// breakEven returns the confidence above which right answers outweigh wrong ones by most, or never if they do not.
func breakEven(answers []answer) float32 {
	slices.SortStableFunc(answers, func(a, b answer) int { return cmp.Compare(b.confidence, a.confidence) })
	threshold, total, most := float32(never), 0.0, 0.0
	for _, a := range answers {
		total += a.gain
		if total > most {
			threshold, most = math.Nextafter32(a.confidence, 0), total
		}
	}
	return threshold
}

// fitAbstention makes an auxiliary head answer only where it is more often right than wrong.
func fitAbstention(c *style.Config, head int, results []heldOut) {
	labelled := where(results, func(r heldOut) bool { return r.piece.Labels[head] != "" })
	c.Heads[head].Threshold = fitThreshold(labelled, func(piece *Piece, logits style.Logits) answer {
		p := c.Auxiliary(head, logits, c.Probabilities(0, logits))
		confidence := slices.Max(p)
		if c.Heads[head].Labels[slices.Index(p, confidence)] == piece.Labels[head] {
			return answer{confidence, 1}
		}
		return answer{confidence, -1}
	}, breakEven)
}

// fitThresholds fits those of the rejection head, the composer and the school, where the model has them.
func (c *Corpus) fitThresholds(ctx context.Context, config *style.Config, results []heldOut, seed uint64) error {
	fitRejection(config, results)
	for i := 1; i < len(config.Heads); i++ {
		switch config.Heads[i].ID {
		case style.Composer:
			fitAbstention(config, i, results)
		case style.School:
			if err := calibrateSchool(ctx, config, i, c.Train, seed); err != nil {
				return err
			}
		}
	}
	return nil
}
