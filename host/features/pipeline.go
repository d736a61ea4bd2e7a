package features

import (
	"fmt"

	"github.com/tutti-midi/tutti/host/music"
)

// Pipeline computes the requested features of one piece, each of them once.
type Pipeline struct {
	settings Settings
	stages   []*stage // each after the stages that it needs
}

type stage struct {
	feature   *Feature
	cadence   Cadence
	extractor extractor
	needs     []*Series
	out       Series
}

// NewPipeline returns a pipeline that computes nothing yet.
func NewPipeline(settings Settings) *Pipeline { return &Pipeline{settings: settings} }

// Request asks for a feature, before the first Feed. After each Feed, the
// returned series holds the rows that the block added. Streams ignore the cadence.
func (p *Pipeline) Request(id ID, cadence Cadence) (*Series, error) {
	feature, err := Lookup(id)
	if err != nil {
		return nil, err
	}
	if err := cadence.Check(); err != nil {
		return nil, fmt.Errorf("feature %s: %w", id, err)
	}
	return p.request(feature, cadence), nil
}

func (p *Pipeline) request(feature *Feature, cadence Cadence) *Series {
	if feature == &samplesFeature {
		return p.RequestSamples(music.SampleRate)
	}
	if !feature.IsMeasure() {
		cadence = Cadence{}
	}
	for _, s := range p.stages {
		if s.out.ID == feature.ID && s.cadence == cadence {
			return &s.out
		}
	}
	s := &stage{feature: feature, cadence: cadence, out: Series{ID: feature.ID, Width: len(feature.Columns)}}
	if spare, found := feature.pool.Get().(*Series); found {
		s.out.Times, s.out.Values = spare.Times[:0], spare.Values[:0]
	}
	needs := feature.needs
	switch {
	case feature.measure != nil:
		needs = append([]*Feature{&notesFeature}, needs...)
		s.extractor = &sampler{cadence: cadence, measure: feature.measure()}
	case feature.audioMeasure != nil:
		s.extractor = newAudioSampler(cadence, feature.audioMeasure())
	default:
		s.extractor = feature.stream(p.settings)
	}
	for _, needed := range needs {
		s.needs = append(s.needs, p.request(needed, Cadence{}))
	}
	p.stages = append(p.stages, s)
	return &s.out
}

// KeepBends takes over the bends and their ranges from an earlier pipeline with the same requests, since an instrument
// does not send them again.
func (p *Pipeline) KeepBends(earlier *Pipeline) {
	for i, s := range earlier.stages {
		if tracker, ok := s.extractor.(*noteTracker); ok {
			p.stages[i].extractor.(*noteTracker).bends = tracker.bends.Silent()
		}
	}
}

// Feed replaces the rows of every requested series with those of the next block.
func (p *Pipeline) Feed(block *Block) {
	for _, s := range p.stages {
		s.out.Clear()
		s.extractor.extract(block, s.needs, &s.out)
	}
}

// Recycle lends the memory of the series to later pipelines. Neither they nor the pipeline may be used again.
func (p *Pipeline) Recycle() {
	for _, s := range p.stages {
		s.feature.pool.Put(&Series{Times: s.out.Times, Values: s.out.Values})
	}
}

// Extract computes features of a whole piece, given as one block, and returns
// a series for each ID. Measures get one row.
func Extract(piece Block, ids ...ID) ([]*Series, error) {
	pipeline := NewPipeline(Settings{})
	all := make([]*Series, len(ids))
	for i, id := range ids {
		series, err := pipeline.Request(id, Cadence{AtEnd: true})
		if err != nil {
			return nil, err
		}
		all[i] = series
	}
	piece.End = true
	if piece.Grid != nil && piece.Arrangement == nil {
		piece.Arrangement = NewArrangement(piece.Events, nil)
	}
	piece.Time = max(piece.Time, float64(len(piece.Samples))/music.SampleRate)
	if n := len(piece.Events); n > 0 {
		piece.Time = max(piece.Time, piece.Events[n-1].Time)
	}
	pipeline.Feed(&piece)
	return all, nil
}
