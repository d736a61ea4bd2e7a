package inputs

import (
	"bufio"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/features"
)

// List is the inputs that a user names.
type List struct {
	Paths []string
	From  string // optional: a file with more paths, one a line, or "-" for standard input

	opened *Item // a stream among the paths, whose start has been read
}

// Items yields the inputs in order. Folders and archives are searched for files of the given media, and other music
// in them is counted. A path that yields nothing, and a list that cannot be read, is an item with an error.
func (l List) Items(media []features.Medium, passed *PassedOver) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		w := walker{media: media, yield: yield, passed: passed, opened: l.opened}
		for _, path := range l.Paths {
			if !w.visit(path) {
				return
			}
		}
		if err := l.readPaths(w.visit); err != nil {
			w.give(failed(l.From, err))
		}
	}
}

// Expanded returns the list with all its paths in Paths.
func (l List) Expanded() (List, error) {
	paths := slices.Clone(l.Paths)
	err := l.readPaths(func(path string) bool {
		paths = append(paths, path)
		return true
	})
	return List{Paths: paths, opened: l.opened}, err
}

func (l List) readPaths(yield func(string) bool) (err error) {
	list := os.Stdin
	if l.From == "" {
		return nil
	} else if l.From != "-" {
		if list, err = os.Open(l.From); err != nil {
			return err
		}
		defer list.Close()
	}
	lines := bufio.NewScanner(transform.NewReader(list, unicode.BOMOverride(transform.Nop)))
	for lines.Scan() {
		if path := pathOf(lines.Text()); path != "" && !yield(path) {
			break
		}
	}
	return lines.Err()
}

// pathOf drops the spaces around a line, and the quotation marks that Windows' "Copy as path" adds,
// unless they are part of a file's name.
func pathOf(line string) string {
	path := strings.TrimSpace(line)
	if len(path) >= 2 && path[0] == '"' && path[len(path)-1] == '"' {
		path = path[1 : len(path)-1]
	}
	if path != line {
		if _, err := os.Lstat(line); err == nil {
			return line
		}
	}
	return path
}

// IsOneFile reports whether the list names a single file or stream.
func (l List) IsOneFile() bool {
	if len(l.Paths) != 1 || l.From != "" {
		return false
	}
	info, err := os.Stat(l.Paths[0])
	return (err != nil || !info.IsDir()) && !archive.Is(l.Paths[0])
}

// Countable reports whether the inputs can be listed ahead, cheaply and without using them up.
func (l List) Countable() bool {
	return l.From == "" && !slices.ContainsFunc(l.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() && (!info.Mode().IsRegular() || archive.Is(path))
	})
}

// Count returns the number of items.
func (l List) Count(media []features.Medium) (count int) {
	for range l.Items(media, &PassedOver{}) {
		count++
	}
	return count
}
