package alsa

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"gitlab.com/gomidi/midi/v2/drivers"
	"golang.org/x/sys/unix"
)

// clientName is what other programs see.
const clientName = "tutti"

// Driver lists the sequencer's ports. The zero value is ready to use. Each
// open port has a connection of its own, and is closed on its own.
type Driver struct {
	mu     sync.Mutex
	client *client // kept open, since every new client is announced to all programs
}

// Ins returns the ports that can be read.
func (d *Driver) Ins() (ins []drivers.In, err error) {
	ports, err := d.ports(readable)
	for _, p := range ports {
		ins = append(ins, input{p})
	}
	return ins, err
}

// Outs returns the ports that can be written.
func (d *Driver) Outs() (outs []drivers.Out, err error) {
	ports, err := d.ports(writable)
	for _, p := range ports {
		outs = append(outs, output{p})
	}
	return outs, err
}

func (d *Driver) ports(capability uint32) (ports []*port, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.client == nil {
		if d.client, err = openClient(clientName + "-list"); err != nil {
			return nil, err
		}
	}
	return d.client.ports(capability)
}

// Virtual returns an input that is joined to no other port. Programs can send to it while it is open.
func Virtual(name string) drivers.In { return input{&port{name: name, virtual: true}} }

func (d *Driver) String() string { return "alsa" }

// Close closes the connection that lists ports.
func (d *Driver) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := d.client
	d.client = nil
	if c == nil {
		return nil
	}
	return c.file.Close()
}

// port is another client's port and, while it is open, ours that is joined to it.
type port struct {
	name          string
	virtual       bool // there is no other client's port
	remote, local address
	client        *client
}

func (p *port) String() string  { return p.name }
func (p *port) Number() int     { return int(p.remote.client)<<8 | int(p.remote.port) }
func (p *port) IsOpen() bool    { return p.client != nil }
func (p *port) Underlying() any { return p.remote }

func (p *port) open(name string, capability uint32, connect func() error) (err error) {
	if p.IsOpen() {
		return nil
	}
	if p.client, err = openClient(clientName); err != nil {
		return err
	}
	if p.local, err = p.client.createPort(name, capability); err == nil {
		err = connect()
	}
	if err != nil {
		_ = p.Close()
	}
	return err
}

func (p *port) Close() error {
	c := p.client
	p.client = nil
	if c == nil {
		return nil
	}
	return c.file.Close()
}

type input struct{ *port }

func (in input) Open() error {
	widen := func() error {
		return call(in.client, setClientPool, &poolInfo{client: int32(in.client.id), input: inputCells})
	}
	if in.virtual {
		return in.open(in.name, writable, widen)
	}
	return in.open("in", writable, func() error {
		// Announcements come first, so that no unplugging can go unheard.
		return errors.Join(widen(),
			call(in.client, subscribePort, &subscription{sender: announcements, dest: in.local}),
			call(in.client, subscribePort, &subscription{sender: in.remote, dest: in.local}))
	})
}

// Listen calls onMessage, which must not keep the bytes. A long system
// exclusive message may come in pieces. config.OnErr gets ErrListenStopped if
// the port goes away, and another error if the kernel had to drop messages, or
// if a program stops sending to a virtual port.
func (in input) Listen(onMessage func([]byte, int32), config drivers.ListenConfig) (stop func(), err error) {
	if !in.IsOpen() {
		return nil, drivers.ErrPortClosed
	}
	if config.OnErr == nil {
		config.OnErr = func(error) {}
	}
	file := in.client.file
	if err := file.SetReadDeadline(time.Time{}); err != nil {
		return nil, err
	}
	var reading sync.WaitGroup
	reading.Go(func() {
		if err := in.read(file, onMessage, config); !errors.Is(err, os.ErrDeadlineExceeded) {
			config.OnErr(fmt.Errorf("%w: %w", drivers.ErrListenStopped, err))
		}
	})
	return func() {
		_ = file.SetReadDeadline(time.Unix(0, 0))
		reading.Wait()
	}, nil
}

func (in input) read(file *os.File, onMessage func([]byte, int32), config drivers.ListenConfig) error {
	start, buffer := time.Now(), make([]byte, (inputCells+1)*eventSize)
	emit := func(message ...byte) {
		if message[0] != 0xf8 || config.TimeCode {
			onMessage(message, int32(time.Since(start).Milliseconds()))
		}
	}
	for {
		n, err := file.Read(buffer)
		if errors.Is(err, unix.ENOSPC) {
			config.OnErr(err)
			if in.virtual {
				continue
			}
			// The news that the port has gone may be among what was dropped.
			err = call(in.client, getSubscription, &subscription{sender: in.remote, dest: in.local})
		}
		if err != nil {
			return err
		}
		for rest := buffer[:n]; len(rest) >= eventSize; {
			var e *event
			var extra []byte
			switch e, extra, rest = nextEvent(rest); {
			case e[0] == portExit && e.addressAt(sourceAt) == announcements && e.addressAt(dataAt) == in.remote:
				return unix.ENODEV
			case e[0] == unsubscribed && in.virtual:
				config.OnErr(unix.ENOTCONN)
			case e[0] == sysEx && config.SysEx && len(extra) > 0:
				emit(extra...)
			default:
				e.messages(emit)
			}
		}
	}
}

type output struct{ *port }

func (out output) Open() error {
	return out.open("out", readable, func() error {
		return call(out.client, subscribePort, &subscription{sender: out.local, dest: out.remote})
	})
}

// Send sends one whole message.
func (out output) Send(message []byte) error {
	if !out.IsOpen() {
		return drivers.ErrPortClosed
	}
	data, err := encode(message, out.local)
	if err != nil {
		return err
	}
	// The kernel would accept a message that nobody is left to hear.
	if err := call(out.client, getSubscription, &subscription{sender: out.local, dest: out.remote}); err != nil {
		return err
	}
	if err := out.client.file.SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	_, err = out.client.file.Write(data)
	return err
}

// sendTimeout ends the wait for a program that has stopped reading its port.
const sendTimeout = 250 * time.Millisecond
