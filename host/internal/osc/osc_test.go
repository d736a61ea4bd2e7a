package osc

import (
	"bufio"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// The first example of the OSC 1.0 specification.
func TestEncoding(t *testing.T) {
	m := message{address: "/oscillator/4/frequency"}
	m.floats(440)
	if string(m.encode()) != "/oscillator/4/frequency\x00,f\x00\x00\x43\xdc\x00\x00" {
		t.Errorf("%q", m.encode())
	}
}

func TestResolve(t *testing.T) {
	for target, want := range map[string]string{
		"127.0.0.1:9000": "127.0.0.1:9000", "9000": "127.0.0.1:9000", ":9000": "127.0.0.1:9000",
		"[::1]:9000": "[::1]:9000",
		"127.0.0.1":  "", "127.0.0.1:": "", "127.0.0.1:0": "", "127.0.0.1:70000": "", "::1": "", "127.0.0.1:osc": "",
	} {
		if address, err := Resolve(target); (err != nil) != (want == "") || err == nil && address.String() != want {
			t.Errorf("%s: %v, %v", target, address, err)
		}
	}
}

// oscdump starts liblo's, and returns a Sender to it once it listens, and its lines without their time tags.
func oscdump(t *testing.T) (*Sender, <-chan string) {
	free, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	address := free.LocalAddr().(*net.UDPAddr)
	free.Close()
	dump := exec.CommandContext(t.Context(), testenv.Program(t, "oscdump"), "-L", strconv.Itoa(address.Port))
	output, _ := dump.StdoutPipe()
	sender, err := Open(address)
	if err != nil || dump.Start() != nil {
		t.Fatal("cannot start: ", err)
	}
	t.Cleanup(func() { _, _ = dump.Wait(), sender.Close() })
	lines := make(chan string, 10_000)
	go func() {
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			_, line, _ := strings.Cut(scanner.Text(), " ")
			lines <- line
		}
	}()
	for i := 0; len(lines) == 0 && i < 3000; i++ {
		if err := sender.Send(&engine.Prediction{Plugin: "hello", Of: &sdk.Output{}}); err != nil {
			t.Fatal("sending to a closed port: ", err)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return sender, lines
}

func TestOscdumpReadsEveryKind(t *testing.T) {
	sender, lines := oscdump(t)
	class, text := sdk.Output{Kind: sdk.Class, Labels: []string{"low", "high"}}, sdk.Output{Kind: sdk.Text}
	for _, c := range []struct {
		of   sdk.Output
		p    sdk.Prediction
		want []string
	}{
		{sdk.Output{Kind: sdk.Number}, sdk.Prediction{Value: 0.25, Pitches: []int{60, 64}},
			[]string{" f 0.250000", "/pitches ii 60 64"}},
		{sdk.Output{Kind: sdk.Point}, sdk.Prediction{X: -1, Y: 2}, []string{" ff -1.000000 2.000000"}},
		{class, sdk.Prediction{Label: "high", Labels: class.Labels, Probabilities: []float32{0.25, 0.75}}, []string{
			` sf "high" 0.750000`, "/probabilities ff 0.250000 0.750000",
		}},
		{text, sdk.Prediction{Label: "x\x00 3", Display: "Am7/C", Frets: []int{-1, 3}}, []string{
			` s "x 3"`, `/display s "Am7/C"`, "/frets ii -1 3",
		}},
		{class, sdk.Prediction{Abstain: "silence"}, []string{`/abstain s "silence"`}},
	} {
		c.p.Output = "out"
		if err := sender.Send(&engine.Prediction{Plugin: "my #1", Of: &c.of, Prediction: c.p}); err != nil {
			t.Fatal(err)
		}
		for len(c.want) > 0 {
			select {
			case line := <-lines:
				if strings.HasPrefix(line, "/tutti/hello") {
					continue
				} else if want := "/tutti/my__1/out" + c.want[0]; line != want {
					t.Fatalf("got %s, want %s", line, want)
				}
				c.want = c.want[1:]
			case <-time.After(30 * time.Second):
				t.Fatal("oscdump did not print", c.want)
			}
		}
	}
}
