package nn

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tutti-midi/tutti/host/features"
)

// The layout of a weights file is given in docs/networks.md.
const (
	magic        = "TUTTINN\n"
	format       = 1
	preambleSize = len(magic) + 3*4 // then the format, the file's size and the header's size
	maxFileSize  = 256 << 20
)

// A Header says what a weights file holds.
type Header struct {
	Kind     string        `json:"kind"`     // the model that reads it, such as "style"
	Features []features.ID `json:"features"` // those that it was trained on, with their versions
	Half     bool          `json:"half"`     // store float16: half the size, about three digits
	Meta     any           `json:"meta"`     // the model's own, such as sizes, labels and temperatures, as JSON
}

type fileHeader struct {
	Header
	Params []entry `json:"params"`
}

type entry struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	Cols int    `json:"cols"`
}

func describe(p *Param) entry { return entry{p.Name, p.Value.Rows, p.Value.Cols} }

// Weights are the contents of a weights file.
type Weights struct {
	*Params
	Features []features.ID
	Version  string // twelve hexadecimal digits of the file's checksum
}

// Feature returns the version of a feature that the weights list or, if they list none, the one given.
func (w *Weights) Feature(unlisted features.ID) features.ID {
	for _, id := range w.Features {
		if id.Name() == unlisted.Name() {
			return id
		}
	}
	return unlisted
}

// Encode returns the weights file for p. Equal weights and headers give equal bytes.
func Encode(p *Params, h Header) ([]byte, error) {
	if err := checkFeatures(h.Features); err != nil {
		return nil, err
	}
	header := fileHeader{Header: h}
	numbers := make([]byte, 0, 4*p.Size())
	for _, param := range p.list {
		header.Params = append(header.Params, describe(param))
		var ok bool
		if numbers, ok = appendNumbers(numbers, param.Value.Data, h.Half); !ok {
			return nil, fmt.Errorf("cannot store %s: a weight is too large or not a number", param.Name)
		}
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, fmt.Errorf("cannot store the model's metadata: %w", err)
	}
	size := preambleSize + len(text) + len(numbers) + sha256.Size
	if size > maxFileSize {
		return nil, errTooLarge
	}
	data := append(make([]byte, 0, size), magic...)
	for _, field := range []int{format, size, len(text)} {
		data = binary.LittleEndian.AppendUint32(data, uint32(field))
	}
	data = append(append(data, text...), numbers...)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...), nil
}

// Load serves a plugin's model=FILE option: it decodes that file or, if path is
// empty, the embedded bytes.
func Load(path string, embedded []byte, kind string, meta any) (*Weights, error) {
	name, data := "the built-in model", embedded
	if path != "" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name = path
		if data, err = read(file); err != nil {
			return nil, err
		}
	}
	weights, err := Decode(data, kind, meta)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return weights, nil
}

// read returns as much of a file as Decode needs to accept or refuse it.
func read(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	_, err := data.ReadFrom(io.LimitReader(r, int64(len(magic))))
	if err == nil && data.String() == magic {
		_, err = data.ReadFrom(io.LimitReader(r, maxFileSize))
	}
	return data.Bytes(), err
}

var (
	errTooLarge = fmt.Errorf("a weights file may have at most %d MB", maxFileSize>>20)
	errCutShort = errors.New("the weights file is cut short")
	errDamaged  = errors.New("the weights file is damaged")
)

// A KindError says that a weights file is for another model.
type KindError struct{ Kind, Needed string }

func (e KindError) Error() string {
	return fmt.Sprintf("these weights are of the kind %q, where %q is needed", e.Kind, e.Needed)
}

// Decode reads a weights file of the given kind. It unmarshals the file's metadata
// into meta, which is a pointer or nil. The weights do not refer to data.
func Decode(data []byte, kind string, meta any) (*Weights, error) {
	text, numbers, err := unwrap(data)
	if err != nil {
		return nil, err
	}
	var raw json.RawMessage
	header := fileHeader{Header: Header{Meta: &raw}}
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	if header.Kind != kind {
		return nil, KindError{header.Kind, kind}
	}
	if err := checkFeatures(header.Features); err != nil {
		return nil, fmt.Errorf("%w: update tutti, or train the model again with this version", err)
	}
	if meta != nil && raw != nil {
		if err := json.Unmarshal(raw, meta); err != nil {
			return nil, fmt.Errorf("cannot read the model's metadata: %w", err)
		}
	}
	params, err := header.decodeParams(numbers)
	if err != nil {
		return nil, err
	}
	return &Weights{params, header.Features, hex.EncodeToString(data[len(data)-sha256.Size:][:6])}, nil
}

// unwrap checks a file's frame, and returns the header and the numbers within it.
func unwrap(data []byte) (text, numbers []byte, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, nil, errors.New("not a tutti weights file")
	}
	if len(data) < preambleSize+sha256.Size {
		return nil, nil, errCutShort
	}
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(data[len(magic)+4*i:])) }
	version, size, textSize := field(0), field(1), field(2)
	body, sum := data[:len(data)-sha256.Size], data[len(data)-sha256.Size:]
	switch {
	case len(data) > maxFileSize:
		return nil, nil, errTooLarge
	case int64(len(data)) < size:
		return nil, nil, fmt.Errorf("%w: it has %d of %d bytes", errCutShort, len(data), size)
	case sha256.Sum256(body) != [sha256.Size]byte(sum):
		return nil, nil, fmt.Errorf("%w: its checksum is wrong", errDamaged)
	case version > format:
		return nil, nil, fmt.Errorf(
			"the weights file is from a newer tutti (format %d; this one reads %d): update tutti", version, format)
	case version < 1 || textSize > int64(len(body)-preambleSize):
		return nil, nil, errDamaged
	}
	return body[preambleSize:][:textSize], body[preambleSize:][textSize:], nil
}

func checkFeatures(ids []features.ID) error {
	for _, id := range ids {
		feature, err := features.Lookup(id)
		if err != nil {
			return fmt.Errorf("the model needs a missing feature: %w", err)
		}
		if feature.ID != id {
			return fmt.Errorf("the model names the feature %q without a version", id)
		}
	}
	return nil
}

// decodeParams allocates a parameter only once it has seen that its numbers are there.
func (h fileHeader) decodeParams(numbers []byte) (*Params, error) {
	width := 4
	if h.Half {
		width = 2
	}
	params := &Params{}
	for _, e := range h.Params {
		if e.Rows < 0 || e.Cols < 0 || e.Rows > 0 && e.Cols > len(numbers)/width/e.Rows {
			return nil, fmt.Errorf("%w: it lacks the numbers of %q", errDamaged, e.Name)
		}
		value := NewMatrix(e.Rows, e.Cols)
		if !readNumbers(value.Data, numbers, h.Half) {
			return nil, fmt.Errorf("%w: a weight of %q is not a number", errDamaged, e.Name)
		}
		numbers = numbers[width*len(value.Data):]
		params.list = append(params.list, &Param{Name: e.Name, Value: value, Decay: e.Rows > 1})
	}
	if len(numbers) > 0 {
		return nil, fmt.Errorf("%w: it has numbers to spare", errDamaged)
	}
	return params, nil
}
