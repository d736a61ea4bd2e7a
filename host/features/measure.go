package features

import (
	"errors"
	"math"
)

// Cadence says how often a plugin wants its rows. The zero value means at once:
// measures then give a row on each note, or every 0.1 s of audio.
// All give a last row when the piece ends.
type Cadence struct {
	Every  float64 `json:"every,omitempty"`  // seconds between rows
	AtEnd  bool    `json:"at_end,omitempty"` // only the last row
	Window bool    `json:"window,omitempty"` // a row covers the time since the row before, not the whole piece so far
}

// Check reports a cadence that cannot be followed.
func (c Cadence) Check() error {
	switch {
	case c.Every != 0 && !(c.Every >= 0.01):
		return errors.New("the time between rows must be at least 0.01 seconds")
	case c.Every != 0 && c.AtEnd:
		return errors.New("a cadence is either every so many seconds or at the end, not both")
	case c.Window && c.Every == 0:
		return errors.New("a window needs a length in seconds")
	}
	return nil
}

// A measure accumulates statistics of the notes.
type measure interface {
	push(change NoteChange)
	// read fills a zeroed row with the value at a time no earlier than the last
	// change. It must not alter later values.
	read(time float64, row []float32)
	// reset starts a new window. Notes that still sound carry over.
	reset(time float64)
}

// A blockMeasure also reads a block's events, or the other streams that its Feature lists.
type blockMeasure interface {
	setBlock(block *Block, needs []*Series)
	// advance takes in what the block holds before a time.
	advance(time float64)
}

// sampler reads a measure on a cadence.
type sampler struct {
	cadence Cadence
	measure measure
	ticks   int // timed rows given so far
}

func (s *sampler) extract(block *Block, needs []*Series, out *Series) {
	if m, ok := s.measure.(blockMeasure); ok {
		m.setBlock(block, needs[1:])
	}
	notes := needs[0]
	onEachNote := s.cadence == Cadence{}
	struck := false
	for i := range notes.Times {
		change := NoteChangeAt(notes, i)
		s.tickUntil(change.Time, out)
		s.measure.push(change)
		struck = struck || change.Kind == Struck
		// Notes struck together share a row.
		if onEachNote && struck && (i+1 == notes.Len() || notes.Times[i+1] > change.Time) {
			s.advance(math.Nextafter(change.Time, math.Inf(1)))
			s.measure.read(change.Time, out.grow(change.Time))
			struck = false
		}
	}
	s.tickUntil(block.Time, out)
	s.advance(math.Inf(1))
	if block.End && (!s.cadence.Window || s.ticks == 0 || block.Time > float64(s.ticks)*s.cadence.Every) {
		s.measure.read(block.Time, out.grow(block.Time))
	}
}

func (s *sampler) advance(time float64) {
	if m, ok := s.measure.(blockMeasure); ok {
		m.advance(time)
	}
}

// tickUntil gives the timed rows that are due. A row leaves out the changes at its own time.
func (s *sampler) tickUntil(time float64, out *Series) {
	for s.cadence.Every > 0 {
		due := float64(s.ticks+1) * s.cadence.Every
		if due > time {
			return
		}
		s.ticks++
		s.advance(due)
		s.measure.read(due, out.grow(due))
		if s.cadence.Window {
			s.measure.reset(due)
		}
	}
}
