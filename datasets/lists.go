package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var listColumns = [3]string{"path", "source", "split"}

func (s set) list(folder string) string { return filepath.Join(folder, s.name+".csv.gz") }

func writeLists(sets []set, data, folder string) error {
	for _, s := range sets {
		pieces, missing := s.open(data)
		if missing != nil {
			return errors.New(strings.Join(missing, "\n"))
		}
		rows := [][]string{listColumns[:]}
		for _, p := range pieces {
			rows = append(rows, []string{p.path, p.source, p.split})
		}
		slices.SortFunc(rows[1:], slices.Compare)
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		if err := errors.Join(csv.NewWriter(zipper).WriteAll(rows), zipper.Close()); err != nil {
			return err
		}
		if err := os.WriteFile(s.list(folder), packed.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// check says of each set whether it matches its list, and returns an error unless all do.
func check(w io.Writer, sets []set, data, folder string) error {
	differing := 0
	for _, s := range sets {
		listed, err := readColumns(s.list(folder), listColumns)
		if err != nil {
			return err
		}
		found, faults := s.open(data)
		if faults == nil {
			faults = s.compare(listed, found)
		}
		if faults == nil {
			fmt.Fprintf(w, "DATA/%s matches: %d pieces\n", s.path, len(listed))
			continue
		}
		fmt.Fprintln(w, strings.Join(faults, "\n"))
		differing++
	}
	if differing > 0 {
		return fmt.Errorf("%d of the %d sets in DATA (%s) do not match their lists", differing, len(sets), data)
	}
	return nil
}

// compare describes the differences. A piece with another source or split is both lacking and unlisted.
func (s set) compare(listed, found []piece) (faults []string) {
	report := func(format string, pieces []piece) {
		if len(pieces) > 0 {
			faults = append(faults, fmt.Sprintf("DATA/%s "+format+", such as %s (%s, %s)",
				s.path, len(pieces), pieces[0].path, pieces[0].source, pieces[0].split))
		}
	}
	report("lacks %d of the listed pieces", without(listed, found))
	report("has pieces that are not listed: %d", without(found, listed))
	return faults
}

// without is the difference of two multisets.
func without(pieces, others []piece) []piece {
	counts := map[piece]int{}
	for _, p := range others {
		counts[p]++
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool {
		counts[p]--
		return counts[p] >= 0
	})
}
