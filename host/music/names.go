package music

import (
	"fmt"
	"strconv"
	"strings"
)

// ParsePitch reads a name with its octave, such as "F#4", or a MIDI number.
func ParsePitch(text string) (Pitch, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.Atoi(text)
	if class, octave, ok := CutNote(text); ok {
		letter, _, _ := CutNote(text[:1])
		number, err = strconv.Atoi(octave)
		number = 12*(min(max(number, -9), 99)+1) + int(letter) + (class.Above(letter)+6)%12 - 6 // Cb4 lies below C4
	}
	if err != nil || number < 0 || number > 127 {
		return 0, fmt.Errorf("%q is not a pitch such as C4, F#5 or 60", text)
	}
	return Pitch(number), nil
}

// ParseKey reads a major or minor key, such as "G", "Em", "Bb minor" or "F#:min".
func ParseKey(text string) (Key, error) {
	chord, err := ParseChord(text)
	if err != nil || chord.Bass != 0 || chord.Quality != Major && chord.Quality != Minor {
		return Key{}, fmt.Errorf("%q is not a key such as G, Em or Bb minor", text)
	}
	return Key{Tonic: chord.Root, Minor: chord.Quality == Minor}, nil
}
