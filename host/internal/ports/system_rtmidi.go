//go:build (darwin || windows) && cgo

package ports

import (
	"gitlab.com/gomidi/midi/v2/drivers"
	_ "gitlab.com/gomidi/midi/v2/drivers/rtmididrv" // registers itself
)

var system drivers.Driver = rtmidi{drivers.Get()}

// System exclusive messages stay off: a long one makes the driver panic.
var listenConfig = drivers.ListenConfig{TimeCode: true}

// explain leaves out the driver's own words, which can end in freed memory.
func explain(error) (reason, advice string) {
	return "the system's MIDI service gave an error", "close other programs that use the port; or " + webAdvice
}
