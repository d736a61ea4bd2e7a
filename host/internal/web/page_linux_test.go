package web

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tutti-midi/tutti/examples"
	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
)

const headline = `text(".live .giant")`

// awkward is a file's name with markup and an escape code, and shown is how it must look.
const (
	awkward = "=<img src=x onerror=\"document.title='hacked'\">\x1b[31m.mid"
	shown   = `=<img src=x onerror="document.title='hacked'">\x1b[31m.mid`
)

// TestPage drives the built command in one browser, since that is slow to start.
func TestPage(t *testing.T) {
	chrome := chromium(t, chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-audio-capture", saveTones(t, 220)),
		chromedp.Flag("autoplay-policy", "no-user-gesture-required"))
	plugins := fake.Install(t, "gallery")
	bundled := serve(t, tutti(t, "", "web"))
	stranger := serve(t, tutti(t, plugins, "web", "--plugins", "gallery"))
	t.Run("playing", func(t *testing.T) { testPlaying(open(chrome, t, bundled)) })
	t.Run("recording", func(t *testing.T) { testRecording(open(chrome, t, bundled)) })
	t.Run("every hint", func(t *testing.T) { testEveryHint(open(chrome, t, stranger)) })
	t.Run("options", func(t *testing.T) {
		p := open(chrome, t, stranger)
		set := `(one(".options %s").value = %q, one(".options %[1]s").dispatchEvent(new Event("change")))`
		const nut = `one(".fretboard").getAttribute("viewBox")`
		p.see(`text(".status")`, "ready")
		sixStrings := p.evaluate(nut)
		p.see(fmt.Sprintf(set, "select", "4"), true)
		p.see(nut+fmt.Sprintf(" !== %q", sixStrings), true)
		p.see(fmt.Sprintf(set, "label + label input", "bad"), true)
		p.see(`text(".live .notice").includes("that will not do")`, true)
		p.see(fmt.Sprintf(set, "label + label select", "hello"), true)
		p.see(`text("[data-output$=motto] .answer")`, "sign: hello")
		p.press("Reset")
		p.see(`text("[data-output$=motto] .answer") + one(".options select").value`, "sign: hello4")
	})
	t.Run("killed plugin", func(t *testing.T) { testKilledPlugin(open(chrome, t, stranger), plugins) })
	t.Run("files", func(t *testing.T) { testFilesView(chrome, t, bundled, stranger, plugins) })
	t.Run("microphone", func(t *testing.T) {
		p := open(chrome, t, listenTo(t, serverOf(fake.Plugin, tuner)))
		p.choose("Microphone")
		p.see(`text("[data-plugin=fake] .status")`, "does not hear audio")
		p.see(`/^\d+$/.test(text("[data-plugin=tuner] .value"))`, true)
		p.see(`one(".keyboard .held").dataset.pitch`, "57")
	})
	t.Run("keyboard plugged in", func(t *testing.T) { testHostPort(chrome, t) })
	t.Run("token", func(t *testing.T) {
		cmd := tutti(t, plugins, "web", "--plugins", "gallery")
		cmd.Env = append(cmd.Env, "TUTTI_TOKEN=sesame")
		p := open(chrome, t, serve(t, cmd))
		p.hold("A")
		p.see(headline+`+location.search`, "#60")
		_ = cmd.Process.Signal(os.Interrupt)
		p.see(`text(".live > .notice").includes("connection to tutti is lost")`, true)
	})
}

func testPlaying(p tab) {
	p.see(`text(".welcome h2")`, "Play something")
	p.see(`all(".live article").filter((card) => card.getBoundingClientRect().bottom > innerHeight).length`, 0)
	p.hold("ADG")
	p.see(headline, "C")
	p.see(`all(".keyboard .held").map((key) => key.dataset.pitch)`, "60,64,67")
	p.see(`[notesPlayed, painted(".roll canvas"), all(".welcome").length]`, "3,1,0")
	p.release("ADG")
	p.do(chromedp.Click(chromedp.CSS(`.keyboard [data-pitch="49"]`)))
	p.see(`[notesPlayed, all(".keyboard .held").length]`, "4,0")
	p.press("Reset")
	p.see(headline, "–")

	p.choose("MIDI in this browser")
	p.see(`named("Sound").ariaPressed`, false)
	p.see(`piano.onmidimessage({ data: Uint8Array.of(0x90, 57, 80, 60, 80, 64, 80) })`, "undefined")
	p.see(headline, "Am")

	p.press("Play a tune")
	p.see(`notesPlayed > 6 && Boolean(named("Stop"))`, true)
	p.press("Stop")
	p.see(`all(".keyboard .held").length`, 0)
}

