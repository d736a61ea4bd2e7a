//go:build linux

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestTheManualsRecipeForGNUParallel(t *testing.T) {
	testenv.Program(t, "parallel")
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile("(?s)find collection .*?results.jsonl\n").Find(manual)
	recipe = bytes.Replace(recipe, []byte("-N 1000"), []byte("-N 7"), 1)

	plugins, work := fake.Install(t), t.TempDir()
	if err := os.CopyFS(filepath.Join(work, "collection"),
		os.DirFS(filepath.Join(testenv.Root(), "host", "midifile", "testdata"))); err != nil {
		t.Fatal(err)
	}
	whole := tutti(t, plugins, "classify", "--format", "jsonl", "--files-from", "list.txt")
	shared := exec.Command("sh", "-c", "echo : > hosts.txt\n"+string(recipe))
	shared.Env = append(whole.Environ(), "PATH="+testenv.Bin(t)+":"+os.Getenv("PATH"))
	shared.Dir, whole.Dir = work, work
	messages, _ := shared.CombinedOutput() // one of the files is not MIDI, so both runs end with status 1
	want, _ := whole.Output()
	got, _ := os.ReadFile(filepath.Join(work, "results.jsonl"))
	if bytes.Count(want, []byte("\n")) < 20 || !bytes.Equal(got, want) {
		t.Errorf("%d bytes in place of %d:\n%s", len(got), len(want), messages)
	}
}
