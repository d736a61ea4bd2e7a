package midifile

import "fmt"

// fault is a kind of damage that the decoder mends.
type fault int

const (
	strayBytes fault = iota
	headerLength
	unknownFormat
	formatZero
	trackCount
	joinedFiles
	trackLength
	noEndOfTrack
	earlyEndOfTrack
	cutShort
	eventLength
	longDelta
	noStatus
	systemMessage
	bigValue
	badNumber
	outOfRange
	badTempo
	badMetre
	badKeySignature
	badMeta
	stuckNote
	lateEvent
	faultKinds
)

var faultTexts = [faultKinds]string{
	strayBytes:      "ignored bytes outside any chunk",
	headerLength:    "the header's length is wrong",
	unknownFormat:   "the format is unknown; read as format 1",
	formatZero:      "format 0 with several tracks; they play together",
	trackCount:      "the header's track count is wrong; read the tracks that are there",
	joinedFiles:     "another MIDI file follows the first; they play in turn",
	trackLength:     "a track's length is wrong; read it to its real end",
	noEndOfTrack:    "a track has no end-of-track event, and may be cut short",
	earlyEndOfTrack: "a track goes on after its end-of-track event; read all of it",
	cutShort:        "a track is cut short; kept its whole events",
	eventLength:     "an event is longer than its track; went on from the next note",
	longDelta:       "a delta time is longer than four bytes",
	noStatus:        "dropped data with no status byte",
	systemMessage:   "dropped a system message that does not belong in a file",
	bigValue:        "a value above 127 counts as 127",
	badNumber:       "dropped a message whose key or controller number is above 127",
	outOfRange:      "dropped a note that is tuned out of MIDI's range",
	badTempo:        "ignored an impossible tempo",
	badMetre:        "ignored an impossible time signature",
	badKeySignature: "ignored an impossible key signature",
	badMeta:         "ignored an impossible channel prefix, port or SMPTE offset",
	stuckNote:       "a note is never released; it ends with its track",
	lateEvent:       "a track ends over a day after the start; ignored all after the last note",
}

// faults counts each kind, so that warnings are few however bad the file.
type faults [faultKinds]int

func (f *faults) warnings() []string {
	var texts []string
	for kind, count := range f {
		switch {
		case count == 1:
			texts = append(texts, faultTexts[kind])
		case count > 1:
			texts = append(texts, fmt.Sprintf("%s (%d times)", faultTexts[kind], count))
		}
	}
	return texts
}
