package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// Windows has no SIGPIPE to end a program whose reader, such as head, has gone.
func TestAClosedPipeIsNoError(t *testing.T) {
	plugins, tune := fake.Install(t, "fake"), filepath.Join(testenv.Root(), "examples", "tunes", "minuet.mid")
	for _, line := range []string{"live --plugins fake --speed max --replay", "classify --plugins fake", "notes"} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_ = reader.Close()
		var said strings.Builder
		cmd := tutti(t, plugins, append(strings.Fields(line), tune)...)
		cmd.Stdout, cmd.Stderr = writer, &said
		if err := cmd.Run(); said.Len() > 0 || err != nil && strings.HasPrefix(line, "live") {
			t.Errorf("%s: %v: %s", line, err, &said)
		}
		_ = writer.Close()
	}
}
