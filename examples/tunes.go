// Package examples holds the example tunes, for programs that carry them along.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed tunes/*.mid
var files embed.FS

// Tunes returns a folder of short MIDI files, all public-domain music.
func Tunes() fs.FS {
	tunes, _ := fs.Sub(files, "tunes") // the name is valid
	return tunes
}
