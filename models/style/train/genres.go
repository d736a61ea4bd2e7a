package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/exercise"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

const (
	sourceColumn = "source"
	sourceFolds  = 3
	genreWidth   = 64
	otherGenre   = "other" // the rejection head's label for music of none of the genres
)

// A supplement is more music from a neighbour of the genre set.
type supplement struct {
	set    string
	most   int               // files of each source and split
	genres map[string]string // of each source that is wanted, or "" for outliers; nil means that all are classical
	weight float64           // a factor on their sampling weights
	// partsOf, if set, is the genre set's source that these are parts of. Only the stack learns from them.
	partsOf string
}

// supplements leave out the sources whose pieces are in the genre set under other names and splits. Those of the band
// set are machine-made accompaniments.
var supplements = []supplement{
	{"style", 1000, nil, 1, ""},
	{"emotion", 200, map[string]string{"emopia": "pop", "vgmidi": "game", "ym2413": "game"}, 1, ""},
	{"band", 100, map[string]string{
		"mma-jazz": "jazz", "mma-rock": "pop", "mma-ballad": "pop", "mma-guitar": "pop",
		"mma-blues": "", "mma-latin": "", "mma-funk": "",
	}, 0.2, ""},
	{"band", 100, map[string]string{"rwc-guitar": "pop"}, 0, "rwc"},
}

// A GenreCorpus is what the genre model learns from.
type GenreCorpus struct {
	Corpus
	foldOf map[genreSource]int // of the genre set's sources
}

// A genreSource is one source's files of one genre.
type genreSource struct{ genre, source string }

// ReadGenres reads a genre set, and supplements it from its neighbours.
// The set's Train pieces are those of its train split, or of all its splits if pooled is set.
func ReadGenres(
	ctx context.Context, m monitor.Monitor, set *dataset.Set, pooled bool, seed uint64,
) (*GenreCorpus, error) {
	if err := set.Require(dataset.LabelColumn, sourceColumn); err != nil {
		return nil, err
	}
	c := &GenreCorpus{foldOf: dealSources(set.Items)}
	c.Config = style.Config{Tokenizer: tokenizer.Version, Arrangement: true, Width: genreWidth, Heads: []style.Head{
		{ID: style.Genre, Labels: style.Genres},
		{ID: style.RejectionHead, Labels: []string{style.Known, otherGenre, style.Exercise}},
	}}
	labelled := dataset.Filter(set.Items, func(item *dataset.Item) bool { return genreOf(item) != "" })
	err := c.add(ctx, m, labelled, pooled, func(item *dataset.Item, p *Piece) { p.Labels[0] = genreOf(item) })
	if err != nil {
		return nil, err
	}
	if err := c.checkSources(); err != nil {
		return nil, fmt.Errorf("%s: %w", set.Path, err)
	}
	for _, s := range supplements {
		if err := c.supplement(ctx, m, set, s); err != nil {
			return nil, fmt.Errorf("the genres also need the data set %q beside theirs: %w", s.set, err)
		}
	}
	c.addExercises(append(exercise.Generators[:], exercise.Progression, exercise.Progression), seed)
	return c, c.makeHistograms(ctx, seed)
}

func genreOf(item *dataset.Item) string {
	return findLabel(style.Genres, item.Get(dataset.LabelColumn))
}

// checkSources refuses a corpus in which leaving a source out would leave a genre with no music.
func (c *GenreCorpus) checkSources() error {
	for _, genre := range style.Genres {
		for fold := range sourceFolds {
			if !slices.ContainsFunc(c.Train, func(p *Piece) bool {
				return p.Labels[0] == genre && !c.inFold(p, fold)
			}) {
				return fmt.Errorf("each genre needs training files from two sources, and %q lacks them", genre)
			}
		}
	}
	return nil
}

// supplement adds a neighbour's files, without those that the genre set lists.
func (c *GenreCorpus) supplement(ctx context.Context, m monitor.Monitor, set *dataset.Set, s supplement) error {
	neighbour, err := dataset.Open(set.Neighbour(s.set))
	if err != nil {
		return err
	}
	listed, taken := map[string]bool{}, map[[2]string]int{}
	for _, item := range set.Items {
		listed[item.Path] = true
	}
	items := dataset.Filter(neighbour.Items, func(item *dataset.Item) bool {
		source := item.Get(sourceColumn)
		_, wanted := s.genres[source]
		taken[[2]string{source, item.Split}]++
		return (wanted || s.genres == nil) && !listed[item.Path] && taken[[2]string{source, item.Split}] <= s.most
	})
	learnt := len(c.Train)
	err = c.add(ctx, m, items, false, func(_ *dataset.Item, p *Piece) {
		p.Labels[0], p.weight, p.supplementary = s.genres[p.source], s.weight, true
		if s.genres == nil {
			p.Labels[0] = style.Classical
		} else if p.Labels[0] == "" {
			p.Labels[1] = otherGenre
		}
		p.source = cmp.Or(s.partsOf, p.source)
	})
	if s.partsOf != "" {
		c.Train, c.Valid = c.Train[:learnt], append(c.Valid, c.Train[learnt:]...)
	}
	return err
}

// add reads the items of the train and valid splits or, if pooled is set, all of them for training.
func (c *GenreCorpus) add(
	ctx context.Context, m monitor.Monitor, items []*dataset.Item, pooled bool, label func(*dataset.Item, *Piece),
) error {
	splitOf := func(item *dataset.Item) string {
		if pooled {
			return dataset.Train
		}
		return item.Split
	}
	for i, pieces := range []*[]*Piece{&c.Train, &c.Valid} {
		split := []string{dataset.Train, dataset.Valid}[i]
		own := dataset.Filter(items, func(item *dataset.Item) bool { return splitOf(item) == split })
		found, err := c.readPieces(ctx, m, own, func(item *dataset.Item, p *Piece) {
			p.Labels, p.source, p.rearranged = []string{"", style.Known}, item.Get(sourceColumn), true
			label(item, p)
		})
		if err != nil {
			return err
		}
		*pieces = append(*pieces, found...)
	}
	return nil
}

// dealSources deals each genre's sources to the folds, from the largest down. Each genre starts at another fold.
func dealSources(items []*dataset.Item) map[genreSource]int {
	foldOf := map[genreSource]int{}
	for first, genre := range style.Genres {
		own := dataset.Filter(items, func(item *dataset.Item) bool { return genreOf(item) == genre })
		sources, sizes := dataset.Values(own, sourceColumn), map[string]int{}
		for _, item := range own {
			sizes[item.Get(sourceColumn)]++
		}
		slices.SortStableFunc(sources, func(a, b string) int { return sizes[b] - sizes[a] })
		for i, source := range sources {
			foldOf[genreSource{genre, source}] = (first + i) % sourceFolds
		}
	}
	return foldOf
}

// inFold reports whether a piece comes from a source that a fold leaves out.
func (c *GenreCorpus) inFold(p *Piece, fold int) bool {
	own, dealt := c.foldOf[genreSource{p.Labels[0], p.source}]
	return dealt && own == fold
}

// sourcesOf returns the pieces that a fold leaves out.
func (c *GenreCorpus) sourcesOf(fold int) []*Piece {
	return where(slices.Concat(c.Train, c.Valid), func(p *Piece) bool { return c.inFold(p, fold) })
}

// isAccompaniment reports whether a piece is one of the band set's machine-made ones.
func isAccompaniment(p *Piece) bool { return strings.HasPrefix(p.source, "mma-") }
