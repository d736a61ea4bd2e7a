package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// TestAnnotationsLoadInMirEval has testdata/annotations.py read what tutti writes, and every common chord label.
func TestAnnotationsLoadInMirEval(t *testing.T) {
	python := cmp.Or(os.Getenv("MIR_PYTHON"), "python3")
	if exec.Command(python, "-c", "import mir_eval").Run() != nil {
		testenv.Missing(t, "mir_eval for "+python+" (MIR_PYTHON names another interpreter)")
	}
	folder, plugins := t.TempDir(), fake.Install(t, "gallery")
	for file, flags := range map[string]string{
		"chords.lab":   "--timeline",
		"keys.lab":     "--timeline --plugins chord --outputs key",
		"key.lab":      "--plugins chord --outputs key",
		"beats.lab":    "--timeline --plugins rhythm --outputs beat",
		"heights.lab":  "--timeline --plugins gallery --outputs height",
		"mottos.lab":   "--timeline --plugins gallery --outputs motto",
		"all.jams":     "--timeline",
		"summary.jams": "",
	} {
		song := filepath.Join(testenv.Root(), "examples", "tunes", "minuet.mid")
		args := append(strings.Fields(flags), "--out", filepath.Join(folder, file), song)
		if output, err := tutti(t, plugins, append([]string{"classify"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", file, err, output)
		}
	}
	var labels strings.Builder
	for _, quality := range music.CommonQualities {
		for n := range 12 * 12 {
			chord := music.Chord{Root: music.PitchClass(n / 12), Quality: quality}
			labels.WriteString(chord.Over(music.PitchClass(n%12)).String() + "\n")
		}
	}
	check := exec.Command(python, filepath.Join("testdata", "annotations.py"), folder)
	check.Stdin = strings.NewReader(labels.String())
	if output, err := check.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
