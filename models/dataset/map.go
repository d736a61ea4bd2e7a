package dataset

import (
	"context"
	"errors"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/models/internal/parallel"
	"github.com/tutti-midi/tutti/models/monitor"
)

// Map runs a function on every item, on all cores, and returns the results in the items' order.
// An item that fails is passed to the monitor and left out. It is an error if they all fail.
func Map[T any](ctx context.Context, m monitor.Monitor, items []*Item, f func(*Item) (T, error)) ([]T, error) {
	results, errs := make([]T, len(items)), make([]error, len(items))
	err := parallel.Each(ctx, m, "files", len(items), func(i int) error {
		results[i], errs[i] = f(items[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	kept := results[:0]
	for i, err := range errs {
		if err != nil {
			m.Skip(items[i].Path, err)
		} else {
			kept = append(kept, results[i])
		}
	}
	if len(kept) == 0 && len(items) > 0 {
		return nil, errors.New("none of the files could be used")
	}
	return kept, nil
}

// MapMIDI is [Map] over decoded files.
func MapMIDI[T any](
	ctx context.Context, m monitor.Monitor, items []*Item, f func(*Item, *midifile.File) (T, error),
) ([]T, error) {
	return Map(ctx, m, items, func(item *Item) (result T, err error) {
		file, err := item.MIDI()
		if err != nil {
			return result, err
		}
		return f(item, file)
	})
}

// Classify is [Map] over the engine's reports on MIDI files, as tutti classify gives them.
func Classify[T any](
	ctx context.Context, m monitor.Monitor, e *engine.Engine, items []*Item, options engine.Options,
	score func(*Item, *engine.Report) (T, error),
) ([]T, error) {
	return MapMIDI(ctx, m, items, func(item *Item, file *midifile.File) (result T, err error) {
		report, err := e.Classify(ctx, engine.File(file), options)
		if err != nil {
			return result, err
		}
		return score(item, report)
	})
}
