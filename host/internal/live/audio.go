package live

import (
	"context"
	"errors"
	"io"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/mic"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Microphone returns the source of the default microphone.
func Microphone() *Source {
	return &Source{Name: "microphone", Medium: features.Audio, play: playMicrophone}
}

func playMicrophone(ctx context.Context, live *engine.Live) error {
	device, err := mic.Open()
	if err != nil {
		return command.Hint(err,
			"use tutti web, or pipe a recorder in, as in: arecord -t raw -f cd | tutti live --pcm s16le:44100:2")
	}
	defer device.Close()
	command.Say("listening to the microphone at %d Hz", device.Format.Rate)
	return playRaw(ctx, live, device, device.Format)
}

// PCM returns the source of raw samples.
func PCM(name string, stream io.Reader, format audio.Format) *Source {
	return &Source{Name: name, Medium: features.Audio, play: func(ctx context.Context, live *engine.Live) error {
		return playRaw(ctx, live, stream, format)
	}}
}

// playRaw plays samples as they arrive. It returns on cancellation even if the stream is blocked.
func playRaw(ctx context.Context, live *engine.Live, stream io.Reader, format audio.Format) error {
	reader, err := audio.NewRawReader(stream, format)
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() {
		for ctx.Err() == nil {
			samples, err := reader.Next()
			if err != nil {
				failed <- err
				return
			}
			live.Sound(samples, reader.Source())
		}
	}()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
