package winmm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"gitlab.com/gomidi/midi/v2/drivers"
	"golang.org/x/sys/windows"

	"github.com/tutti-midi/tutti/host/internal/backlog"
)

// Each system exclusive message takes at least one buffer, and is dropped if none is free. A song may open with dozens.
const (
	bufferCount = 64
	bufferSize  = 1024
)

// notice is one call of the callback.
type notice struct {
	kind         uint32
	data         uintptr // a short message, or the address of a header
	milliseconds int32
}

var (
	instances atomic.Uintptr
	queues    sync.Map // the *backlog.Queue[notice] of each input that is listening, by instance
)

// callback is MidiInProc. It only queues, since a multimedia function that is called from it may deadlock.
var callback = windows.NewCallback(func(_, kind, instance, data, timestamp uintptr) uintptr {
	if queue, listening := queues.Load(instance); listening {
		queue.(*backlog.Queue[notice]).Put(notice{uint32(kind), data, int32(timestamp)})
	}
	return 0
})

type input struct {
	port
	instance uintptr // tells the callback which input is meant
}

func (in *input) Open() error {
	if !in.IsOpen() {
		in.instance = instances.Add(1)
	}
	return in.open(midiInOpen, callback, in.instance, callbackFunction)
}

func (in *input) Close() error { return in.close(midiInClose) }

// Listen calls onMessage, which must not keep the bytes. A long system exclusive
// message comes in pieces. config.OnErr gets ErrListenStopped if the device goes away.
func (in *input) Listen(onMessage func([]byte, int32), config drivers.ListenConfig) (stop func(), err error) {
	if !in.IsOpen() {
		return nil, drivers.ErrPortClosed
	}
	l := &listener{handle: in.handle, onMessage: onMessage, config: config, headers: map[uintptr]*header{}}
	queue := backlog.New(context.Background(), false, l.consume)
	stop = func() {
		queues.Delete(in.instance)
		queue.Close() // first, so that no buffer that the reset returns is added again
		_ = call(midiInReset, l.handle)
		for _, h := range l.headers {
			_ = h.takeBack(midiInUnprepareHeader, l.handle)
		}
	}
	if config.SysEx {
		err = l.addBuffers()
	}
	if err == nil {
		queues.Store(in.instance, queue)
		err = call(midiInStart, l.handle)
	}
	if err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// listener hands on what the callback queued.
type listener struct {
	handle    uintptr
	onMessage func([]byte, int32)
	config    drivers.ListenConfig
	headers   map[uintptr]*header // by address
	short     [3]byte
	stopped   bool
}

func (l *listener) addBuffers() error {
	for range bufferCount {
		h, err := lend(midiInPrepareHeader, l.handle, make([]byte, bufferSize))
		if err != nil {
			return err
		}
		l.headers[uintptr(unsafe.Pointer(h))] = h
		if err := h.pass(midiInAddBuffer, l.handle); err != nil {
			return err
		}
	}
	return nil
}

func (l *listener) consume(notices []notice, lost int) {
	if lost > 0 { // buffers may be among them
		l.fail(errors.New("messages were lost"))
	}
	for _, n := range notices {
		if l.stopped {
			return
		}
		switch n.kind {
		case mimData:
			l.shortMessage(n)
		case mimLongData, mimLongError:
			l.longMessage(n)
		case mimClose:
			l.fail(errors.New("the driver closed the device"))
		}
	}
}

func (l *listener) shortMessage(n notice) {
	l.short = [3]byte{byte(n.data), byte(n.data >> 8), byte(n.data >> 16)}
	status := l.short[0]
	if (status == 0xf1 || status == 0xf8) && !l.config.TimeCode || status == 0xfe && !l.config.ActiveSense {
		return
	}
	l.onMessage(l.short[:messageLength(status)], n.milliseconds)
}

// messageLength counts the status byte too. The library does not say how many of its three bytes are used.
func messageLength(status byte) int {
	switch {
	case status&0xe0 == 0xc0, status == 0xf1, status == 0xf3:
		return 2
	case status < 0xf0, status == 0xf2:
		return 3
	}
	return 1
}

func (l *listener) longMessage(n notice) {
	h := l.headers[n.data]
	switch {
	case h == nil:
		return
	case n.kind == mimLongError: // its bytes are not a valid message
	case h.recorded == 0: // only a reset returns an empty buffer
		l.fail(errors.New("the driver reset the device"))
		return
	default:
		l.onMessage(unsafe.Slice(h.data, min(h.recorded, bufferSize)), n.milliseconds)
	}
	h.recorded = 0
	if err := h.pass(midiInAddBuffer, l.handle); err != nil {
		l.fail(err)
	}
}

func (l *listener) fail(cause error) {
	if !l.stopped && l.config.OnErr != nil {
		l.config.OnErr(fmt.Errorf("%w: %w", drivers.ErrListenStopped, cause))
	}
	l.stopped = true
}
