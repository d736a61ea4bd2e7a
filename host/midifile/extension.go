package midifile

import (
	"path/filepath"
	"slices"
	"strings"
)

var extensions = []string{".mid", ".midi", ".kar", ".rmi", ".smf"}

// HasExtension reports whether a name ends as those of MIDI files do, in any letter case.
func HasExtension(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}
