package train

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord"
)

// startDecoder is where the search for the decoder's settings begins.
var startDecoder = chord.DecoderSettings{
	ChordPenalty: 0.3, BassPenalty: 0.4, ChordMargin: 0.7, BassMargin: 0.5, DebounceMargin: 2.8,
	PenaltyDiscount: 0.8, MarginDiscount: 0.7, MinHeld: 0.35, MinHeldPlain: 0.01,
	MinHeldMarked: 0.001, MinAgreement: 0.05, MaxArranged: 0.5,
	MinGuess: 0.97, Inversions: true, Intervals: true, OtherNames: true,
}

// A transcript is a sink that keeps a session's predictions.
type transcript struct{ Labels }

func (t *transcript) Chord(span chord.Span) {
	t.chords.predict(span.Start, span.End, span.Chord, span.Chord.Quality != music.NoChord)
}

func (t *transcript) Key(time float64, keys *chord.KeyProbabilities) {
	t.keys.predict(time, 0, keys.Best(), true)
}

// transcribe runs a model over a piece.
func transcribe(model *chord.Model, medium features.Medium, rows chord.Rows, live bool) (*transcript, chord.Session) {
	t := &transcript{}
	session := model.NewSession(medium, live, t)
	session.Push(rows, rows[0].Times[rows[0].Len()-1], true)
	return t, session
}

// A trial is a piece on which the decoder's settings are tried.
type trial struct {
	*piece
	asFile, asLive chord.Rows
}

// trialsOf takes the opening of some pieces from each source.
func trialsOf(pieces []*piece) map[string][]trial {
	const piecesEach, onsetsEach = 15, 600
	trials := map[string][]trial{}
	for _, p := range pieces {
		if len(trials[p.source]) < piecesEach {
			opening := p.excerpt(0, onsetsEach*len(p.notes)/p.onsets)
			opening.chords = opening.chords.then(opening.notes[len(opening.notes)-1].Start, nil, 0)
			opening.rendered = p.rendered
			trials[p.source] = append(trials[p.source], trial{opening, opening.rows(true), opening.rows(false)})
		}
	}
	return trials
}

// nameCost is the cost of more names for each labelled chord than a reader can follow.
func (s *Score) nameCost(live bool) float64 {
	const cost = 0.04
	allowed := 1.1
	if live {
		allowed = 1.8
	}
	return cost * max(s.Changes.Mean()-allowed, 0)
}

// decoderScore is a mean over the sources of the three accuracies, less the cost of the names. Rendered sources count
// for less.
func decoderScore(model *chord.Model, trials map[string][]trial, live bool) float64 {
	const renderedShare = 0.3
	var sum, weights float64
	for _, source := range slices.Sorted(maps.Keys(trials)) {
		var s Score
		for _, t := range trials[source] {
			rows := t.asFile
			if live {
				rows = t.asLive
			}
			predicted, _ := transcribe(model, features.MIDI, rows, live)
			s.merge(t.scoreChords(predicted.chords))
		}
		weight := 1.0
		if trials[source][0].rendered {
			weight = renderedShare
		}
		accuracy := (s.Root.Sum + s.MajorMinor.Sum + s.Quality.Sum) /
			(s.Root.Weight + s.MajorMinor.Weight + s.Quality.Weight)
		if !math.IsNaN(accuracy) {
			sum, weights = sum+weight*(accuracy-s.nameCost(live)), weights+weight
		}
	}
	return sum / weights
}

// fitDecoder chooses the chord's penalty and margin by coordinate ascent. The accuracies hardly depend on the bass, so
// its settings stay.
func fitDecoder(ctx context.Context, model *chord.Model, valid *split) {
	d, trials := &model.Config.Decoder, trialsOf(valid.pieces)
	ascend(ctx, func() float64 { return decoderScore(model, trials, false) },
		setting{&d.ChordPenalty, 0.1, 3}, setting{&d.PenaltyDiscount, 0.1, 1})
	ascend(ctx, func() float64 { return decoderScore(model, trials, true) },
		setting{&d.ChordMargin, 0.2, 2.5}, setting{&d.MarginDiscount, 0.15, 0.7})
}

// A setting is a positive number to fit.
type setting struct {
	value      *float32
	step, most float32
}

// ascend moves each setting in turn for as long as the score rises.
func ascend(ctx context.Context, score func() float64, settings ...setting) {
	best := score()
	for _, s := range settings {
		// climb steps one way, and reports whether it moved.
		climb := func(step float32) (moved bool) {
			for ctx.Err() == nil && *s.value+step > 0 && *s.value+step <= s.most {
				before := *s.value
				*s.value += step
				next := score()
				if !(next > best) {
					*s.value = before
					break
				}
				best, moved = next, true
			}
			return moved
		}
		if !climb(s.step) {
			climb(-s.step)
		}
	}
}
