package nn

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/tutti-midi/tutti/host/features"
)

type testMeta struct{ Labels []string }

func smallFile(t testing.TB, half bool) []byte {
	p := NewParams(1)
	layer := NewDense(p, "layer", 2, 2, Linear)
	copy(layer.W.Value.Data, []float32{1, -2, 0.5, 0.25})
	copy(layer.B.Value.Data, []float32{3, 0})
	meta := testMeta{[]string{"a", "b"}}
	data, err := Encode(p, Header{Kind: "test", Features: []features.ID{"notes@1"}, Half: half, Meta: meta})
	must(t, err)
	return data
}

func checkSmall(t *testing.T, path string, embedded []byte) *Weights {
	t.Helper()
	var meta testMeta
	w, err := Load(path, embedded, "test", &meta)
	must(t, err)
	output := NewDense(w.Params, "layer", 2, 2, Linear).Forward(Vector([]float32{1, 4}))
	near(t, "output", output.Data, []float32{6, -1}, 0)
	if !slices.Equal(meta.Labels, []string{"a", "b"}) || !slices.Equal(w.Features, []features.ID{"notes@1"}) {
		t.Errorf("got %v and %v", meta, w.Features)
	}
	return w
}

func TestWeightsComeBack(t *testing.T) {
	full, half := checkSmall(t, "", smallFile(t, false)), checkSmall(t, "", smallFile(t, true))
	if full.Version == half.Version || full.Version != checkSmall(t, "", smallFile(t, false)).Version {
		t.Error("the version does not follow the contents")
	}
}

// These files must open for ever. Never write them again.
func TestFormat1StillOpens(t *testing.T) {
	for name, version := range map[string]string{
		"format1-float32.weights": "fa96c3ff1ea3", "format1-float16.weights": "f8d263c59442",
	} {
		if w := checkSmall(t, filepath.Join("testdata", name), nil); w.Version != version {
			t.Errorf("%s has version %s, want %s", name, w.Version, version)
		}
	}
}

// sealed returns a file with a sound frame around any contents.
func sealed(version int, header string, numbers []byte) []byte {
	data := []byte(magic)
	for _, field := range []int{version, preambleSize + len(header) + len(numbers) + sha256.Size, len(header)} {
		data = binary.LittleEndian.AppendUint32(data, uint32(field))
	}
	data = slices.Concat(data, []byte(header), numbers)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func TestBadFilesGetClearErrors(t *testing.T) {
	good := smallFile(t, false)
	flipped := slices.Clone(good)
	flipped[len(good)-40] ^= 1
	for words, data := range map[string][]byte{
		"not a tutti weights file":   []byte("MThd"),
		"cut short":                  good[:len(good)-1],
		"its checksum is wrong":      flipped,
		"newer tutti (format 2":      sealed(2, "", nil),
		`kind "style", where "test"`: sealed(1, `{"kind":"style"}`, nil),
		`no feature "notes@999"`:     sealed(1, `{"kind":"test","features":["notes@999"]}`, nil),
		`"notes" without a version`:  sealed(1, `{"kind":"test","features":["notes"]}`, nil),
		"the model's metadata":       sealed(1, `{"kind":"test","meta":7}`, nil),
		`lacks the numbers of "w"`: sealed(1,
			`{"kind":"test","params":[{"name":"w","rows":2000000000,"cols":2000000000}]}`, nil),
		`"w" is not a number`: sealed(1,
			`{"kind":"test","half":true,"params":[{"name":"w","rows":1,"cols":1}]}`, []byte{0, 0x7c}),
		"numbers to spare": sealed(1, `{"kind":"test"}`, []byte{0}),
	} {
		path := filepath.Join(t.TempDir(), "my.weights")
		must(t, os.WriteFile(path, data, 0o600))
		_, err := Load(path, good, "test", &testMeta{})
		mustSay(t, err, words)
		mustSay(t, err, path)
	}
}

func TestEveryCutAndEveryChangedByteIsNoticed(t *testing.T) {
	good := smallFile(t, true)
	for i := range good {
		changed := slices.Clone(good)
		changed[i] ^= 0x10
		for _, data := range [][]byte{good[:i], changed} {
			if _, err := Decode(data, "test", nil); err == nil {
				t.Fatalf("damage at byte %d passed", i)
			}
		}
	}
}

func TestWeightsThatDoNotFitTheNetwork(t *testing.T) {
	p := checkSmall(t, "", smallFile(t, true)).Share()
	NewLSTM(p, "layer", 1<<28, 1<<28)
	mustSay(t, p.Err(), `no "layer.w" of`)
}

func TestEncodeRefusesWhatItCannotStore(t *testing.T) {
	p := NewParams(1)
	w := p.Add("w", 1, 1, nil).Value.Data
	for half, value := range map[bool]float32{true: 65520, false: float32(math.NaN())} {
		w[0] = value
		_, err := Encode(p, Header{Half: half})
		mustSay(t, err, "cannot store w")
	}
}

func TestFloat16(t *testing.T) {
	toHalf := func(value float32) uint16 {
		data, _ := appendNumbers(nil, []float32{value}, true)
		return binary.LittleEndian.Uint16(data)
	}
	fromHalf := func(bits uint16) float32 {
		values := make([]float32, 9) // a whole vector and one more, from an odd address
		data := bytes.Repeat(binary.LittleEndian.AppendUint16(nil, bits), len(values))
		if !readNumbers(values, append([]byte{0}, data...)[1:], true) || values[0] != values[8] {
			return float32(math.NaN())
		}
		return values[0]
	}
	for _, bits := range []uint16{0x7c00, 0xfc00, 0x7e00} {
		if got := fromHalf(bits); !math.IsNaN(float64(got)) {
			t.Errorf("%x was accepted as %v", bits, got)
		}
	}
	// From IEEE 754's definition of binary16.
	for bits, want := range map[uint16]float32{0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 0x0400: 0x1p-14, 0x0001: 0x1p-24} {
		near(t, "value", []float32{fromHalf(bits)}, []float32{want}, 0)
	}
	for h := range uint16(0x7bff) {
		middle := (fromHalf(h) + fromHalf(h+1)) / 2
		below, above := math.Nextafter32(middle, 0), math.Nextafter32(middle, 1e6)
		got := []uint16{toHalf(-fromHalf(h)), toHalf(below), toHalf(middle), toHalf(above)}
		if want := []uint16{h | 0x8000, h, h + h&1, h + 1}; !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	}
}

func TestSessionsShareWeights(t *testing.T) {
	for name, build := range workloads {
		p := NewParams(1)
		want := build(p)(nil)
		var sessions sync.WaitGroup
		for range 3 {
			sessions.Go(func() {
				if got := build(p.Share())(nil); got != want {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			})
		}
		sessions.Wait()
	}
}

// FuzzDecode also seals its input, or the checksum would shield all the rest.
func FuzzDecode(f *testing.F) {
	for _, half := range []bool{false, true} {
		file := smallFile(f, half)
		header, numbers, err := unwrap(file)
		must(f, err)
		f.Add(header, numbers)
		f.Add(file, numbers)
	}
	f.Fuzz(func(t *testing.T, header, numbers []byte) {
		for _, data := range [][]byte{header, sealed(1, string(header), numbers)} {
			if w, err := Decode(data, "test", &testMeta{}); err == nil && 2*w.Size() > len(data) {
				t.Errorf("%d weights from %d bytes", w.Size(), len(data))
			}
		}
	})
}
