package inputs

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/features"
)

// walker searches folders and archives, and passes over hidden files.
type walker struct {
	media   []features.Medium
	yield   func(Item) bool
	passed  *PassedOver
	opened  *Item // see List
	stopped bool
	found   int
	within  []string        // the real paths of the folders being searched
	linked  map[string]bool // the real paths of the folders that links led to
}

func (w *walker) give(item Item) {
	w.found++
	w.stopped = w.stopped || !w.yield(item)
}

// visit yields the items that a path names, and reports whether more are wanted.
func (w *walker) visit(path string) bool {
	before := w.found
	switch info, err := os.Stat(path); {
	case w.opened != nil && w.opened.Name == path:
		w.give(*w.opened)
	case err == nil && info.IsDir():
		w.linked = map[string]bool{}
		w.folder(path, false)
	case strings.HasPrefix(filepath.Base(path), "._"): // macOS metadata, which find lists beside the music
		return true
	case err == nil && archive.Is(path):
		w.archive(path)
	default:
		w.give(File(path))
	}
	if w.found == before {
		w.give(failed(path, fmt.Errorf("holds no %s files", w.wanted())))
	}
	return !w.stopped
}

func (w *walker) wanted() string {
	var names []string
	for _, medium := range w.media {
		names = append(names, nameOf(medium))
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
	case kind.IsRegular() && goesByContent(path):
		head := headOf(path)
		w.offer(onDisk(path, mediumOfMusic(head)), head)
	case kind.IsRegular():
		w.offer(onDisk(path, medium), nil)
	}
}

var extension = regexp.MustCompile(`^\.[0-9]*[a-z][a-z0-9]*$`)

// extensionOf returns a name's extension in lower case. The ending of "Op. 27 No. 2" or of "BWV.846" is not one.
func extensionOf(name string) string {
	return extension.FindString(strings.ToLower(filepath.Ext(name)))
}

// goesByContent reports whether a name leaves it open what a file is. An .xml file may be a score.
func goesByContent(name string) bool {
	ending := extensionOf(name)
	return ending == "" || ending == ".xml"
}

// offer gives an item if it is of a medium that is wanted, and counts it otherwise. Its first bytes are optional.
func (w *walker) offer(item Item, head []byte) {
	if slices.Contains(w.media, item.Medium) {
		w.give(item)
	} else {
		w.passed.add(item.Name, item.Medium, head)
	}
}

// headOf returns a file's first bytes, if it can.
func headOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	return head
}

func (w *walker) archive(path string) {
	for entry, err := range archive.Entries(path) {
		if err != nil {
			w.give(failed(path, err))
		} else if !archive.Hidden(entry.Name) {
			w.packed(path+"/"+entry.Name, entry)
		}
		if w.stopped {
			return
		}
	}
}

func (w *walker) packed(name string, entry archive.Entry) {
	medium, unnamed := mediumOfName(name), goesByContent(name)
	if !unnamed && !slices.Contains(w.media, medium) {
		w.passed.add(name, medium, nil)
		return
	}
	data, err := entry.Read()
	item, head := Bytes(name, data), data[:min(len(data), headBytes)]
	if unnamed {
		item.Medium = mediumOfMusic(head)
	} else {
		item.Err = err
	}
	w.offer(item, head)
}
