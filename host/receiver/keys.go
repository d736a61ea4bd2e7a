package receiver

import "iter"

// Keys pairs releases with presses on one port: a release ends the oldest
// open note of its channel and key. The caller names each note by a number
// below 1<<30. The zero value has no key down.
type Keys struct {
	oldest [16 << 7]uint32     // a note and the flags below, or 0
	later  map[uint16][]uint32 // the other open notes of a key, oldest first
	open   [16]int32
}

const (
	isDown   = 1 << 30
	hasLater = 1 << 31
)

func slot(channel, key uint8) uint16 { return uint16(channel&15)<<7 | uint16(key&127) }

// Press opens a note.
func (k *Keys) Press(channel, key uint8, note uint32) {
	k.open[channel&15]++
	s := slot(channel, key)
	if k.oldest[s] == 0 {
		k.oldest[s] = note | isDown
		return
	}
	if k.later == nil {
		k.later = map[uint16][]uint32{}
	}
	k.oldest[s] |= hasLater
	k.later[s] = append(k.later[s], note)
}

// Release ends a key's oldest open note, and returns false if there is none.
func (k *Keys) Release(channel, key uint8) (note uint32, ok bool) {
	s := slot(channel, key)
	note = k.oldest[s]
	if note == 0 {
		return 0, false
	}
	k.open[channel&15]--
	k.oldest[s] = 0
	if note&hasLater != 0 {
		later := k.later[s]
		k.oldest[s], k.later[s] = later[0]|isDown, later[1:]
		if len(later) > 1 {
			k.oldest[s] |= hasLater
		}
	}
	return note & (isDown - 1), true
}

// Oldest returns the note that Release would end.
func (k *Keys) Oldest(channel, key uint8) (note uint32, ok bool) {
	note = k.oldest[slot(channel, key)]
	return note & (isDown - 1), note != 0
}

// Down yields a channel's keys that have open notes, from low to high.
func (k *Keys) Down(channel uint8) iter.Seq[uint8] {
	return func(yield func(uint8) bool) {
		for key := uint8(0); key < 128 && k.open[channel&15] > 0; key++ {
			if k.oldest[slot(channel, key)] != 0 && !yield(key) {
				return
			}
		}
	}
}

// ReleaseAll ends a channel's open notes, yielding each.
func (k *Keys) ReleaseAll(channel uint8) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for key := range k.Down(channel) {
			for note, ok := k.Release(channel, key); ok; note, ok = k.Release(channel, key) {
				if !yield(note) {
					return
				}
			}
		}
	}
}
