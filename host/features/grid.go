package features

import (
	"math"
	"sort"

	"github.com/tutti-midi/tutti/host/music"
)

// Grid gives a file's own beats, where its notes follow them. Read its rows with [GridAt].
const Grid ID = "grid@1"

var gridFeature = Feature{
	ID:     Grid,
	Medium: MIDI,
	Doc: "A row on each of the file's own beats, once a few notes have shown that they follow them and for as long as " +
		"they do. Position counts from 1 up to the beats in a bar (2 in 6/8); both are 0 if the file states no metre. " +
		"Quarter is the beat's distance from the start in quarter notes.",
	Columns:  []string{"position", "beats", "bpm", "quarter"},
	FileOnly: true,
	stream:   func(Settings) extractor { return &gridFollower{onsetAt: math.Inf(-1)} },
}

// GridBeat is a row of [Grid].
type GridBeat struct {
	Time            float64
	Position, Beats int // 1 and 3 on the first beat of 3/4; 0 and 0 without a metre
	BPM             float64
	Quarter         float64
}

// GridAt decodes row i of [Grid].
func GridAt(s *Series, i int) GridBeat {
	row := s.Row(i)
	return GridBeat{Time: s.Times[i], Position: int(row[0]), Beats: int(row[1]), BPM: float64(row[2]), Quarter: float64(row[3])}
}

// Trust is the evidence so far that the notes follow the grid, roughly as log odds.
const (
	leastTrust, enoughTrust, mostTrust = -10, 4, 20

	rounding = 1e-6 // in seconds or beats
)

type gridFollower struct {
	trust   float64
	onsetAt float64
	next    GridBeat // while trust is enough
}

func (f *gridFollower) extract(block *Block, _ []*Series, out *Series) {
	grid := block.Grid
	if grid == nil || len(grid.Tempos) == 0 {
		return
	}
	for i := range block.Events {
		e := &block.Events[i]
		if e.Kind != music.NoteOn || e.Time-f.onsetAt < chordSeconds {
			continue
		}
		f.advance(grid, e.Time, out)
		doubted := f.trust < enoughTrust
		f.onsetAt = e.Time
		f.trust = min(max(f.trust+gridEvidence(quarterAt(grid, e.Time)), leastTrust), mostTrust)
		if doubted && f.trust >= enoughTrust {
			f.next = beatFrom(grid, e.Time)
		}
	}
	f.advance(grid, math.Nextafter(block.Time, math.Inf(1)), out)
}

// advance gives the beats before a time.
func (f *gridFollower) advance(grid *music.Grid, time float64, out *Series) {
	for f.trust >= enoughTrust && f.next.Time < time {
		b := f.next
		out.add(b.Time, float32(b.Position), float32(b.Beats), float32(b.BPM), float32(b.Quarter))
		f.next = beatFrom(grid, b.Time+60.0/fastestBPM)
	}
}

// gridEvidence scores an onset. At random places the scores are negative on average.
func gridEvidence(quarter float64) float64 {
	near := func(parts, within float64) bool {
		return math.Abs(quarter*parts-math.Round(quarter*parts)) < within*parts
	}
	switch {
	case near(12, 0.001) || near(8, 0.001): // written
		return 1.4
	case near(2, 0.07): // played to a click
		return 0.7
	case near(4, 0.05) || near(3, 0.04):
		return 0
	}
	return -2
}

func quarterAt(grid *music.Grid, time float64) float64 {
	after := sort.Search(len(grid.Tempos), func(i int) bool { return grid.Tempos[i].Time > time })
	tempo := grid.Tempos[max(after-1, 0)]
	return tempo.Quarter + (time-tempo.Time)/tempo.QuarterSeconds
}

// beatFrom returns the first beat at or after a time. A time signature starts a bar.
func beatFrom(grid *music.Grid, time float64) GridBeat {
	quarter := quarterAt(grid, time)
	after := sort.Search(len(grid.Metres), func(i int) bool { return grid.Metres[i].Quarter > quarter })
	var metre music.Metre
	if after > 0 {
		metre = grid.Metres[after-1]
	}
	beats, length := beatsOf(metre)
	count := math.Ceil((quarter-metre.Quarter)/length - rounding)
	quarter = metre.Quarter + count*length
	if after < len(grid.Metres) && grid.Metres[after].Quarter < quarter+rounding {
		count, quarter = 0, grid.Metres[after].Quarter
		beats, length = beatsOf(grid.Metres[after])
	}
	after = sort.Search(len(grid.Tempos), func(i int) bool { return grid.Tempos[i].Quarter > quarter+rounding })
	tempo := grid.Tempos[max(after-1, 0)]
	beat := GridBeat{
		Time:  max(tempo.Time+(quarter-tempo.Quarter)*tempo.QuarterSeconds, time),
		Beats: beats, BPM: 60 / (length * tempo.QuarterSeconds), Quarter: quarter,
	}
	if beats > 0 {
		beat.Position = int(count)%beats + 1
	}
	return beat
}

// beatsOf returns the number of beats in a bar, and their length in quarter notes.
func beatsOf(metre music.Metre) (beats int, length float64) {
	switch {
	case metre.Beats <= 0 || metre.Unit <= 0:
		return 0, 1
	case metre.Beats > 3 && metre.Beats%3 == 0:
		return metre.Beats / 3, 12 / float64(metre.Unit)
	}
	return metre.Beats, 4 / float64(metre.Unit)
}
