package dataset

import (
	"errors"
	"io"
	"math"

	"github.com/tutti-midi/tutti/host/audio"
)

// IsAudio reports whether the item's name is that of a recording.
func (i *Item) IsAudio() bool { return audio.HasExtension(i.Path) }

// Samples decodes the item's file as audio.
func (i *Item) Samples() ([]float32, error) {
	samples, _, err := i.Opening(math.MaxInt)
	return samples, err
}

// Opening decodes at most so many samples. The warnings say whether the file was cut short.
func (i *Item) Opening(limit int) (samples []float32, warnings []string, err error) {
	reader, err := i.openAudio()
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	for len(samples) < limit {
		block, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return samples, reader.Warnings(), nil
		} else if err != nil {
			return nil, nil, err
		}
		samples = append(samples, block...)
	}
	return samples[:limit], nil, nil
}

func (i *Item) openAudio() (*audio.Reader, error) {
	if path := i.File(); path != "" {
		return audio.Open(path)
	}
	file, err := i.Open()
	if err != nil {
		return nil, err
	}
	return audio.NewClosingReader(file)
}
