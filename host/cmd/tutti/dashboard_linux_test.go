package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// pane is an 80 by 24 terminal on a tmux server of its own.
type pane struct {
	*testing.T
	folder, plugins string
}

// openPane runs a shell command in a new folder, and then says how it left the terminal.
func openPane(t *testing.T, command string) pane {
	t.Parallel()
	testenv.Program(t, "tmux")
	p := pane{t, t.TempDir(), fake.Install(t, "fake", "gallery")}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", p.folder, "sh", "-c", fmt.Sprintf(
		`export PATH=%q:"$PATH" TUTTI_PLUGIN_PATH=%q HOME="$PWD" TUNES=%q
unset NO_COLOR XDG_CONFIG_HOME; modes=$(stty -g)
		%s; status=$?; [ "$modes" = "$(stty -g)" ] && echo "status $status, modes kept"; read line`,
		testenv.Bin(t), p.plugins, filepath.Join(testenv.Root(), "examples", "tunes"), command))
	t.Cleanup(func() { p.tmux("kill-server") })
	return p
}

func (p pane) tmux(args ...string) string {
	p.Helper()
	output, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S",
		filepath.Join(p.plugins, "socket")}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("tmux %v: %v: %s", args, err, output)
	}
	return string(output)
}

func (p pane) press(keys ...string) { p.tmux(append([]string{"send-keys"}, keys...)...) }

// see waits for a screen that matches every pattern, and presses some keys for as long as it does not.
func (p pane) see(patterns []string, keys ...string) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		screen := p.tmux("capture-pane", "-p")
		i := slices.IndexFunc(patterns, func(pattern string) bool {
			return !regexp.MustCompile(pattern).MatchString(screen)
		})
		if i < 0 {
			return
		} else if time.Now().After(deadline) {
			p.Fatalf("no %s in:\n%s", patterns[i], screen)
		} else if len(keys) > 0 {
			p.press(keys...)
		}
	}
}

func (p pane) shows(patterns ...string) {
	p.Helper()
	p.see(patterns)
}

func (p pane) isRestored(status int) {
	p.Helper()
	p.shows(fmt.Sprintf("status %d, modes kept", status))
	if state := p.tmux("display", "-p", "#{alternate_on} #{cursor_flag}"); state != "0 1\n" {
		p.Errorf("alternate screen and cursor: %s", state)
	}
}

// host returns the process that started the fake plugin.
func (p pane) host() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", fake.Running(filepath.Join(p.plugins, "tutti-fake"))[0]))
	pid, err := strconv.Atoi(string(regexp.MustCompile(`PPid:\s*(\d+)`).FindSubmatch(status)[1]))
	if err != nil {
		p.Fatal(err)
	}
	return pid
}

func TestDashboardNamesChordsAndOutlivesAPlugin(t *testing.T) {
	p := openPane(t, "tutti live --plugins chord,fake --record take.mid")
	p.shows("╭ chord", "REC take.mid")
	p.see([]string{"Chord C  C4 E4 G4", "0  0  0  3", `● \d+\.\d ms`}, "a", "d", "g")
	p.press("r") // or a quick next key would join that chord
	p.see([]string{"Chord Am ", "2  0  0  0"}, "6")

	p.press("r")
	p.shows("Notes –")
	p.press("s")
	p.shows("Notes 1")
	_ = syscall.Kill(fake.Running(filepath.Join(p.plugins, "tutti-fake"))[0], syscall.SIGKILL)
	p.shows("↻1")
	p.press("f")
	p.shows("Notes 2 ")

	p.press("?")
	p.shows("the chords of C major")
	p.press("q")
	p.isRestored(1)
	p.shows("tutti: error: plugin fake: ", "tutti: plugin fake is back")
	if take, err := midifile.ReadFile(filepath.Join(p.folder, "take.mid")); err != nil || len(take.Notes) < 8 ||
		len(take.Recording.Resets) != 2 {
		t.Errorf("the take is %+v: %v", take, err)
	}
}

func TestDashboardFitsEveryBundledPlugin(t *testing.T) {
	p := openPane(t, `TUTTI_PLUGIN_PATH= tutti live --replay "$TUNES/minuet.mid" --speed 0.2 --set emotion.target=sad`)
	bundled, _ := filepath.Glob(filepath.Join(testenv.Bin(t), "tutti-*"))
	patterns := []string{"minuet.mid", `tab \w+\n`, "◎", `Off target \d`}
	for _, path := range bundled {
		patterns = append(patterns, "╭ "+strings.TrimPrefix(filepath.Base(path), "tutti-")+" ")
	}
	p.shows(patterns...)
	p.press("Space")
	p.shows("paused")
	p.press("C-c")
	p.isRestored(0)
}

