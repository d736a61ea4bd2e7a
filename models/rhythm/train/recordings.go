package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

// A Recording is sound with its true beats, if it has any.
type Recording struct {
	item    *dataset.Item
	samples []float32
	beats   []label
}

// notMusic reports whether a recording should get no beats.
func notMusic(item *dataset.Item) bool {
	return item.Get("source") == "noise" || item.Get("source") == "speech"
}

// ReadRecordings reads those that have a list of beats, and those of noise, speech and lone voices.
func ReadRecordings(ctx context.Context, m monitor.Monitor, items []*dataset.Item) ([]*Recording, error) {
	items = dataset.Filter(items, func(item *dataset.Item) bool {
		return item.HasSide(beatsSuffix) || notMusic(item) || item.Get("source") == "voice"
	})
	return dataset.Map(ctx, m, items, readRecording)
}

func readRecording(item *dataset.Item) (r *Recording, err error) {
	r = &Recording{item: item}
	if item.HasSide(beatsSuffix) {
		if r.beats, err = readBeats(item); err != nil {
			return nil, err
		}
	}
	r.samples, err = item.Samples()
	return r, err
}

// variants returns a recording as it is, and as it might be at other speeds and in other rooms. A short one gets more.
func (r *Recording) variants(rng *rand.Rand) (pieces []*Piece) {
	count := min(max(1000*music.SampleRate/(len(r.samples)+1), 4), 16)
	switch {
	case notMusic(r.item):
		count = 2
	case len(r.beats) == 0:
		return nil
	}
	pieces = append(pieces, detectOnsets(r.item, r.samples, r.beats))
	for range count - 1 {
		speed, beats := augment.LogUniform(rng, 0.8, 1.25), slices.Clone(r.beats)
		for i := range beats {
			beats[i].time /= speed
		}
		pieces = append(pieces, detectOnsets(r.item, render.Degrade(render.Faster(r.samples, speed), rng), beats))
	}
	return pieces
}

// detectOnsets makes a piece of a sound's onsets. Each gets a note, so that the augmentations of timing apply to it.
func detectOnsets(item *dataset.Item, samples []float32, beats []label) *Piece {
	p := &Piece{Item: item, beats: beats, listed: true, free: len(beats) == 0}
	add := func(o *inputs.Onset, _ float64) {
		p.notes = append(p.notes, music.Note{Start: o.Time, End: o.Time})
		p.sounds = append(p.sounds, *o.Sound)
	}
	series, _ := features.Extract(features.Block{Samples: samples}, inputs.AudioFeatures...) // the IDs are known
	var detector inputs.Detector
	detector.Add(series[0], series[1], add)
	detector.Close(add)
	return p
}

// varySound augments a passage of audio.
func (s *passage) varySound(rng *rand.Rand) {
	if rng.Float64() < 0.12 {
		s.makeTriple(3 + rng.IntN(2))
	}
	if rng.Float64() < 0.3 {
		least := float32(augment.LogUniform(rng, 0.2, 0.8))
		faint := func(n music.Note) bool { return s.sounds[n.Track].Flux < 2*least*rng.Float32() }
		if kept := slices.DeleteFunc(slices.Clone(s.notes), faint); len(kept) > len(s.notes)/2 {
			s.notes = kept
		}
	}
	s.retime(augment.Timing{Stretch: augment.LogUniform(rng, 0.85, 1.18)}, nil)
	if rng.Float64() < 0.25 {
		s.retime(augment.Timing{Rubato: 0.08 * rng.Float64(), RubatoMemory: 0.85, RubatoSeconds: 0.4}, rng)
	}
	if rng.Float64() < 0.04 {
		s.changeTempo(rng)
	}
	augment.Timing{Jitter: 0.008 * rng.Float64(), MinGap: 0.04}.Apply(s.notes, rng)
	inputs.Vary(s.sounds, rng)
}
