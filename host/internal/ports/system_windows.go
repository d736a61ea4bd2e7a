package ports

import (
	"errors"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/internal/ports/winmm"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

var system drivers.Driver = winmm.Driver{}

func virtualInput(string) (drivers.In, error) {
	return nil, command.Hint(errors.New("a program cannot offer a MIDI port of its own through Windows' WinMM"),
		"install a loopback driver such as loopMIDI, send to its port from the other program, "+
			"and run tutti live --port loopMIDI")
}

// explain returns why the system's driver failed, and what to do about it.
func explain(err error) (reason, advice string) {
	if errors.Is(err, winmm.ErrAllocated) {
		return "another program has it open",
			"most Windows drivers serve one program at a time: close the DAW or browser tab that uses the port"
	}
	return err.Error(), "plug the device in again, and close other programs that use it; or " + webAdvice
}
