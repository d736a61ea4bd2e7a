package ports

import (
	"runtime"
	"strconv"
	"strings"
	"time"

	"gitlab.com/gomidi/midi/v2/drivers"
)

// rtmidi guards gomidi's RtMidi driver. It builds everywhere, so that it can
// be tested without a Mac or Windows.
type rtmidi struct{ drivers.Driver }

// settleTime is how long the driver is given to install its callback, which it
// does in the background. Closing the port before then is a segmentation fault.
const settleTime = 200 * time.Millisecond

func (d rtmidi) Ins() ([]drivers.In, error) {
	ins, err := d.Driver.Ins()
	for i, in := range ins {
		ins[i] = rtmidiIn{in}
	}
	return ins, err
}

func (d rtmidi) Outs() ([]drivers.Out, error) {
	outs, err := d.Driver.Outs()
	for i, out := range outs {
		outs[i] = rtmidiOut{out}
	}
	return outs, err
}

type (
	rtmidiIn  struct{ drivers.In }
	rtmidiOut struct{ drivers.Out }
)

func (in rtmidiIn) String() string { return lastingName(runtime.GOOS, in.In.String(), in.Number()) }
func (out rtmidiOut) String() string {
	return lastingName(runtime.GOOS, out.Out.String(), out.Number())
}

// lastingName drops the number that RtMidi adds on Windows, which changes as
// devices come and go.
func lastingName(goos, name string, number int) string {
	if goos != "windows" {
		return name
	}
	return strings.TrimSuffix(name, " "+strconv.Itoa(number))
}

func (in rtmidiIn) Listen(onMessage func([]byte, int32), config drivers.ListenConfig) (func(), error) {
	stop, err := in.In.Listen(onMessage, config)
	if err != nil {
		return nil, err
	}
	settled := time.Now().Add(settleTime)
	return func() {
		time.Sleep(time.Until(settled))
		stop()
	}, nil
}
