package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/render"
)

// An Evaluation scores the chord plugin through an engine, on each piece as a file and as live play.
type Evaluation struct {
	Engine  *engine.Engine
	Synth   *render.Synth // if set, MIDI files are rendered and scored as audio
	Sources map[string]Result
}

// NewEvaluation returns an evaluation with no results yet. The synth may be nil.
func NewEvaluation(e *engine.Engine, synth *render.Synth) *Evaluation {
	return &Evaluation{e, synth, map[string]Result{}}
}

// A Result sums the scores of some pieces.
type Result struct {
	Pieces     int
	File, Live Score
}

// AddItems scores the items that have labels. If none has, the error is [ErrNoLabels].
func (e *Evaluation) AddItems(ctx context.Context, m monitor.Monitor, items []*dataset.Item) error {
	items, err := labelled(items)
	if err != nil {
		return err
	}
	scores, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (pieceScore, error) {
		labels, err := ReadLabels(item)
		if err != nil {
			return pieceScore{}, err
		}
		input, err := e.read(ctx, item)
		if err != nil {
			return pieceScore{}, err
		}
		return e.score(ctx, input, labels, cmp.Or(item.Get("source"), "all"))
	})
	for _, s := range scores {
		e.add(s)
	}
	return err
}

// AddStrums scores synthetic ukulele strums, which the name of a split seeds. It needs a Synth.
func (e *Evaluation) AddStrums(ctx context.Context, split string) error {
	for _, p := range ukuleleStrums(split) {
		const nylonGuitar = 24 // General MIDI has no ukulele
		events := music.Events(p.notes, []music.Event{{Kind: music.Program, Number: nylonGuitar}})
		samples, err := e.Synth.Render(ctx, events)
		if err != nil {
			return err
		}
		s, err := e.score(ctx, engine.Samples(samples), p.Labels, "ukulele strums")
		if err != nil {
			return err
		}
		e.add(s)
	}
	return nil
}

// SingleChords scores lone chords of half a second to two on pianos and guitars, which the name of a split seeds.
// Each is a clip of its own, and counts if the clip's summary has its root and third. It needs a Synth.
func (e *Evaluation) SingleChords(ctx context.Context, split string) (*metrics.Table, error) {
	const chordsEach = 100
	table, rng := metrics.NewTable("single chords", "clips", "root and third %", "no chord %"), seededBy(split)
	for _, instrument := range []struct {
		name    string
		program uint8
	}{{"piano", 0}, {"electric piano", 4}, {"nylon guitar", 24}, {"steel guitar", 25}, {"electric guitar", 27}} {
		p := singleChords(chordsEach, 0.5, 2, instrument.program >= 24, rng)
		events := music.Events(p.notes, []music.Event{{Kind: music.Program, Number: instrument.program}})
		samples, err := e.Synth.Render(ctx, events)
		if err != nil {
			return nil, err
		}
		var right, unnamed metrics.Mean
		for _, c := range p.chords {
			sound := samples[int(c.start*music.SampleRate):int(c.end*music.SampleRate)]
			report, err := e.Engine.Classify(ctx, engine.Samples(sound), engine.Options{})
			if err != nil {
				return nil, err
			}
			got, err := music.ParseChord(report.Summary[0].Label)
			right.Count(err == nil && sameTriad(got, c.value), 1)
			unnamed.Count(err != nil, 1)
		}
		table.Add(instrument.name, chordsEach, metrics.Percent(right.Mean()), metrics.Percent(unnamed.Mean()))
	}
	return table, nil
}

// sameTriad reports whether two chords have the same root and third. Two names for the same notes, such as C6 and
// Am7/C, count as the same.
func sameTriad(a, b music.Chord) bool {
	return a.Root == b.Root && a.Quality.Third() == b.Quality.Third() || a.Classes() == b.Classes()
}

func (e *Evaluation) read(ctx context.Context, item *dataset.Item) (engine.Piece, error) {
	if e.Synth == nil || !item.IsMIDI() {
		return item.Piece()
	}
	file, err := item.MIDI()
	if err != nil {
		return engine.Piece{}, err
	}
	samples, err := e.Synth.Render(ctx, file.Events())
	return engine.Samples(samples), err
}

type pieceScore struct {
	source     string
	file, live Score
}

func (e *Evaluation) score(ctx context.Context, input engine.Piece, labels Labels, source string) (pieceScore, error) {
	file, err := e.Engine.Classify(ctx, input, engine.Options{Timeline: true})
	if err != nil {
		return pieceScore{}, err
	}
	live, err := e.Engine.Classify(ctx, input, engine.Options{AsLive: true})
	if err != nil {
		return pieceScore{}, err
	}
	return pieceScore{source, labels.Score(file), labels.Score(live)}, nil
}

func (e *Evaluation) add(s pieceScore) {
	r := e.Sources[s.source]
	r.Pieces++
	r.File.merge(s.file)
	r.Live.merge(s.live)
	e.Sources[s.source] = r
}

// Table has two rows for each source.
func (e *Evaluation) Table() *metrics.Table {
	table := metrics.NewTable("source", "heard", "pieces", "root %", "maj-min %", "quality %", "names/chord",
		"local key %", "main key", "sure %", "bass %", "false %", "false in")
	for _, source := range slices.Sorted(maps.Keys(e.Sources)) {
		r := e.Sources[source]
		add := func(mode string, s Score) {
			table.Add(source, mode, r.Pieces, metrics.Percent(s.Root.Mean()), metrics.Percent(s.MajorMinor.Mean()),
				metrics.Percent(s.Quality.Mean()), metrics.Fixed(s.Changes.Mean(), 2),
				metrics.Percent(s.LocalKey.Mean()), count(s.MainKey),
				metrics.Percent(s.KeyConfidence.Mean()), metrics.Percent(s.Bass.Mean()),
				metrics.Percent(s.FalseChords.Mean()), count(s.FalsePieces))
		}
		add("file", r.File)
		add("live", r.Live)
	}
	return table
}

func count(m metrics.Mean) string { return fmt.Sprintf("%.0f/%.0f", m.Sum, m.Weight) }
