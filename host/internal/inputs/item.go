// Package inputs turns the paths that a user names into pieces to hear, and
// works through them on all cores in order.
package inputs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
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
	return Item{Name: name, Medium: mediumOf(name, data), open: func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(data)), nil
	}}
}

func onDisk(path string, medium features.Medium) Item {
	return Item{Name: path, Medium: medium, Path: path, open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func stream(name string, source io.ReadCloser) Item {
	buffered := bufio.NewReader(source)
	head, _ := buffered.Peek(headBytes)
	opened := false
	return Item{Name: name, Medium: mediumOf(name, head), open: func() (io.ReadCloser, error) {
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
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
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

// mediumOf goes by the name, then by the first bytes. What nobody knows goes to the MIDI reader, which says so.
func mediumOf(name string, data []byte) features.Medium {
	head := data[:min(len(data), headBytes)]
	switch named, kind := mediumOfName(name), http.DetectContentType(head); {
	case named != "":
		return named
	case bytes.Contains(head, []byte("MThd")):
		return features.MIDI
	case strings.HasPrefix(kind, "audio/"), strings.HasPrefix(kind, "video/"), kind == "application/ogg",
		bytes.HasPrefix(head, []byte("fLaC")), bytes.HasPrefix(head, []byte("RF64")),
		len(head) > 1 && head[0] == 0xff && head[1]&0xe6 == 0xe2: // an MP3 frame
		return features.Audio
	case strings.HasPrefix(kind, "text/plain") && bytes.ContainsAny(head, ",;\t|"):
		return features.Table
	}
	return features.MIDI
}
