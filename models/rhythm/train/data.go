package train

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
)

const beatsSuffix = ".beats.txt"

// A Piece is music with its true beats.
type Piece struct {
	Item     *dataset.Item
	notes    []music.Note
	pedal    []music.Event
	grid     *music.Grid
	beats    []label
	listed   bool // the beats come from a list beside the file, and not from its grid
	programs [16]uint8

	// A piece of audio has a sound for each of its notes, which stand for its onsets.
	sounds        []inputs.Sound
	free          bool // it has no pulse
	divisionKnown bool // its beats say whether they are compound
}

// A label is a true beat. Position and beats are 0 if they are not known.
type label struct {
	time            float64
	position, beats int
	compound        bool
}

func (p *Piece) source() string { return p.Item.Get("source") }

// performed reports whether the piece was played by a person at a piano, and so needs no made-up timing.
func (p *Piece) performed() bool { return p.Item.Get("kind") == "performance" }

// knowsMetre reports whether the beats say if they are compound. A list of beats does not, but a band's file that has
// no true grid is taken to be in a simple metre.
func (p *Piece) knowsMetre() bool { return !p.listed || p.divisionKnown || p.Item.Get("grid") != "" }

// ReadPieces reads the items that have beats: in a list beside the file, or else in its own grid, if it is a score
// whose bar lines can be trusted.
func ReadPieces(ctx context.Context, m monitor.Monitor, items []*dataset.Item) ([]*Piece, error) {
	pieces, err := dataset.MapMIDI(ctx, m, items, readPiece)
	return slices.DeleteFunc(pieces, func(p *Piece) bool { return len(p.beats) < 8 || len(p.notes) < 16 }), err
}

func readPiece(item *dataset.Item, file *midifile.File) (*Piece, error) {
	p := &Piece{Item: item, notes: file.Notes, grid: &file.Grid, listed: item.HasSide(beatsSuffix)}
	for _, e := range file.Controls {
		if e.Kind == music.Program {
			p.programs[e.Channel&15] = e.Number
		}
		if e.Kind == music.Control && e.Number == music.Sustain {
			down := e.Value >= music.PedalDown
			if last := len(p.pedal) - 1; last < 0 || down != (p.pedal[last].Value >= music.PedalDown) {
				p.pedal = append(p.pedal, e)
			}
		}
	}
	if !p.listed {
		if !p.performed() && len(p.notes) > 0 && barLinesFit(p.notes, p.grid) {
			p.beats = gridBeats(p.grid, p.notes[len(p.notes)-1].Start)
		}
		return p, nil
	}
	var err error
	if p.beats, err = readBeats(item); err != nil {
		return nil, err
	}
	if item.Get("grid") == "true" {
		for i, b := range p.beats {
			p.beats[i].compound = isCompound(p.grid.MetreAt(p.grid.QuarterAt(b.time + 0.01)))
		}
	}
	return p, nil
}

func readBeats(item *dataset.Item) ([]label, error) {
	text, err := item.Side(beatsSuffix)
	if err != nil {
		return nil, err
	}
	return parseBeats(text)
}

func isCompound(m music.Metre) bool {
	beats, _ := m.Pulse()
	return beats != m.Beats
}

// parseBeats reads lines of seconds and position. A bar's length is the number of beats up to the next downbeat.
func parseBeats(text []byte) (beats []label, err error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var b label
		_, err := fmt.Sscan(string(line), &b.time, &b.position)
		if err != nil || !(b.time >= -1 && b.time <= midifile.MaxSeconds) {
			return nil, fmt.Errorf("line %d of its %s is not a time and a position", number, beatsSuffix)
		}
		if len(beats) == 0 || b.time > beats[len(beats)-1].time {
			beats = append(beats, label{time: b.time, position: max(b.position, 0)})
		}
	}
	start, length := -1, 0
	for i := range beats {
		if beats[i].position != 1 {
			continue
		}
		if start >= 0 {
			length = i - start
			for j := start; j < i; j++ {
				beats[j].position, beats[j].beats = j-start+1, length
			}
		}
		start = i
	}
	for j := max(start, 0); j < min(start+length, len(beats)); j++ {
		beats[j].position, beats[j].beats = j-start+1, length
	}
	return beats, nil
}

