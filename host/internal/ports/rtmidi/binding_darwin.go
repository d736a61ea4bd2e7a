//go:build cgo

package rtmidi

import binding "gitlab.com/gomidi/midi/v2/drivers/rtmididrv/imported/rtmidi"

// New returns the driver for CoreMIDI.
func New() *Driver {
	return &Driver{
		newIn: func() (inConnection, error) {
			const queueSize = 100 // RtMidi's default; a callback leaves the queue unused
			in, err := binding.NewMIDIIn(binding.APIUnspecified, clientName, queueSize)
			if err != nil {
				return nil, err
			}
			return boundIn{in}, nil
		},
		newOut: func() (outConnection, error) { return binding.NewMIDIOut(binding.APIUnspecified, clientName) },
	}
}

type boundIn struct{ binding.MIDIIn }

func (in boundIn) listen(onMessage func([]byte)) error {
	return in.SetCallback(func(_ binding.MIDIIn, message []byte, _ float64) { onMessage(message) })
}
