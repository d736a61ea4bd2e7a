package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"hash/maphash"
	"io"
	"reflect"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

var (
	errForeign  = errors.New("it does not hold results in this format from these plugins")
	errOtherRun = errors.New("it was written with other models, options or another tutti")
)

// Resumable is a format whose output can be continued.
type Resumable interface {
	Format
	// Resume reads earlier output of the same run.
	Resume(r io.Reader) (*Progress, error)
}

// Progress is how far an earlier run came. Its last input may have been cut
// short, so that one does not count.
type Progress struct {
	Keep   int64 // the bytes to keep
	Failed bool  // they hold an error

	spell      func(name string) string // as the format writes a name
	seed       maphash.Seed
	done       map[uint64]int32 // how often each input was reported
	last       string
	lastFailed bool
	started    bool
}

func newProgress(spell func(string) string) *Progress {
	return &Progress{spell: spell, seed: maphash.MakeSeed(), done: map[uint64]int32{}}
}

// row notes a whole row that begins at an offset. A row that continues belongs to the input before, if it has its name.
func (p *Progress) row(offset int64, file string, continues, failed bool) {
	if !p.started || !continues || file != p.last {
		if p.started {
			p.done[maphash.String(p.seed, p.last)]++
		}
		p.Failed = p.Failed || p.lastFailed
		p.Keep, p.last, p.lastFailed, p.started = offset, file, false, true
	}
	p.lastFailed = p.lastFailed || failed
}

// Take reports whether an input is already done. Each earlier result is taken once.
func (p *Progress) Take(name string) bool {
	key := maphash.String(p.seed, p.spell(name))
	if p.done[key] == 0 {
		return false
	}
	p.done[key]--
	return true
}

// Resume reads earlier lines.
func (f *JSONLines) Resume(r io.Reader) (*Progress, error) {
	progress := newProgress(func(name string) string { return string([]rune(name)) })
	lines, offset, inTable := bufio.NewReader(r), int64(0), false
	for {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			if opening := []byte(`{"file":`); !bytes.HasPrefix(text, opening) && !bytes.HasPrefix(opening, text) {
				return nil, errForeign
			}
			return progress, nil
		} else if err != nil {
			return nil, err
		}
		var line struct {
			File, ID, Error string
			provenance
		}
		if json.Unmarshal(text, &line) != nil || line.Tutti == "" {
			return nil, errForeign
		}
		if !reflect.DeepEqual(line.provenance, f.provenance) {
			return nil, errOtherRun
		}
		progress.row(offset, line.File, inTable, line.Error != "")
		offset, inTable = offset+int64(len(text)), line.ID != ""
	}
}

// Resume reads earlier rows.
func (f *CSV) Resume(r io.Reader) (*Progress, error) {
	progress, header := newProgress(command.Cell), f.Header()
	start := make([]byte, len(header))
	if n, _ := io.ReadFull(r, start); !bytes.HasPrefix(header, start[:n]) {
		return nil, errForeign
	} else if n < len(header) {
		return progress, nil
	}
	rows, inTable := csv.NewReader(r), false
	for {
		offset := int64(len(header)) + rows.InputOffset()
		cells, err := rows.Read()
		if err == nil && len(cells) >= 7 {
			last := cells[len(cells)-3:]
			if isPrediction := f.timeline && cells[2] != ""; isPrediction || slices.Equal(last, f.provenance) {
				progress.row(offset, cells[0], inTable || isPrediction, cells[len(cells)-4] != "")
				inTable = cells[1] != ""
				continue
			}
		}
		// Only the very last row may have been cut short.
		if _, err := rows.Read(); !errors.Is(err, io.EOF) {
			return nil, errOtherRun
		}
		return progress, nil
	}
}
