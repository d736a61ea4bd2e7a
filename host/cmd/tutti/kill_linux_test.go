package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func TestNoPluginOutlivesAKilledHost(t *testing.T) {
	plugins := fake.Install(t, "fake", "frozen")
	host := tutti(t, plugins, "live", "--stdin", "--plugins", "fake,frozen")
	keys, _ := host.StdinPipe()
	lines, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = keys.Write([]byte{0x90, 60, 80})
	if _, err := lines.Read(make([]byte, 1)); err != nil || len(fake.Running(plugins)) != 2 {
		t.Fatalf("%d plugins run: %v", len(fake.Running(plugins)), err)
	}
	_ = syscall.Kill(fake.Running(filepath.Join(plugins, "tutti-frozen"))[0], syscall.SIGSTOP)
	_ = host.Process.Kill()
	_ = host.Wait()
	await(t, "the plugins to go", func() bool { return len(fake.Running(plugins)) == 0 })
}

func TestCtrlCEndsTheWaitForAPluginToLoad(t *testing.T) {
	for _, verb := range []string{"classify -", "live --stdin", "web --listen 127.0.0.1:0"} {
		folder := t.TempDir()
		path := filepath.Join(folder, "tutti-slow")
		if err := os.WriteFile(path, []byte("#!/bin/sh\necho >\"$0.began\"; sleep 600\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		host := tutti(t, folder, append(strings.Fields(verb), "--plugins", "slow")...)
		var said bytes.Buffer
		host.Stderr = &said
		startPlaying(t, host)
		await(t, "the plugin to start", func() bool { return size(path+".began") > 0 })
		_ = host.Process.Signal(os.Interrupt)
		_ = host.Wait()
		if host.ProcessState.ExitCode() != command.ExitInterrupted || strings.Contains(said.String(), "error") {
			t.Errorf("%s: %v: %s", verb, host.ProcessState, &said)
		}
	}
}

// collection returns a folder with many links to the example tunes.
func collection(t *testing.T, files int) string {
	tunes, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", "tunes", "*.mid"))
	folder := t.TempDir()
	for i := range files {
		if err := os.Symlink(tunes[i%len(tunes)], filepath.Join(folder, fmt.Sprintf("%04d.mid", i))); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// A lagging plugin makes a run last long enough to disturb.
var slowly = []string{"classify", "--plugins", "fake", "--set", "fake.fault=lag"}

func TestKillingPluginsChangesNoResult(t *testing.T) {
	t.Run("a plugin", func(t *testing.T) { killWhileClassifying(t, "fake") })
	t.Run("its supplier", func(t *testing.T) { killWhileClassifying(t, "twin", "--set", "fake.needs=twin.count") })
}

func killWhileClassifying(t *testing.T, victim string, flags ...string) {
	plugins := fake.Install(t, "fake", "twin")
	args := slices.Concat(slowly, flags, []string{"--format", "jsonl", collection(t, 200)})
	calm, err := tutti(t, plugins, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	host := tutti(t, plugins, append(args, "--out", out)...)
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	// Each kill waits for new results, since a file starts over only twice.
	random, kills := rand.New(rand.NewPCG(1, 2)), 0
	for mark := int64(1); mark < int64(len(calm))*3/4; mark = size(out) +
		int64(len(calm)/20+random.IntN(len(calm)/20)) {
		await(t, "more results", func() bool { return size(out) >= mark })
		for _, pid := range fake.Running(filepath.Join(plugins, "tutti-"+victim)) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			kills++
		}
	}
	err = host.Wait()
	if stormy, _ := os.ReadFile(out); err != nil || kills == 0 || !bytes.Equal(stormy, calm) {
		t.Errorf("after %d kills: %v, and %d bytes in place of %d", kills, err, len(stormy), len(calm))
	}
}

func TestResumeLosesAndRepeatsNoRow(t *testing.T) {
	plugins, args := fake.Install(t, "fake"), append(slowly, "--format", "csv", collection(t, 150))
	calm, err := tutti(t, plugins, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	args = append(args, "--out", out, "--resume")
	for i, signal := range []os.Signal{os.Interrupt, os.Kill} {
		host := tutti(t, plugins, args...)
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, "results", func() bool { return size(out) > int64((i+1)*len(calm)/4) })
		_ = host.Process.Signal(signal)
		_ = host.Wait()
	}
	err = tutti(t, plugins, args...).Run()
	if resumed, _ := os.ReadFile(out); err != nil || string(resumed) != command.ByteOrderMark+string(calm) {
		t.Errorf("%v, and %d bytes in place of %d", err, len(resumed), len(calm))
	}
}

func TestASecondRunOnOneFileIsRefused(t *testing.T) {
	plugins, out := fake.Install(t, "fake"), filepath.Join(t.TempDir(), "out.csv")
	args := []string{"classify", "--plugins", "fake", "--out", out}
	first := tutti(t, plugins, append(args, "--resume", "--files-from", "-")...)
	list, _ := first.StdinPipe()
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, "the header", func() bool { return size(out) > 0 })
	for _, flag := range []string{"--resume", "--force"} {
		said, err := tutti(t, plugins, append(args, flag, collection(t, 1))...).CombinedOutput()
		if err == nil || !bytes.Contains(said, []byte("being written by another run")) {
			t.Errorf("%s: %v, %s", flag, err, said)
		}
	}
	_ = list.Close()
	if err := first.Wait(); err != nil {
		t.Error(err)
	}
}

func TestALongTimelineTakesLittleMemory(t *testing.T) {
	const notes, mostKilobytes = 30_000, 150 << 10
	tune := make([]music.Note, notes)
	for i := range tune {
		tune[i] = music.Note{Start: float64(i) / 8, End: float64(i+1) / 8, Pitch: music.Pitch(60 + i%12), Velocity: 80}
	}
	var file bytes.Buffer
	if err := midifile.Write(&file, music.Events(tune, nil), nil); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	host := tutti(t, fake.Install(t, "gallery"), "classify", "--plugins", "gallery", "--timeline", "--format", "jsonl",
		"--out", filepath.Join(folder, "out"), "--report", filepath.Join(folder, "report.html"), "-")
	host.Stdin = &file
	if said, err := host.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	written, used := size(filepath.Join(folder, "out")), host.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if used > mostKilobytes || written < 40<<20 {
		t.Errorf("%d MB of memory for %d MB of results", used>>10, written>>20)
	}
}
