package winmm

import (
	"unsafe"

	"gitlab.com/gomidi/midi/v2/drivers"
	"golang.org/x/sys/windows"
)

// Driver lists the devices. Each open port is closed on its own.
type Driver struct{}

// Ins returns the input devices.
func (Driver) Ins() (ins []drivers.In, err error) {
	ports, err := list(midiInGetNumDevs, midiInGetDevCaps, inputCapabilitiesSize)
	for _, p := range ports {
		ins = append(ins, &input{port: p})
	}
	return ins, err
}

// Outs returns the output devices.
func (Driver) Outs() (outs []drivers.Out, err error) {
	ports, err := list(midiOutGetNumDevs, midiOutGetDevCaps, outputCapabilitiesSize)
	for _, p := range ports {
		outs = append(outs, &output{p})
	}
	return outs, err
}

func (Driver) String() string { return "winmm" }

// Close does nothing.
func (Driver) Close() error { return nil }

// list leaves out a device that cannot be described, as one that has just been unplugged.
func list(count, describe *windows.LazyProc, size uintptr) (ports []port, err error) {
	if err := library.Load(); err != nil {
		return nil, err
	}
	devices, _, _ := count.Call()
	for id := range uintptr(uint32(devices)) {
		var c capabilities
		if call(describe, id, uintptr(unsafe.Pointer(&c)), size) == nil {
			ports = append(ports, port{name: windows.UTF16ToString(c.name[:]), id: id})
		}
	}
	return ports, nil
}

// port is a device. Its id is its place in the list, which changes as others come and go.
type port struct {
	name   string
	id     uintptr
	handle uintptr // 0 unless it is open
}

func (p *port) String() string  { return p.name }
func (p *port) Number() int     { return int(p.id) }
func (p *port) IsOpen() bool    { return p.handle != 0 }
func (p *port) Underlying() any { return p.handle }

func (p *port) open(function *windows.LazyProc, callback, instance, flags uintptr) error {
	if p.IsOpen() {
		return nil
	}
	var handle uintptr
	err := call(function, uintptr(unsafe.Pointer(&handle)), p.id, callback, instance, flags)
	if err == nil {
		p.handle = handle
	}
	return err
}

func (p *port) close(function *windows.LazyProc) error {
	handle := p.handle
	p.handle = 0
	if handle == 0 {
		return nil
	}
	return call(function, handle)
}
