package ports

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/music"
)

func TestChoose(t *testing.T) {
	const through = "14:0=Midi Through Port-0|"
	for _, c := range []struct {
		ports, wish string
		want        int
		err         error
	}{
		{through + "20:0=Piano MIDI 1", "", 1, nil},
		{through + "20:0=Keystation MIDI 1|20:1=Keystation MIDI 2", "", 1, nil},
		{through + "16:0=VirMIDI 0-0|20:0=Piano", "", 2, nil},
		{"=IAC Driver Bus 1|=Launchkey DAW Out|=Launchkey MIDI Out", "", 2, nil},
		{through + "128:0=tutti:out", "", 0, ErrNone},
		{through + "20:0=Piano|24:0=Organ", "", 0, ErrSeveral},
		{"=Piano|=Organ", "", 0, ErrSeveral},
		{through + "20:0=Piano", "0", 0, nil},
		{through + "20:0=Piano", "20:0", 1, nil},
		{through + "20:0=Piano", " THROUGH", 0, nil},
		{"=Piano 2|=Piano", "piano", 1, nil},
		{"=Piano 2|=Piano", "pia", 0, ErrSeveral},
		{"=Organ|=Keystation 88", "88", 1, nil},
		{"=Piano MIDI 1", "1", 0, ErrNoMatch},
	} {
		var ports []Port
		for i, text := range strings.Split(c.ports, "|") {
			address, name, _ := strings.Cut(text, "=")
			ports = append(ports, Port{Number: i, Name: name, Address: address})
		}
		got, err := Choose(ports, c.wish)
		if !errors.Is(err, c.err) || got.Number != c.want {
			t.Errorf("%q among %s: port %d, error %v", c.wish, c.ports, got.Number, err)
		}
		if errors.Is(err, ErrSeveral) && !strings.Contains(err.Error(), ports[1].Name) {
			t.Errorf("%q does not list the ports", err)
		}
	}
}

// quietDriver is like RtMidi's: it does not report that a device has gone.
type quietDriver struct {
	drivers.Driver
	mu      sync.Mutex
	plugged []*quietPort
}

func (d *quietDriver) plug(ports ...*quietPort) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.plugged = ports
}

func (d *quietDriver) Ins() (ins []drivers.In, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, p := range d.plugged {
		ins = append(ins, p)
	}
	return ins, nil
}

type quietPort struct {
	drivers.In
	number    int
	openErr   error
	onMessage func([]byte, int32)
}

func (p *quietPort) String() string  { return "Piano" }
func (p *quietPort) Number() int     { return p.number }
func (p *quietPort) Underlying() any { return nil }
func (p *quietPort) Open() error     { return p.openErr }
func (p *quietPort) Close() error    { return nil }

func (p *quietPort) Listen(onMessage func([]byte, int32), _ drivers.ListenConfig) (func(), error) {
	p.onMessage = onMessage
	return func() {}, nil
}

func plugIn(t *testing.T, ports ...*quietPort) (*quietDriver, []Port) {
	driver := &quietDriver{plugged: ports}
	list, err := inputsOf(driver)
	must(t, err)
	return driver, list
}

func TestUnpluggingIsFoundByPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := &quietPort{}, &quietPort{number: 3}
		driver, list := plugIn(t, before)
		heard := listenTo(t, list[0])
		heard.expect(t, "connected")
		before.onMessage([]byte("\xb0\x40\x7f\x90\x3c\x50"), 0)
		driver.plug()
		heard.expect(t, "control 64 127", "on 60 80", "off 60", "control 64 0", "unplugged")

		before.onMessage([]byte("\x90\x3c\x50"), 0) // too late
		driver.plug(after)
		heard.expect(t, "connected")
		after.onMessage([]byte("\x90\x3e\x50"), 0)
		heard.expect(t, "on 62 80")
	})
}

func TestATwinIsNotTakenForTheDevice(t *testing.T) {
	twin, ours := &quietPort{number: 20}, &quietPort{number: 24}
	driver, _ := plugIn(t, twin, ours)
	d := device[drivers.In]{name: "Piano", id: 24, list: driver.Ins}
	var opened []int
	for _, plugged := range [][]*quietPort{{twin, ours}, {twin}, {twin, {number: 28}}} {
		driver.plug(plugged...)
		if in, err := d.open(); err == nil {
			opened = append(opened, in.Number())
		}
	}
	if !slices.Equal(opened, []int{24, 28}) {
		t.Errorf("opened %v", opened)
	}
}

func TestABusyPortIsAnError(t *testing.T) {
	_, list := plugIn(t, &quietPort{openErr: errors.New("busy")})
	if err := Listen(t.Context(), list[0], func([]music.Event) {}, func(bool) {}); err == nil ||
		!strings.Contains(err.Error(), "Piano") {
		t.Errorf("error %v", err)
	}
}
