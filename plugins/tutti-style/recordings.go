package main

import (
	"context"
	"fmt"
	"math"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style/train"
)

// keepMedium keeps the recordings or else the other files, and warns of those that it leaves out.
func keepMedium(items []*dataset.Item, medium features.Medium, advice string) []*dataset.Item {
	kept := dataset.Filter(items, func(item *dataset.Item) bool { return item.IsAudio() == (medium == features.Audio) })
	taken, other := "MIDI", "recordings"
	if medium == features.Audio {
		taken, other = "audio", "MIDI files"
	}
	if len(kept) < len(items) {
		command.Warn("%s left out because the model takes %s: %d%s", other, taken, len(items)-len(kept), advice)
	}
	return kept
}

// medium returns the one that was asked for, or else that of most items.
func (v *trainVerb) medium(items []*dataset.Item) features.Medium {
	switch {
	case v.Medium != nil:
		return *v.Medium
	case 2*len(dataset.Filter(items, (*dataset.Item).IsAudio)) > len(items):
		return features.Audio
	}
	return features.MIDI
}

func (v *trainVerb) trainOnRecordings(ctx context.Context, m monitor.Monitor, s selection) ([]byte, error) {
	if v.Pop != "" || v.Genres != "" || v.Steps != 0 || v.Checkpoint != "" {
		return nil, command.Usage("--pop, --genres, --steps and --checkpoint are for MIDI, and these are recordings")
	}
	options := train.ReadOptions{Column: s.column, SkipRare: v.SkipRare}
	corpus, err := train.ReadRecordings(ctx, m, s.set, s.items, options, v.Seed)
	if err != nil {
		return nil, withHint(err)
	}
	corpus.Expression = v.Expression
	model, confusion, err := corpus.Fit(ctx, m, v.Seed)
	if err != nil {
		return nil, err
	}
	v.report(&corpus.Corpus, confusion)
	return model.Encode()
}

func (v *evalVerb) scoreRecordings(
	ctx context.Context, m monitor.Monitor, e *engine.Engine, set *dataset.Set, items []*dataset.Item,
) error {
	if v.Invariance || v.LeaveOutSources {
		return command.Usage("--invariance and --leave-out-sources are for models of MIDI")
	}
	if items = keepMedium(items, features.Audio, ""); len(items) == 0 {
		return fmt.Errorf("%s has no recordings to score", set.Path)
	}
	result, err := train.EvaluateRecordings(ctx, m, e, set, items, v.Live)
	if err != nil {
		return err
	}
	if !math.IsNaN(result.Confusion.Accuracy()) {
		printAccuracy("Accuracy", result.Confusion)
		fmt.Printf("\nCalibration error: %.2f\n", result.Calibration.ECE())
	}
	if result.Others.Weight > 0 {
		fmt.Printf("No answer for %s%% of the sound with other labels\n", metrics.Percent(result.Others.Mean()))
	}
	return nil
}
