package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
)

// A piece is labelled music.
type piece struct {
	Labels
	notes     []music.Note
	drums     []music.Note
	grid      music.Grid // what its file states, if anything
	melody    []uint16   // the tracks that are known to have the tune
	pedals    []music.Event
	controls  []music.Event // all of them, for rendering
	fromScore bool          // it has one velocity and no pedal, so it is no performance
	source    string
	rendered  bool // a program played it
	onsets    int
	textures  segments[network.Texture] // of an exercise, or of a rendered accompaniment

	// How augmentation has moved the notes away from the labels. A stretch of 0 is none.
	stretch       float64
	transposition int
}

func readPieces(ctx context.Context, m monitor.Monitor, set *dataset.Set, split string) ([]*piece, error) {
	items, err := set.Split(split)
	if err == nil {
		items, err = labelled(dataset.Filter(items, (*dataset.Item).IsMIDI))
	}
	if err != nil {
		return nil, err
	}
	return dataset.MapMIDI(ctx, m, items, readPiece)
}

func readPiece(item *dataset.Item, file *midifile.File) (p *piece, err error) {
	p = &piece{source: item.Get("source"), rendered: item.Get("kind") == "rendered"}
	p.drums = slices.DeleteFunc(slices.Clone(file.Notes), func(n music.Note) bool { return !n.Drum })
	p.grid, p.controls = file.Grid, slices.Clone(file.Controls)
	p.notes = slices.DeleteFunc(file.Notes, func(n music.Note) bool { return n.Drum })
	p.pedals = slices.DeleteFunc(file.Controls, func(e music.Event) bool {
		return e.Kind != music.Control || e.Number != music.Sustain
	})
	if len(p.notes) == 0 {
		return nil, errors.New("it has no pitched notes")
	}
	hasDynamics := slices.ContainsFunc(p.notes, func(n music.Note) bool { return n.Velocity != p.notes[0].Velocity })
	p.fromScore = len(p.pedals) == 0 && !hasDynamics
	for track := range strings.FieldsFuncSeq(item.Get("melody_track"), func(r rune) bool {
		return !unicode.IsDigit(r)
	}) {
		number, _ := strconv.ParseUint(track, 10, 16) // one that is too large matches no track
		p.melody = append(p.melody, uint16(number))
	}
	if p.rendered && item.Get("melody_track") == "" {
		p.setTexture(network.Comping)
	}
	var onset music.Onset
	var onsets []float64
	for _, n := range p.notes {
		if onset.Add(n.Start, music.OnsetWindow{Spread: inputs.NoteStepSeconds}) {
			onsets = append(onsets, n.Start)
		}
	}
	p.onsets = len(onsets)
	p.Labels, err = ReadLabels(item)
	p.chords.snap(onsets)
	return p, err
}

// rows returns the piece's features as the host gives them to the plugin: from a file, or live.
func (p *piece) rows(file bool) chord.Rows {
	block := features.Block{Events: music.Events(slices.Concat(p.notes, p.drums), p.pedals)}
	if file && len(p.grid.Tempos) > 0 {
		block.Grid, block.Arrangement = &p.grid, &features.Arrangement{} // no feature here needs one
	}
	return extract(block, inputs.NoteFeatures...)
}

func extract(block features.Block, ids ...features.ID) []*features.Series {
	series, err := features.Extract(block, ids...)
	if err != nil {
		panic(err) // the model's features exist
	}
	return series
}

// excerpt returns a copy of some notes in a row, with the pedalling around them. It shares the labels.
func (p *piece) excerpt(first, count int) *piece {
	e := &piece{Labels: p.Labels, fromScore: p.fromScore, textures: p.textures, grid: p.grid, melody: p.melody}
	e.notes = slices.Clone(p.notes[first:min(first+count, len(p.notes))])
	drumAt := func(time float64) int {
		return sort.Search(len(p.drums), func(i int) bool { return p.drums[i].Start >= time })
	}
	e.drums = slices.Clone(p.drums[drumAt(e.notes[0].Start):drumAt(e.notes[len(e.notes)-1].Start)])
	for i, pedal := range p.pedals {
		if pedal.Time > e.notes[len(e.notes)-1].Start {
			break
		}
		if i+1 == len(p.pedals) || p.pedals[i+1].Time > e.notes[0].Start {
			e.pedals = append(e.pedals, pedal)
		}
	}
	return e
}

// end returns when the last note stops.
func (p *piece) end() (time float64) {
	for _, n := range p.notes {
		time = max(time, n.End)
	}
	return time
}

// add plays an exercise some seconds after the piece.
func (p *piece) add(next *piece, gap float64) {
	p.grid = music.Grid{}
	end := p.end()
	shift := end + gap - next.notes[0].Start
	p.pedals = slices.DeleteFunc(p.pedals, func(e music.Event) bool { return e.Time >= end })
	p.pedals = append(p.pedals, pedal(end, false))
	for _, n := range next.notes {
		p.addNote(n.Start+shift, n.End+shift, n.Pitch, int(n.Velocity))
	}
	for _, e := range next.pedals {
		e.Time = max(e.Time+shift, end)
		p.pedals = append(p.pedals, e)
	}
	p.chords, p.keys = p.chords.then(end, next.chords, shift), p.keys.then(end, next.keys, shift)
	p.textures = p.textures.then(end, next.textures, shift)
}

// renderedWeight keeps accompaniment that a program played to the smaller share: it is tidier than a musician's.
const renderedWeight = 0.5

// scoreWeight draws more often on scores, which are few, and whose harmony is the hardest to name.
const scoreWeight = 2.3

// A sampler draws excerpts. A source's share grows as its size to the power 0.4, which oversamples small sources.
type sampler struct {
	pieces     []*piece
	cumulative []float64 // the running sum of their weights
}

func newSampler(pieces []*piece) *sampler {
	sizes := map[string]float64{}
	for _, p := range pieces {
		sizes[p.source] += float64(p.onsets)
	}
	s, sum := &sampler{pieces: pieces}, 0.0
	for _, p := range pieces {
		weight := float64(p.onsets) / math.Pow(sizes[p.source], 0.6)
		if p.rendered {
			weight *= renderedWeight
		} else if p.fromScore {
			weight *= scoreWeight
		}
		sum += weight
		s.cumulative = append(s.cumulative, sum)
	}
	return s
}

func (s *sampler) piece(rng *rand.Rand) *piece {
	i, _ := slices.BinarySearch(s.cumulative, rng.Float64()*s.cumulative[len(s.cumulative)-1])
	return s.pieces[i]
}

// excerpt returns about so many onsets.
func (s *sampler) excerpt(rng *rand.Rand, onsets int) *piece {
	p := s.piece(rng)
	notes := onsets * len(p.notes) / p.onsets
	return p.excerpt(max(rng.IntN(len(p.notes))-notes/2, 0), notes)
}
