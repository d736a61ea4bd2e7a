package midifile

import (
	"math"
	"slices"
	"sync"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/receiver"
)

// player reads all tracks at once, in time order, as a sequencer would play
// them: a tempo, a drum part or a note-off counts whichever track holds it.
type player struct {
	clock
	faults   faults
	duration float64
	take     *Take
	ports    [16]*port // the first is always there
	notes    []music.Note
	controls []music.Event
	ends     []float64 // of each track so far; infinite until it ends
	cursors  []cursor
	turns    queue
}

// port is one set of 16 channels.
type port struct {
	receiver.Receiver
	keys receiver.Keys // of indices into player.notes
}

// players keeps buffers from one file to the next.
var players = sync.Pool{New: func() any { return &player{ports: [16]*port{new(port)}} }}

// maxPooled is the largest buffer that is kept. A larger one is handed over.
const maxPooled = 1 << 18

// recycle must follow finish, which leaves no key down.
func (p *player) recycle() {
	if max(cap(p.notes), cap(p.controls), cap(p.ends)) > maxPooled {
		return
	}
	p.ports[0].Receiver = receiver.Receiver{}
	*p = player{ports: [16]*port{p.ports[0]}, notes: p.notes[:0], controls: p.controls[:0], ends: p.ends[:0], cursors: p.cursors, turns: p.turns}
	players.Put(p)
}

func handOver[T any](room, buffer []T) []T {
	if cap(buffer) > maxPooled {
		return buffer
	}
	return append(room[:0], buffer...)
}

// makeRoom doubles a full buffer, which copies less than append does.
func makeRoom[T any](buffer []T) []T {
	if len(buffer) < cap(buffer) {
		return buffer
	}
	return append(make([]T, 0, 2*len(buffer)+64), buffer...)
}

func (p *player) play(s song) error {
	together := max(len(s.tracks), 1)
	if s.format == 2 {
		together = 1
	}
	for tracks := range slices.Chunk(s.tracks, together) {
		p.start(s.division, p.duration)
		if err := p.playTogether(tracks); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) playTogether(tracks [][]byte) error {
	first := len(p.ends)
	for turns := p.open(tracks); len(turns) > 0; {
		track, last := turns[0].track(), turns.lastTick()
		c := &p.cursors[track]
		if p.playPlain(c, last); c.tick > last && c.tick <= maxTick {
			turns.replaceFirst(turnOf(c.tick, track))
			continue
		}
		// Every track's last event comes this way, as does any that fills a buffer.
		time := p.seconds(c.tick)
		more := p.playOne(c)
		switch {
		case len(p.notes) > MaxNotes:
			return errTooManyNotes
		case c.tick > maxTick, time > MaxSeconds && len(p.notes) > 0 && p.notes[len(p.notes)-1].Start > MaxSeconds:
			return errTooLong
		case !more:
			turns = turns.withoutFirst()
			p.ends[first+track], p.duration = time, time
			c.data = nil // the cursor outlives the file
		}
	}
	return nil
}

// open puts a cursor on each track's first event.
func (p *player) open(tracks [][]byte) queue {
	p.cursors, p.turns = slices.Grow(p.cursors[:0], len(tracks))[:len(tracks)], p.turns[:0]
	for i, data := range tracks {
		c := cursor{data: data, number: uint16(min(len(p.ends), math.MaxUint16))}
		p.ends = append(p.ends, math.Inf(1))
		if c.advance(&p.faults) {
			p.cursors[i], p.turns = c, append(p.turns, turnOf(c.tick, i))
		}
	}
	slices.Sort(p.turns)
	return p.turns
}

// playOne plays an event of any kind, and reports whether the track has more.
func (p *player) playOne(c *cursor) bool {
	if m, ok := c.message(&p.faults); ok && m.status < sysExStatus {
		p.channelMessage(c, m.status, m.first, m.second)
	} else if ok {
		p.systemMessage(c, m)
	}
	return c.advance(&p.faults)
}

func (p *player) finish() *File {
	for _, port := range p.ports {
		for channel := uint8(0); port != nil && channel < 16; channel++ {
			port.keys.ReleaseAll(channel, func(note uint32) { p.endWithTrack(&p.notes[note]) })
		}
	}
	if len(p.grid.Tempos) == 0 {
		p.setTempo(0, defaultQuarterSeconds)
	}
	music.SortNotes(p.notes)
	room, _ := recycled.Get().(*File)
	if room == nil {
		room = new(File)
	}
	*room = File{
		Notes: handOver(room.Notes, p.notes), Controls: handOver(room.Controls, p.controls),
		Grid: p.grid, Warnings: p.faults.warnings(), Duration: p.duration, Take: p.take,
	}
	return room
}

func (p *player) endWithTrack(n *music.Note) {
	n.End = max(n.Start, min(p.ends[n.Track], p.duration))
	if !n.Drum {
		p.faults[stuckNote]++
	}
}
