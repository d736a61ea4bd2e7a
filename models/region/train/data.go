package train

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/table"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// Corpus is the coded songs of a table that could be read.
type Corpus struct {
	Path  string
	Songs []canto.Song
}

// joinedTables are the other tables of the Global Jukebox's folder, with the columns that they are joined on.
var joinedTables = []struct{ name, key string }{{"splits.csv", "song_id"}, {"societies.csv", "society_id"}}

const songsTable = "data.csv"

// CorpusFiles returns the files that [OpenCorpus] may read.
func CorpusFiles(path string) []string {
	files := []string{path, filepath.Join(path, songsTable)}
	for _, joined := range joinedTables {
		files = append(files, filepath.Join(path, joined.name))
	}
	return files
}

// OpenCorpus reads a table of songs, or a folder with one called data.csv. A song that cannot be read is passed to the
// monitor and left out.
func OpenCorpus(m monitor.Monitor, path string, numbers canto.Numbers) (*Corpus, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file := path
	if info.IsDir() {
		file = filepath.Join(path, songsTable)
	}
	rows, err := readTable(file)
	if err != nil {
		return nil, err
	}
	songs, err := canto.Read(rows, numbers)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if info.IsDir() {
		if err := joinTables(songs, path); err != nil {
			return nil, err
		}
	}
	c := &Corpus{Path: path}
	for _, song := range songs.Songs {
		if song.Err != nil {
			m.Skip(file+": "+song.ID, song.Err)
		} else {
			c.Songs = append(c.Songs, song)
		}
	}
	return c, nil
}

func readTable(path string) ([]sdk.Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := table.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func joinTables(songs *canto.Table, folder string) error {
	for _, joined := range joinedTables {
		path := filepath.Join(folder, joined.name)
		rows, err := readTable(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if err := songs.Join(rows, joined.key); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// Select keeps the songs that a selection picks. It is an error if no song meets one of its conditions.
func (c *Corpus) Select(selection dataset.Selection) error {
	for _, condition := range slices.Concat(selection.Only, selection.Without) {
		if !slices.ContainsFunc(c.Songs, func(song canto.Song) bool { return condition.Holds(song.Get) }) {
			return fmt.Errorf("no song of %s has %s=%s", c.Path, condition.Column, condition.Value)
		}
	}
	before := len(c.Songs)
	c.Songs = slices.DeleteFunc(c.Songs, func(song canto.Song) bool { return !selection.Keeps(song.Get) })
	if len(c.Songs) == 0 && before > 0 {
		return fmt.Errorf("the selection leaves no songs of %s", c.Path)
	}
	return nil
}

// Example is a song with its label.
type Example struct {
	canto.Song
	Label string
}

// Examples returns the songs that have a value in a column. Values that differ
// only in case or spacing are one label, spelt as it first is.
func (c *Corpus) Examples(column string) ([]Example, error) {
	var examples []Example
	spellings := map[string]string{}
	for _, song := range c.Songs {
		label := strings.Join(strings.Fields(song.Get(column)), " ")
		if label == "" || song.Coding == (canto.Coding{}) {
			continue
		}
		key := strings.ToLower(label)
		spellings[key] = cmp.Or(spellings[key], label)
		examples = append(examples, Example{song, spellings[key]})
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no coded song with a value in a column %q", c.Path, column)
	}
	return examples, nil
}

// Labels returns the examples' distinct labels, sorted.
func Labels(examples []Example) []string {
	labels := map[string]bool{}
	for _, example := range examples {
		labels[example.Label] = true
	}
	return slices.Sorted(maps.Keys(labels))
}

// Codings returns every song's coding.
func (c *Corpus) Codings() (codings []canto.Coding) {
	for _, song := range c.Songs {
		codings = append(codings, song.Coding)
	}
	return codings
}
