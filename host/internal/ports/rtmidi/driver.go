// Package rtmidi is a gomidi driver for macOS, over the RtMidi library that gomidi bundles.
//
// gomidi's own driver for it calls from any thread, installs its callback in the background, and panics on a long
// system exclusive message. All but [New] builds everywhere, so that it can be tested without a Mac.
package rtmidi

import (
	"runtime"
	"sync"

	"gitlab.com/gomidi/midi/v2/drivers"
)

// connection is what RtMidiIn and RtMidiOut share.
type connection interface {
	PortCount() (int, error)
	PortName(number int) (string, error)
	OpenPort(number int, name string) error
	Close() error
}

type inConnection interface {
	connection
	OpenVirtualPort(name string) error
	IgnoreTypes(sysEx, timing, activeSense bool) error
	listen(onMessage func([]byte)) error
}

type outConnection interface {
	connection
	SendMessage(message []byte) error
}

// clientName is what other programs see.
const clientName = "tutti"

// Driver makes all its calls on one thread. CoreMIDI reports new devices on the run loop of the thread that made
// its client, and RtMidi runs the loop of whichever thread counts the ports.
type Driver struct {
	newIn  func() (inConnection, error)
	newOut func() (outConnection, error)

	start sync.Once
	calls chan func()

	inList  inConnection // kept for listing
	outList outConnection
}

// do runs a function on the driver's thread.
func (d *Driver) do(function func() error) error {
	d.start.Do(func() {
		d.calls = make(chan func())
		go func() {
			runtime.LockOSThread()
			for call := range d.calls {
				call()
			}
		}()
	})
	result := make(chan error, 1)
	d.calls <- func() { result <- function() }
	return <-result
}

// Ins returns the sources.
func (d *Driver) Ins() (ins []drivers.In, err error) {
	ports, err := list(d, &d.inList, d.newIn)
	for _, p := range ports {
		ins = append(ins, &input{port: p})
	}
	return ins, err
}

// Outs returns the destinations.
func (d *Driver) Outs() (outs []drivers.Out, err error) {
	ports, err := list(d, &d.outList, d.newOut)
	for _, p := range ports {
		outs = append(outs, &output{port: p})
	}
	return outs, err
}

// Virtual returns an input that other programs can send to, from when it is opened until this one ends.
func (d *Driver) Virtual(name string) drivers.In {
	return &input{port: port{driver: d, name: name, number: virtual}}
}

func (d *Driver) String() string { return "rtmidi" }

// Close does nothing: the client lasts as long as the process.
func (d *Driver) Close() error { return nil }

func list[C connection](d *Driver, kept *C, connect func() (C, error)) (ports []port, err error) {
	err = d.do(func() (err error) {
		if any(*kept) == nil {
			if *kept, err = connect(); err != nil {
				return err
			}
		}
		count, err := (*kept).PortCount()
		for number := range count {
			if name, err := (*kept).PortName(number); err == nil && name != "" { // or it has just gone
				ports = append(ports, port{driver: d, name: name, number: number})
			}
		}
		return err
	})
	return ports, err
}
