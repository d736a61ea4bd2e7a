package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"time"
)

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

// writeTarGz sets the modes itself, since Windows has no executable bit to copy.
func writeTarGz(w io.Writer, files fs.FS) error {
	packer := gzip.NewWriter(w)
	archive := tar.NewWriter(packer)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		header := tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: time.Now()}
		if path.Base(path.Dir(name)) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		_, err = archive.Write(data)
		return err
	})
	return errors.Join(err, archive.Close(), packer.Close())
}
