package audio

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

// Encoding says how a sample is stored, by ffmpeg's name for it.
type Encoding string

// The encodings: unsigned, signed or floating point, with the low byte first.
const (
	U8  Encoding = "u8"
	S16 Encoding = "s16le"
	S24 Encoding = "s24le"
	S32 Encoding = "s32le"
	F32 Encoding = "f32le"
	F64 Encoding = "f64le"
)

var sampleBytes = map[Encoding]int{U8: 1, S16: 2, S24: 3, S32: 4, F32: 4, F64: 8}

// Format describes raw samples, whose channels are interleaved.
type Format struct {
	Encoding Encoding
	Rate     int // in hertz
	Channels int
}

// Check reports a format that cannot be read.
func (f Format) Check() error {
	if sampleBytes[f.Encoding] == 0 {
		return fmt.Errorf("the encoding is %q, but must be u8, s16le, s24le, s32le, f32le or f64le", f.Encoding)
	}
	if f.Channels < 1 || f.Channels > maxChannels {
		return fmt.Errorf("there are %d channels, but must be from 1 to %d", f.Channels, maxChannels)
	}
	return checkRate(f.Rate)
}

const pcmBufferBytes = 1 << 16

// pcm decodes raw samples. It drops an incomplete last frame.
type pcm struct {
	in      io.Reader
	format  Format
	bytes   []byte
	waiting int // bytes of an incomplete frame
	samples []float32
}

func newPCM(in io.Reader, format Format) *pcm {
	return &pcm{in: in, format: format, bytes: make([]byte, pcmBufferBytes)}
}

func (p *pcm) next() ([]float32, error) {
	n, err := io.ReadAtLeast(p.in, p.bytes[p.waiting:], 1)
	if err != nil {
		return nil, err
	}
	n += p.waiting
	size, channels := sampleBytes[p.format.Encoding], p.format.Channels
	count := n / (size * channels) * channels
	p.samples = slices.Grow(p.samples[:0], count)[:count]
	p.format.Encoding.decode(p.samples, p.bytes)
	p.waiting = copy(p.bytes, p.bytes[count*size:n])
	return mixDown(p.samples, channels), nil
}

func (e Encoding) decode(samples []float32, b []byte) {
	le := binary.LittleEndian
	switch e {
	case U8:
		for i := range samples {
			samples[i] = (float32(b[i]) - 128) / (1 << 7)
		}
	case S16:
		for i := range samples {
			samples[i] = float32(int16(le.Uint16(b[2*i:2*i+2]))) / (1 << 15)
		}
	case S24:
		for i := range samples {
			samples[i] = float32(int32(b[3*i])<<8|int32(b[3*i+1])<<16|int32(b[3*i+2])<<24) / (1 << 31)
		}
	case S32:
		for i := range samples {
			samples[i] = float32(int32(le.Uint32(b[4*i:4*i+4]))) / (1 << 31)
		}
	case F32:
		for i := range samples {
			samples[i] = math.Float32frombits(le.Uint32(b[4*i : 4*i+4]))
		}
	case F64:
		for i := range samples {
			samples[i] = float32(math.Float64frombits(le.Uint64(b[8*i : 8*i+8])))
		}
	}
}

// mixDown replaces interleaved samples with the mean of their channels.
func mixDown(samples []float32, channels int) []float32 {
	if channels == 1 {
		return samples
	}
	mono, share := samples[:len(samples)/channels], 1/float32(channels)
	for i := range mono {
		var sum float32
		for _, sample := range samples[i*channels : (i+1)*channels] {
			sum += sample
		}
		mono[i] = sum * share
	}
	return mono
}
