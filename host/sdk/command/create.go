package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Create opens a new file for writing. It replaces an existing one only with
// force, which commands offer as --force. Devices and pipes need no force.
func Create(path string, force bool) (*os.File, error) {
	mode := os.O_EXCL
	if info, err := os.Stat(path); force || err == nil && !info.Mode().IsRegular() {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, exists(path)
	}
	return file, err
}

// WriteFile writes a whole file by the rule of Create.
func WriteFile(path string, data []byte, force bool) error {
	file, err := Create(path, force)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// CheckFree fails as Create would, without touching the file. Call it before long work.
func CheckFree(path string, force bool) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !force {
		return exists(path)
	} else if err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	_, err := os.Stat(filepath.Dir(path))
	return err
}

func exists(path string) error {
	return Hint(fmt.Errorf("%s already exists", path), "choose another name, or pass --force to replace it")
}
