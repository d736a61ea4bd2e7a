package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tphakala/simd/f32"
)

// Encoding says how a sample is stored, by ffmpeg's name for it, or ALSA's where ffmpeg has none.
type Encoding string

// The encodings: unsigned, signed or floating point, with the low byte first.
const (
	U8  Encoding = "u8"
	S16 Encoding = "s16le"
	S24 Encoding = "s24le"
	S32 Encoding = "s32le"
	F32 Encoding = "f32le"
	F64 Encoding = "f64le"
	S8  Encoding = "s8"

	S24In32 Encoding = "S24_LE" // in the low three bytes of four
)

var sampleBytes = map[Encoding]int{U8: 1, S8: 1, S16: 2, S24: 3, S24In32: 4, S32: 4, F32: 4, F64: 8}

// alsaNames are those of ALSA that are not ffmpeg's with an underscore.
var alsaNames = map[string]Encoding{"s24_le": S24In32, "s24_3le": S24, "float_le": F32, "float64_le": F64}

// EncodingNamed returns what ffmpeg or ALSA means by a name, in any case. [Format.Check] reports an unknown one.
func EncodingNamed(name string) Encoding {
	lower := strings.ToLower(name)
	if encoding, found := alsaNames[lower]; found {
		return encoding
	}
	if encoding := Encoding(strings.ReplaceAll(lower, "_", "")); sampleBytes[encoding] > 0 {
		return encoding
	}
	return Encoding(name)
}

// Format describes raw samples, whose channels are interleaved.
type Format struct {
	Encoding Encoding
	Rate     int // in hertz
	Channels int
}

// Check reports a format that cannot be read.
func (f Format) Check() error {
	if sampleBytes[f.Encoding] == 0 {
		return fmt.Errorf("the encoding is %q, but must be u8, s16le, s24le, s32le, f32le, f64le or s8, "+
			"or ALSA's S16_LE, S24_LE, S24_3LE, S32_LE, FLOAT_LE or FLOAT64_LE", f.Encoding)
	}
	if f.Channels < 1 || f.Channels > maxChannels {
		return fmt.Errorf("there are %d channels, but must be from 1 to %d", f.Channels, maxChannels)
	}
	if f.Rate < minRate || f.Rate > maxRate {
		return fmt.Errorf("the sample rate is %d Hz, but must be from %d to %d", f.Rate, minRate, maxRate)
	}
	return nil
}

const pcmBufferBytes = 1 << 16

// pcm decodes raw samples. It drops an incomplete last frame.
type pcm struct {
	in        io.Reader
	format    Format
	bytes     []byte
	waiting   int // bytes of an incomplete frame
	samples   []float32
	downmix   *downmix
	spareBits int // at the top of each sample
}

func newPCM(in io.Reader, format Format) *pcm {
	return &pcm{in: in, format: format, bytes: make([]byte, pcmBufferBytes), downmix: newDownmix(format)}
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
	if p.spareBits > 0 {
		for i := range p.samples {
			p.samples[i] *= float32(int(1) << p.spareBits)
		}
	}
	return p.downmix.mix(p.samples), nil
}

func (e Encoding) decode(samples []float32, b []byte) {
	le := binary.LittleEndian
	switch e {
	case U8:
		for i := range samples {
			samples[i] = (float32(b[i]) - 128) / (1 << 7)
		}
	case S8:
		for i := range samples {
			samples[i] = float32(int8(b[i])) / (1 << 7)
		}
	case S16: // the commonest, so it goes by vectors; every system that tutti builds for is little-endian
		f32.Int16ToFloat32Scale(samples, unsafe.Slice((*int16)(unsafe.Pointer(&b[0])), len(b)/2), 1.0/(1<<15))
	case S24:
		for i := range samples {
			samples[i] = float32(int32(b[3*i])<<8|int32(b[3*i+1])<<16|int32(b[3*i+2])<<24) / (1 << 31)
		}
	case S24In32:
		for i := range samples {
			samples[i] = float32(int32(le.Uint32(b[4*i:4*i+4])<<8)) / (1 << 31)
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

// ParseFormat reads an encoding, a rate and a number of channels, such as "s16le:44100:2".
func ParseFormat(text string) (Format, error) {
	if fields := strings.FieldsFunc(text, func(r rune) bool { return r == ':' || r == ',' }); len(fields) == 3 {
		rate, rateErr := strconv.Atoi(fields[1])
		channels, channelsErr := strconv.Atoi(fields[2])
		if rateErr == nil && channelsErr == nil {
			format := Format{Encoding: EncodingNamed(fields[0]), Rate: rate, Channels: channels}
			return format, format.Check()
		}
	}
	return Format{}, errors.New("give the encoding, rate and channels, as in s16le:44100:2")
}