func TestDashboardShowsAStrangersPluginAsText(t *testing.T) {
	p := openPane(t, `cp "$TUNES/minuet.mid" "$(printf 'a\033]0;hacked\007.mid')"
NO_COLOR=yes tutti live --plugins gallery --replay a*.mid --speed 0.2`)
	p.shows(`a\\x1b]0;hacked\\a.mid`, `Banner #\d+`, "×  3  2  0  1  0", "▼", "█")
	p.press("Space", "Tab")
	p.tmux("resize-window", "-x", "180", "-y", "100")
	p.shows("Gallery <b>of</b> hints", `Colour \\x1b]0;hacked`, `<img src=x`, "◎", "⣿", `\+ long days`,
		`Weight .* g +[A-G]#?\d`, "autumn +[⠁-⣿]", "Footnote 42")
	if title := p.tmux("display", "-p", "#{pane_title}"); strings.Contains(title, "hacked") {
		t.Error("an escape code reached the terminal")
	}
	if screen := p.tmux("capture-pane", "-p", "-e"); regexp.MustCompile(`\x1b\[[\d;]*[34]8;`).MatchString(screen) {
		t.Errorf("colour under NO_COLOR:\n%q", screen)
	}
}

func TestDashboardRestoresTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			p := openPane(t, "tutti live --plugins fake")
			p.shows("Notes")
			_ = syscall.Kill(p.host(), signal)
			p.isRestored(0)
		})
	}
	t.Run("end of input", func(t *testing.T) {
		p := openPane(t, `printf '\220\074\120\100\120' | tutti live --plugins fake --stdin`)
		p.isRestored(0)
		p.shows("Notes 2 ")
	})
	t.Run("bad input", func(t *testing.T) {
		p := openPane(t, `tutti live --plugins fake --stdin < .`)
		p.isRestored(1)
		p.shows("is a directory")
	})
}

// openPTY returns the two ends of a new pseudo-terminal.
func openPTY(t testing.TB, width, height uint16) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { screen.Close() })
	fd := int(screen.Fd())
	number, _ := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	_ = unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)
	_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: width, Row: height})
	if terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return screen, terminal
}

// drawOn makes a terminal a command's output, and the one that it reads keys from.
func drawOn(host *exec.Cmd, terminal *os.File) {
	host.Stdout, host.Env = terminal, append(host.Env, "TERM=xterm-256color", "NO_COLOR=")
	host.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
}

// BenchmarkKeyToFrame times a chord's key, from its byte entering a terminal to the new chord's name
// leaving it, with all the bundled plugins. Only the plugin's answer holds the notes that it looks for.
func BenchmarkKeyToFrame(b *testing.B) {
	// The plugin hears quicker chords as passing notes over one harmony, and may not name them. The odd microseconds
	// keep the keys out of step with the frames.
	const gap = 250*time.Millisecond + 1337*time.Microsecond
	for _, size := range [][2]uint16{{80, 24}, {160, 48}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			screen, terminal := openPTY(b, size[0], size[1])
			host := tutti(b, "", "live")
			drawOn(host, terminal)
			host.Stdin = terminal
			if host.Start() != nil {
				b.Fatal("cannot start tutti")
			}
			defer func() { _, _ = host.Process.Kill(), host.Wait() }()
			frames := make(chan []byte, 1024)
			go func() {
				for buffer := make([]byte, 1<<16); ; {
					n, err := screen.Read(buffer)
					if err != nil {
						return
					}
					frames <- bytes.Clone(buffer[:n])
				}
			}()
			see := func(text string) {
				deadline := time.After(10 * time.Second)
				for seen := []byte(nil); !bytes.Contains(seen, []byte(text)); {
					select {
					case frame := <-frames:
						seen = append(seen, frame...)
					case <-deadline:
						b.Fatalf("no %q in %.3000q", text, seen)
					}
				}
			}
			see("help")
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				for time.Sleep(gap); len(frames) > 0; {
					<-frames
				}
				pressed := time.Now()
				_, _ = screen.WriteString([]string{"1", "6"}[i%2])
				see([]string{"C3 E3 G3", "A3 C4 E4"}[i%2])
				times = append(times, time.Since(pressed))
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
