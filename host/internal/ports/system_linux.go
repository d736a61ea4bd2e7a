package ports

import (
	"errors"
	"io/fs"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/internal/ports/alsa"
)

var system drivers.Driver = new(alsa.Driver)

func virtualInput(name string) (drivers.In, error) {
	_, err := Inputs() // which says why, if there is no sequencer
	return alsa.Virtual(name), err
}

// explain returns why the system's driver failed, and what to do about it.
func explain(err error) (reason, advice string) {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "this system has no ALSA sequencer (" + alsa.Device + ")",
			"load it with modprobe snd-seq, or give a container /dev/snd; or " + webAdvice
	case errors.Is(err, fs.ErrPermission):
		return err.Error(), "join the audio group and log in again"
	}
	return err.Error(), "close other programs that use the port; or " + webAdvice
}
