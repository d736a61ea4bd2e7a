// Package chart turns a timeline of chords and beats into what a person would write: bars, a few chords, repeated
// sections, and words.
package chart

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord"
)

const beatOutput, metreOutput = "rhythm.beat", "rhythm.metre"

// Outputs are what a chart is made from.
var Outputs = []string{chord.ChordOutput, chord.KeyOutput, beatOutput, metreOutput}

// maxSeconds is the longest piece that gets a chart.
const maxSeconds = 2 * 60 * 60

// The reasons for no chart.
var (
	ErrNoChords = errors.New("no chords were heard")
	ErrTooLong  = fmt.Errorf("a chart holds at most %d hours", maxSeconds/3600)
)

// A Chart is a piece in bars.
type Chart struct {
	Key    *music.Key // nil if it is not known
	Bars   []Bar
	Words  []Syllable
	Timing Timing
}

// Timing says how far the bars can be trusted.
type Timing int

// The timings. With the last, all bars are free.
const (
	InBars       Timing = iota
	DoubtfulBars        // the chords or the count of beats speak against the bar lines
	NoBeat
)

// A Bar has a slot for each beat. A free bar has no metre, and one slot, for a chord in free time.
type Bar struct {
	Metre   music.Metre
	Slots   []Slot
	Pickup  bool   // it has only its last beats
	Opens   bool   // it is the first of a section
	Section string // the letter of the section that it opens, if that is repeated
}

// Free reports whether the bar is in free time.
func (b *Bar) Free() bool { return b.Metre.Beats == 0 }

func (b *Bar) last() *Slot { return &b.Slots[len(b.Slots)-1] }

// A Slot is a stretch of time with one chord.
type Slot struct {
	Start, End float64
	Chord      music.Chord
}

func (s Slot) seconds() float64 { return s.End - s.Start }

// A Song is what was heard of a piece.
type Song struct {
	key    *music.Key
	chords []Slot
	bars   []Bar
	lyrics []music.Lyric
}

// NewSong reads the [Outputs] in a request.
func NewSong(request *sdk.ChartRequest) (*Song, error) {
	s := &Song{lyrics: request.Lyrics, bars: barsOf(request.Timeline)}
	for _, p := range request.Summary {
		if key, err := music.ParseKey(p.Label); p.Output == chord.KeyOutput && err == nil {
			s.key = &key
		}
	}
	for _, p := range request.Timeline {
		if p.Output != chord.ChordOutput || p.End <= p.Time {
			continue
		}
		if heard, err := music.ParseChord(p.Label); err == nil && heard.Quality != music.NoChord {
			s.chords = append(s.chords, Slot{p.Time, p.End, heard})
		}
	}
	switch {
	case !slices.ContainsFunc(s.chords, func(heard Slot) bool { return !chord.IsInterval(heard.Chord) }):
		return nil, ErrNoChords
	case s.chords[len(s.chords)-1].End-s.chords[0].Start > maxSeconds:
		return nil, ErrTooLong
	}
	return s, nil
}

// Chart writes the song down. A simple chart has only triads and dominant sevenths, in root position.
func (s *Song) Chart(costs Costs, simple bool) (*Chart, error) {
	heard := slices.Clone(s.chords)
	for i := 0; simple && i < len(heard); i++ {
		heard[i].Chord = simplest(heard[i].Chord)
	}
	c := &Chart{Key: s.key}
	c.Bars, c.Timing = layOut(s.bars, heard)
	decode(c.Bars, heard, costs)
	lyrics := leadVoice(s.lyrics)
	if c.Bars = trim(c.Bars, heard[0].Start, lyrics); len(c.Bars) == 0 {
		return nil, ErrNoChords
	}
	markSections(c.Bars)
	c.Words = placeWords(c.Bars, lyrics)
	return c, nil
}

// Changes returns each chord of the chart once, from its first beat to its last. Rests have no chord.
func (c *Chart) Changes() (changes []Slot) {
	for _, bar := range c.Bars {
		for _, slot := range bar.Slots {
			changes = extend(changes, slot)
		}
	}
	return changes
}

// extend adds a slot, or lengthens the last if that has its chord.
func extend(slots []Slot, next Slot) []Slot {
	if last := len(slots) - 1; last >= 0 && slots[last].Chord == next.Chord {
		slots[last].End = next.End
		return slots
	}
	return append(slots, next)
}
