//go:build unix

package audio

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"

	"github.com/tutti-midi/tutti/host/music"
)

// The test runs itself again in a new process group, which it interrupts as a terminal does.
func TestCtrlCDoesNotReachFFmpeg(t *testing.T) {
	const marker = "TUTTI_TEST_OWN_GROUP"
	if os.Getenv(marker) == "" {
		encode(t, make([]float32, 20*music.SampleRate), "long.aiff")
		program, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(program, "-test.run", t.Name())
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), marker+"=1"), &syscall.SysProcAttr{Setpgid: true}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	r, err := Open("long.aiff")
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if err := syscall.Kill(-os.Getpid(), syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if samples, err := r.ReadAll(); err != nil || len(samples) != 20*music.SampleRate {
		t.Errorf("got %d samples and %v", len(samples), err)
	}
}
