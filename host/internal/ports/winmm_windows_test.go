package ports

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// devices is the folder whose files are the devices of the stand-in, winmm/testdata/winmm.c.
type devices struct {
	t      *testing.T
	folder string
}

func standIn(t *testing.T, files ...string) devices {
	d := devices{t, t.TempDir()}
	t.Setenv("MIDI_DEVICES", d.folder)
	d.plug("stand-in.in")
	if list, _ := Inputs(); len(list) != 1 || list[0].Name != "stand-in" {
		testenv.Missing(t, "the stand-in for winmm.dll, which make test-windows builds")
	}
	d.unplug("stand-in.in")
	for _, file := range files {
		d.plug(file)
	}
	return d
}

func (d devices) plug(file string)   { d.play(file, "") }
func (d devices) unplug(file string) { must(d.t, os.Remove(filepath.Join(d.folder, file))) }

func (d devices) play(file, data string) {
	f, err := os.OpenFile(filepath.Join(d.folder, file), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	must(d.t, err)
	defer f.Close()
	_, err = f.WriteString(data)
	must(d.t, err)
}

func (d devices) sent(file string) string {
	data, err := os.ReadFile(filepath.Join(d.folder, file))
	must(d.t, err)
	return string(data)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollTime / 4) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// drumPart is the GS message that makes channel 4 play drums.
const drumPart = "\xf0\x41\x10\x42\x12\x40\x14\x15\x01\x16\xf7"

func TestWinMMHearsEveryKindOfMessage(t *testing.T) {
	d := standIn(t, "Flügel ピアノ.in", "MIDIIN2 (Flügel ピアノ).in")
	port := find(t, Inputs, "")
	heard := listenTo(t, port)
	heard.expect(t, "connected")
	// The dump needs each buffer more than once, and the message after it is cut short.
	dump := "\xf0" + strings.Repeat("\x01", 200_000) + "\xf7"
	d.play(port.Name+".in", dump+"\xf0\x7e"+drumPart+"\x93\x24\x5a\x83\x24\x00\xbf\x07\x64\xe0\x01\x02\xe0\x7f\x7f"+
		"\xc0\x05\xd0\x06\xfe\xf1\x00\xf2\x01\x02\xa0\x3c\x07\xf8\xfa\xfb\xfc")
	heard.expect(t, describe(everyKind)...)
}

func TestWinMMFollowsADeviceThatIsPluggedInAgain(t *testing.T) {
	for _, manner := range []string{"silent", "closing", "resetting", "stranding"} {
		t.Run(manner, func(t *testing.T) {
			file := manner + ".in"
			d := standIn(t, file)
			heard := listenTo(t, find(t, Inputs, ""))
			heard.expect(t, "connected")
			d.play(file, "\xb0\x40\x7f\x90\x3c\x50")
			heard.expect(t, "control 64 127", "on 60 80")
			d.unplug(file)
			heard.expect(t, "off 60", "control 64 0", "unplugged")

			d.plug("another.in") // which takes its number
			d.plug(file)
			heard.expect(t, "connected")
			d.play(file, "\x90\x3e\x50")
			heard.expect(t, "on 62 80")
		})
	}
}

func TestWinMMReportsADeviceThatItsDriverDrops(t *testing.T) {
	for _, file := range []string{"closing.in", "resetting.in"} {
		t.Run(file, func(t *testing.T) {
			d := standIn(t, file)
			port := find(t, Inputs, "")
			ins, err := system.Ins()
			must(t, err)
			port.driver = onlyInput{system, ins[0]} // it stays in the list, so polling finds nothing amiss
			heard := listenTo(t, port)
			heard.expect(t, "connected")
			d.unplug(file)
			heard.expect(t, "unplugged")
		})
	}
}

func TestWinMMNamesTheCauseOfABusyPort(t *testing.T) {
	standIn(t, "Piano.in")
	port := find(t, Inputs, "")
	listenTo(t, port).expect(t, "connected")
	err := Listen(t.Context(), port, func([]music.Event) {}, func(bool) {})
	if err == nil || !strings.Contains(err.Error(), `"Piano": another program has it open`) ||
		!strings.Contains(command.HintOf(err), "DAW") {
		t.Errorf("error %v", err)
	}
}

func TestWinMMSends(t *testing.T) {
	d := standIn(t, "Synth.out")
	out := openOutput(t, find(t, Outputs, "synth"))
	must(t, out.Send(everyKind))
	got, want := describe(NewDecoder().Decode([]byte(d.sent("Synth.out")))), describe(everyKind)
	if !slices.Equal(got, want) {
		t.Errorf("the device got %q, want %q", got, want)
	}
	d.unplug("Synth.out")
	if out.Send([]music.Event{strike(60)}) == nil {
		t.Error("sent to an unplugged port")
	}
	d.plug("Synth.out")
	eventually(t, "the output", func() bool { return out.Send([]music.Event{strike(62)}) == nil })
	must(t, out.Close())
	if got := d.sent("Synth.out"); !strings.HasSuffix(got, "\x90\x3e\x50\x80\x3e\x00") {
		t.Errorf("the device got % x", got)
	}
}

func TestWinMMLive(t *testing.T) {
	d := standIn(t, "Piano.in", "Synth.out")
	t.Setenv("PATH", testenv.Bin(t))
	t.Setenv("APPDATA", t.TempDir())
	live := startLive(t, "--thru", "synth")
	live.skipTo(t, "listening to Piano")
	d.play("Piano.in", "\x90\x30\x50\x90\x40\x50\x90\x43\x50")
	live.skipTo(t, `"label":"C:maj"`)
	eventually(t, "--thru", func() bool { return strings.Contains(d.sent("Synth.out"), "\x90\x43\x50") })
	d.unplug("Piano.in")
	live.skipTo(t, "unplugged")
}
