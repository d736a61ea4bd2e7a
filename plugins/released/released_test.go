//go:build linux

// Package released_test checks that what users stored with a release still opens with the same results.
// It knows tutti only by its executables.
package released_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
)

const release = "testdata/0.1.0"

// unreleased lists the @1 features that no release has had, so their values may still change.
var unreleased = []string{
	"samples@1", "tempo_map@1", "tempo@1", "metre@1", "pitch@1", "instruments@1", "parts@1", "roles@1",
	"f0@1", "solo_notes@1", "sound_kind@1", "drums@1",
	"level@1", "mfcc@1", "spectrum@1", "onsets@1", "modulation@1", "tonality@1", "harmony@1", "contour@1",
}

var python = cmp.Or(os.Getenv("PYTHON"), "/usr/bin/python3")

// command is a line of a commands.txt.
type command struct {
	name   string // of the stored output
	config string // the folder of settings and added plugins that it ran with
	args   []string
}

func commands(t *testing.T, folder string) (all []command) {
	for line := range strings.Lines(string(read(t, filepath.Join(release, folder, "commands.txt")))) {
		words := strings.Fields(line)
		all = append(all, command{name: words[0], config: words[1], args: words[2:]})
	}
	if len(all) == 0 {
		t.Fatalf("%s has no commands", folder)
	}
	return all
}

// home is a user's home folder, with a copy of the fixtures.
type home string

func newHome(t *testing.T) home {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(release)))
	records, err := filepath.Glob(filepath.Join(folder, "config/*/tutti/added/*/instance.json"))
	check(t, err)
	paths := strings.NewReplacer("@WORK@", folder, "@PYTHON@", python)
	for _, record := range records {
		write(t, record, []byte(paths.Replace(string(read(t, record)))))
	}
	return home(folder)
}

func (h home) path(names ...string) string { return filepath.Join(string(h), filepath.Join(names...)) }

// run returns a program's output. Its error holds what the program said.
func (h home) run(t *testing.T, config, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = string(h)
	cmd.Env = []string{
		"HOME=" + string(h), "XDG_CONFIG_HOME=" + h.path("config", config),
		"PATH=" + testenv.Bin(t) + ":" + os.Getenv("PATH"),
	}
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.Join(err, errors.New(string(exit.Stderr)))
	}
	return output, err
}

func (h home) tutti(t *testing.T, c command) ([]byte, error) {
	return h.run(t, c.config, filepath.Join(testenv.Bin(t), "tutti"), c.args...)
}

func needPython(t *testing.T) {
	if exec.Command(testenv.Program(t, python), "-c", "import grpc").Run() != nil {
		testenv.Missing(t, "grpcio for "+python)
	}
}

func TestCommandsGiveTheStoredAnswers(t *testing.T) {
	h, all := newHome(t), commands(t, "answers")
	if stored, _ := filepath.Glob(release + "/answers/*.gz"); len(stored) != len(all) {
		t.Errorf("there are %d commands, and %d files of answers", len(all), len(stored))
	}
	for _, c := range all {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.config == "python" {
				needPython(t)
			}
			want := unzip(t, "answers", c.name+".jsonl")
			got, err := h.tutti(t, c)
			check(t, err)
			compare(t, fromJSONLines(t, want), fromJSONLines(t, got))
		})
	}
}

func TestEveryFirstVersionOfAFeatureHasStoredValues(t *testing.T) {
	list, err := home(t.TempDir()).tutti(t, command{args: []string{"features", "--list"}})
	check(t, err)
	ids := regexp.MustCompile(`(?m)^\w+@1\b`).FindAllString(string(list), -1)
	if len(ids) == 0 {
		t.Fatalf("no feature is listed:\n%s", list)
	}
	for _, id := range ids {
		if !slices.Contains(unreleased, id) && len(unzip(t, "answers", id+".jsonl")) == 0 {
			t.Errorf("%s has no stored values", id)
		}
	}
}

func TestThePythonScaffoldPassesItsOwnTests(t *testing.T) {
	t.Parallel()
	needPython(t)
	_, err := newHome(t).run(t, "none", python, "python/test_plugin.py")
	check(t, err)
}

func TestAStoppedRunIsContinued(t *testing.T) {
	h := newHome(t)
	for _, c := range commands(t, "resume") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			out, half := h.path("resume", c.name), unzip(t, "resume", "half-"+c.name)
			write(t, out, half)
			_, err := h.tutti(t, c)
			check(t, err)

			got := read(t, out)
			firstPiece := half[:bytes.Index(half, []byte("pieces/band.mid"))]
			if !bytes.HasPrefix(got, firstPiece) {
				t.Error("the header or the finished rows have changed")
			}
			parse := fromJSONLines
			if filepath.Ext(c.name) == ".csv" {
				parse = fromCSV
			}
			compare(t, parse(t, unzip(t, "resume", c.name)), parse(t, got))
		})
	}
}

func TestARunOfOtherModelsIsRefusedAndLeftAsItIs(t *testing.T) {
	h := newHome(t)
	write(t, h.path("weights/ukulele.weights"), read(t, h.path("weights/ukulele-other.weights")))
	for _, c := range commands(t, "resume") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			out, half := h.path("resume", c.name), unzip(t, "resume", "half-"+c.name)
			write(t, out, half)
			refusal := regexp.MustCompile(regexp.QuoteMeta(c.name) + ".*other models")
			if _, err := h.tutti(t, c); err == nil || !refusal.MatchString(err.Error()) {
				t.Errorf("got %v, want an error like %s", err, refusal)
			}
			if !bytes.Equal(read(t, out), half) {
				t.Error("the file has changed")
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	check(t, os.WriteFile(path, data, 0o600))
}

// unzip returns a stored output.
func unzip(t *testing.T, folder, name string) []byte {
	t.Helper()
	zipped, err := gzip.NewReader(bytes.NewReader(read(t, filepath.Join(release, folder, name+".gz"))))
	check(t, err)
	data, err := io.ReadAll(zipped)
	check(t, err)
	return data
}
