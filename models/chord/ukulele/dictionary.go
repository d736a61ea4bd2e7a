package ukulele

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
)

// Entry is a row of a chord dictionary, in standard tuning.
type Entry struct {
	Chord    music.Chord
	Frets    Fingering
	BaseFret int // the fret in the first row of its diagram
}

// ReadDictionary reads a CSV table with the columns root, quality, frets and base_fret.
func ReadDictionary(r io.Reader) ([]Entry, error) {
	table := csv.NewReader(r)
	header, err := table.Read()
	if err != nil {
		return nil, fmt.Errorf("no header: %w", err)
	}
	var columns [4]int
	for i, name := range [...]string{"root", "quality", "frets", "base_fret"} {
		columns[i] = slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(strings.Trim(cell, " \uFEFF"), name) })
		if columns[i] < 0 {
			return nil, fmt.Errorf("its first line has no column %q", name)
		}
	}
	var entries []Entry
	for {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		entry, err := parseEntry(row[columns[0]], row[columns[1]], row[columns[2]], row[columns[3]])
		if err != nil {
			line, _ := table.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		entries = append(entries, entry)
	}
}

func parseEntry(root, quality, frets, baseFret string) (entry Entry, err error) {
	// The space keeps the flat of a quality such as b13b9 from the root.
	if entry.Chord, err = music.ParseChord(root + " " + quality); err != nil {
		return entry, err
	}
	if entry.Frets, err = ParseFingering(frets); err != nil {
		return entry, err
	}
	if entry.BaseFret, err = strconv.Atoi(strings.TrimSpace(baseFret)); err != nil {
		return entry, fmt.Errorf("base fret %q is not a number", baseFret)
	}
	return entry, nil
}

// Sound reports whether the entry's strings all play notes of its chord.
func (e Entry) Sound() bool { return Standard.classes(e.Frets)&^e.Chord.Classes() == 0 }
