package rtmidi

import (
	"sync/atomic"
	"time"

	"gitlab.com/gomidi/midi/v2/drivers"
)

// virtual is the number of a port of our own.
const virtual = -1

type port struct {
	driver *Driver
	name   string
	number int
}

func (p *port) String() string  { return p.name }
func (p *port) Number() int     { return p.number }
func (p *port) Underlying() any { return nil }

type input struct {
	port
	connection inConnection
	onMessage  *atomic.Pointer[func([]byte)] // the connection's
}

func (in *input) IsOpen() bool { return in.connection != nil }

func (in *input) Open() error {
	if in.IsOpen() {
		return nil
	}
	return in.driver.do(func() error {
		c, err := in.driver.newIn()
		if err != nil {
			return err
		}
		// The callback comes first, since RtMidi installs it with no lock.
		onMessage := new(atomic.Pointer[func([]byte)])
		err = c.listen(func(message []byte) {
			if hear := onMessage.Load(); hear != nil {
				(*hear)(message)
			}
		})
		if err == nil && in.number == virtual {
			err = c.OpenVirtualPort(in.name)
		} else if err == nil {
			err = c.OpenPort(in.number, clientName)
		}
		if err != nil {
			_ = c.Close()
			return err
		}
		in.connection, in.onMessage = c, onMessage
		return nil
	})
}

// Close leaves the connection open, and unheard. gomidi's binding forgets a callback before it closes the port, and
// crashes on a message in between. CoreMIDI shares its sources, so no other program is kept out.
func (in *input) Close() error {
	in.connection = nil
	return nil
}

// Listen calls onMessage on CoreMIDI's own thread.
func (in *input) Listen(onMessage func([]byte, int32), config drivers.ListenConfig) (stop func(), err error) {
	if !in.IsOpen() {
		return nil, drivers.ErrPortClosed
	}
	err = in.driver.do(func() error {
		return in.connection.IgnoreTypes(!config.SysEx, !config.TimeCode, !config.ActiveSense)
	})
	if err != nil {
		return nil, err
	}
	start, current := time.Now(), in.onMessage
	hear := func(message []byte) { onMessage(message, int32(time.Since(start).Milliseconds())) }
	current.Store(&hear)
	return func() { current.Store(nil) }, nil
}

type output struct {
	port
	connection outConnection
}

func (out *output) IsOpen() bool { return out.connection != nil }

func (out *output) Open() error {
	if out.IsOpen() {
		return nil
	}
	return out.driver.do(func() error {
		c, err := out.driver.newOut()
		if err != nil {
			return err
		}
		if err := c.OpenPort(out.number, clientName); err != nil {
			_ = c.Close()
			return err
		}
		out.connection = c
		return nil
	})
}

func (out *output) Send(message []byte) error {
	if !out.IsOpen() {
		return drivers.ErrPortClosed
	}
	return out.driver.do(func() error { return out.connection.SendMessage(message) })
}

func (out *output) Close() error {
	c := out.connection
	out.connection = nil
	if c == nil {
		return nil
	}
	return out.driver.do(c.Close)
}