// gridBeats returns a grid's beats up to the first one after a time.
func gridBeats(grid *music.Grid, until float64) (beats []label) {
	for time := 0.0; len(beats) == 0 || beats[len(beats)-1].time <= until; {
		b := grid.BeatFrom(time)
		beats = append(beats, label{b.Time, b.Position, b.Beats, isCompound(grid.MetreAt(b.Quarter + 1e-3))})
		time = b.Time + 0.05
	}
	return beats
}

// barLinesFit reports whether a score's bar lines can serve as labels. Many scores begin with an upbeat that they do
// not mark. So in each half of the piece, the notes that begin on the bar lines must last about as long as those at
// any other place in the bar. A lone tune's lengths say less, and it must only not contradict its bar lines.
func barLinesFit(notes []music.Note, grid *music.Grid) bool {
	if len(grid.Metres) == 0 || len(grid.Tempos) == 0 {
		return false
	}
	least := 0.5
	for i := 1; i < len(notes); i++ {
		if notes[i].Start == notes[i-1].Start {
			least = 0.95
		}
	}
	for half := range slices.Chunk(notes, (len(notes)+1)/2) {
		lengths, quantised := map[int]float64{}, 0
		for _, n := range half {
			quarter := grid.QuarterAt(n.Start)
			metre := grid.MetreAt(quarter + 1e-3)
			if place := 24 * (quarter - metre.Quarter); metre.Beats > 0 && math.Abs(place-math.Round(place)) < 0.05 {
				lengths[int(math.Round(place))%max(96*metre.Beats/metre.Unit, 1)] += n.End - n.Start
				quantised++
			}
		}
		for _, length := range lengths {
			if lengths[0] < least*length {
				return false
			}
		}
		if quantised < len(half)*3/4 {
			return false
		}
	}
	return true
}

// beatAt returns the index of the last beat at or before a time, or -1.
func beatAt(beats []label, time float64) int {
	return sort.Search(len(beats), func(i int) bool { return beats[i].time > time }) - 1
}

// withoutHeldOutWorks drops the scores in the split train that share passages with a held-out performance, since
// each data set has its own splits.
func withoutHeldOutWorks(pieces []*Piece) []*Piece {
	const enough = 15 // shared runs: scales and the like give a few
	owners := map[uint64][]int{}
	for i, p := range pieces {
		if p.performed() && p.Item.Split != dataset.Train {
			for _, run := range topRuns(p.notes) {
				owners[run] = append(owners[run], i)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(p *Piece) bool {
		if p.listed || p.Item.Split != dataset.Train {
			return false
		}
		shared := map[int]int{}
		for _, run := range topRuns(p.notes) {
			for _, owner := range owners[run] {
				shared[owner]++
				if shared[owner] >= enough {
					return true
				}
			}
		}
		return false
	})
}

// topRuns returns the different runs of nine in the onsets' highest pitches.
func topRuns(notes []music.Note) (runs []uint64) {
	var onset music.Onset
	var run, top uint64
	for _, n := range notes {
		if onset.Add(n.Start, music.OnsetWindow{Spread: 0.05}) {
			run, top = (run<<7|top)&(1<<63-1), 0
			runs = append(runs, run)
		}
		top = max(top, uint64(n.Pitch))
	}
	slices.Sort(runs)
	return slices.Compact(runs)
}

// Reads reports whether training needs an item: those of train and valid, and the held-out performances with beats.
func Reads(item *dataset.Item) bool {
	if item.Get("kind") == "performance" {
		return item.HasSide(beatsSuffix)
	}
	return item.Split == dataset.Train || item.Split == dataset.Valid
}
