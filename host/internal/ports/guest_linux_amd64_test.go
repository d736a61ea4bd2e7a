package ports

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// The guest's keyboard is a virtual sound card: bytes written to its raw
// device come out of its sequencer port, and the reverse.
const (
	rawDevice  = "/dev/snd/midiC0D0"
	cardDriver = "/sys/bus/platform/drivers/snd_virmidi/"
)

func testInGuest(t *testing.T) {
	t.Run("no keyboard", func(t *testing.T) {
		if output, err := exec.Command("tutti", "live").CombinedOutput(); err == nil ||
			!strings.Contains(string(output), ErrNone.Error()) {
			t.Errorf("error %v: %s", err, output)
		}
	})
	run(t, "insmod", "/modules/snd-virmidi.ko", "midi_devs=1")
	t.Run("list", func(t *testing.T) {
		output := run(t, "tutti", "ports")
		if strings.Count(output, "Midi Through Port-0") != 2 || strings.Count(output, "VirMIDI 0-0") != 2 {
			t.Error(output)
		}
	})
	t.Run("aplaymidi", testAplaymidi)
	t.Run("virtual", testVirtual)
	t.Run("thru", testThru)
	t.Run("unplug", testUnplug)
	t.Run("new client number", testNewClientNumber)
	t.Run("overflow", testOverflow)
	t.Run("output", testOutput)
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	return string(output)
}

func testAplaymidi(t *testing.T) {
	live := startLive(t, "--port", "through")
	live.skipTo(t, "listening to Midi Through")
	// Each chord stays down until it is named, however slow the machine.
	aplaymidi(t, "14:0", strike(48), strike(64), strike(67))
	live.skipTo(t, `"label":"C:maj"`)
	aplaymidi(t, "14:0", music.Event{Kind: music.Control, Number: 123}, strike(50), strike(65), strike(69))
	live.skipTo(t, `"label":"D:min"`)
}

func aplaymidi(t *testing.T, address string, events ...music.Event) {
	var file bytes.Buffer
	must(t, midifile.Write(&file, events, nil))
	must(t, os.WriteFile("/tmp/chord.mid", file.Bytes(), 0o666))
	run(t, "aplaymidi", "-d", "0", "-p", address, "/tmp/chord.mid")
}

func testVirtual(t *testing.T) {
	t.Run("command", func(t *testing.T) {
		live := startLive(t, "--virtual")
		live.skipTo(t, "listening to tutti")
		if output := run(t, "aplaymidi", "-l"); !regexp.MustCompile(`(?m)tutti +tutti$`).MatchString(output) {
			t.Error(output)
		}
		must(t, openOutput(t, find(t, Outputs, "tutti")).Send([]music.Event{strike(48), strike(64), strike(67)}))
		live.skipTo(t, `"label":"C:maj"`)
	})
	port, err := Virtual()
	must(t, err)
	heard := listenTo(t, port)
	heard.expect(t, "connected")
	for range 2 { // a program that leaves has its keys released, and the port stays
		aplaymidi(t, find(t, Outputs, "tutti").Address, strike(48))
		heard.expect(t, "on 48 80", "off 48")
	}
}

func testThru(t *testing.T) {
	if output, err := exec.Command("tutti", "live", "--port", "through", "--thru",
		"through").CombinedOutput(); err == nil || !strings.Contains(string(output), "feed the notes back") {
		t.Errorf("error %v: %s", err, output)
	}
	heard := listenTo(t, find(t, Inputs, "through"))
	heard.expect(t, "connected")
	t.Run("session", func(t *testing.T) {
		startLive(t, "--thru", "through").skipTo(t, "VirMIDI")
		play(t, "\x90\x30\x50")
		heard.expect(t, "on 48 80")
	})
	heard.expect(t, "off 48")
}

func play(t *testing.T, data string) { must(t, os.WriteFile(rawDevice, []byte(data), 0)) }

func plug(t *testing.T, action string) {
	must(t, os.WriteFile(cardDriver+action, []byte("snd_virmidi.0"), 0))
}

