//go:build unix

package supervisor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == echoName {
		serveEcho()
		return
	}
	fake.ServeIfPlugin()
	os.Exit(m.Run())
}

// impatient is for plugins that are known to hang.
var impatient = Config{Start: DefaultConfig.Start, Live: time.Second, File: time.Second}

// launch starts a well-behaved plugin called good, and one called bad with these options.
func launch(t testing.TB, options sdk.Options) *engine.Engine {
	t.Helper()
	folder, config := fake.Install(t, "good", "bad"), DefaultConfig
	if options["fault"] == "hang" {
		config = impatient
	}
	prefix := filepath.Join(folder, "tutti-")
	good, goodErr := DefaultConfig.Launch(t.Context(), Instance{Name: "good", Path: prefix + "good"})
	bad, badErr := config.Launch(t.Context(), Instance{Name: "bad", Path: prefix + "bad", Options: options})
	if err := errors.Join(goodErr, badErr); err != nil {
		t.Fatal(err)
	}
	e := engine.New(good, bad)
	t.Cleanup(e.Close)
	return e
}

func tune(pitches ...music.Pitch) engine.Piece {
	var notes []music.Note
	for i, pitch := range pitches {
		notes = append(notes, music.Note{Start: float64(i), End: float64(i + 1), Pitch: pitch, Velocity: 80})
	}
	return engine.MIDI(music.Events(notes, nil), nil)
}

// count returns what a plugin counted, or -1.
func count(predictions []engine.Prediction, plugin string) int {
	if p := engine.Find(predictions, plugin, "count"); p != nil {
		return int(p.Value)
	}
	return -1
}

func TestAFaultIsNamedAndHarmsNothingElse(t *testing.T) {
	for fault, want := range map[string]string{
		"crash":         "plugin bad: it crashed (exit status 2): panic: out of tune",
		"hang":          "plugin bad: it did not answer within 1s",
		"panic":         "plugin bad: panic: wrong note (",
		"error":         "plugin bad: too low",
		"probabilities": "plugin bad: output parity: the probabilities sum to 1.8, not 1",
		"undeclared":    `plugin bad: it answered for the output "surprise", which it does not declare`,
		"flood":         "plugin bad: it sent a flood",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			e := launch(t, sdk.Options{"fault": fault})
			report, err := e.Classify(t.Context(), tune(60, fake.Trigger, 62), engine.Options{})
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			if count(report.Summary, "good") != 3 || count(report.Summary, "bad") != -1 {
				t.Errorf("summary: %v", report.Summary)
			}
			report, err = e.Classify(t.Context(), tune(60), engine.Options{})
			if err != nil || count(report.Summary, "bad") != 1 {
				t.Errorf("the next piece gave %v, %v", report.Summary, err)
			}
		})
	}
}

func TestAFileStartsOverOrWaits(t *testing.T) {
	for _, fault := range []string{"crash", "hang", "lag", "chatter"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			e := launch(t, sdk.Options{"fault": fault, "once": filepath.Join(t.TempDir(), "once")})
			report, err := e.Classify(t.Context(), tune(60, fake.Trigger, 62), engine.Options{Timeline: true})
			if err != nil || count(report.Summary, "bad") != 3 || len(report.Timeline) != 6 {
				t.Errorf("got %v, %v", report, err)
			}
		})
	}
}

