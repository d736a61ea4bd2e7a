package audio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/hajimehoshi/go-mp3"
)

const (
	mp3FrameSamples  = 1152
	mp3MaxFrameBytes = 1441
	mp3DecoderDelay  = 529 // samples that every decoder adds at the start
)

var (
	mp3Rates    = [4]int{44100, 48000, 32000}
	mp3Kilobits = [16]int{1: 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
)

// mp3Frame returns the length and rate of the MPEG-1 layer 3 frame that starts the bytes, or zeros.
func mp3Frame(b []byte) (length, rate int) {
	if len(b) < 4 || b[0] != 0xFF || b[1]&0xFE != 0xFA {
		return 0, 0
	}
	kilobits, rate, padding := mp3Kilobits[b[2]>>4], mp3Rates[b[2]>>2&3], int(b[2]>>1&1)
	if kilobits == 0 || rate == 0 {
		return 0, 0
	}
	return mp3FrameSamples/8*1000*kilobits/rate + padding, rate
}

// twoMP3Frames reports whether the bytes start with a frame and the header of another, which chance rarely gives.
func twoMP3Frames(b []byte) bool {
	length, rate := mp3Frame(b)
	_, next := mp3Frame(b[min(length, len(b)):])
	return length > 0 && next == rate
}

// isFullRateMP3 leaves out rates below 32 kHz, which the Go decoder garbles. Taggers leave zeros before the first frame.
func isFullRateMP3(head []byte) bool { return twoMP3Frames(bytes.TrimLeft(head, "\x00")) }

// skipID3 passes an ID3v2 tag, and reports whether there was one.
func skipID3(in *bufio.Reader) bool {
	const headerBytes, hasFooter = 10, 0x10
	header, _ := in.Peek(headerBytes)
	if len(header) < headerBytes || string(header[:3]) != "ID3" {
		return false
	}
	size := 0
	for _, b := range header[6:] {
		size = size<<7 | int(b&0x7F)
	}
	if header[5]&hasFooter != 0 {
		size += headerBytes
	}
	_, _ = in.Discard(headerBytes + size) // the next read meets any error again
	return true
}

// mp3Frames passes on whole frames alone, since the decoder takes tags and pictures for sound.
type mp3Frames struct {
	in    *bufio.Reader
	rate  int
	left  int // bytes of the present frame
	count int
}

// seek moves to the next frame and returns it.
func (f *mp3Frames) seek() ([]byte, error) {
	for lost := false; ; lost = true {
		for skipID3(f.in) {
		}
		b, err := f.in.Peek(mp3MaxFrameBytes + 4)
		if len(b) < 4 {
			return nil, err
		}
		if length, rate := mp3Frame(b); length > 0 && length <= len(b) && (!lost || twoMP3Frames(b)) {
			if f.rate != 0 && rate != f.rate {
				return nil, errors.New("the sample rate changes")
			}
			f.rate = rate
			return b[:length], nil
		}
		_, _ = f.in.Discard(1)
	}
}

func (f *mp3Frames) Read(p []byte) (int, error) {
	if f.left == 0 {
		frame, err := f.seek()
		if err != nil {
			return 0, err
		}
		f.left = len(frame)
		f.count++
	}
	n, err := f.in.Read(p[:min(len(p), f.left)])
	f.left -= n
	return n, err
}

// mp3Info is what an encoder says of a file in a first, silent frame.
type mp3Info struct {
	frames         int // 0 if unknown
	delay, padding int // samples to drop at either end
}

// readMP3Info decodes a Xing header and LAME's extension of it.
func readMP3Info(frame []byte) (info mp3Info, found bool) {
	const mono, hasFrames = 3, 1
	start := 4 + 32
	if frame[3]>>6 == mono {
		start = 4 + 17
	}
	b := frame[start:]
	if name := string(b[:4]); name != "Xing" && name != "Info" {
		return info, false
	}
	flags, end := b[7], 8
	if flags&hasFrames != 0 {
		info.frames = int(binary.BigEndian.Uint32(b[8:]) & math.MaxInt32)
	}
	for bit, size := range []int{4, 4, 100, 4} {
		end += size * int(flags>>bit&1)
	}
	if len(b) >= end+24 && b[end] == 'L' { // LAME, Lavf or Lavc
		gaps := int(binary.BigEndian.Uint32(b[end+20:]) & 0xFFFFFF)
		info.delay, info.padding = gaps>>12+mp3DecoderDelay, max(gaps&0xFFF-mp3DecoderDelay, 0)
	}
	return info, true
}

type mp3Decoder struct {
	mp3Info
	source *mp3Frames
	pcm    *pcm
}

func openMP3(in *bufio.Reader) (_ decoder, rate int, err error) {
	defer guard(&err)
	d := &mp3Decoder{source: &mp3Frames{in: in}}
	first, err := d.source.seek()
	if err != nil {
		return nil, 0, err
	}
	if info, found := readMP3Info(first); found {
		d.mp3Info = info
		_, _ = in.Discard(len(first))
	}
	samples, err := mp3.NewDecoder(d.source)
	if err != nil {
		return nil, 0, errors.New("the MP3 file is damaged at its start")
	}
	d.pcm = newPCM(samples, Format{Encoding: S16, Rate: d.source.rate, Channels: 2})
	return d, d.source.rate, nil
}

// next gives one frame at a time, without the encoder's delay and padding.
func (d *mp3Decoder) next() (_ []float32, err error) {
	defer guard(&err)
	samples, err := d.pcm.next()
	framesLeft := d.frames - d.source.count
	// Encoders differ on whether the silent frame counts.
	if errors.Is(err, io.EOF) && framesLeft > 1 {
		return nil, errCutShort
	} else if err != nil {
		return nil, err
	}
	if framesLeft >= 0 {
		padding := max(d.padding-framesLeft*mp3FrameSamples, 0)
		samples = samples[:max(len(samples)-padding, 0)]
	}
	skip := min(d.delay, len(samples))
	d.delay -= skip
	return samples[skip:], nil
}
