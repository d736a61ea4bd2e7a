package rtmidi

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gitlab.com/gomidi/midi/v2/drivers"
	"golang.org/x/sys/unix"
)

// fake stands for every connection, and notes the threads that call it.
type fake struct {
	threads   map[int]bool
	opened    []string
	onMessage func([]byte)
	noSysEx   bool
	closed    int
}

func (f *fake) called() error {
	f.threads[unix.Gettid()] = true
	return nil
}

func (f *fake) PortCount() (int, error)        { return 2, f.called() }
func (f *fake) PortName(n int) (string, error) { return []string{"Piano", ""}[n], f.called() }
func (f *fake) OpenPort(int, string) error     { return f.called() }
func (f *fake) SendMessage([]byte) error       { return f.called() }

func (f *fake) OpenVirtualPort(name string) error {
	if f.onMessage == nil {
		return errors.New("opened before the callback was set")
	}
	f.opened = append(f.opened, name)
	return f.called()
}

func (f *fake) IgnoreTypes(sysEx, _, _ bool) error {
	f.noSysEx = sysEx
	return f.called()
}

func (f *fake) listen(onMessage func([]byte)) error {
	f.onMessage = onMessage
	return f.called()
}

func (f *fake) Close() error {
	f.closed++
	return f.called()
}

func newFake() (*Driver, *fake) {
	f := &fake{threads: map[int]bool{}}
	return &Driver{
		newIn:  func() (inConnection, error) { return f, f.called() },
		newOut: func() (outConnection, error) { return f, f.called() },
	}, f
}

func TestEveryCallIsOnOneThread(t *testing.T) {
	d, f := newFake()
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			runtime.LockOSThread() // so that the callers' threads differ
			ins, inErr := d.Ins()
			outs, outErr := d.Outs()
			if len(ins) != 1 || len(outs) != 1 {
				t.Errorf("listed %v and %v: %v, %v", ins, outs, inErr, outErr)
				return
			}
			err := errors.Join(ins[0].Open(), outs[0].Open(), outs[0].Send([]byte{0xf8}), outs[0].Close())
			if _, listenErr := ins[0].Listen(nil, drivers.ListenConfig{}); err != nil || listenErr != nil {
				t.Error(err, listenErr)
			}
		})
	}
	callers.Wait()
	if len(f.threads) != 1 {
		t.Errorf("called from the threads %v", f.threads)
	}
}

func TestAnInputHearsLongMessagesAndSurvivesLateOnes(t *testing.T) {
	d, f := newFake()
	in := d.Virtual("mine")
	if err := in.Open(); err != nil || !slices.Equal(f.opened, []string{"mine"}) {
		t.Fatalf("opened %q: %v", f.opened, err)
	}
	var heard []byte
	stop, err := in.Listen(func(m []byte, _ int32) { heard = append(heard, m...) }, drivers.ListenConfig{SysEx: true})
	if err != nil || f.noSysEx {
		t.Fatalf("system exclusive is off: %v", err)
	}
	dump := slices.Concat([]byte{0xf0}, make([]byte, 5000), []byte{0xf7})
	f.onMessage(dump)
	stop()
	err = in.Close()
	f.onMessage([]byte{0xf8})
	if !bytes.Equal(heard, dump) || err != nil || f.closed > 0 {
		t.Errorf("heard %d bytes, and closed %d connections: %v", len(heard), f.closed, err)
	}
}
