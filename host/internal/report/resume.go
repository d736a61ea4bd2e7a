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
	"strings"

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

// Progress is how far an earlier run came. If its last input has several rows,
// some may be missing, so that one does not count.
type Progress struct {
	Keep   int64 // the bytes to keep
	Failed bool  // they hold an error

	spell      func(name string) string // as the format writes a name
	seed       maphash.Seed
	done       map[uint64]int32 // how often each input was reported
	last       string
	lastEnd    int64
	lastFailed bool
	lastMet    bool
}

func newProgress(spell func(string) string) *Progress {
	return &Progress{spell: spell, seed: maphash.MakeSeed(), done: map[uint64]int32{}}
}

// row notes a whole row that ends at an offset. A row of a series, which is a
// table's records or a timeline, may be followed by more of the same input.
func (p *Progress) row(end int64, file string, continues, ofSeries, failed bool) {
	if !continues || file != p.last {
		p.settle()
	}
	p.last, p.lastEnd, p.lastFailed = file, end, p.lastFailed || failed
	if !ofSeries {
		p.settle()
	}
}

// settle counts the last input as done.
func (p *Progress) settle() {
	if p.lastEnd > p.Keep {
		p.done[maphash.String(p.seed, p.last)]++
		p.Keep, p.Failed, p.lastFailed = p.lastEnd, p.Failed || p.lastFailed, false
	}
}

// Strays returns how many earlier inputs have not been taken or, if cut short, met again.
func (p *Progress) Strays() (count int) {
	for _, times := range p.done {
		count += int(times)
	}
	if p.lastEnd > p.Keep && !p.lastMet {
		count++
	}
	return count
}

// Take reports whether an input is already done. Each earlier result is taken once.
func (p *Progress) Take(name string) bool {
	name = p.spell(name)
	key := maphash.String(p.seed, name)
	if p.done[key] == 0 {
		p.lastMet = p.lastMet || name == p.last
		return false
	}
	p.done[key]--
	return true
}

// Resume reads earlier lines.
func (f *JSONLines) Resume(r io.Reader) (*Progress, error) {
	progress := newProgress(func(name string) string { return string([]rune(name)) })
	lines, offset := bufio.NewReader(r), int64(0)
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
		offset += int64(len(text))
		progress.row(offset, line.File, true, line.ID != "", line.Error != "")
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
	// The extra letter spoils a last row that lacks its line ending.
	rows, inTable := csv.NewReader(io.MultiReader(r, strings.NewReader("x"))), false
	for {
		cells, err := rows.Read()
		if err == nil && len(cells) >= 7 {
			last := cells[len(cells)-3:]
			if isPrediction := f.timeline && cells[2] != ""; isPrediction || slices.Equal(last, f.provenance) {
				end := int64(len(header)) + rows.InputOffset()
				progress.row(end, cells[0], inTable || isPrediction, f.timeline || cells[1] != "", cells[len(cells)-4] != "")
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
