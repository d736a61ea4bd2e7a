package alsa

import (
	"encoding/binary"
	"fmt"
)

// event is the kernel's snd_seq_event: type, flags, tag, queue, 8 bytes of
// time, source, destination and 12 bytes of data.
type event [eventSize]byte

const (
	eventSize = 28
	sourceAt  = 12
	destAt    = 14
	dataAt    = 16
	paramAt   = dataAt + 4
	valueAt   = dataAt + 8

	variableLength = 1 << 2 // a flag: the data gives the length of bytes that follow
	lengthFlags    = 3 << 2
	directQueue    = 253
)

// Types of event.
const (
	noteOn       = 6
	noteOff      = 7
	keyPressure  = 8
	controller   = 10
	program      = 11
	pressure     = 12
	bend         = 13
	controller14 = 14
	nrpn         = 15
	rpn          = 16
	portExit     = 64
	unsubscribed = 67
	sysEx        = 130
)

// statuses gives the status byte of each type that is one MIDI message.
var statuses = map[byte]byte{
	noteOff: 0x80, noteOn: 0x90, keyPressure: 0xa0, controller: 0xb0, program: 0xc0, pressure: 0xd0, bend: 0xe0,
	36: 0xf8, 30: 0xfa, 31: 0xfb, 32: 0xfc, 41: 0xff, // clock, start, continue, stop, reset
}

const bendCentre = 8192

var order = binary.NativeEndian

func (e *event) addressAt(at int) address { return address{e[at], e[at+1]} }

// nextEvent splits what a read returned. The kernel pads an event's extra
// bytes to a whole number of events.
func nextEvent(data []byte) (e *event, extra, rest []byte) {
	e, rest = (*event)(data), data[eventSize:]
	if e[1]&lengthFlags != variableLength {
		return e, nil, rest
	}
	size := int(min(order.Uint32(e[dataAt:]), uint32(len(rest))))
	return e, rest[:size], rest[min((size+eventSize-1)/eventSize*eventSize, len(rest)):]
}

// messages passes on the MIDI messages that a fixed-length event stands for.
func (e *event) messages(emit func(...byte)) {
	status, channel := statuses[e[0]], e[dataAt]&15
	param, value := order.Uint32(e[paramAt:]), order.Uint32(e[valueAt:])
	control := func(number, value uint32) { emit(0xb0|channel, byte(number&127), byte(value&127)) }
	switch e[0] {
	case noteOn, noteOff, keyPressure:
		emit(status|channel, e[dataAt+1]&127, e[dataAt+2]&127)
	case controller:
		control(param, value)
	case program, pressure:
		emit(status|channel, byte(value&127))
	case bend:
		emit(status|channel, byte(value&127), byte((value+bendCentre)>>7&127))
	case controller14:
		if param < 32 {
			control(param, value>>7)
			param += 32
		}
		control(param, value)
	case nrpn, rpn:
		selector := 98 + 2*uint32(e[0]-nrpn)
		control(selector+1, param>>7)
		control(selector, param)
		control(6, value>>7)
		control(38, value)
	default:
		if status != 0 {
			emit(status)
		}
	}
}

// encode returns what to write to send one message to a port's subscribers.
func encode(message []byte, source address) ([]byte, error) {
	e := event{3: directQueue, sourceAt: source.client, sourceAt + 1: source.port, destAt: subscribers.client,
		destAt + 1: subscribers.port}
	var m [3]byte
	copy(m[:], message)
	status := m[0]
	if status == 0xf0 {
		e[0], e[1] = sysEx, variableLength
		order.PutUint32(e[dataAt:], uint32(len(message)))
		return append(e[:], message...), nil
	}
	if status < 0xf0 {
		status, e[dataAt] = status&0xf0, status&15
	}
	for kind, s := range statuses {
		if s == status {
			e[0] = kind
		}
	}
	switch e[0] {
	case 0:
		return nil, fmt.Errorf("cannot send the MIDI message % x", message)
	case noteOn, noteOff, keyPressure:
		e[dataAt+1], e[dataAt+2] = m[1], m[2]
	case controller:
		order.PutUint32(e[paramAt:], uint32(m[1]))
		order.PutUint32(e[valueAt:], uint32(m[2]))
	case program, pressure:
		order.PutUint32(e[valueAt:], uint32(m[1]))
	case bend:
		order.PutUint32(e[valueAt:], uint32(m[2])<<7+uint32(m[1])-bendCentre)
	}
	return e[:], nil
}
