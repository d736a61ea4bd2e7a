package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// tone returns a second of a sine of amplitude 0.5.
func tone(hertz float64, rate int) []float32 {
	samples := make([]float32, rate)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return samples
}

// errorLevel is the power of the difference away from the ends, in decibels above that of a tone.
func errorLevel(got, want []float32) float64 {
	const edge = 2000
	var sum float64
	n := min(len(got), len(want)) - edge
	for i := edge; i < n; i++ {
		sum += math.Pow(float64(got[i]-want[i]), 2)
	}
	return 10 * math.Log10(sum/float64(n-edge)/0.125)
}

func read(in io.Reader) ([]float32, error) {
	r, err := NewReader(in)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// readWarned reads a file that must give samples.
func readWarned(t *testing.T, file []byte) (samples []float32, warning string) {
	t.Helper()
	r, err := NewReader(bytes.NewReader(file))
	if err == nil {
		samples, err = r.ReadAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	return samples, strings.Join(r.Warnings(), "\n")
}

// encode has ffmpeg write samples to files in a new working directory. Each output is some options and a name.
func encode(t *testing.T, samples []float32, outputs ...string) {
	t.Helper()
	args := append([]string{"-v", "error", "-i", "-"}, strings.Fields(strings.Join(outputs, " "))...)
	cmd := exec.Command(testenv.Program(t, "ffmpeg"), args...)
	cmd.Stdin = bytes.NewReader(wav(samples))
	t.Chdir(t.TempDir())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func contents(t *testing.T, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wav(samples []float32) []byte {
	var file bytes.Buffer
	_ = WriteWAV(&file, samples)
	return file.Bytes()
}

func patched(file []byte, offset int, with string) []byte {
	file = slices.Clone(file)
	copy(file[offset:], with)
	return file
}

func TestResamplingKeepsTonesAndStopsAliases(t *testing.T) {
	for _, rate := range []int{8000, 16000, 22050, 32000, 44100, 44101, 48000, 96000, 192000} {
		resample := func(hertz float64) []float32 {
			raw, _ := binary.Append(nil, binary.LittleEndian, tone(hertz, rate))
			r, _ := NewRawReader(iotest.HalfReader(bytes.NewReader(raw)), Format{F32, rate, 1})
			samples, err := r.ReadAll()
			if err != nil || len(samples) != music.SampleRate {
				t.Fatalf("%d Hz: %d samples, %v", rate, len(samples), err)
			}
			return samples
		}
		for _, hertz := range []float64{440, 0.42 * float64(min(rate, music.SampleRate))} {
			if level := errorLevel(resample(hertz), tone(hertz, music.SampleRate)); level > -55 {
				t.Errorf("%d Hz: a tone of %v Hz is wrong by %.0f dB", rate, hertz, level)
			}
		}
		if level := errorLevel(resample(11700), make([]float32, music.SampleRate)); rate > 24000 && level > -70 {
			t.Errorf("%d Hz: an alias remains at %.0f dB", rate, level)
		}
	}
}

// encodings are files of one tone as ffmpeg writes them.
var encodings = []struct {
	name, args string
	builtIn    bool
	worst      float64 // decibels of error
}{
	{"u8.wav", "-c:a pcm_u8", true, -30},
	{"s16.wav", "-ar 44100", true, -70},
	{"s24.wav", "-ar 96000 -c:a pcm_s24le -rf64 always", true, -70},
	{"s32.wav", "-ar 48000 -c:a pcm_s32le -af pan=5.1|c0=c0|c1=c0|c2=c0|c3=c0|c4=c0|c5=c0", true, -70},
	{"f64.wav", "-c:a pcm_f64le", true, -70},
	{"piped.wav", "-seekable 0", true, -70},
	{"s16.flac", "-ar 44100 -sample_fmt s16 -af pan=stereo|c0=c0|c1=c0", true, -70},
	{"s24.flac", "-ar 96000", true, -70},
	{"stereo.mp3", "-ar 44100 -af pan=stereo|c0=c0|c1=c0 -metadata title=x", true, -24},
	{"mono.mp3", "-ar 48000 -q:a 2", true, -24},
	{"24k.flac", "-ar 24000", true, -70},
	{"low.mp3", "-ar 22050", false, -24},
	{"mulaw.wav", "-c:a pcm_mulaw", false, -30},
	{"-i http:%d 'a'.ogg", "", false, -24},
	{"seeks.m4a", "-ar 44100", false, -24},
}

func TestFormats(t *testing.T) {
	program, dir, want := testenv.Program(t, "ffmpeg"), t.TempDir(), tone(440, music.SampleRate)
	args := []string{"-v", "error", "-i", "-"}
	for _, e := range encodings {
		args = append(append(args, strings.Fields(e.args)...), filepath.Join(dir, e.name))
	}
	encode := exec.Command(program, args...)
	encode.Stdin = bytes.NewReader(wav(want))
	if output, err := encode.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Chdir(dir)
	for _, e := range encodings {
		t.Run(e.name, func(t *testing.T) {
			if e.builtIn {
				t.Setenv("PATH", "")
			}
			got, err := ReadFile(e.name)
			extra := len(got) - len(want)
			if err != nil || max(extra, -extra) > map[bool]int{true: 1, false: 1024}[e.builtIn] {
				t.Fatalf("%d samples, %v", len(got), err)
			}
			if level := errorLevel(got, want); level > e.worst {
				t.Errorf("wrong by %.0f dB", level)
			}
			t.Setenv("PATH", "")
			if _, err := ReadFile(e.name); !e.builtIn && !errors.Is(err, ErrNeedsFFmpeg) {
				t.Errorf("without ffmpeg: got %v", err)
			}
		})
	}
	t.Run("tags after MP3", func(t *testing.T) {
		file, _ := os.ReadFile("stereo.mp3")
		const tag = "APETAGEX\xff\xfb\x90\x00\xff\xe2 a picture"
		if got, err := read(bytes.NewReader(append(file, tag...))); err != nil || len(got) != len(want) {
			t.Errorf("%d samples, %v", len(got), err)
		}
	})
	t.Run("a stream through ffmpeg", func(t *testing.T) {
		file, _ := os.ReadFile("mulaw.wav")
		if got, err := read(bytes.NewReader(file)); err != nil || len(got) != len(want) {
			t.Errorf("%d samples, %v", len(got), err)
		}
	})
	t.Run("not audio", func(t *testing.T) {
		page := strings.NewReader("<html>not found</html>")
		if _, err := read(page); err == nil || !strings.Contains(err.Error(), "is not audio") {
			t.Errorf("got %v", err)
		}
	})
}

func TestWAVAsWritersLeaveIt(t *testing.T) {
	want := tone(440, music.SampleRate)
	file := wav(want)
	rf64 := func(fileLength, dataLength int) []byte {
		head := []byte("RF64\xff\xff\xff\xffWAVEds64\x1c\x00\x00\x00")
		head, _ = binary.Append(head, binary.LittleEndian, []int64{int64(fileLength), int64(dataLength), 0})
		return slices.Concat(head, make([]byte, 4), patched(file, 40, "\xff\xff\xff\xff")[12:])
	}
	for name, variant := range map[string][]byte{
		"never closed":   patched(patched(file, 4, "\x24\x00\x00\x00"), 40, "\x00\x00\x00\x00"),
		"piped by sox":   patched(file, 40, "\x00\xf0\xff\x7f"),
		"an odd chunk":   slices.Concat(file[:12], []byte("JUNK\x03\x00\x00\x00abc\x00"), file[12:]),
		"RF64 and a tag": slices.Concat(rf64(len(file)+40, len(file)-44), []byte("LIST\x04\x00\x00\x00INFO")),
		"piped RF64":     rf64(0, 0),
		"a later chunk":  slices.Concat(file, []byte("LIST\x04\x00\x00\x00INFO")),
	} {
		if got, err := read(iotest.OneByteReader(bytes.NewReader(variant))); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d samples, %v", name, len(got), err)
		}
	}
}

func TestBadAudioIsNamed(t *testing.T) {
	file := wav(tone(440, music.SampleRate))
	for _, bad := range []struct {
		want string
		file []byte
	}{
		{"is empty", nil},
		{"is empty", wav(nil)},
		{"header is damaged", file[:30]},
		{"0.00 s: the file is cut short", file[:46]},
		{"0.20 s: a sample is not a number", patched(file, 44+4*4410, "\x00\x00\xc0\x7f")},
		{"infinite", patched(file, 44, "\x00\x00\x80\xff")},
		{"the sample rate is 0 Hz", patched(file, 24, "\x00\x00")},
		{"FLAC header", []byte("fLaC\x00\x00")},
	} {
		if _, err := read(bytes.NewReader(bad.file)); err == nil || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("got %v, want %q", err, bad.want)
		}
	}
}

// The layouts are those of ALSA's asound.h and of ffmpeg -formats.
func TestEncodingNames(t *testing.T) {
	for names, minusHalf := range map[string]string{
		"u8 U8":               "\x40",
		"s8 S8":               "\xc0",
		"s16le S16_LE":        "\x00\xc0",
		"s24le S24LE S24_3LE": "\x00\x00\xc0",
		"S24_LE":              "\x00\x00\xc0\xff",
		"s24_le":              "\x00\x00\xc0\x00", // not every device extends the sign
		"s32le S32_LE":        "\x00\x00\x00\xc0",
		"f32le FLOAT_LE":      "\x00\x00\x00\xbf",
		"f64le FLOAT64_LE":    "\x00\x00\x00\x00\x00\x00\xe0\xbf",
	} {
		for name := range strings.FieldsSeq(names) {
			format := Format{EncodingNamed(name), music.SampleRate, 1}
			r, err := NewRawReader(strings.NewReader(strings.Repeat(minusHalf, 3)), format)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := r.ReadAll(); !slices.Equal(got, []float32{-0.5, -0.5, -0.5}) {
				t.Errorf("%s: got %v, %v", name, got, err)
			}
		}
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestMemoryIsConstant(t *testing.T) {
	r, _ := NewRawReader(zeros{}, Format{S24, 48000, 2})
	allocated := func(reads int) uint64 {
		for range reads {
			_, _ = r.Next()
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.TotalAlloc
	}
	if before, after := allocated(10), allocated(500); after-before > 100_000 {
		t.Errorf("two more minutes allocated %d bytes", after-before)
	}
}

func FuzzReader(f *testing.F) {
	f.Setenv("PATH", "")
	f.Add(wav([]float32{0, 0.5, -1, 0.25}))
	f.Add(patched(wav(make([]float32, 12)), 20, "\x01\x00\x02\x00\x44\xac\x00\x00\x10\xb1\x02\x00\x04\x00\x10\x00"))
	f.Add(append([]byte("fLaC\x80\x00\x00\x22\x10\x00\x10\x00\x00\x00\x00\x00\x00\x00\x0a\xc4\x40\xf0"),
		make([]byte, 30)...))
	f.Add(bytes.Repeat(patched(patched(make([]byte, 104), 0, "\xff\xfb\x10\xc0"),
		21, "Info\x00\x00\x00\x01\x00\x00\x00\x02LAME"), 3))
	f.Fuzz(func(t *testing.T, file []byte) {
		samples, err := read(bytes.NewReader(file))
		if err == nil && len(samples) == 0 ||
			slices.ContainsFunc(samples, func(s float32) bool { return math.IsNaN(float64(s)) }) {
			t.Errorf("no error, but the samples are %v", samples)
		}
	})
}

// BenchmarkSecond reads a second of CD audio.
func BenchmarkSecond(b *testing.B) {
	raw := make([]byte, 4*44100)
	in := bytes.NewReader(raw)
	r, _ := NewRawReader(in, Format{S16, 44100, 2})
	for b.Loop() {
		for in.Reset(raw); in.Len() > 0; {
			_, _ = r.Next()
		}
	}
}
