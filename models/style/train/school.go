package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/style"
)

// calibrateSchool fits the school's temperature and threshold by cross-validation over composers, since a known
// composer gives the school away. The head then uses the histogram model alone, which is quick to train for each fold.
// Each school counts the same, and within one, prolific composers count for less.
func calibrateSchool(ctx context.Context, c *style.Config, index int, all []*Piece, seed uint64) error {
	head := &c.Heads[index]
	// The folds' models have the heads that decide the sampling and the scale of the logits, and no others.
	config := style.Config{Bars: c.Bars, Arrangement: c.Arrangement, Heads: []style.Head{c.Heads[0], *head}}
	var pieces, labelled []*Piece
	for _, p := range all {
		own := *p
		own.Labels = []string{p.Labels[0], p.Labels[index]}
		pieces = append(pieces, &own)
		if p.Labels[index] != "" {
			school := own
			school.Labels, school.Work = own.Labels[1:], composerOf(p)
			labelled = append(labelled, &school)
		}
	}
	foldOf, pieceWeights := assignFolds(labelled, seed), samplingWeights(labelled, false)
	var logits, weights []float32
	var labels []int
	for fold := range folds {
		inFold := func(p *Piece) bool {
			own, found := foldOf[composerOf(p)]
			return found && own == fold
		}
		others := slices.DeleteFunc(slices.Clone(pieces), inFold)
		if len(others) == 0 || len(others) == len(pieces) {
			continue
		}
		net, _, err := newSampler(&config, others).fitHistogram(ctx, seed)
		if err != nil {
			return err
		}
		first, end := config.Columns(1)
		for i, p := range labelled {
			if !inFold(p) {
				continue
			}
			rows := net.Output.Forward(net.Standardise(expand(new(nn.Matrix), p.histograms, config.Vocabulary())...))
			for row := range rows.Rows {
				logits, weights = append(logits, rows.Row(row)[first:end]...), append(weights, float32(pieceWeights[i]))
				labels = append(labels, slices.Index(head.Labels, p.Labels[0]))
			}
		}
	}
	heldOut := nn.Matrix{Rows: len(labels), Cols: len(head.Labels), Data: logits}
	temperature := nn.FitTemperature(heldOut, labels, weights)
	answers, p := make([]answer, len(labels)), make([]float32, len(head.Labels))
	for i, label := range labels {
		nn.Softmax(p, heldOut.Row(i), temperature)
		answers[i] = answer{slices.Max(p), float64(weights[i])}
		if p[label] < slices.Max(p) {
			answers[i].gain *= -1
		}
	}
	const unused = -30                        // the logarithm of the window network's weight
	threshold := max(breakEven(answers), 0.5) // under a half, a calibrated answer is likelier wrong
	head.Ensemble = style.Ensemble{unused, 0, -math.Log(float64(temperature)), 0}
	head.Threshold = &style.Threshold{Opening: threshold, Whole: threshold}
	return nil
}

func composerOf(p *Piece) string { return cmp.Or(p.Composer, p.Work) }
