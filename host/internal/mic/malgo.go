//go:build cgo

package mic

import (
	"fmt"
	"slices"

	"github.com/gen2brain/malgo"

	"github.com/tutti-midi/tutti/host/audio"
)

// Built reports whether this build can open a microphone.
const Built = true

// queueLength is how many of the device's buffers, of some 20 ms each, may wait for the reader.
const queueLength = 256

// backends leaves out miniaudio's last resort, which records silence.
var backends = []malgo.Backend{
	malgo.BackendWasapi, malgo.BackendDsound, malgo.BackendWinmm, malgo.BackendCoreaudio, malgo.BackendSndio,
	malgo.BackendAudio4, malgo.BackendOss, malgo.BackendPulseaudio, malgo.BackendAlsa, malgo.BackendJack,
}

// Open starts to record, at the device's own rate.
func Open() (*Mic, error) {
	system, err := malgo.InitContext(backends, malgo.ContextConfig{}, nil)
	if err != nil {
		return nil, fmt.Errorf("there is no sound system to record from (%w)", err)
	}
	m := &Mic{queue: make(chan []byte, queueLength), closed: make(chan struct{})}
	config := malgo.DefaultDeviceConfig(malgo.Capture)
	config.Capture.Format, config.Capture.Channels, config.PeriodSizeInMilliseconds = malgo.FormatS16, 1, 20
	device, err := malgo.InitDevice(system.Context, config, malgo.DeviceCallbacks{Data: m.record})
	m.release = func() {
		if device != nil {
			device.Uninit()
		}
		_ = system.Uninit()
		system.Free()
	}
	if err == nil {
		err = device.Start()
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("no microphone could be opened (%w)", err)
	}
	m.Format = audio.Format{Encoding: audio.S16, Rate: int(device.SampleRate()), Channels: 1}
	return m, nil
}

func (m *Mic) record(_, samples []byte, _ uint32) {
	select {
	case m.queue <- slices.Clone(samples):
	case <-m.closed:
	}
}
