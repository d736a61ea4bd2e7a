package audio

import (
	"errors"
	"io"
	"slices"

	"github.com/mewkiz/flac"
)

type flacDecoder struct {
	stream  *flac.Stream
	decoded uint64
	samples []float32
}

func openFLAC(in io.Reader) (_ decoder, rate int, err error) {
	defer guard(&err)
	stream, err := flac.New(in)
	if err != nil {
		return nil, 0, errors.New("the FLAC header is damaged or cut short")
	}
	return &flacDecoder{stream: stream}, int(stream.Info.SampleRate), nil
}

func (d *flacDecoder) next() (_ []float32, err error) {
	defer guard(&err)
	info := d.stream.Info
	if info.NSamples > 0 && d.decoded >= info.NSamples {
		return nil, io.EOF // a tag may follow
	}
	frame, err := d.stream.ParseNext()
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) && info.NSamples > 0 {
		return nil, errCutShort
	} else if err != nil {
		return nil, err
	}
	count := int(frame.BlockSize)
	d.decoded += uint64(count)
	d.samples = slices.Grow(d.samples[:0], count)[:count]
	clear(d.samples)
	scale := 2 / float32(int64(len(frame.Subframes))<<info.BitsPerSample)
	for _, channel := range frame.Subframes {
		for i, sample := range channel.Samples {
			d.samples[i] += float32(sample) * scale
		}
	}
	return d.samples, nil
}
