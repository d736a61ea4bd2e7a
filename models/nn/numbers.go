package nn

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/tphakala/simd/f16"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// halfLimit is the least number that rounds to infinity as a float16.
const halfLimit = 65520

// appendNumbers stores values as little-endian float32 or float16, and reports whether all fit.
func appendNumbers(data []byte, values []float32, half bool) ([]byte, bool) {
	for _, v := range values {
		switch size := math.Abs(float64(v)); {
		case half && size < halfLimit:
			data = binary.LittleEndian.AppendUint16(data, f16.FromFloat32(v))
		case !half && size <= math.MaxFloat32:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		default:
			return nil, false
		}
	}
	return data, true
}

// readNumbers is the reverse of appendNumbers, and reports whether all are finite.
func readNumbers(values []float32, data []byte, half bool) bool {
	if half {
		// Every system that tutti builds for is little-endian, and reads numbers at any address.
		halves := unsafe.Slice((*f16.Float16)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/2)
		f16.ToFloat32Slice(values, halves[:len(values)])
		return math.Abs(float64(kernel.Sum(values))) <= math.MaxFloat32 // finite halves are too small to overflow it
	}
	for i := range values {
		bits := binary.LittleEndian.Uint32(data[4*i:])
		if bits&0x7f800000 == 0x7f800000 {
			return false
		}
		values[i] = math.Float32frombits(bits)
	}
	return true
}