func testHostPort(chrome context.Context, t *testing.T) {
	var plugged atomic.Bool
	s := serverOf(fake.Gallery)
	s.Inputs = func() ([]ports.Port, error) {
		if !plugged.Load() {
			return nil, nil
		}
		return []ports.Port{{Name: awkward}}, nil
	}
	s.listen = func(ctx context.Context, _ ports.Port, play func([]music.Event), _ func(bool)) error {
		play([]music.Event{{Kind: music.NoteOn, Number: 21, Value: 80}})
		<-ctx.Done()
		return nil
	}
	p := open(chrome, t, listenTo(t, s))
	p.see(`one("select").value`, "On-screen keys")
	plugged.Store(true)
	p.see(`one("select").value + one(".keyboard .held").dataset.pitch + `+headline, shown+"21#21")
}

// saveTones writes three seconds of sines to a WAV file, and returns its path.
func saveTones(t testing.TB, frequencies ...float64) string {
	samples := make([]float32, 3*music.SampleRate)
	for i := range samples {
		for _, hertz := range frequencies {
			samples[i] += float32(0.1 * math.Sin(2*math.Pi*hertz*float64(i)/music.SampleRate))
		}
	}
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, samples); err != nil {
		t.Fatal(err)
	}
	return save(t, t.TempDir(), "take.wav", wav.Bytes())
}

func testRecording(p tab) {
	p.drop(saveTones(p, 110, 220, 261.63, 329.63, 440))
	p.see(`text(".piece h2").split("|")[0] + " " + (painted(".lane canvas") > 1)`, "take.wav true")
	p.press("Play")
	p.see(`one(".transport input").valueAsNumber > 0.2`, true)
}

func testEveryHint(p tab) {
	const markup = fake.Markup + `\x1b]0;hacked\x07\x1b[31m`
	p.hold("A")
	p.see(headline, "#60")
	p.hold("W") // 61
	p.see(headline, "#61")
	for expression, want := range map[string]any{
		`all("banner .octave .held").map((key) => key.dataset.pitch)`:                     1,
		`["finger", "open", "muted"].map((mark) => all("grip ." + mark).length)`:          "3,2,1",
		`all(".keyboard [data-percent]").map((k) => k.dataset.pitch + k.dataset.percent)`: "4810%,6070%,7220%",
		`text("guess .name")`:   "C4|C5|C3",
		`text("weight .value")`: "1 g",
		`all(".pulse i").length + "/" + all(".pulse .lit").length`:            "3/1",
		`text(".key-to-colours span")`:                                        "Weight|Guess",
		`text("season .legend li")`:                                           "summer10%|autumn70%|winter20%",
		`painted("season canvas") + painted("height canvas")`:                 2,
		`text("city .chosen")`:                                                "Lagos 70%",
		`one("city .chosen").cx.baseVal.value.toFixed(1)`:                     3.4,
		`text("weather .answer") + text("weather dd")`:                        "storm−0.83|0",
		`text("weather text")`:                                                "hot|wild|cold|<i>mild</i>",
		`["cx", "cy"].map((at) => one("weather .target").getAttribute(at))`:   "150,150",
		`text("spot dd") + " " + text("dot dd")`:                              "1|2 2|1",
		`all("spot .trail path").length`:                                      1,
		`all("colour .name")[0].textContent`:                                  fake.Markup,
		`text("level .value")`:                                                "61 <dB>",
		`text("motto .answer")`:                                               markup,
		`text("shy .abstention")`:                                             "too <em>shy</em>",
		`text("novel .value") + text("footnote .value")`:                      2,
		`all("total .value").length`:                                          0,
		`text(".reasons li")`:                                                 "+long days|−" + markup,
		`text(".remarks").startsWith("only a guess <br>")`:                    true,
		`document.title + document.querySelectorAll("img, em, u, br").length`: "tutti0",
	} {
		for _, output := range must(fake.Gallery.Open(nil)).Outputs {
			expression = strings.ReplaceAll(expression, `("`+output.ID+" ", `("[data-output$=`+output.ID+"] ")
		}
		p.see(expression, want)
	}
	p.do(chromedp.Click(chromedp.CSS("[data-output$=spot] .plane")))
	p.see(`text("[data-output$=motto] .answer").replace("sign:", "").split(",").map(Math.round)`, "6,6")
	p.press("More")
	p.see(`text(".value")`, 42)
}

func testKilledPlugin(p tab, plugins string) {
	p.hold("A")
	p.see(headline, "#60")
	p.see(`new MutationObserver(() => (window.failed ||= one(".status").dataset.health === "failed"))
		.observe(one(".status"), { attributes: true })`, "undefined")
	for _, pid := range fake.Running(plugins) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	p.see(`window.failed`, true)
	p.hold("S")
	p.see(headline+` + one(".status").dataset.health`, "#62well")
	p.see(`text("[data-output$=novel] .value")`, 2) // it was told of the first note again
}

func save(t testing.TB, folder, name string, data []byte) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// collection returns a folder of tunes, the last of which is the minuet under an awkward name.
func collection(t testing.TB, files int) string {
	folder, ode := t.TempDir(), must(fs.ReadFile(examples.Tunes(), "ode-to-joy.mid"))
	for i := range files - 1 {
		save(t, folder, fmt.Sprintf("%04d.mid", i), ode)
	}
	save(t, folder, awkward, minuet())
	return folder
}
