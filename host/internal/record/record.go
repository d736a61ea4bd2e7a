// Package record keeps live play in a MIDI file that survives a kill, and that
// replays as exactly the events and times that the plugins heard.
package record

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"

	"gitlab.com/gomidi/midi/v2"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/receiver"
	"github.com/tutti-midi/tutti/host/safefile"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

const (
	division = 0.5 / engine.Resolution // at 120 quarter notes a minute
	maxDelta = 1<<28 - 1

	// A recording stops a little short of what tutti can read.
	maxSeconds = midifile.MaxSeconds - 1
	maxBytes   = midifile.MaxBytes / 2
)

var (
	tempo      = []byte{0xff, 0x51, 3, 0x07, 0xa1, 0x20}
	emptyText  = []byte{0xff, 0x01, 0}
	endOfTrack = []byte{0xff, 0x2f, 0}

	errFull = fmt.Errorf("a recording holds at most %d hours and %d MB", midifile.MaxSeconds/3600, maxBytes>>20)
)

// Recorder writes one recording. It is not safe for concurrent use.
type Recorder struct {
	file     file
	track    track // not yet in the file
	encoder  receiver.Encoder
	messages []midi.Message
	held     [16][128]int32
	waiting  bool // for the first note, before it replaces a file
	err      error
}

// Claim takes the file for a recording, as [safefile.Claim] does.
func Claim(path string, replace bool, inputs ...string) (*safefile.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot record to %s, which is not a plain file", path)
	}
	return command.Claim(path, replace, midifile.Extensions, inputs...)
}

// Create begins a recording. An earlier file is kept until a key is struck.
func Create(out *safefile.File) (*Recorder, error) {
	r := &Recorder{file: file{out: out}, waiting: out.Existed()}
	r.track.add(0, tempo)
	return r, r.Flush()
}

// Add takes an event, no earlier than the one before.
func (r *Recorder) Add(e music.Event) {
	if !r.fits(e.Time) {
		return
	}
	isSwitch := e.Kind == music.KeyPressure && receiver.IsKeySwitch(e.Number, e.Drum)
	switch held := &r.held[e.Channel&15][e.Number&127]; {
	case e.Kind >= music.Clock:
		r.track.add(e.Time, midifile.Mark(e.Kind).Message())
		return
	case e.Kind == music.NoteOn:
		*held++
		r.waiting = false
	case isSwitch && e.Value > 0:
		*held++
	case (isSwitch || e.Kind == music.NoteOff) && *held > 0:
		*held--
	}
	r.messages = r.encoder.Append(r.messages[:0], e)
	for _, m := range r.messages {
		if m[0] == 0xf0 { // in a file, system exclusive has a length
			m = append(appendQuantity([]byte{0xf0}, int64(len(m)-1)), m[1:]...)
		}
		r.track.add(e.Time, m)
	}
}

// Reset marks a reset of the session.
func (r *Recorder) Reset(time float64) {
	if r.fits(time) {
		r.track.add(time, midifile.ResetMark.Message())
	}
}

// Change marks a change to an option.
func (r *Recorder) Change(c engine.Change) {
	if r.fits(c.Time) {
		body := midifile.Change{Plugin: c.Plugin, Option: c.Option, Value: c.Value}.Mark()
		r.track.add(c.Time, append(appendQuantity([]byte{0xff, 0x7f}, int64(len(body))), body...))
	}
}

func (r *Recorder) fits(time float64) bool {
	if r.err == nil && (time > maxSeconds || r.file.used+int64(len(r.track.data)) > maxBytes) {
		r.err = errors.Join(r.Flush(), errFull)
	}
	return r.err == nil
}

// Flush writes what has been added. After an error the recording stays as it was, and grows no more.
func (r *Recorder) Flush() error {
	if r.err == nil && !r.waiting && len(r.track.data) > 0 {
		r.err = r.file.add(r.track.data)
		r.track.data = r.track.data[:0]
	}
	return r.err
}

// Close ends the recording at a time, releases the keys that are still down, and drops the spare room.
func (r *Recorder) Close(time float64) error {
	defer func() { _ = r.file.os.Close() }()
	if r.err != nil || r.waiting {
		return r.err
	}
	r.end(time)
	return r.file.replace(r.track.data)
}

// Encode returns the file that a recording of some events would be, if it were closed at a time.
// They must be within a recording's limits.
func Encode(events []music.Event, end float64) []byte {
	var r Recorder
	r.track.add(0, tempo)
	for _, e := range events {
		r.Add(e)
	}
	r.end(end)
	var data bytes.Buffer
	_ = r.file.copyTo(&data, r.track.data) // it reads nothing, and a buffer takes all
	return data.Bytes()
}

func (r *Recorder) end(time float64) {
	time = min(time, maxSeconds)
	r.track.add(time, midifile.EndMark.Message())
	for channel := range r.held {
		for key, presses := range r.held[channel] {
			for range presses {
				r.track.add(time+engine.Resolution, midi.NoteOff(uint8(channel), uint8(key)))
			}
		}
	}
	r.track.add(time, endOfTrack)
}

// suddenEnd is how a recording ends if it is never closed: half a second after its last event, all notes go off.
func suddenEnd() []byte {
	var t track
	t.add(0, midifile.EndMark.Message())
	for channel := range uint8(16) {
		t.add(0.5, midi.ControlChange(channel, midi.AllNotesOff, 0))
	}
	t.add(0, endOfTrack)
	return t.data
}

// track is a stretch of a file's track.
type track struct {
	data []byte
	tick int64
}

// add appends a message at a time, or with the last one if that is later.
func (t *track) add(time float64, message []byte) {
	delta := max(int64(math.Round(time/engine.Resolution))-t.tick, 0)
	for t.tick += delta; delta > maxDelta; delta -= maxDelta {
		t.data = append(appendQuantity(t.data, maxDelta), emptyText...)
	}
	t.data = append(appendQuantity(t.data, delta), message...)
}
