//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
)

func run(t *testing.T, folder string, args ...string) {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
}

// checkInstalled classifies a tune as a new user, and expects an answer from every bundled plugin.
func checkInstalled(t *testing.T, bin, tunes string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(bin, "tutti"), "classify", "--format", "jsonl",
		filepath.Join(tunes, "minuet.mid"))
	cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
	cmd.Env = []string{"HOME=" + cmd.Dir}
	output, err := cmd.Output()
	if err != nil || !json.Valid(output) {
		t.Fatalf("%v: %s", err, output)
	}
	bundled, _ := filepath.Glob(filepath.Join(testenv.Root(), "plugins", "tutti-*"))
	if len(bundled) == 0 {
		t.Fatal("no bundled plugins")
	}
	for _, folder := range bundled {
		name := strings.TrimPrefix(filepath.Base(folder), "tutti-")
		if !bytes.Contains(output, []byte(`"plugin":"`+name+`"`)) {
			t.Errorf("%s did not answer: %s", name, output)
		}
	}
}

func TestInstallFromAnArchive(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(testenv.Root())
	if err := release(folder, []string{runtime.GOOS + "/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	sums, _ := os.ReadFile(filepath.Join(folder, "SHA256SUMS"))
	sum, name, _ := strings.Cut(strings.TrimSpace(string(sums)), "  ")
	if archive, err := os.ReadFile(filepath.Join(folder, name)); err != nil ||
		fmt.Sprintf("%x", sha256.Sum256(archive)) != sum {
		t.Errorf("the checksum is wrong: %v", err)
	}
	run(t, folder, "tar", "xzf", name)
	top := filepath.Join(folder, strings.TrimSuffix(name, ".tar.gz"))
	checkInstalled(t, filepath.Join(top, "bin"), filepath.Join(top, "examples", "tunes"))
	licences, _ := os.ReadFile(filepath.Join(top, "THIRD-PARTY-LICENSES.txt"))
	if !bytes.Contains(licences, []byte("Mozilla Public License")) {
		t.Error("go-plugin's licence is missing")
	}
}

func TestInstallFromAClone(t *testing.T) {
	git, folder := testenv.Program(t, "git"), t.TempDir()
	if _, err := os.Stat(filepath.Join(testenv.Root(), ".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	run(t, folder, git, "clone", "--quiet", "--depth", "1", "--config", "core.autocrlf=true", // as on Windows
		"file://"+testenv.Root(), "clone")
	if text, _ := os.ReadFile(filepath.Join(folder, "clone/host/internal/tui/land.txt")); len(text) == 0 ||
		bytes.ContainsRune(text, '\r') {
		t.Error("the dashboard's map is missing, or has CRLF line ends")
	}
	run(t, filepath.Join(folder, "clone"), "make", "install", "PREFIX="+filepath.Join(folder, "my apps"))
	if err := os.RemoveAll(filepath.Join(folder, "clone")); err != nil {
		t.Fatal(err)
	}
	checkInstalled(t, filepath.Join(folder, "my apps", "bin"), filepath.Join(testenv.Root(), "examples", "tunes"))
}

func TestNoArchiveLacksMIDIPorts(t *testing.T) {
	platforms, folder := []string{"freebsd/amd64"}, t.TempDir()
	if runtime.GOOS != "darwin" {
		platforms = append(platforms, "darwin/arm64")
	}
	for _, platform := range platforms {
		if _, err := newTarget(platform); !errors.Is(err, errNoPorts) {
			t.Errorf("%s: error %v", platform, err)
		}
	}
	err := release(folder, platforms)
	if written, _ := os.ReadDir(folder); err == nil || len(written) > 0 {
		t.Errorf("wrote %v; error %v", written, err)
	}
}

// It lists the packages, since a second build of everything would take minutes.
func TestTheStaticArchiveNeedsNoCLibrary(t *testing.T) {
	t.Chdir(testenv.Root())
	static, err := newTarget("linux/amd64/static")
	if err != nil {
		t.Fatal(err)
	}
	packages, err := static.goTool(append([]string{"list", "-deps"}, programs...)...)
	if err != nil || strings.Contains(packages, "runtime/cgo") || !strings.Contains(packages, "ports/alsa") {
		t.Errorf("error %v, with the packages:\n%s", err, packages)
	}
}

func TestTheMacArchiveHasRtMidisLicence(t *testing.T) {
	t.Chdir(testenv.Root())
	licences, err := target{os: "darwin", arch: "arm64", compiler: "clang"}.licences()
	if !bytes.Contains(licences, []byte("RtMidi: realtime MIDI")) {
		t.Errorf("it is missing: %v", err)
	}
}
