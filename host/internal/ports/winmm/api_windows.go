package winmm

import (
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The types and numbers in this file mirror mmsystem.h.

var (
	library = windows.NewLazySystemDLL("winmm.dll")

	midiInGetNumDevs      = library.NewProc("midiInGetNumDevs")
	midiInGetDevCaps      = library.NewProc("midiInGetDevCapsW")
	midiInGetErrorText    = library.NewProc("midiInGetErrorTextW")
	midiInOpen            = library.NewProc("midiInOpen")
	midiInPrepareHeader   = library.NewProc("midiInPrepareHeader")
	midiInAddBuffer       = library.NewProc("midiInAddBuffer")
	midiInStart           = library.NewProc("midiInStart")
	midiInReset           = library.NewProc("midiInReset")
	midiInUnprepareHeader = library.NewProc("midiInUnprepareHeader")
	midiInClose           = library.NewProc("midiInClose")

	midiOutGetNumDevs      = library.NewProc("midiOutGetNumDevs")
	midiOutGetDevCaps      = library.NewProc("midiOutGetDevCapsW")
	midiOutOpen            = library.NewProc("midiOutOpen")
	midiOutShortMsg        = library.NewProc("midiOutShortMsg")
	midiOutPrepareHeader   = library.NewProc("midiOutPrepareHeader")
	midiOutLongMsg         = library.NewProc("midiOutLongMsg")
	midiOutReset           = library.NewProc("midiOutReset")
	midiOutUnprepareHeader = library.NewProc("midiOutUnprepareHeader")
	midiOutClose           = library.NewProc("midiOutClose")
)

const (
	callbackNull     = 0
	callbackFunction = 0x30000

	mimClose     = 0x3c2
	mimData      = 0x3c3
	mimLongData  = 0x3c4
	mimLongError = 0x3c6

	headerDone = 1
)

// Error is a result of the library other than success.
type Error uint32

const (
	// ErrAllocated means that the port is open already. Most drivers serve one program at a time.
	ErrAllocated Error = 4
	errNotReady  Error = 67
)

// Error returns the library's own words, which serve for inputs and outputs alike.
func (e Error) Error() string {
	var text [256]uint16
	if call(midiInGetErrorText, uintptr(e), uintptr(unsafe.Pointer(&text)), uintptr(len(text))) != nil {
		return fmt.Sprintf("WinMM error %d", uint32(e))
	}
	return windows.UTF16ToString(text[:])
}

//go:uintptrescapes
func call(function *windows.LazyProc, args ...uintptr) error {
	if result, _, _ := function.Call(args...); Error(result) != 0 {
		return Error(result)
	}
	return nil
}

// capabilities holds a MIDIOUTCAPSW, or the shorter MIDIINCAPSW.
type capabilities struct {
	_    [2]uint32
	name [32]uint16
	_    [3]uint32
}

const (
	outputCapabilitiesSize = unsafe.Sizeof(capabilities{})
	inputCapabilitiesSize  = outputCapabilitiesSize - 8
)

// header is MIDIHDR. That is packed, so the fields that belong to the library are given as bytes.
type header struct {
	data             *byte
	length, recorded uint32
	_                uintptr
	flags            uint32
	_                [4 + 10*unsafe.Sizeof(uintptr(0))]byte
}

// lent keeps the headers that the library holds from being collected. One that it never gives back stays here.
var lent sync.Map

// lend prepares a buffer for a device.
func lend(prepare *windows.LazyProc, handle uintptr, buffer []byte) (*header, error) {
	h := &header{data: &buffer[0], length: uint32(len(buffer))}
	if err := h.pass(prepare, handle); err != nil {
		return nil, err
	}
	lent.Store(h, nil)
	return h, nil
}

// takeBack fails while the device has the buffer.
func (h *header) takeBack(unprepare *windows.LazyProc, handle uintptr) error {
	err := h.pass(unprepare, handle)
	if err == nil {
		lent.Delete(h)
	}
	return err
}

func (h *header) pass(function *windows.LazyProc, handle uintptr) error {
	return call(function, handle, uintptr(unsafe.Pointer(h)), unsafe.Sizeof(*h))
}
