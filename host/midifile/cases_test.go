package midifile_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/midifile"
)

func TestCases(t *testing.T) { checkCases(t, "testdata", 20) }

func checkCases(t *testing.T, dir string, count int) {
	table, err := os.Open(filepath.Join(dir, "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	rows, err := csv.NewReader(table).ReadAll()
	if err != nil || len(rows) != count+1 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			file, err := midifile.ReadFile(filepath.Join(dir, row[0]))
			if (err != nil) != (row[1] == "refuse") || os.IsNotExist(err) {
				t.Fatalf("error %v, want outcome %s", err, row[1])
			}
			if err != nil {
				return
			}
			if (len(file.Warnings) > 0) != (row[1] == "warn") {
				t.Errorf("warnings %q, want outcome %s", file.Warnings, row[1])
			}
			var pitches []string
			var end float64
			for _, n := range file.Notes {
				if !n.Drum {
					pitches, end = append(pitches, fmt.Sprint(int(n.Pitch))), max(end, n.End)
				}
			}
			if got := strings.Join(pitches, " "); got != row[4] {
				t.Errorf("%d pitches %.80s, want %s: %.80s", len(pitches), got, row[2], row[4])
			}
			if want, _ := strconv.ParseFloat(row[3], 64); math.Abs(end-want) > 0.001 {
				t.Errorf("ends at %g s, want %g", end, want)
			}
		})
	}
}
