package features

import (
	"bytes"
	"encoding/csv"
	goflag "flag"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/archive"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/internal/testenv"
)

var (
	splitFlag = goflag.String("split", "", "measure accuracy on the whole of this split, not on a part of valid")
	fitFlag   = goflag.Bool("fit", false, "search the train split for better constants")
)

// measured returns the split to measure, and the most pieces to take from each source.
func measured() (split string, limit int) {
	if *splitFlag != "" {
		return *splitFlag, math.MaxInt
	}
	return "valid", 20
}

// corpus holds the files of a data set's archive.
type corpus map[string][]byte

var corpora = map[string]corpus{}

const (
	bandData  = "band/band.tar.gz"
	genreData = "genre/genre.tar.gz"
	worldData = "world/world.tar.gz"
	chordData = "chord/chords.tar.gz"
	styleData = "style/style.tar.gz"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openCorpus(t testing.TB, name string) corpus {
	t.Helper()
	if c := corpora[name]; c != nil {
		return c
	}
	c := corpus{}
	for entry, err := range archive.Entries(testenv.Data(t, name)) {
		c[must(entry, err).Name] = must(entry.Read())
	}
	corpora[name] = c
	return c
}

// rows returns the manifest's rows for at most limit MIDI files of a source and split, evenly spread.
func (c corpus) rows(source, split string, limit int) (chosen []map[string]string) {
	table := must(csv.NewReader(bytes.NewReader(c["manifest.csv"])).ReadAll())
	var all []map[string]string
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, name := range table[0] {
			row[name] = cells[i]
		}
		if row["source"] == source && row["split"] == split {
			all = append(all, row)
		}
	}
	limit = min(limit, len(all))
	for i := range limit {
		chosen = append(chosen, all[i*len(all)/limit])
	}
	return chosen
}

// paths lists the files that rows chooses.
func (c corpus) paths(source, split string, limit int) (paths []string) {
	for _, row := range c.rows(source, split, limit) {
		paths = append(paths, row["path"])
	}
	return paths
}

func (c corpus) midi(path string) *midifile.File { return must(midifile.Decode(c[path])) }

// labels returns the fields of each line of the file that lies beside a MIDI file.
func (c corpus) labels(path, suffix string) (lines [][]string) {
	for line := range strings.Lines(string(c[strings.TrimSuffix(path, ".mid")+suffix])) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// matchCounts counts predictions against a reference.
type matchCounts struct{ right, given, wanted int }

func (t *matchCounts) add(other matchCounts) {
	t.right, t.given, t.wanted = t.right+other.right, t.given+other.given, t.wanted+other.wanted
}

func (t matchCounts) precision() float64 { return float64(t.right) / float64(max(t.given, 1)) }
func (t matchCounts) recall() float64    { return float64(t.right) / float64(max(t.wanted, 1)) }
func (t matchCounts) f() float64         { return 2 * float64(t.right) / float64(max(t.given+t.wanted, 1)) }

// coordinateAscent moves one constant at a time, by ever smaller steps, while that raises the score.
func coordinateAscent(constants []*float64, move func(value, step float64) float64, score func() float64) float64 {
	best := score()
	for _, step := range []float64{0.4, 0.4, 0.2, 0.2, 0.1, 0.1} {
		for _, constant := range constants {
			for _, direction := range []float64{step, -step} {
				start := *constant
				for {
					before := *constant
					*constant = move(before, direction)
					s := score()
					if s < best+1e-4 {
						*constant = before
						break
					}
					best = s
				}
				if *constant != start {
					break
				}
			}
		}
	}
	return best
}

func shiftBy(value, step float64) float64 { return math.Round(10*(value+step)) / 10 }

// scaleBy moves a constant that must stay above 0, and keeps three digits of it.
func scaleBy(value, step float64) float64 {
	return must(strconv.ParseFloat(strconv.FormatFloat(value*math.Exp(step), 'g', 3, 64), 64))
}
