package train

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/style"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

// maxNotes is how much of a piece training uses.
const maxNotes = 20000

// ErrNoFiles means that a data set has nothing to train on.
var ErrNoFiles = errors.New("no labelled files to train on")

// A Piece is labelled music.
type Piece struct {
	Notes     []music.Note // pitched, in onset order; at least one
	Labels    []string     // for each head, or "" where there is none
	Work      string       // shared by the versions of one work, which stay in one fold
	Composer  string       // may be empty
	Performed bool

	drums                []float64    // the times at which a drum kit is struck
	path                 string       // within its data set
	fileBeats, liveBeats []style.Beat // if the model uses bars
	histograms           []histogram  // of some excerpts, which all folds share

	source        string  // the collection that it comes from
	supplementary bool    // it is not of the genre set itself
	weight        float64 // a factor on its sampling weight; 0 means 1
	rearranged    bool    // augmentation drops and adds parts
}

// isLabelled tells a piece with a main label from an outlier.
func isLabelled(p *Piece) bool { return p.Labels[0] != "" }

// A Corpus is the pieces to train and validate on, and the heads to learn from them.
type Corpus struct {
	style.Config
	Train, Valid []*Piece

	rhythm *rhythm.Model // if it has bars
}

// ReadOptions are the settings of [ReadCorpus].
type ReadOptions struct {
	Column   string // of the labels
	SkipRare bool   // leave out labels with too few works, which are otherwise an error
	Bars     bool   // find the beats, for a model that uses bars
}

// ReadCorpus reads some of a set's items, to learn the labels in a column. A column of periods also brings heads for
// composer and school, if the set names enough of them.
func ReadCorpus(
	ctx context.Context, m monitor.Monitor, set *dataset.Set, items []*dataset.Item, o ReadOptions,
) (*Corpus, error) {
	ids := []string{headID(o.Column)}
	if ids[0] == style.Period {
		ids = append(ids, style.Composer, style.School)
	}
	train, valid, err := splitItems(m, set, items, ids[0])
	if err != nil {
		return nil, err
	}
	label := func(item *dataset.Item, piece *Piece) {
		piece.path, piece.Composer = item.Path, item.Get(style.Composer)
		for _, id := range ids {
			piece.Labels = append(piece.Labels, labelOf(set, item, id))
		}
	}
	c := &Corpus{Config: style.Config{Tokenizer: tokenizer.Version, Bars: o.Bars}}
	if c.Bars {
		c.RhythmWeights = rhythm.Bundled()
		if c.rhythm, err = rhythm.Decode(c.RhythmWeights); err != nil {
			return nil, err
		}
	}
	if c.Train, err = c.readPieces(ctx, m, train, label); err != nil {
		return nil, err
	}
	if c.Valid, err = c.readPieces(ctx, m, valid, label); err != nil {
		return nil, err
	}
	warnOfConflicts(m, slices.Concat(c.Train, c.Valid))
	if o.SkipRare {
		c.dropRare(m)
	}
	return c, c.makeHeads(ids)
}

// labelOf returns an item's label for a head, or "" if it has none. Without a column of schools, a Baroque piece's
// school is its composer's nationality.
func labelOf(set *dataset.Set, item *dataset.Item, head string) string {
	if head == style.School && !set.Has(style.School) {
		if !strings.EqualFold(item.Get(style.Period), style.Periods[0]) {
			return ""
		}
		return findLabel([]string{"french", "german", "italian"}, item.Get("nationality"))
	}
	column := slices.IndexFunc(set.Columns, func(column string) bool { return headID(column) == head })
	if column < 0 {
		return ""
	}
	return strings.ToValidUTF8(item.Get(set.Columns[column]), "\uFFFD")
}

// HasSplits reports whether items name their splits. If they do not, training uses them all.
func HasSplits(items []*dataset.Item) bool {
	return slices.ContainsFunc(items, func(item *dataset.Item) bool {
		top, _, nested := strings.Cut(item.Path, "/")
		return item.Get("split") != "" || inFolders(item) && nested && top != item.Get(dataset.LabelColumn)
	})
}

// splitItems picks the labelled files to train on and, if the set names a valid split, those to validate on.
func splitItems(
	m monitor.Monitor, set *dataset.Set, items []*dataset.Item, head string,
) (train, valid []*dataset.Item, err error) {
	ownSplits, skipped := HasSplits(items), 0
	for _, item := range items {
		switch {
		case labelOf(set, item, head) == "":
			skipped++
		case !ownSplits || item.Split == dataset.Train:
			train = append(train, item)
		case item.Split == dataset.Valid:
			valid = append(valid, item)
		}
	}
	if len(train) == 0 {
		return nil, nil, fmt.Errorf("%s has %w", set.Path, ErrNoFiles)
	}
	if skipped > 0 {
		m.Log(fmt.Sprintf("warning: files left out because they have no label: %d", skipped))
	}
	return train, valid, nil
}

// inFolders reports whether an item's set has a folder per label, and no manifest.
func inFolders(item *dataset.Item) bool { return item.Line == 0 }

// readPieces reads the items that have enough notes. Label fills in each piece's labels and composer.
func (c *Corpus) readPieces(
	ctx context.Context, m monitor.Monitor, items []*dataset.Item, label func(*dataset.Item, *Piece),
) ([]*Piece, error) {
	pieces, err := dataset.MapMIDI(ctx, m, items, func(item *dataset.Item, file *midifile.File) (*Piece, error) {
		notes := slices.DeleteFunc(slices.Clone(file.Notes), func(n music.Note) bool { return n.Drum })
		if len(notes) < style.MinNotes {
			return nil, nil
		}
		piece := &Piece{Notes: slices.Clone(notes[:min(len(notes), maxNotes)]), Work: item.Group()}
		piece.Performed = strings.EqualFold(item.Get("kind"), "performance")
		if piece.Work == item.Path {
			piece.Work = fingerprint(piece.Notes)
		}
		for _, note := range file.Notes {
			if note.Drum && style.InKit(note.Pitch) {
				piece.drums = append(piece.drums, note.Start)
			}
		}
		label(item, piece)
		if c.Bars {
			piece.trackBeats(c.rhythm, engine.FirstNotes(file.Events(), maxNotes), &file.Grid)
		}
		return piece, nil
	})
	long := slices.DeleteFunc(pieces, func(p *Piece) bool { return p == nil })
	if short := len(pieces) - len(long); short > 0 {
		m.Log(fmt.Sprintf("warning: files left out because they have under %d pitched notes: %d",
			style.MinNotes, short))
	}
	return long, err
}

// fingerprint is the same for copies of a piece, so that they stay in one fold.
func fingerprint(notes []music.Note) string {
	var data []byte
	for _, note := range notes {
		data = binary.AppendVarint(append(data, byte(note.Pitch)), int64(1000*(note.Start-notes[0].Start)))
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
