// Package dataset reads labelled music for training and evaluation.
//
// A data set is a folder, a .tar.gz or .zip archive, or a folder that holds one
// archive. It lists its files in manifest.csv, which has a "path" column, or
// keeps them in a folder per label. A manifest's "set" column may name a
// neighbouring set that holds the file. Start with [Open], pick items with
// [Set.Split], and work on them with [Map], [MapMIDI] or [Classify].
package dataset

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
)

// The usual splits. A manifest may name others.
const (
	Train = "train"
	Valid = "valid"
	Test  = "test"
	All   = "all" // every item
)

// LabelColumn holds the name of an item's folder, in a set with no manifest.
const LabelColumn = "label"

// Set is an open data set. It is safe for concurrent use.
type Set struct {
	Path    string
	Columns []string // in lower case
	Items   []*Item
	store   *store
}

// Item is one file of a set, with its row of the manifest.
type Item struct {
	Record
	Path  string // with slashes, from the top of the set
	Split string
	store *store
}

// Open reads the list of a data set's items. Items that the set gives no split
// are assigned one, the same way each time: about a tenth each to valid and test.
func Open(where string) (*Set, error) {
	store, err := openStore(where)
	if err != nil {
		return nil, err
	}
	set := &Set{Path: where, store: store}
	if store.manifest != "" {
		err = set.readManifest()
	} else {
		set.readFolders()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	if len(set.Items) == 0 {
		return nil, fmt.Errorf(
			"%s holds no data set: that is a manifest.csv, or a folder of music for each label", where)
	}
	set.findInNeighbours()
	assignSplits(set.Items)
	return set, nil
}

// Append adds another set's items and columns. The items keep their splits, and [Set.Table] stays with this set.
func (s *Set) Append(other *Set) {
	s.Columns = slices.Clone(s.Columns) // the items share them
	for _, column := range other.Columns {
		if !s.Has(column) {
			s.Columns = append(s.Columns, column)
		}
	}
	s.Items = append(s.Items, other.Items...)
}

// Split returns the items of a split, in the set's order. It is an error if there are none.
func (s *Set) Split(name string) ([]*Item, error) {
	if strings.EqualFold(name, All) {
		return s.Items, nil
	}
	if items := Filter(s.Items, func(item *Item) bool { return item.Split == splitName(name) }); len(items) > 0 {
		return items, nil
	}
	splits := map[string]bool{All: true}
	for _, item := range s.Items {
		splits[item.Split] = true
	}
	return nil, fmt.Errorf("%s has no split %q; it has: %s", s.Path, name, firstFew(slices.Sorted(maps.Keys(splits))))
}

// Has reports whether the set has a column.
func (s *Set) Has(column string) bool { return slices.Contains(s.Columns, columnName(column)) }

// Require returns an error that names the first of the columns which the set lacks.
func (s *Set) Require(columns ...string) error {
	for _, column := range columns {
		if !s.Has(column) {
			return fmt.Errorf("%s has no column %q; it has: %s", s.Path, column, strings.Join(s.Columns, ", "))
		}
	}
	return nil
}

// Table reads another table of the set, such as "dynamic.csv". Its header is
// the first row that has all the given columns.
func (s *Set) Table(name string, columns ...string) ([]Record, error) {
	_, records, err := s.table(name, columns)
	return records, err
}

// Filter returns the items that pass a test.
func Filter(items []*Item, keep func(*Item) bool) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return !keep(item) })
}

// Values returns the different values of a column, sorted, without the empty one.
func Values(items []*Item, column string) []string {
	seen := map[string]bool{}
	for _, item := range items {
		seen[item.Get(column)] = true
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

// Open opens the item's file.
func (i *Item) Open() (io.ReadCloser, error) { return i.store.open(i.Path) }

// File returns the item's path on disk, or "" if it lies in an archive.
func (i *Item) File() string {
	if i.store.folder == "" {
		return ""
	}
	return i.store.onDisk(i.Path)
}

// IsMIDI reports whether the item's name is that of a MIDI file.
func (i *Item) IsMIDI() bool { return midifile.HasExtension(i.Path) }

// MIDI decodes the item's file.
func (i *Item) MIDI() (*midifile.File, error) {
	file, err := i.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return midifile.Read(file)
}

// Piece reads the item, MIDI or audio, as the engine takes it.
func (i *Item) Piece() (engine.Piece, error) {
	if !i.IsMIDI() {
		samples, err := i.Samples()
		return engine.Samples(samples), err
	}
	file, err := i.MIDI()
	if err != nil {
		return engine.Piece{}, err
	}
	return engine.File(file), nil
}

// Side reads a file beside the item: for a.mid, the suffix ".chords.lab" names
// a.chords.lab. If there is none, the error is fs.ErrNotExist.
func (i *Item) Side(suffix string) ([]byte, error) {
	file, err := i.store.open(i.sidePath(suffix))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// HasSide reports whether [Item.Side] would find a file.
func (i *Item) HasSide(suffix string) bool { return i.store.has(i.sidePath(suffix)) }

func (i *Item) sidePath(suffix string) string {
	return strings.TrimSuffix(i.Path, path.Ext(i.Path)) + suffix
}
