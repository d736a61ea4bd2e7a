// Package inputs turns the paths that a user names into pieces.
package inputs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
)

// Item is one input: a file, an entry of an archive, or a stream.
type Item struct {
	Name   string
	Medium features.Medium
	Path   string // set if it is a regular file on disk
	Stream bool   // a pipe or the like, whose name says nothing of its content
	Err    error  // why it cannot be read
	open   func() (io.ReadCloser, error)
}

// Open returns the item's bytes. A stream opens only once.
func (it Item) Open() (io.ReadCloser, error) {
	if it.Err != nil {
		return nil, it.Err
	}
	r, err := it.open()
	return r, withoutPath(err)
}

// File returns the item for one path, or for standard input if it is "-".
func File(path string) Item {
	if path == "-" {
		return stream(path, os.Stdin)
	}
	info, err := os.Stat(path)
	if err != nil {
		return failed(path, err)
	}
	if info.IsDir() {
		return failed(path, errors.New("is a folder"))
	}
	if medium := mediumOfName(path); medium != "" && info.Mode().IsRegular() {
		return onDisk(path, medium)
	}
	file, err := os.Open(path)
	if err != nil {
		return failed(path, err)
	}
	item := stream(path, file)
	if info.Mode().IsRegular() {
		_ = file.Close()
		return onDisk(path, item.Medium)
	}
	return item
}

// Bytes returns the item for a file in memory.
func Bytes(name string, data []byte) Item {
	return Section(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// Section returns the item for a file that has no path.
func Section(name string, data *io.SectionReader) Item {
	head := make([]byte, headBytes)
	size, _ := data.ReadAt(head, 0) // an error comes back when the item is read
	return Item{Name: name, Medium: mediumOf(name, head[:size]), open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(data, 0, data.Size())), nil
	}}
}

func onDisk(path string, medium features.Medium) Item {
	return Item{Name: path, Medium: medium, Path: path, open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func stream(name string, source io.ReadCloser) Item {
	buffered := bufio.NewReader(source)
	head, _ := buffered.Peek(headBytes)
	opened := false
	return Item{Name: name, Medium: mediumOf(name, head), Stream: true, open: func() (io.ReadCloser, error) {
		if opened {
			return nil, errors.New("a stream can be read only once")
		}
		opened = true
		return struct {
			io.Reader
			io.Closer
		}{buffered, source}, nil
	}}
}

func failed(name string, err error) Item { return Item{Name: name, Err: withoutPath(err)} }

// withoutPath drops the path from an error, since messages start with the item's name.
func withoutPath(err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
		return err
	case runtime.GOOS == "windows" && strings.ContainsAny(filepath.Base(pathErr.Path), "*?"):
		return errors.New("no file matches") // Windows would call the name invalid
	}
	return pathErr.Err
}

// tableExtensions include those of workbooks, which get the advice to save them as CSV.
var tableExtensions = []string{".csv", ".tsv", ".xlsx", ".xls", ".ods"}

func mediumOfName(name string) features.Medium {
	switch {
	case audio.HasExtension(name):
		return features.Audio
	case midifile.HasExtension(name):
		return features.MIDI
	case slices.Contains(tableExtensions, strings.ToLower(filepath.Ext(name))):
		return features.Table
	}
	return ""
}

const headBytes = 512

// mediumOf goes by the name, then by the first bytes. A score, and what nobody knows, goes to the MIDI reader,
// which says so.
func mediumOf(name string, head []byte) features.Medium {
	if medium := cmp.Or(mediumOfName(name), mediumOfMusic(head)); medium != "" {
		return medium
	}
	isText := strings.HasPrefix(http.DetectContentType(head), "text/plain")
	if isText && bytes.ContainsAny(head, ",;\t|") && midifile.CheckScore(name, head) == nil {
		return features.Table
	}
	return features.MIDI
}

// mediumOfMusic knows MIDI and audio by their first bytes, and returns "" for anything else.
func mediumOfMusic(head []byte) features.Medium {
	switch {
	case bytes.Contains(head, []byte("MThd\x00")):
		return features.MIDI
	case audio.HasSignature(head):
		return features.Audio
	}
	return ""
}
