// Package mic records from the system's default microphone. It needs cgo.
package mic

import (
	"errors"

	"github.com/tutti-midi/tutti/host/audio"
)

var errStopped = errors.New("the microphone has stopped: it may be unplugged")

// Mic is a running recording. Read gives its raw samples.
type Mic struct {
	Format audio.Format

	queue   chan []byte
	stopped chan struct{}
	rest    []byte
	release func()
}

// Read waits for the next samples. It fails once the device has stopped.
func (m *Mic) Read(p []byte) (int, error) {
	for len(m.rest) == 0 {
		select {
		case m.rest = <-m.queue:
		case <-m.stopped:
			return 0, errStopped
		}
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

// Close stops the recording.
func (m *Mic) Close() { m.release() }
