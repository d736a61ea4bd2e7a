package record

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/tutti-midi/tutti/host/safefile"
)

// A track's length stands before it, so appending would take two writes with a
// broken file between them. The track therefore has room to spare, in one
// meta event that players pass over:
//
//	header | events | spare room | tail
//
// New events are written inside that event, and a last write of a few bytes
// replaces its header with their start. When the room runs out, a larger copy
// takes the file's name.
const (
	headerSize      = 22
	spareHeaderSize = 6
	mostRoom        = 1 << 17
	leastRoom       = 1 << 14 // the least length that takes three bytes
)

// file is a format 0 MIDI file that is whole at every moment.
type file struct {
	out  *safefile.File
	os   *os.File // nil until there is a file
	used int64    // bytes of events
	room int
}

func spareHeader(room int) []byte { return appendQuantity([]byte{0, 0xff, 0x7f}, int64(room)) }

func appendQuantity(data []byte, quantity int64) []byte {
	for shift := 21; shift > 0; shift -= 7 {
		if quantity>>shift > 0 {
			data = append(data, byte(quantity>>shift)|0x80)
		}
	}
	return append(data, byte(quantity)&0x7f)
}

// add appends events, each with its delta time.
func (f *file) add(events []byte) error {
	if f.room-len(events) < leastRoom {
		return f.grow(events)
	}
	data, at := append(events, spareHeader(f.room-len(events))...), headerSize+f.used
	if _, err := f.os.WriteAt(data[spareHeaderSize:], at+spareHeaderSize); err != nil {
		return err
	}
	if _, err := f.os.WriteAt(data[:spareHeaderSize], at); err != nil {
		return err
	}
	f.used, f.room = f.used+int64(len(events)), f.room-len(events)
	return nil
}

func (f *file) grow(events []byte) error {
	// 0x7d is the manufacturer's number for non-commercial use, so no sequencer claims the bytes.
	rest := slices.Concat(events, spareHeader(mostRoom), slices.Repeat([]byte{0x7d}, mostRoom), suddenEnd())
	if err := f.replace(rest); err != nil {
		return err
	}
	f.used, f.room = f.used+int64(len(events)), mostRoom
	return nil
}

// replace swaps the file for one with the events so far and the rest of a track.
func (f *file) replace(rest []byte) error {
	err := f.out.Replace(func(w io.Writer) error {
		err := f.copyTo(w, rest)
		_ = f.os.Close() // Windows replaces no open file
		return err
	})
	inUse := errors.Is(err, safefile.ErrInUse)
	if err == nil || inUse {
		f.os, err = f.out.Open()
	}
	if err == nil && inUse {
		err = f.rewrite(rest)
	}
	return err
}

// rewrite is replace for a file that another program has open. The events so far stay as they are.
func (f *file) rewrite(rest []byte) error {
	end := headerSize + f.used
	if _, err := f.os.WriteAt(rest, end); err != nil {
		return err
	}
	if _, err := f.os.WriteAt(f.header(rest), 0); err != nil {
		return err
	}
	return errors.Join(f.os.Truncate(end+int64(len(rest))), f.os.Sync())
}

func (f *file) header(rest []byte) []byte {
	header := binary.BigEndian.AppendUint16([]byte("MThd\x00\x00\x00\x06\x00\x00\x00\x01"), division)
	return binary.BigEndian.AppendUint32(append(header, "MTrk"...), uint32(f.used)+uint32(len(rest)))
}

func (f *file) copyTo(w io.Writer, rest []byte) error {
	if _, err := w.Write(f.header(rest)); err != nil {
		return err
	}
	if _, err := io.Copy(w, io.NewSectionReader(f.os, headerSize, f.used)); err != nil {
		return err
	}
	_, err := w.Write(rest)
	return err
}
