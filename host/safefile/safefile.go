// Package safefile writes a user's files: whole or not at all, by one process at a time, and never over an input.
//
// Call [Claim] before the work, [File.Write] or [File.Replace] after it, and [File.Release] at the end.
package safefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The reasons to refuse a file. Test for them with errors.Is.
var (
	ErrExists = errors.New("already exists")
	ErrInput  = errors.New("is both an input and the output")
	ErrBusy   = errors.New("is being written by another run")
	ErrInUse  = errors.New("another program has it open") // only Windows minds
)

// File is the right to write one file.
type File struct {
	name    string      // as the user gave it
	path    string      // with links resolved
	old     fs.FileInfo // the regular file that was there at the claim, if any
	replace bool
	stream  *os.File // a device or pipe, which is written directly
	lock    *lock
}

// Stream returns the File for a stream that is already open, such as standard output.
func Stream(stream *os.File) *File { return &File{name: stream.Name(), stream: stream} }

// Claim checks that a file can be written, and keeps other runs from it until Release. An existing file needs
// replace, unless it is a device or a pipe, and must be none of the inputs.
func Claim(name string, replace bool, inputs ...string) (*File, error) {
	if name == "/dev/stdout" { // a file behind it is the shell's, which may be appending to it
		return Stream(os.Stdout), nil
	}
	f := &File{name: name, path: resolve(name), replace: replace}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, f.failure(err)
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder", name)
	case !info.Mode().IsRegular():
		f.stream, err = os.OpenFile(name, os.O_WRONLY, 0)
		return f, f.failure(err)
	default:
		f.old = info
	}
	if err := f.Protect(inputs...); err != nil {
		return nil, err
	}
	if f.lock, err = acquire(f.sibling(".lock")); errors.Is(err, ErrBusy) {
		return nil, fmt.Errorf("%s %w", name, ErrBusy)
	} else if err != nil {
		return nil, f.failure(err)
	}
	if err := f.checkReplaceable(); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// resolve follows links, even to a file that does not exist yet.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	target, linkErr := os.Readlink(path)
	if linkErr != nil || !errors.Is(err, fs.ErrNotExist) { // the links may loop
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(resolve(filepath.Dir(path)), target)
	}
	return resolve(target)
}

// sibling names a hidden file beside this one. The name is fixed, so the next run clears up after one that was killed.
func (f *File) sibling(extension string) string {
	sum := sha256.Sum256([]byte(filepath.Base(f.path)))
	return filepath.Join(filepath.Dir(f.path), fmt.Sprintf(".tutti-%x%s", sum[:8], extension))
}

func (f *File) checkReplaceable() error {
	if _, err := os.Lstat(f.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if !f.replace {
		return fmt.Errorf("%s %w", f.name, ErrExists)
	}
	// A rename would pass over the file's own write protection.
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return f.failure(err)
	} else if isInUse(err) {
		return f.failure(ErrInUse)
	} else if err == nil {
		_ = file.Close()
	}
	return nil
}

// failure names the user's file in an error, in place of a hidden one.
func (f *File) failure(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	} else if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

// Name returns the file's name as it was given.
func (f *File) Name() string { return f.name }

// Existed reports whether there was a file to replace.
func (f *File) Existed() bool { return f.old != nil }

// IsStream reports whether the file is a device or a pipe.
func (f *File) IsStream() bool { return f.stream != nil }

// IsSaved reports whether what is written will be the start of a regular file, as it is after a shell's >.
func (f *File) IsSaved() bool {
	if f.stream == nil {
		return true
	}
	info, err := f.stream.Stat()
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// Protect returns [ErrInput] if one of the inputs, by whatever name, is the file that would be replaced.
// The input "-" is standard input.
func (f *File) Protect(inputs ...string) error {
	if f.old == nil {
		return nil
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if input == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(info, f.old) {
			return fmt.Errorf("%s %w", f.name, ErrInput)
		}
	}
	return nil
}

// Write writes the whole file.
func (f *File) Write(data []byte) error {
	return f.Replace(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Replace has write fill a draft, which then takes the file's name in one step. On an error the file stays as it was.
func (f *File) Replace(write func(io.Writer) error) error {
	if f.stream != nil {
		return write(writer{f, f.stream})
	}
	draft := f.sibling(".part")
	_ = os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return f.failure(err)
	}
	defer os.Remove(draft)
	defer file.Close()
	if info, err := os.Stat(f.path); err == nil {
		_ = file.Chmod(info.Mode()) // some file systems have no modes
	}
	if err := write(writer{f, file}); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return f.failure(err)
	}
	if err := f.checkReplaceable(); err != nil {
		return err
	}
	f.replace = true // it is ours from now on
	return f.failure(rename(draft, f.path))
}

// Open opens the file itself, and creates it if need be, for a caller that keeps it usable at every moment.
func (f *File) Open() (*os.File, error) {
	flag := os.O_RDWR | os.O_CREATE
	if !f.replace {
		flag |= os.O_EXCL
	}
	file, err := os.OpenFile(f.path, flag, 0o666)
	f.replace = f.replace || err == nil
	return file, f.failure(err)
}

// Release lets other runs write the file. It may be called again.
func (f *File) Release() {
	if f.stream != nil && f.path != "" {
		_ = f.stream.Close()
	}
	if f.lock != nil {
		_ = os.Remove(f.sibling(".part"))
		f.lock.release()
		f.lock = nil
	}
}

// writer puts the user's name for the file in its errors.
type writer struct {
	*File
	to io.Writer
}

func (w writer) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	return n, w.failure(err)
}
