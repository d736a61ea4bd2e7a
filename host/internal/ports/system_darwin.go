//go:build cgo

package ports

import (
	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/internal/ports/rtmidi"
)

var system = rtmidi.New()

func virtualInput(name string) (drivers.In, error) { return system.Virtual(name), nil }

// explain leaves out RtMidi's own words, which can end in freed memory.
func explain(error) (reason, advice string) {
	return "CoreMIDI gave an error", "check the device in Audio MIDI Setup; or " + webAdvice
}
