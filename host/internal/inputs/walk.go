package inputs

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/features"
)

// Walk yields the items that paths name, in order. Folders and archives are
// searched for files of the given media, and hidden files are passed over.
// A path that yields nothing is an item with an error.
func Walk(paths iter.Seq[string], media []features.Medium) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		w := walker{media: media, yield: yield}
		for path := range paths {
			if w.visit(path); w.stopped {
				return
			}
		}
	}
}

type walker struct {
	media   []features.Medium
	yield   func(Item) bool
	stopped bool
	found   int
	within  []string        // the real paths of the folders being searched
	linked  map[string]bool // the real paths of the folders that links led to
}

func (w *walker) give(item Item) {
	w.found++
	w.stopped = w.stopped || !w.yield(item)
}

func (w *walker) visit(path string) {
	before := w.found
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		w.linked = map[string]bool{}
		w.folder(path, false)
	case strings.HasPrefix(filepath.Base(path), "._"): // macOS metadata, which find lists beside the music
		return
	case err == nil && archive.Is(path):
		w.archive(path)
	default:
		w.give(File(path))
	}
	if w.found == before {
		w.give(failed(path, fmt.Errorf("holds no %s files", w.wanted())))
	}
}

func (w *walker) wanted() string {
	var names []string
	for _, medium := range w.media {
		names = append(names, strings.Replace(string(medium), "midi", "MIDI", 1))
	}
	return strings.Join(names, " or ")
}

func (w *walker) folder(path string, isLink bool) {
	realPath, err := resolve(path)
	if err != nil {
		w.give(failed(path, err))
		return
	}
	if isLink {
		if w.linked[realPath] || w.leadsBack(realPath) {
			return
		}
		w.linked[realPath] = true
	}
	w.within = append(w.within, realPath)
	defer func() { w.within = w.within[:len(w.within)-1] }()

	entries, err := os.ReadDir(path)
	if err != nil {
		w.give(failed(path, err))
	}
	for _, entry := range entries {
		if !w.stopped && !archive.Hidden(entry.Name()) {
			w.entry(filepath.Join(path, entry.Name()), entry.Type())
		}
	}
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// leadsBack reports whether a folder holds one that is being searched.
func (w *walker) leadsBack(realPath string) bool {
	return slices.ContainsFunc(w.within, func(open string) bool {
		relative, err := filepath.Rel(realPath, open)
		return err == nil && filepath.IsLocal(relative)
	})
}

func (w *walker) entry(path string, kind fs.FileMode) {
	medium, isLink := mediumOfName(path), kind&fs.ModeSymlink != 0
	wanted := slices.Contains(w.media, medium)
	if isLink {
		info, err := os.Stat(path)
		if err != nil {
			if wanted {
				w.give(failed(path, err))
			}
			return
		}
		kind = info.Mode().Type()
	}
	switch {
	case kind.IsDir():
		w.folder(path, isLink)
	case kind.IsRegular() && wanted:
		w.give(onDisk(path, medium))
	}
}

func (w *walker) archive(path string) {
	for entry, err := range archive.Entries(path) {
		if err != nil {
			w.give(failed(path, err))
		} else if slices.Contains(w.media, mediumOfName(entry.Name)) && !archive.Hidden(entry.Name) {
			name := path + "/" + entry.Name
			if data, err := entry.Read(); err != nil {
				w.give(failed(name, err))
			} else {
				w.give(Bytes(name, data))
			}
		}
		if w.stopped {
			return
		}
	}
}
