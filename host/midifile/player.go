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
	faults    faults
	ports     [16]*port
	notes     []music.Note
	controls  []music.Event
	trackEnds []float64 // infinite until the track ends
	duration  float64
}

// port is one set of 16 channels.
type port struct {
	receiver.Receiver
	keys receiver.Keys // of indices into player.notes
}

// players keeps the buffers of notes and controls from one file to the next.
var players = sync.Pool{New: func() any { return new(player) }}

// maxPooled is the size of buffer that is handed over, and not copied and kept.
const maxPooled = 1 << 18

func newPlayer() *player { return players.Get().(*player) }

func (p *player) recycle() {
	if cap(p.notes) <= maxPooled && cap(p.controls) <= maxPooled {
		*p = player{notes: p.notes[:0], controls: p.controls[:0]}
		players.Put(p)
	}
}

func handOver[T any](buffer []T) []T {
	if cap(buffer) > maxPooled {
		return buffer
	}
	return append([]T(nil), buffer...)
}

func (p *player) port(number uint8) *port {
	if p.ports[number] == nil {
		p.ports[number] = new(port)
	}
	return p.ports[number]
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
	cursors := make([]cursor, len(tracks))
	waiting := make(queue, 0, len(tracks))
	for i, data := range tracks {
		c := &cursors[i]
		c.data, c.track = data, int32(len(p.trackEnds))
		p.trackEnds = append(p.trackEnds, math.Inf(1))
		if c.advance(&p.faults) {
			waiting = append(waiting, turn{c.tick, i})
		}
	}
	waiting.order()
	for len(waiting) > 0 {
		c := &cursors[waiting[0].track]
		if p.playUntil(c, waiting.lastTick()) {
			waiting.postpone(c.tick)
		} else {
			waiting.drop()
			p.trackEnds[c.track] = p.seconds(c.tick)
			p.duration = max(p.duration, p.trackEnds[c.track])
		}
		if len(p.notes) > MaxNotes {
			return errTooManyNotes
		}
	}
	return nil
}

// playUntil plays a track's events up to and including a tick, and reports
// whether the track has more.
func (p *player) playUntil(c *cursor, last int64) bool {
	for c.tick <= last && len(p.notes) <= MaxNotes {
		if m, ok := c.message(&p.faults); ok && m.status < sysExStatus {
			p.channelMessage(c, m.status, m.first, m.second)
		} else if ok {
			p.systemMessage(c, m)
		}
		if !c.advance(&p.faults) {
			return false
		}
	}
	return true
}

func (p *player) channelMessage(c *cursor, status, first, second uint8) {
	port := p.port(c.port)
	e := port.Event(status, min(first, 127), min(second, 127))
	e.Time, e.Track = p.seconds(c.tick), c.number()
	if first > 127 && status < controlStatus+16 {
		p.faults[badKey]++
		return
	}
	if first|second > 127 {
		p.faults[bigValue]++
	}
	switch {
	case e.Kind == music.NoteOn && e.Value > 0:
		pitch, ok := port.Pitch(e.Channel, e.Number)
		if !ok {
			p.faults[badKey]++
			return
		}
		port.keys.Press(e.Channel, e.Number, uint32(len(p.notes)))
		p.notes = append(p.notes, music.Note{Start: e.Time, Pitch: pitch, Velocity: e.Value, Channel: e.Channel, Drum: e.Drum, Track: e.Track})
	case e.Kind == music.NoteOn, e.Kind == music.NoteOff:
		if note, ok := port.keys.Release(e.Channel, e.Number); ok {
			p.notes[note].End = e.Time
		}
	case e.Kind == music.Control:
		if receiver.ReleasesKeys(e.Number) {
			for note := range port.keys.ReleaseAll(e.Channel) {
				p.notes[note].End = e.Time
			}
		}
		p.controls = port.Control(p.controls, e)
	default:
		p.controls = append(p.controls, e)
	}
}

func (c *cursor) number() uint16 { return uint16(min(c.track, math.MaxUint16)) }

func (p *player) systemMessage(c *cursor, m message) {
	b := m.body
	if m.status == sysExStatus {
		p.port(c.port).SysEx(b)
	}
	if m.status != metaStatus {
		return
	}
	switch m.first {
	case metaTempo:
		if len(b) < 3 || b[0]|b[1]|b[2] == 0 {
			p.faults[badTempo]++
			return
		}
		p.setTempo(c.tick, float64(int(b[0])<<16|int(b[1])<<8|int(b[2]))/1e6)
	case metaMetre:
		if len(b) < 2 || b[0] == 0 || b[1] > 7 {
			p.faults[badMetre]++
			return
		}
		p.setMetre(c.tick, int(b[0]), 1<<b[1])
	case metaKeySignature:
		if len(b) < 2 || int8(b[0]) < -7 || int8(b[0]) > 7 || b[1] > 1 {
			p.faults[badKeySignature]++
		}
	case metaPort:
		if len(b) < 1 {
			p.faults[badMeta]++
			return
		}
		c.port = b[0] % uint8(len(p.ports))
	case metaChannelPrefix:
		if len(b) < 1 || b[0] > 15 {
			p.faults[badMeta]++
		}
	case metaSMPTEOffset:
		if len(b) < 5 || b[1] > 59 || b[2] > 59 {
			p.faults[badMeta]++
		}
	}
}

func (p *player) finish() (*File, error) {
	for _, port := range p.ports {
		for channel := uint8(0); port != nil && channel < 16; channel++ {
			for note := range port.keys.ReleaseAll(channel) {
				p.endWithTrack(&p.notes[note])
			}
		}
	}
	if len(p.grid.Tempos) == 0 {
		p.setTempo(0, defaultQuarterSeconds)
	}
	if p.duration > MaxSeconds {
		return nil, errTooLong
	}
	music.SortNotes(p.notes)
	return &File{Notes: handOver(p.notes), Controls: handOver(p.controls), Grid: p.grid, Warnings: p.faults.warnings(), Duration: p.duration}, nil
}

func (p *player) endWithTrack(n *music.Note) {
	n.End = max(n.Start, min(p.trackEnds[n.Track], p.duration))
	if !n.Drum {
		p.faults[stuckNote]++
	}
}
