package winmm

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"gitlab.com/gomidi/midi/v2/drivers"
)

const (
	// sendTimeout ends the wait for a device that takes nothing.
	sendTimeout = time.Second
	// byteTime is how long a byte takes on a five-pin cable.
	byteTime = 320 * time.Microsecond
)

type output struct{ port }

func (out *output) Open() error  { return out.open(midiOutOpen, 0, 0, callbackNull) }
func (out *output) Close() error { return out.close(midiOutClose) }

// Send sends one whole message.
func (out *output) Send(message []byte) error {
	if !out.IsOpen() {
		return drivers.ErrPortClosed
	}
	deadline := time.Now().Add(sendTimeout + time.Duration(len(message))*byteTime)
	var m [3]byte
	copy(m[:], message)
	if m[0] == 0xf0 {
		return out.sendLong(message, deadline)
	}
	packed := uintptr(m[0]) | uintptr(m[1])<<8 | uintptr(m[2])<<16
	return whileBusy(deadline, func() error { return call(midiOutShortMsg, out.handle, packed) })
}

// sendLong waits until the buffer is done with, since a driver may send it in the background.
func (out *output) sendLong(message []byte, deadline time.Time) error {
	h, err := lend(midiOutPrepareHeader, out.handle, slices.Clone(message))
	if err != nil {
		return err
	}
	err = whileBusy(deadline, func() error { return h.pass(midiOutLongMsg, out.handle) })
	if err == nil {
		err = whileBusy(deadline, func() error {
			if atomic.LoadUint32(&h.flags)&headerDone == 0 {
				return errNotReady
			}
			return nil
		})
	}
	if err != nil {
		_ = call(midiOutReset, out.handle)
	}
	return errors.Join(err, h.takeBack(midiOutUnprepareHeader, out.handle))
}

func whileBusy(deadline time.Time, try func() error) error {
	for {
		late := time.Now().After(deadline)
		if err := try(); late || !errors.Is(err, errNotReady) {
			return err
		}
		time.Sleep(time.Millisecond)
	}
}