func TestDyingDuringARestartCostsThePieceNothing(t *testing.T) {
	folder := fake.Install(t, "fake")
	// Its second to fifth starts fail.
	script := `cd "$(dirname "$0")"; echo >>starts
case $(($(wc -l <starts))) in [2-5]) kill -9 $$;; esac; exec ./tutti-fake`
	path := filepath.Join(folder, "frail")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	options := sdk.Options{"fault": "crash", "once": filepath.Join(folder, "once")}
	frail := Instance{Name: "frail", Path: path, Interpreter: "sh", Options: options}
	plugin, err := DefaultConfig.Launch(t.Context(), frail)
	if err != nil {
		t.Fatal(err)
	}
	defer plugin.Runner.Close()
	if report, err := engine.New(plugin).Classify(t.Context(), tune(60, fake.Trigger), engine.Options{}); err != nil ||
		count(report.Summary, "frail") != 2 {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestCancellingCutsARestartShort(t *testing.T) {
	folder := fake.Install(t, "fake")
	// Its second start says so, and never ends.
	script := `cd "$(dirname "$0")"; if [ -e once ]; then echo stuck >&2; sleep 600; fi; exec ./tutti-fake`
	path := filepath.Join(folder, "slow")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config := DefaultConfig
	config.Log = func(_, line string) {
		if line == "stuck" {
			cancel()
		}
	}
	options := sdk.Options{"fault": "crash", "once": filepath.Join(folder, "once")}
	plugin, err := config.Launch(t.Context(), Instance{Name: "slow", Path: path, Interpreter: "sh", Options: options})
	if err != nil {
		t.Fatal(err)
	}
	defer plugin.Runner.Close()
	_, err = engine.New(plugin).Classify(ctx, tune(60, fake.Trigger), engine.Options{})
	if !errors.Is(err, context.Canceled) || plugin.Runner.(*supervised).hangs > 0 {
		t.Errorf("it waited until the plugin was taken for dead: %v", err)
	}
}

func TestAPieceThatCrashesAPluginSparesItsNeighbours(t *testing.T) {
	e := launch(t, sdk.Options{"fault": "crash"})
	var pieces sync.WaitGroup
	for i := range 24 {
		pieces.Go(func() {
			pitch := music.Pitch(fake.Trigger + i%6)
			if _, err := e.Classify(t.Context(), tune(60, pitch),
				engine.Options{}); (err != nil) != (pitch == fake.Trigger) {
				t.Errorf("pitch %d: %v", pitch, err)
			}
		})
	}
	pieces.Wait()
}

func TestLiveLosesNoNote(t *testing.T) {
	for _, fault := range []string{"crash", "hang", "lag", "chatter", "panic", "probabilities"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			e := launch(t, sdk.Options{"fault": fault, "once": filepath.Join(t.TempDir(), "once")})
			answers, failures, recoveries := map[string][]int{}, 0, 0
			heard := make(chan struct{}, 1000)
			live, err := e.Live(t.Context(), engine.LiveOptions{Medium: "midi", OnUpdate: func(u engine.Update) {
				for _, p := range u.Timeline {
					answers[p.Plugin] = append(answers[p.Plugin], int(p.Value))
					if p.Plugin == "good" {
						heard <- struct{}{}
					}
				}
				if u.Err != nil && strings.HasPrefix(u.Err.Error(), "plugin bad: ") {
					failures++
				}
				if u.Recovered {
					recoveries++
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			const notes = 100
			for pitch := range uint8(notes) {
				live.Play(music.Event{Kind: music.NoteOn, Number: pitch, Value: 80})
				<-heard // the good plugin answers each key, whatever the bad one does
			}
			live.End()
			for plugin, counts := range answers {
				if len(counts) != notes || counts[notes-1] != notes {
					t.Errorf("%s counted %v", plugin, counts)
				}
			}
			harmless := fault == "lag" || fault == "chatter"
			if len(answers) != 2 || (failures == 0) != harmless || (recoveries == 0) != harmless {
				t.Errorf("%d plugins answered, with %d failures and %d recoveries", len(answers), failures, recoveries)
			}
		})
	}
}

func TestLaunchSaysWhatIsWrong(t *testing.T) {
	for _, c := range [][2]string{
		{"echo loading weights; sleep 60", `it printed "loading weights" in place of the handshake`},
		{"echo '1|7|unix|/none|grpc'; sleep 60", "it speaks protocol version 7 and this tutti speaks 1"},
		{"echo '1|1|unix|/none|netrpc'; sleep 60", `unsupported plugin protocol "netrpc"`},
		{"echo 'ImportError: no module' >&2; exit 3", "it crashed (exit status 3): ImportError: no module"},
		{"trap '' TERM; sleep 60 & sleep 60", "it did not answer within 2s: it had to start, and is not using"},
		{"echo \"1|1|unix|$PLUGIN_UNIX_SOCKET_DIR/x|grpc\"; sleep 60", "its connection broke"},
	} {
		script, want := c[0], c[1]
		path := filepath.Join(t.TempDir(), "tutti-odd")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Run("", func(t *testing.T) {
			t.Parallel()
			config := Config{Start: DefaultConfig.Start}
			if strings.Contains(want, "within 2s") {
				config.Start = 2 * time.Second
			}
			_, err := config.Launch(t.Context(), Instance{Name: "odd", Path: path})
			if err == nil || !strings.HasPrefix(err.Error(), "plugin odd: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func processOf(p *engine.Plugin) *process { return p.Runner.(*supervised).conn.process }

func TestCloseEndsAFrozenPlugin(t *testing.T) {
	e := launch(t, nil)
	frozen := processOf(e.Plugins[0])
	if err := frozen.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	e.Close()
	if err := syscall.Kill(frozen.cmd.Process.Pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the process is still there: %v", err)
	}
}

// Systems other than Linux depend on this alone when the host is killed.
func TestAPluginLeavesWhenItsInputCloses(t *testing.T) {
	p := processOf(launch(t, nil).Plugins[0])
	if _, err := os.Stat(p.socketDir); err == nil {
		t.Error("the socket's folder is left behind")
	}
	_ = p.lifeline.Close()
	if !p.exitsWithin(time.Minute) {
		t.Error("the plugin stayed")
	}
}

func TestPluginsSeeNoSecrets(t *testing.T) {
	t.Setenv("API_TOKEN", "secret")
	t.Setenv("LANG", "C")
	for name, want := range map[string]string{"API_TOKEN": `API_TOKEN=""`, "LANG": `LANG="C"`} {
		report, err := launch(t, sdk.Options{"env": name}).Classify(t.Context(), tune(60), engine.Options{})
		if err != nil || len(report.Warnings) != 1 || !strings.HasSuffix(report.Warnings[0], want) {
			t.Errorf("got %q, %v", report.Warnings, err)
		}
	}
}

func TestDiscovery(t *testing.T) {
	first, second, here := fake.Install(t, "b"), fake.Install(t, "a", "b", "b.bak"), fake.Install(t, "stray")
	if err := os.WriteFile(filepath.Join(first, "tutti-notes"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(here)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("TUTTI_PLUGIN_PATH", first+"::.:"+second)
	found := Discover(Folders())
	if len(found) != 2 || found[0].Name != "a" || found[1].Path != filepath.Join(first, "tutti-b") {
		t.Errorf("found %v", found)
	}
}
