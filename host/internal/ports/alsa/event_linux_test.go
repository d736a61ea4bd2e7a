package alsa

import (
	"bytes"
	"testing"
)

func TestEventsThatAreSeveralMessages(t *testing.T) {
	for kind, want := range map[byte]string{
		controller14: "\xb1\x02\x42\xb1\x22\x03",
		rpn:          "\xb1\x65\x00\xb1\x64\x02\xb1\x06\x42\xb1\x26\x03",
		nrpn:         "\xb1\x63\x00\xb1\x62\x02\xb1\x06\x42\xb1\x26\x03",
	} {
		e := event{0: kind, dataAt: 1}
		order.PutUint32(e[paramAt:], 2)
		order.PutUint32(e[valueAt:], 0x42<<7|3)
		var got []byte
		e.messages(func(message ...byte) { got = append(got, message...) })
		if !bytes.Equal(got, []byte(want)) {
			t.Errorf("type %d: % x, want % x", kind, got, want)
		}
	}
}
