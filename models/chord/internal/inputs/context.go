package inputs

import "github.com/tutti-midi/tutti/host/features"

// NoteFeatures are what a [NoteExtractor] reads: the note changes, and then their [Context].
var NoteFeatures = []features.ID{features.Notes, features.Events, features.TempoMap}

// A Context gives an extractor the rows that go with its note changes: the events, for the parts and the drums, and
// a file's tempo map.
type Context struct {
	extractor            *NoteExtractor
	events, tempoMap     *features.Series
	nextEvent, nextTempo int
}

// NewContext takes the rows of all but the first of [NoteFeatures]. They may be nil, or left out.
func NewContext(rows []*features.Series, e *NoteExtractor) Context {
	var all [2]*features.Series
	copy(all[:], rows)
	return Context{extractor: e, events: all[0], tempoMap: all[1]}
}

// Advance passes on the rows up to a time. The events come later by a lead.
func (c *Context) Advance(time, lead float64) {
	for ; c.tempoMap != nil && c.nextTempo < c.tempoMap.Len() && c.tempoMap.Times[c.nextTempo] <= time; c.nextTempo++ {
		features.ExtendGrid(&c.extractor.grid, c.tempoMap, c.nextTempo)
	}
	for ; c.events != nil && c.nextEvent < c.events.Len() && c.events.Times[c.nextEvent] <= time; c.nextEvent++ {
		event := features.EventAt(c.events, c.nextEvent)
		event.Time += lead
		c.extractor.addEvent(&event)
	}
}
