package dataset

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/table"
)

// groupColumns name what must not be shared between splits.
var groupColumns = []string{"group", "work", "song", "family"}

// Record is a row of a table.
type Record struct {
	Line    int // in its file, or 0
	columns []string
	cells   []string
}

// Get returns a column's cell without the space around it, or "" if there is none.
func (r Record) Get(column string) string {
	if i := slices.Index(r.columns, columnName(column)); i >= 0 && i < len(r.cells) {
		return strings.TrimSpace(r.cells[i])
	}
	return ""
}

// Group names the work that an item is a version of: its group, work, song or family, else its path.
func (i *Item) Group() string {
	for _, column := range groupColumns {
		if group := i.Get(column); group != "" {
			return group
		}
	}
	return i.Path
}

func columnName(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func splitName(text string) string {
	text = columnName(text)
	switch text {
	case "training":
		return Train
	case "val", "validation", "dev":
		return Valid
	case "testing":
		return Test
	}
	return text
}

func isMusic(name string) bool {
	return midifile.HasExtension(name) || audio.HasExtension(name)
}

func (s *Set) table(name string, required []string) (columns []string, records []Record, err error) {
	file, err := s.store.open(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	defer file.Close()
	rows, err := table.Read(file)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	header := slices.IndexFunc(rows, func(row sdk.Row) bool {
		columns = columns[:0]
		for _, cell := range row.Cells {
			columns = append(columns, columnName(cell))
		}
		missing := func(column string) bool { return !slices.Contains(columns, columnName(column)) }
		return !slices.ContainsFunc(required, missing)
	})
	if header < 0 {
		return nil, nil, fmt.Errorf("%s has no header row with: %s", name, strings.Join(required, ", "))
	}
	for i, column := range columns {
		if column != "" && slices.Index(columns, column) < i {
			return nil, nil, fmt.Errorf("%s has two columns named %q", name, column)
		}
	}
	for _, row := range rows[header+1:] {
		records = append(records, Record{Line: row.Line, columns: columns, cells: row.Cells})
	}
	return columns, records, nil
}

func (s *Set) readManifest() error {
	columns, records, err := s.table(s.store.manifest, []string{"path"})
	if err != nil {
		return err
	}
	s.Columns = columns
	for _, record := range records {
		name := record.Get("path")
		if name == "" {
			return fmt.Errorf("%s: line %d has no path", s.store.manifest, record.Line)
		}
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		split := splitName(record.Get("split"))
		s.Items = append(s.Items, &Item{Record: record, Path: name, Split: split, store: s.store})
	}
	return nil
}

// Neighbour returns the path of another data set, in the folder that holds this one's folder.
func (s *Set) Neighbour(name string) string {
	own := s.Path
	if info, err := os.Stat(own); err == nil && !info.IsDir() {
		own = filepath.Dir(own)
	}
	return filepath.Join(own, "..", name)
}

// findInNeighbours serves the items that the set lacks from the sets that their "set" column names. Those are folders
// beside the set's own. An item whose set cannot be opened fails when it is read, as any missing file does.
func (s *Set) findInNeighbours() {
	stores := map[string]*store{}
	for _, item := range s.Items {
		name := item.Get("set")
		if !filepath.IsLocal(name) || s.store.has(item.Path) {
			continue
		}
		if _, tried := stores[name]; !tried {
			stores[name], _ = openStore(s.Neighbour(name))
		}
		item.store = cmp.Or(stores[name], item.store)
	}
}

// readFolders takes LABEL/FILE, or SPLIT/LABEL/FILE, at any depth. A file at the top has no label.
func (s *Set) readFolders() {
	s.Columns = []string{"path", LabelColumn}
	for _, name := range s.store.names {
		if !isMusic(name) {
			continue
		}
		item := &Item{Path: name, store: s.store}
		parts := strings.Split(name, "/")
		if split := splitName(parts[0]); split == Train || split == Valid || split == Test {
			item.Split, parts = split, parts[1:]
		}
		item.Record = Record{columns: s.Columns, cells: []string{name, ""}}
		if len(parts) > 1 {
			item.cells[1] = parts[0]
		}
		s.Items = append(s.Items, item)
	}
}

// assignSplits is a split by group, stratified by label, for the items that have none. Each label's groups are taken in
// the order of their hashes: the third of every ten goes to valid and the seventh to test, so that three groups are
// enough to fill train and valid.
func assignSplits(items []*Item) {
	splits, labels := map[string]string{}, map[string]string{}
	for _, item := range items {
		if item.Split != "" {
			splits[item.Group()] = item.Split
		} else {
			labels[item.Group()] = item.Get(LabelColumn)
		}
	}
	hash := func(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
	groups := slices.SortedFunc(maps.Keys(labels), func(a, b string) int {
		return cmp.Or(cmp.Compare(hash(a), hash(b)), cmp.Compare(a, b))
	})
	cycle := [10]string{2: Valid, 6: Test}
	assigned := map[string]int{}
	for _, group := range groups {
		if splits[group] == "" {
			splits[group] = cmp.Or(cycle[assigned[labels[group]]%len(cycle)], Train)
			assigned[labels[group]]++
		}
	}
	for _, item := range items {
		item.Split = cmp.Or(item.Split, splits[item.Group()])
	}
}
