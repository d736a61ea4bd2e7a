// Package mic records from the system's default microphone. It needs cgo.
package mic

import (
	"errors"
	"os"
	"time"

	"github.com/tutti-midi/tutti/host/audio"
)

// longestGap is how long a device may give no samples. miniaudio's word that it has stopped is no guide: on Windows
// that also comes when the default device changes, and on macOS it does not come when the device is unplugged.
const longestGap = 5 * time.Second

var errStopped = errors.New("the microphone has stopped: it may be unplugged")

// Mic is a running recording. Read gives its raw samples.
type Mic struct {
	Format audio.Format

	queue   chan []byte
	closed  chan struct{}
	rest    []byte
	release func()
}

// Read waits for the next samples. It fails once they have stopped coming.
func (m *Mic) Read(p []byte) (int, error) {
	for len(m.rest) == 0 {
		select {
		case m.rest = <-m.queue:
		case <-time.After(longestGap):
			return 0, errStopped
		case <-m.closed:
			return 0, os.ErrClosed
		}
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

// Close stops the recording.
func (m *Mic) Close() {
	close(m.closed)
	m.release()
}
