package ports

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/music"
)

// pollTime is how often the list of ports is read, to see one go or return.
const pollTime = 200 * time.Millisecond

// Listen hands on an input's events as they arrive, until ctx is done, and
// then releases its keys and returns nil. It fails only if the port cannot be
// opened at the start.
//
// onStatus is told true once the port is open. If the device is unplugged, its
// keys and pedals are released and onStatus is told false, then true when it is back.
//
// onEvents is never called twice at once, nor after Listen returns. It should
// be quick, and must not keep the slice.
func Listen(ctx context.Context, port Port, onEvents func([]music.Event), onStatus func(connected bool)) error {
	device := &device[drivers.In]{name: port.Name, id: port.id, list: port.driver.Ins}
	in, err := device.open()
	if err != nil {
		return err
	}
	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for first := true; ; first = false {
		if in != nil {
			if err := follow(ctx, in, device, poll.C, newRelay(onEvents), onStatus); err != nil && first {
				return cannotOpen(port.Name, err)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-poll.C:
			in, _ = device.open()
		}
	}
}

// follow listens to an open port until it goes away or ctx is done.
func follow(
	ctx context.Context, in drivers.In, device *device[drivers.In], poll <-chan time.Time, r *relay,
	onStatus func(bool),
) error {
	gone, lose := context.WithCancel(ctx)
	defer lose()
	config := drivers.ListenConfig{SysEx: true, TimeCode: true}
	config.OnErr = func(err error) {
		if errors.Is(err, drivers.ErrListenStopped) {
			lose()
		} else { // note-offs may have been lost, or will never come
			r.releaseAll()
		}
	}
	stop, err := in.Listen(func(message []byte, _ int32) { r.decode(message) }, config)
	if err != nil {
		_ = in.Close()
		return err
	}
	onStatus(true)
	for gone.Err() == nil {
		select {
		case <-gone.Done():
		case <-poll:
			if !device.present() {
				lose()
			}
		}
	}
	stop()
	_ = in.Close()
	r.releaseAll()
	r.close()
	if ctx.Err() == nil {
		onStatus(false)
	}
	return nil
}

// Read is Listen for raw MIDI bytes. It also returns nil at the end of the
// stream, where it leaves keys as they are. If ctx ends first, a goroutine
// stays behind until its read of the stream returns.
func Read(ctx context.Context, stream io.Reader, onEvents func([]music.Event)) error {
	r := newRelay(onEvents)
	defer r.close()
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(r, struct{ io.Reader }{stream}) // without WriteTo, so that batches stay small
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-done:
		return err
	}
}

// relay decodes on the goroutine that read the bytes, so that nothing waits
// for a second one to wake.
type relay struct {
	mu       sync.Mutex
	decoder  *Decoder
	onEvents func([]music.Event) // nil once closed
}

func newRelay(onEvents func([]music.Event)) *relay {
	return &relay{decoder: NewDecoder(), onEvents: onEvents}
}

func (r *relay) Write(data []byte) (int, error) {
	if !r.decode(data) {
		return 0, io.ErrClosedPipe
	}
	return len(data), nil
}

func (r *relay) decode(data []byte) (open bool) {
	return r.pass(func() []music.Event { return r.decoder.Decode(data) })
}

func (r *relay) releaseAll() { r.pass(r.decoder.ReleaseAll) }

func (r *relay) pass(next func() []music.Event) (open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onEvents == nil {
		return false
	}
	if events := next(); len(events) > 0 {
		r.onEvents(events)
	}
	return true
}

func (r *relay) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.onEvents = nil
}
