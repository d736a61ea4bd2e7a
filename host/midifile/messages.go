package midifile

import (
	"bytes"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/receiver"
)

func (p *player) channelMessage(c *cursor, status, first, second uint8) {
	if first > 127 && status < programStatus {
		p.faults[badNumber]++
		return
	}
	if first|second > 127 {
		p.faults[bigValue]++
	}
	port := p.ports[c.port]
	e := port.Event(status, min(first, 127), min(second, 127))
	e.Time, e.Track = p.seconds(c.tick), c.number
	switch {
	case e.Kind == music.NoteOn && e.Value > 0:
		p.press(port, &e)
	case e.Kind == music.NoteOn, e.Kind == music.NoteOff:
		if note, ok := port.keys.Release(e.Channel, e.Number); ok {
			p.notes[note].End = e.Time
		}
	case e.Kind == music.Control:
		if receiver.ReleasesKeys(e.Number) {
			p.releaseChannel(port, &e)
		}
		p.controls = port.Control(makeRoom(p.controls), e)
	default:
		p.controls = append(makeRoom(p.controls), e)
	}
}

func (p *player) press(port *port, e *music.Event) {
	pitch, ok := port.Pitch(e.Channel, e.Number)
	if !ok {
		p.faults[outOfRange]++
		return
	}
	// A note left open by a track that is over must not take this one's note-off.
	for {
		note, ok := port.keys.Oldest(e.Channel, e.Number)
		if !ok || p.ends[p.notes[note].Track] > e.Time {
			break
		}
		port.keys.Release(e.Channel, e.Number)
		p.endWithTrack(&p.notes[note])
	}
	port.keys.Press(e.Channel, e.Number, uint32(len(p.notes)))
	p.notes = append(makeRoom(p.notes), music.Note{Start: e.Time, Pitch: pitch, Velocity: e.Value, Channel: e.Channel, Drum: e.Drum, Track: e.Track})
}

// releaseChannel ends a channel's notes, but for those that another track has
// struck at this very moment: which came first is an accident of track order.
func (p *player) releaseChannel(port *port, e *music.Event) {
	for key := range port.keys.Down(e.Channel) {
		for note, ok := port.keys.Oldest(e.Channel, key); ok; note, ok = port.keys.Oldest(e.Channel, key) {
			n := &p.notes[note]
			if n.Start == e.Time && n.Track != e.Track {
				break
			}
			port.keys.Release(e.Channel, key)
			n.End = e.Time
		}
	}
}

func (p *player) systemMessage(c *cursor, m message) {
	switch m.status {
	case metaStatus:
		p.meta(c, m.first, m.body)
	case sysExStatus:
		p.ports[c.port].SysEx(m.body)
	case escapeStatus:
		if body, whole := bytes.CutPrefix(m.body, []byte{sysExStatus}); whole {
			p.ports[c.port].SysEx(body)
		}
	}
}

// meta takes in a meta event. The standard lets one be longer than expected.
func (p *player) meta(c *cursor, kind uint8, b []byte) {
	switch kind {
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
	case metaPrivate:
		p.mark(c, b)
	case metaPort:
		if len(b) < 1 {
			p.faults[badMeta]++
			return
		}
		if c.port = b[0] % uint8(len(p.ports)); p.ports[c.port] == nil {
			p.ports[c.port] = new(port)
		}
	case metaKeySignature:
		if len(b) < 2 || int8(b[0]) < -7 || int8(b[0]) > 7 || b[1] > 1 {
			p.faults[badKeySignature]++
		}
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
