package engine

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// A block of MIDI or of a table holds about this much, which bounds a frame's size and a plugin's time on it.
const (
	blockEvents  = 4096
	blockSeconds = 600
	blockRows    = 4096
)

// Piece is one input, from start to end.
type Piece struct {
	Medium features.Medium
	// Blocks yields the piece in order, with End set on the last block. A block
	// is valid until the next. Each pass begins afresh, or yields an error if it cannot.
	Blocks iter.Seq2[*Block, error]
	// Resets are the times, in order, after which [Live.Replay] resets the session.
	Resets []float64
	// Changes are those that it makes to options, in order.
	Changes []Change
	// Lyrics are a file's words, for its chart.
	Lyrics []music.Lyric
}

// Block is a stretch of music or of a table.
type Block struct {
	features.Block
	Rows []sdk.Row
	// Warnings say what was wrong with an input that could still be read. Only the last block has them.
	Warnings []string
}

// MIDI makes a piece of time-ordered events. The grid may be nil, and then the file-only features have no rows.
func MIDI(events []music.Event, grid *music.Grid) Piece { return midiWithText(events, grid, nil) }

// File is [MIDI] for a file, whose track names and lyrics help to find its parts.
func File(file *midifile.File) Piece { return midiWithText(file.Events(), &file.Grid, &file.Text) }

// FileOpening is [File] for the first n pitched notes. Later notes and lyrics have no effect on it.
func FileOpening(file *midifile.File, n int) Piece {
	events, text, last := FirstNotes(file.Events(), n), file.Text, math.Inf(-1)
	for _, e := range events {
		if e.Kind == music.NoteOn {
			last = e.Time
		}
	}
	text.Lyrics = text.Lyrics[:sort.Search(len(text.Lyrics), func(i int) bool { return text.Lyrics[i].Time > last })]
	return midiWithText(events, &file.Grid, &text)
}

func midiWithText(events []music.Event, grid *music.Grid, text *music.Text) Piece {
	var lyrics []music.Lyric
	if text != nil {
		lyrics = text.Lyrics
	}
	var arrangement *features.Arrangement
	if grid != nil {
		arrangement = features.NewArrangement(events, text)
	}
	return Piece{Medium: features.MIDI, Lyrics: lyrics, Blocks: func(yield func(*Block, error) bool) {
		block := Block{Block: features.Block{Grid: grid, Arrangement: arrangement}}
		for rest := events; !block.End; {
			if len(rest) > 0 {
				block.Time = min(block.Time+blockSeconds, rest[min(len(rest), blockEvents)-1].Time)
			}
			block.Events, rest = splitAfter(rest, block.Time)
			block.End = len(rest) == 0
			if !yield(&block, nil) {
				return
			}
		}
	}}
}

// Recording makes a piece of a recorded live session, with its resets and changes, and nothing after its end.
func Recording(events []music.Event, r *midifile.Recording) Piece {
	events, _ = splitAfter(events, r.End)
	var changes []Change
	for _, c := range r.Changes {
		changes = append(changes, Change{c.Plugin, sdk.Change{Time: c.Time, Option: c.Option, Value: c.Value}})
	}
	return Piece{Medium: features.MIDI, Resets: r.Resets, Changes: changes,
		Blocks: func(yield func(*Block, error) bool) {
			yield(&Block{Block: features.Block{Time: r.End, Events: events, End: true}}, nil)
		}}
}

// Table makes a piece of a table's rows.
func Table(rows []sdk.Row) Piece {
	return Piece{Medium: features.Table, Blocks: func(yield func(*Block, error) bool) {
		for chunk := range slices.Chunk(rows, blockRows) {
			if !yield(&Block{Rows: chunk}, nil) {
				return
			}
		}
		yield(&Block{Block: features.Block{End: true}}, nil)
	}}
}

// timelineEvents is about how many events a frame holds when a timeline is wanted, since its answers take far more
// memory than its rows.
const timelineEvents = 512

// inSmallBlocks yields the piece's blocks, with those of MIDI cut down for a timeline.
func (p Piece) inSmallBlocks(yield func(*Block, error) bool) {
	for block, err := range p.Blocks {
		for err == nil && len(block.Events) > timelineEvents && block.Events[timelineEvents].Time < block.Time {
			part := Block{Block: block.Block}
			part.Time, part.End = block.Events[timelineEvents].Time, false
			rest := *block
			part.Events, rest.Events = splitAfter(block.Events, part.Time)
			block = &rest
			if !yield(&part, nil) {
				return
			}
		}
		if !yield(block, err) {
			return
		}
	}
}

// splitAfter returns the events up to and including a time, and the rest.
func splitAfter(events []music.Event, time float64) (until, rest []music.Event) {
	n := sort.Search(len(events), func(i int) bool { return events[i].Time > time })
	return events[:n], events[n:]
}

// FirstNotes returns the events of a piece that had only its first n pitched notes.
func FirstNotes(events []music.Event, n int) []music.Event {
	var kept []music.Event
	var open [16][128]int32
	held := 0
	for _, e := range events {
		if n <= 0 && held == 0 {
			break
		}
		switch presses := &open[e.Channel&15][e.Number&127]; {
		case e.Kind == music.NoteOn && n <= 0:
			continue
		case e.Kind == music.NoteOn && !e.Drum:
			*presses++
			held++
			n--
		case e.Kind == music.NoteOff && !e.Drum:
			if *presses == 0 {
				continue
			}
			*presses--
			held--
		}
		kept = append(kept, e)
	}
	return kept
}

// asLive returns a block without what only a file knows.
func (b *Block) asLive() *features.Block {
	live := b.Block
	live.Grid, live.Arrangement = nil, nil
	return &live
}
