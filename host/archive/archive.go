// Package archive reads zip and tar files in place, under limits.
package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
)

// The limits of an archive.
const (
	MaxEntries    = 2_000_000
	MaxEntryBytes = 256 << 20
	MaxExpansion  = 200 // times its own size, beyond the first MaxEntryBytes
)

// Is reports whether a file's name is that of an archive.
func Is(name string) bool { return hasSuffix(name, ".zip", ".tar", ".tar.gz", ".tgz") }

func hasSuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// Entry is a regular file in an archive.
type Entry struct {
	Name string // with forward slashes
	size uint64
	open func() (io.ReadCloser, error)
}

// Read returns the entry's bytes. Call it before moving to the next entry.
func (e Entry) Read() ([]byte, error) {
	if e.size > MaxEntryBytes {
		return nil, fmt.Errorf("a file in an archive may be at most %d MB: unpack it first", MaxEntryBytes>>20)
	}
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r) // both formats stop at the stated size
}

// Entries yields an archive's regular files in their stored order. An error is the last thing yielded.
func Entries(name string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if err := walk(name, func(e Entry) bool { return yield(e, nil) }); err != nil {
			yield(Entry{}, err)
		}
	}
}

func walk(name string, yield func(Entry) bool) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	entries := tarEntries(file, !hasSuffix(name, ".tar"))
	if hasSuffix(name, ".zip") {
		entries = zipEntries(file, info.Size())
	}
	count, room := 0, uint64(MaxEntryBytes+MaxExpansion*info.Size())
	for entry, err := range entries {
		switch count++; {
		case err != nil:
			return fmt.Errorf("damaged archive: %w", err)
		case count > MaxEntries:
			return fmt.Errorf("the archive holds over %d files", MaxEntries)
		case entry.size > room:
			return fmt.Errorf("the archive unpacks to over %d times its size", MaxExpansion)
		}
		room -= entry.size
		entry.Name = strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(entry.Name, `\`, "/")), "/")
		if entry.open != nil && !yield(entry) {
			break
		}
	}
	return nil
}

func zipEntries(file io.ReaderAt, size int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		reader, err := zip.NewReader(file, size)
		if err != nil {
			yield(Entry{}, err)
			return
		}
		for _, f := range reader.File {
			if f.Mode().IsRegular() && !yield(Entry{Name: f.Name, size: f.UncompressedSize64, open: f.Open}, nil) {
				return
			}
		}
	}
}

// tarEntries also yields folders and links, with nothing to open, so that they count towards the limits.
func tarEntries(file io.Reader, gzipped bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if gzipped {
			var err error
			if file, err = gzip.NewReader(file); err != nil {
				yield(Entry{}, err)
				return
			}
		}
		reader := tar.NewReader(file)
		for {
			header, err := reader.Next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Entry{}, err)
				}
				return
			}
			entry := Entry{Name: header.Name, size: uint64(header.Size)}
			if header.Typeflag == tar.TypeReg {
				entry.open = func() (io.ReadCloser, error) { return io.NopCloser(reader), nil }
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// Hidden reports whether a path with forward slashes is hidden, or is the metadata that macOS adds to copies.
func Hidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || part == "__MACOSX"
	})
}
