package train

import (
	"slices"

	"github.com/tutti-midi/tutti/models/style"
)

// unknownSources hold music of none of the genres, which no genre head has learnt.
var unknownSources = []string{"mma-blues", "mma-latin"}

// fitCeilings finds, for each genre, the confidence beyond which its answers for whole pieces are no more often right.
// The answers are those for sources left out. Music of unknown genres counts for as much as one genre, against the
// one that it is most often taken for.
func (c *GenreCorpus) fitCeilings(config *style.Config, folds []*style.Model, results []heldOut) (ceilings []float32) {
	var unknown []heldOut
	for _, model := range folds {
		for _, p := range where(c.Train, func(p *Piece) bool { return slices.Contains(unknownSources, p.source) }) {
			unknown = append(unknown, runHeldOut(model, p))
		}
	}
	answers := answersByGenre(config, where(results, func(r heldOut) bool { return isLabelled(r.piece) }))
	mistakes, likeliest := answersByGenre(config, unknown), 0
	for genre := range mistakes {
		if len(mistakes[genre]) > len(mistakes[likeliest]) {
			likeliest = genre
		}
	}
	answers[likeliest] = append(answers[likeliest], mistakes[likeliest]...)
	for _, own := range answers {
		ceilings = append(ceilings, ceiling(own))
	}
	return ceilings
}

// answersByGenre sorts the answers for whole pieces by the genre that they name. Each true label has a weight of 1.
func answersByGenre(config *style.Config, results []heldOut) [][]answer {
	counts, answers := countTruths(results), make([][]answer, len(style.Genres))
	for _, r := range results {
		p, truth := config.Probabilities(0, r.whole), r.piece.Labels[0]
		best, gain := slices.Index(p, slices.Max(p)), 1/counts[truth]
		if style.Genres[best] != truth {
			gain = -gain
		}
		answers[best] = append(answers[best], answer{p[best], gain})
	}
	return answers
}

// ceiling returns the lowest probability, from a half up, that the precision of the answers above it does not exceed.
func ceiling(answers []answer) float32 {
	for percent := 50; percent < 100; percent++ {
		var right, wrong float64
		level := float32(percent) / 100
		for _, a := range where(answers, func(a answer) bool { return a.confidence > level }) {
			right, wrong = right+max(a.gain, 0), wrong+max(-a.gain, 0)
		}
		if right <= float64(level)*(right+wrong) {
			return level
		}
	}
	return 1
}