func testUnplug(t *testing.T) {
	live, heard := startLive(t), listenTo(t, find(t, Inputs, ""))
	live.skipTo(t, "VirMIDI")
	heard.expect(t, "connected")

	play(t, "\xf0"+strings.Repeat("\x01", 3000)+"\xf7\xf8\xb0\x40\x7f\x90\x30\x50\x40\x50\xfe\x43\x50")
	heard.expect(t, "clock", "control 64 127", "on 48 80", "on 64 80", "on 67 80")
	live.skipTo(t, `"label":"C:maj"`)

	plug(t, "unbind")
	heard.expect(t, "off 48", "off 64", "off 67", "control 64 0", "unplugged")
	live.skipTo(t, "unplugged")

	plug(t, "bind")
	heard.expect(t, "connected")
	live.skipTo(t, "VirMIDI")
	play(t, "\x90\x36\x50\x3a\x50\x3d\x50")
	live.skipTo(t, `"label":"F#:maj"`)
}

// An output of ours is a port that others can listen to, as a program's is.
func testNewClientNumber(t *testing.T) {
	through := find(t, Outputs, "through")
	source := openOutput(t, through)
	before := find(t, Inputs, "tutti:out")
	heard := listenTo(t, before)
	heard.expect(t, "connected")
	must(t, source.Close())
	heard.expect(t, "unplugged")

	for range 2 { // these take the client numbers that have come free
		listenTo(t, find(t, Inputs, "through")).expect(t, "connected")
	}
	source = openOutput(t, through)
	if after := find(t, Inputs, "tutti:out"); after.Address == before.Address {
		t.Fatalf("the address is still %s", after.Address)
	}
	heard.expect(t, "connected")
	must(t, source.Send(everyKind))
	heard.expect(t, describe(everyKind)...)
}

func testOverflow(t *testing.T) {
	heard, through := listenTo(t, find(t, Inputs, "through")), find(t, Outputs, "through")
	heard.expect(t, "connected")
	out := openOutput(t, through)
	must(t, out.Send([]music.Event{strike(60)}))
	heard.expect(t, "on 60 80")
	// Nobody takes what is heard meanwhile, so the kernel's queue fills.
	_ = out.Send(slices.Repeat([]music.Event{{Kind: music.Clock}}, 5000))
	heard.skipTo(t, "off 60")
	must(t, openOutput(t, through).Send([]music.Event{strike(62)}))
	heard.skipTo(t, "on 62 80")
}

func testOutput(t *testing.T) {
	out := openOutput(t, find(t, Outputs, "virmidi"))
	plug(t, "unbind")
	if out.Send(everyKind) == nil {
		t.Error("sent to an unplugged port")
	}
	plug(t, "bind")
	raw, err := os.OpenFile(rawDevice, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer raw.Close()
	// The card keeps nothing until it has been read once.
	conn, err := raw.SyscallConn()
	must(t, err)
	must(t, conn.Control(func(fd uintptr) { _, _ = syscall.Read(int(fd), make([]byte, 1)) }))
	must(t, raw.SetReadDeadline(time.Now().Add(patience)))
	for deadline := time.Now().Add(patience); out.Send([]music.Event{{Kind: music.NoteOn, Number: 60, Value: 80,
		Channel: 2}}) != nil; {
		time.Sleep(pollTime)
		if time.Now().After(deadline) {
			t.Fatal("the output did not come back")
		}
	}
	must(t, out.Send([]music.Event{{Kind: music.Bend, Number: 1, Value: 2}, {Kind: music.Program, Number: 5}}))
	must(t, out.Close())
	want := []byte("\x92\x3c\x50\xe0\x01\x02\xc0\x05\xe0\x00\x40\x82\x3c\x00") // Close centres the bend
	got := make([]byte, len(want))
	if _, err := io.ReadFull(raw, got); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the card got % x, want % x; error %v", got, want, err)
	}
}
