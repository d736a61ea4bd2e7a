package midifile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"sort"

	"gitlab.com/gomidi/midi/v2"
	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/receiver"
)

const maxTempo = 1<<24 - 1 // microseconds a quarter note

// Write writes events as a format 1 file, from which Decode gets them back to
// within a millisecond. Each event goes in its Track; clock events are left
// out. A nil grid means 120 quarter notes a minute.
func Write(w io.Writer, events []music.Event, grid *music.Grid) error {
	return WriteLabelled(w, events, grid, Labels{})
}

// Labels are what a sequencer shows beside the notes. Text is written as UTF-8.
type Labels struct {
	Tracks  []music.TrackName
	Keys    []KeySignature
	Markers []Marker
}

// KeySignature holds from its time until the next one.
type KeySignature struct {
	Time   float64
	Sharps int // flats are negative
	Minor  bool
}

// Marker names a moment.
type Marker struct {
	Time float64
	Text string
}

// WriteLabelled is [Write] with labels. Key signatures and markers go in the first track.
func WriteLabelled(w io.Writer, events []music.Event, grid *music.Grid, labels Labels) error {
	if grid == nil {
		grid = &music.Grid{}
	}
	tempos, err := newTempoMap(grid.Tempos)
	if err != nil {
		return err
	}
	entries, err := tempos.gridEntries(grid.Metres)
	if err != nil {
		return err
	}
	labelled, err := tempos.labelEntries(labels)
	if err != nil {
		return err
	}
	entries = append(labelled, entries...) // a track's name comes first
	var encoder receiver.Encoder
	var messages []midi.Message
	tracks := 1
	for _, e := range entries {
		tracks = max(tracks, e.track+1)
	}
	byTime := func(a, b music.Event) int { return cmp.Compare(a.Time, b.Time) }
	for _, e := range slices.SortedStableFunc(slices.Values(events), byTime) {
		if err := checkTime(e.Time); err != nil {
			return err
		}
		if e.Kind >= music.Clock {
			continue
		}
		track := min(int(e.Track), math.MaxUint16-1)
		tracks = max(tracks, track+1)
		messages = encoder.Append(messages[:0], e)
		for _, m := range messages {
			entries = append(entries, entry{tempos.tick(e.Time), track, m})
		}
	}
	return writeEntries(w, entries, tracks, tempos.division)
}

// entry is a message at its place in a file.
type entry struct {
	tick    int64
	track   int
	message []byte
}

func writeEntries(w io.Writer, entries []entry, trackCount int, d division) error {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.tick, b.tick) })
	tracks, ticks := make([]smf.Track, trackCount), make([]int64, trackCount)
	for _, e := range entries {
		delta := e.tick - ticks[e.track]
		for ; delta > maxVarint; delta -= maxVarint {
			tracks[e.track].Add(maxVarint, smf.MetaText(""))
		}
		tracks[e.track].Add(uint32(delta), e.message)
		ticks[e.track] = e.tick
	}
	file := smf.NewSMF1()
	file.TimeFormat = smf.MetricTicks(d)
	for _, track := range tracks {
		track.Close(0)
		if err := file.Add(track); err != nil {
			return err
		}
	}
	_, err := file.WriteTo(w)
	return err
}

func checkTime(time float64) error {
	if !(time >= 0 && time <= MaxSeconds) {
		return fmt.Errorf("cannot write the time %g s: times run from 0 to %d hours", time, MaxSeconds/3600)
	}
	return nil
}

// tempoMap turns seconds into ticks by the tempos as the file will hold them,
// so that their rounding does not add up.
type tempoMap struct {
	division division
	segments []tempoSegment
}

type tempoSegment struct {
	clock
	microseconds int
}

func newTempoMap(tempos []music.Tempo) (*tempoMap, error) {
	tm := &tempoMap{division: 960}
	for i, t := range tempos {
		if err := checkTime(t.Time); err != nil {
			return nil, err
		}
		if !(t.QuarterSeconds >= 1e-6 && t.QuarterSeconds <= maxTempo/1e6) || i > 0 && t.Time < tempos[i-1].Time {
			return nil, fmt.Errorf("cannot write the tempo at %g s: it is out of range or out of order", t.Time)
		}
		// Half a tick must stay under a millisecond.
		for tm.division.tickSeconds(t.QuarterSeconds) > 0.0016 {
			tm.division *= 2
		}
	}
	tm.add(0, 0, defaultQuarterSeconds)
	for _, t := range tempos {
		tick := tm.tick(t.Time)
		tm.add(tick, tm.segments[len(tm.segments)-1].seconds(tick), t.QuarterSeconds)
	}
	return tm, nil
}

func (tm *tempoMap) add(tick int64, time, quarterSeconds float64) {
	if n := len(tm.segments); n > 0 && tm.segments[n-1].tick == tick {
		tm.segments = tm.segments[:n-1]
	}
	microseconds := math.Round(quarterSeconds * 1e6)
	start := clock{tick: tick, time: time, tickSeconds: tm.division.tickSeconds(microseconds / 1e6)}
	tm.segments = append(tm.segments, tempoSegment{start, int(microseconds)})
}

func (tm *tempoMap) tick(time float64) int64 {
	m := &tm.segments[sort.Search(len(tm.segments), func(i int) bool { return tm.segments[i].time > time })-1]
	return m.tick + int64(math.Round((time-m.time)/m.tickSeconds))
}

func (tm *tempoMap) gridEntries(metres []music.Metre) ([]entry, error) {
	var entries []entry
	for _, m := range tm.segments {
		// smf.MetaTempo takes beats a minute, which would round the tempo again.
		tempo := []byte{byte(m.microseconds >> 16), byte(m.microseconds >> 8), byte(m.microseconds)}
		entries = append(entries, entry{tick: m.tick, message: smf.MetaUndefined(metaTempo, tempo)})
	}
	for _, m := range metres {
		if err := checkTime(m.Time); err != nil {
			return nil, err
		}
		if m.Beats < 1 || m.Beats > 255 || m.Unit > 128 || bits.OnesCount(uint(m.Unit)) != 1 {
			return nil, fmt.Errorf("cannot write the time signature %d/%d", m.Beats, m.Unit)
		}
		entries = append(entries, entry{tick: tm.tick(m.Time), message: smf.MetaMeter(uint8(m.Beats), uint8(m.Unit))})
	}
	return entries, nil
}

func (tm *tempoMap) labelEntries(labels Labels) ([]entry, error) {
	var entries []entry
	for _, t := range labels.Tracks {
		track := min(int(t.Track), math.MaxUint16-1)
		if t.Name != "" {
			entries = append(entries, entry{0, track, smf.MetaTrackSequenceName(t.Name)})
		}
		if t.Instrument != "" {
			entries = append(entries, entry{0, track, smf.MetaInstrument(t.Instrument)})
		}
	}
	for _, k := range labels.Keys {
		if err := checkTime(k.Time); err != nil {
			return nil, err
		}
		sharps := uint8(max(k.Sharps, -k.Sharps))
		entries = append(entries, entry{tick: tm.tick(k.Time), message: smf.MetaKey(0, !k.Minor, sharps, k.Sharps < 0)})
	}
	for _, m := range labels.Markers {
		if err := checkTime(m.Time); err != nil {
			return nil, err
		}
		entries = append(entries, entry{tick: tm.tick(m.Time), message: smf.MetaMarker(m.Text)})
	}
	return entries, nil
}
