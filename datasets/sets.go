package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/models/dataset"
)

// A piece is a row of a list.
type piece struct{ path, source, split string }

// A set is one data set in DATA.
type set struct {
	name string // of its list
	path string // in DATA
	// read returns the set's pieces, and the paths of those whose files cannot be opened.
	read   func(path string) (pieces []piece, lost []string, err error)
	tables []string // the other files in DATA that go with it
}

var sets = []set{
	{"band", "band", readManifest, nil},
	{"band-progressions", "band/progressions.csv.gz", readProgressions, nil},
	{"cantometrics", "cantometrics/splits.csv", readFolds,
		[]string{"cantometrics/data.csv", "cantometrics/societies.csv"}},
	{"chord", "chord", readManifest, nil},
	{"emotion-audio", "emotion/audio", readManifest, []string{"emotion/audio/dynamic.csv"}},
	{"emotion-midi", "emotion/midi.tar.gz", readManifest, nil},
	{"genre", "genre", readManifest, nil},
	{"melody", "melody", readManifest, nil},
	{"recordings", "recordings", readManifest, []string{"recordings/deam-model-labelled-chords.csv"}},
	{"style", "style", readManifest, nil},
	{"world", "world", readManifest, nil},
}

// open returns the set's pieces, and a sentence for each thing of the set that DATA lacks.
func (s set) open(data string) (pieces []piece, missing []string) {
	for _, name := range append([]string{s.path}, s.tables...) {
		if _, err := os.Stat(filepath.Join(data, name)); err != nil {
			missing = append(missing, fmt.Sprintf("DATA/%s is missing", name))
		}
	}
	if missing != nil {
		return nil, missing
	}
	pieces, lost, err := s.read(filepath.Join(data, s.path))
	if err != nil {
		return nil, []string{fmt.Sprintf("DATA/%s cannot be read: %v", s.path, err)}
	}
	if lost != nil {
		missing = []string{fmt.Sprintf("DATA/%s lacks %d of its files, such as %s", s.path, len(lost), lost[0])}
	}
	return pieces, missing
}

func readManifest(path string) (pieces []piece, lost []string, err error) {
	opened, err := dataset.Open(path)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range opened.Items {
		pieces = append(pieces, piece{item.Path, item.Get("source"), item.Split})
		if file, err := item.Open(); err != nil || file.Close() != nil {
			lost = append(lost, item.Path)
		}
	}
	return pieces, lost, nil
}

func readProgressions(path string) ([]piece, []string, error) {
	pieces, err := readColumns(path, [3]string{"work", "source", "split"})
	return pieces, nil, err
}

// readFolds gives a coded song's split as its two folds, such as 3/1.
func readFolds(path string) ([]piece, []string, error) {
	songs, err := readColumns(path, [3]string{"song_id", "fold", "society_fold"})
	for i, song := range songs {
		songs[i] = piece{song.path, "global-jukebox", song.source + "/" + song.split}
	}
	return songs, nil, err
}

// readColumns reads three columns of a CSV file, which may be compressed.
func readColumns(path string, columns [3]string) ([]piece, error) {
	content, err := os.ReadFile(path)
	var text io.Reader = bytes.NewReader(content)
	if err == nil && strings.HasSuffix(path, ".gz") {
		text, err = gzip.NewReader(text)
	}
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(text).ReadAll()
	if err != nil {
		return nil, err
	}
	var at [3]int
	for i, column := range columns {
		if len(rows) == 0 || !slices.Contains(rows[0], column) {
			return nil, fmt.Errorf("it has no column %q", column)
		}
		at[i] = slices.Index(rows[0], column)
	}
	var pieces []piece
	for _, row := range rows[1:] {
		pieces = append(pieces, piece{row[at[0]], row[at[1]], row[at[2]]})
	}
	return pieces, nil
}
