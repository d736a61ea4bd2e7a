// Package features turns events or samples into named, versioned features.
//
// Every feature is a [Series]: timed rows of numbers. A stream gives rows as
// things happen. A measure gives one row at each moment of a [Cadence].
// Extractors are incremental and causal, so live play, files and training share
// them, and the size of the blocks that they are fed changes nothing. Only a
// file's [Arrangement] looks ahead.
//
// Start with [NewPipeline], or with [Extract] for a whole piece.
package features

import (
	"fmt"
	"strings"
	"sync"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/music"
)

// ID is a feature's name and version, such as "notes@1". A version's values
// never change, since trained models depend on them.
type ID string

// Name returns the ID without its version.
func (id ID) Name() string {
	name, _, _ := strings.Cut(string(id), "@")
	return name
}

// Medium is a kind of input.
type Medium string

// The kinds of input. A table has no features: plugins get its rows.
const (
	MIDI  Medium = "midi"
	Audio Medium = "audio"
	Table Medium = "table"
)

// Feature describes one feature and knows how to compute it.
type Feature struct {
	ID       ID
	Medium   Medium
	Doc      string
	Columns  []string
	FileOnly bool // no rows in live play

	needs   []*Feature // streams that the extractor reads, or that a measure reads beside the notes
	stream  func(Settings) extractor
	measure func() measure
	// audioMeasure reads the one stream in needs.
	audioMeasure func() audioMeasure
	pool         sync.Pool // of *Series from Pipeline.Recycle
}

// IsMeasure reports whether the feature gives its rows on a Cadence.
func (f *Feature) IsMeasure() bool { return f.measure != nil || f.audioMeasure != nil }

// Settings are what the user can tell the extractors.
type Settings struct {
	BPM float64 // a fixed tempo in beats a minute; 0 if unknown
}

// Block is the next stretch of a piece. Events that share a time are never
// split between blocks.
type Block struct {
	Time    float64 // everything up to and including this moment has been given
	End     bool    // the piece ends at Time
	Events  []music.Event
	Samples []float32   // mono, at music.SampleRate
	Source  audio.Sound // optional: about the same stretch of sound, at the rate of its source
	Grid    *music.Grid // a file's own tempo and metre; nil live
	// Arrangement is that of the whole file; nil live. [Extract] makes one for a piece that has a Grid.
	Arrangement *Arrangement
}

// FileBlock returns the whole of a file as one block, for [Extract]. The text may be nil.
func FileBlock(events []music.Event, grid *music.Grid, text *music.Text) Block {
	return Block{Events: events, Grid: grid, Arrangement: NewArrangement(events, text)}
}

// An extractor appends the rows that a block adds. Needs holds the block's
// rows of the streams that the Feature lists, in the same order.
type extractor interface {
	extract(block *Block, needs []*Series, out *Series)
}

// Lookup finds a feature by its ID, or by its name for the newest version.
func Lookup(id ID) (*Feature, error) {
	var found *Feature
	for _, f := range Catalogue {
		if f.ID == id || f.ID.Name() == string(id) {
			found = f
		}
	}
	if found == nil {
		return nil, fmt.Errorf("this tutti has no feature %q (see tutti features --list)", id)
	}
	return found, nil
}
