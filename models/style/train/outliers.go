package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
)

// popSets are the data sets that hold popular music, and its source in each; "" takes all.
var popSets = [...]struct{ path, source string }{{"chord", "pop909"}, {filepath.Join("emotion", "midi.tar.gz"), ""}}

// HasPop reports whether a folder holds the data sets that [Corpus.AddOutliers] reads.
func HasPop(folder string) bool {
	for _, set := range popSets {
		if _, err := os.Stat(filepath.Join(folder, set.path)); err != nil {
			return false
		}
	}
	return true
}

// AddOutliers adds the rejection head, which is trained by outlier exposure. The outliers are the popular music in a
// folder of data sets, and generated scales, loops and random notes.
func (c *Corpus) AddOutliers(ctx context.Context, m monitor.Monitor, folder string, seed uint64) error {
	for _, piece := range slices.Concat(c.Train, c.Valid) {
		piece.Labels = append(piece.Labels, style.Known)
	}
	kinds := []string{style.Known, style.Popular, style.Exercise}
	c.Heads = append(c.Heads, style.Head{ID: style.RejectionHead, Labels: kinds})
	for _, pop := range popSets {
		set, err := dataset.Open(filepath.Join(folder, pop.path))
		if err != nil {
			return err
		}
		for _, split := range c.splits() {
			items := dataset.Filter(set.Items, func(item *dataset.Item) bool {
				return item.Split == split.name && (pop.source == "" || item.Get("source") == pop.source)
			})
			pieces, err := c.readPieces(ctx, m, items, func(item *dataset.Item, piece *Piece) {
				piece.Labels, piece.Composer = c.outlierLabels(style.Popular), item.Get("source")
			})
			if err != nil {
				return err
			}
			*split.pieces = append(*split.pieces, pieces...)
		}
	}
	c.addExercises(exercise.Generators[:], seed)
	return nil
}

// A split is the pieces to train or to validate on, and how many exercises go with them.
type split struct {
	name      string
	pieces    *[]*Piece
	exercises int
}

func (c *Corpus) splits() []split {
	return []split{{dataset.Train, &c.Train, 700}, {dataset.Valid, &c.Valid, 60}}[:1+min(len(c.Valid), 1)]
}

// outlierLabels are those of a piece that only the rejection head learns from.
func (c *Corpus) outlierLabels(kind string) []string {
	return append(make([]string, len(c.Heads)-1), kind)
}

func (c *Corpus) addExercises(generators []func(*rand.Rand) []music.Note, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 3))
	for _, split := range c.splits() {
		for i := range split.exercises {
			notes := generators[i%len(generators)](rng)
			piece := &Piece{Notes: notes, Labels: c.outlierLabels(style.Exercise), Work: fmt.Sprint(split.name, i)}
			if c.Bars {
				piece.trackBeats(c.rhythm, music.Events(notes, nil), nil)
			}
			*split.pieces = append(*split.pieces, piece)
		}
	}
}
