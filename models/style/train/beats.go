package train

import (
	"context"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/style"
)

// trackBeats gives a piece the beats that the plugin would find in its events, from a file and live.
// The grid may be nil.
func (p *Piece) trackBeats(model *rhythm.Model, events []music.Event, grid *music.Grid) {
	piece := features.Block{Time: events[len(events)-1].Time, Events: events, Grid: grid}
	series, _ := features.Extract(piece, features.Events, features.TempoMap) // they exist
	p.fileBeats, _ = style.NewBeatTracker(model, false).Push(series[0], series[1], piece.Time, true)
	p.liveBeats, _ = style.NewBeatTracker(model, true).Push(series[0], series[1], piece.Time, true)
}

// selectBars is feature selection. Where labels have little to do with the metre, a model overfits to it, so the corpus
// keeps its bars only if they lower the histogram model's cross-validated loss by 5%.
func (c *Corpus) selectBars(ctx context.Context, m monitor.Monitor, seed uint64) error {
	const margin = 0.95
	if err := c.makeHistograms(ctx, seed); err != nil {
		return err
	}
	with, err := c.histogramLoss(ctx, true, seed)
	if err != nil {
		return err
	}
	without, err := c.histogramLoss(ctx, false, seed)
	if err != nil {
		return err
	}
	if with < margin*without {
		m.Log("the metre and the bars help to tell these labels apart, so the model uses them")
		return nil
	}
	m.Log("the metre and the bars do not help to tell these labels apart, so the model leaves them out")
	c.Bars, c.RhythmWeights = false, nil
	for _, piece := range slices.Concat(c.Train, c.Valid) {
		piece.fileBeats, piece.liveBeats = nil, nil
	}
	return nil
}

// histogramLoss cross-validates the histogram model alone. It returns the main head's cross-entropy on the training
// pieces' excerpts, with class weights.
func (c *Corpus) histogramLoss(ctx context.Context, bars bool, seed uint64) (loss float64, err error) {
	config := style.Config{Bars: bars, Heads: c.Heads[:1]}
	labelled := where(c.Train, isLabelled)
	foldOf := assignFolds(labelled, seed)
	_, counts, _ := countLabels(labelled, 0)
	for fold := range folds {
		inFold := func(p *Piece) bool { return foldOf[p.Work] == fold }
		net, _, err := newSampler(&config, slices.DeleteFunc(slices.Clone(labelled), inFold)).fitHistogram(ctx, seed)
		if err != nil {
			return 0, err
		}
		for _, piece := range labelled {
			if !inFold(piece) {
				continue
			}
			label := piece.Labels[0]
			logits := net.Output.Forward(net.Standardise(expand(new(nn.Matrix), piece.histograms,
				config.Vocabulary())...))
			targets := slices.Repeat([]int{slices.Index(config.Heads[0].Labels, label)}, logits.Rows)
			loss += nn.CrossEntropy{}.Loss(new(nn.Matrix), logits, targets) / float64(counts[label])
		}
	}
	return loss, nil
}
