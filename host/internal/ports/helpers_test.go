package ports

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/music"
)

// patience bounds a wait that only a failing test sees the end of.
const patience = 2 * time.Minute

var everyKind = []music.Event{
	{Kind: music.NoteOn, Number: 36, Value: 90, Channel: 3, Drum: true},
	{Kind: music.NoteOff, Number: 36, Channel: 3, Drum: true},
	{Kind: music.Control, Number: 7, Value: 100, Channel: 15},
	{Kind: music.Bend, Number: 1, Value: 2},
	{Kind: music.Bend, Number: 127, Value: 127},
	{Kind: music.Program, Number: 5},
	{Kind: music.Pressure, Value: 6},
	{Kind: music.KeyPressure, Number: 60, Value: 7},
	{Kind: music.Clock}, {Kind: music.ClockStart}, {Kind: music.ClockContinue}, {Kind: music.ClockStop},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func describe(events []music.Event) []string {
	kinds := strings.Fields("on off control bend program pressure key-pressure clock start continue stop")
	var texts []string
	for _, e := range events {
		text := kinds[e.Kind]
		if e.Kind == music.NoteOff {
			text += fmt.Sprint(" ", e.Number)
		} else if e.Kind < music.Clock {
			text += fmt.Sprint(" ", e.Number, " ", e.Value)
		}
		if e.Channel > 0 {
			text += fmt.Sprint(" channel ", e.Channel)
		}
		if e.Drum {
			text += " drum"
		}
		texts = append(texts, text)
	}
	return texts
}

// transcript is what something says, a line at a time.
type transcript chan string

func (lines transcript) next(t *testing.T, wanted string) string {
	t.Helper()
	select {
	case line, ok := <-lines:
		if ok {
			return line
		}
	case <-time.After(patience):
	}
	t.Fatalf("never heard %q", wanted)
	return ""
}

func (lines transcript) expect(t *testing.T, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if got := lines.next(t, want); got != want {
			t.Fatalf("heard %q, want %q", got, want)
		}
	}
}

func (lines transcript) skipTo(t *testing.T, part string) {
	t.Helper()
	for line := ""; !strings.Contains(line, part); {
		line = lines.next(t, part)
	}
}

// listenTo listens until the test ends. It stalls if nobody reads its lines.
func listenTo(t *testing.T, port Port) transcript {
	lines, done := make(transcript, 100), make(chan error)
	ctx, stop := context.WithCancel(context.Background())
	say := func(texts ...string) {
		for _, text := range texts {
			select {
			case lines <- text:
			case <-ctx.Done():
			}
		}
	}
	go func() {
		err := Listen(ctx, port, func(events []music.Event) { say(describe(events)...) }, func(connected bool) {
			say(map[bool]string{true: "connected", false: "unplugged"}[connected])
		})
		close(lines)
		done <- err
	}()
	t.Cleanup(func() {
		stop()
		must(t, <-done)
	})
	return lines
}

func openOutput(t *testing.T, port Port) *Output {
	out, err := OpenOutput(port)
	must(t, err)
	t.Cleanup(func() { must(t, out.Close()) })
	return out
}

func find(t *testing.T, list func() ([]Port, error), wish string) Port {
	ports, err := list()
	must(t, err)
	port, err := Choose(ports, wish)
	must(t, err)
	return port
}

func strike(pitch uint8) music.Event {
	return music.Event{Kind: music.NoteOn, Number: pitch, Value: 80}
}

// startLive runs tutti live, and returns the lines of both its outputs.
func startLive(t *testing.T, args ...string) transcript {
	cmd := exec.Command("tutti", append([]string{"live", "--plugins", "chord", "--format", "jsonl"}, args...)...)
	output, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	lines := make(transcript, 10_000)
	var reading sync.WaitGroup
	reading.Go(func() {
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			lines <- scanner.Text()
		}
		close(lines)
	})
	t.Cleanup(func() {
		if runtime.GOOS == "windows" { // which cannot send Ctrl-C to one process
			must(t, cmd.Process.Kill())
			_ = cmd.Wait()
			return
		}
		must(t, cmd.Process.Signal(os.Interrupt))
		reading.Wait()
		must(t, cmd.Wait())
	})
	return lines
}
