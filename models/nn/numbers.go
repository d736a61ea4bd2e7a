package nn

import (
	"encoding/binary"
	"math"
)

// halfLimit is the least number that rounds to infinity as a float16.
const halfLimit = 65520

// appendNumbers stores values as little-endian float32 or float16, and reports whether all fit.
func appendNumbers(data []byte, values []float32, half bool) ([]byte, bool) {
	for _, v := range values {
		switch size := math.Abs(float64(v)); {
		case half && size < halfLimit:
			data = binary.LittleEndian.AppendUint16(data, toHalf(v))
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
		for i := range values {
			bits := binary.LittleEndian.Uint16(data[2*i:])
			if bits&0x7c00 == 0x7c00 {
				return false
			}
			values[i] = fromHalf(bits)
		}
		return true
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

// A float16 is a float32 with 13 fewer bits of fraction and an exponent less by
// this, except below 2^-14, where it is a whole multiple of 2^-24.
const halfExponentShift = (127 - 15) << 23

// toHalf rounds to the nearest float16, and a tie to the even one.
func toHalf(v float32) uint16 {
	bits := math.Float32bits(v)
	sign := uint16(bits>>16) & 0x8000
	if size := math.Abs(float64(v)); size < 0x1p-14 {
		return sign | uint16(math.RoundToEven(size*0x1p24))
	}
	bits = bits&0x7fffffff - halfExponentShift
	return sign | uint16((bits+0xfff+bits>>13&1)>>13)
}

func fromHalf(h uint16) float32 {
	size := uint32(h & 0x7fff)
	bits := size<<13 + halfExponentShift
	if size < 0x400 {
		bits = math.Float32bits(float32(size) * 0x1p-24)
	}
	return math.Float32frombits(uint32(h&0x8000)<<16 | bits)
}
