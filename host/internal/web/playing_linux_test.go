package web

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/midifile"
)

const (
	notice = `text(".live > .notice")`
	tuning = `text(".live .fretboard text")`
	staff  = `one(".staff").getAttribute("aria-label")`
	target = `one("[data-plugin=emotion] .options select").value`

	reset        = `named("Reset").click()`
	removeTarget = `named("Remove target").click()`
)

// TestPlaying drives the live view of the built command, with the bundled plugins.
func TestPlaying(t *testing.T) {
	chrome, bundled := chromium(t), serve(t, tutti(t, "", "web"))
	for name, test := range map[string]func(tab){
		"chord card": testChordCard, "engraving": testEngraving, "history": testHistory, "options": testTuningAndTarget,
		"take": testTake, "mute and space": testMuteAndSpace, "no Web MIDI": testNoWebMIDI, "sizes": testSizes,
		"change, then reset": testChangeAtReset(removeTarget, reset), "focus at a reset": testFocusAtReset,
		"reset, then change": testChangeAtReset(reset, removeTarget), "refusal at a reset": testRefusalAtReset,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(chrome, t, bundled)
			p.see(`text("[data-plugin=chord] .status")`, "ready")
			test(p)
		})
	}
	t.Run("a port in place of Web MIDI", func(t *testing.T) {
		s := serverOf(fake.Plugin)
		s.Inputs = func() ([]ports.Port, error) { return nil, nil }
		p := open(chrome, t, listenTo(t, s))
		p.evaluate(`navigator.requestMIDIAccess = undefined`)
		p.choose("MIDI in this browser")
		p.see(notice+`.includes("plug the keyboard into the computer that runs tutti")`, true)
	})
	t.Run("trouble", func(t *testing.T) {
		first := tutti(t, "", "web", "--plugins", "chord")
		address := serve(t, first)
		testTrouble(open(chrome, t, address), first, must(url.Parse(address)).Host)
	})
}

// plugIn turns to the browser's MIDI device.
func (p tab) plugIn() {
	p.Helper()
	p.choose("MIDI in this browser")
	p.see(`Boolean(piano.onmidimessage) && text("[data-plugin=chord] .status")`, "ready")
}

// midi strikes some keys on that device, or releases them if the velocity is 0.
func (p tab) midi(velocity int, pitches string) {
	p.Helper()
	p.see(fmt.Sprintf(`piano.onmidimessage({ data: Uint8Array.from([%s].flatMap((key) => [0x90, key, %d])) })`,
		pitches, velocity), "undefined")
}

// click uses the button of that name with the mouse.
func (p tab) click(name string) {
	p.Helper()
	p.see(fmt.Sprintf(`(one("#clicked")?.removeAttribute("id"), named(%q).id = "clicked")`, name), "clicked")
	p.do(chromedp.Click(chromedp.CSS("#clicked")))
}

// setOption chooses from the menu of a plugin's first option.
func (p tab) setOption(plugin, value string) {
	p.Helper()
	p.see(fmt.Sprintf(`((menu) => (menu.value = %q, menu.dispatchEvent(new Event("change"))))
		(one("[data-plugin=%s] .options select"))`, value, plugin), true)
}

func testChordCard(p tab) {
	const faded = `all(".faded").map((panel) => panel.dataset.show)`
	p.plugIn()
	p.midi(80, "66")
	p.see(staff, "Staff: F♯4")
	p.midi(0, "66")
	p.press("Reset")
	p.see(staff, "Staff: empty")
	p.midi(80, "41, 56, 60, 63")
	p.see(headline+` + " " + `+staff, "Fm7 Staff: F2 A♭3 C4 E♭4")
	p.see(`text(".others li").split("|")[0].slice(0, 2)`, "Ab")
	p.see(`/^[b#]?[iv]+7$/.test(text("[data-output$=numeral] .answer"))`, true)
	p.see(`/^[A-G][b#]? \w/.test(text("[data-output$=scale] .answer"))`, true)
	p.see(faded, "")

	p.press("More")
	p.see(headline+` + all("[data-output$=quality]").length`, "Fm71")
	p.press("Back")
	p.see(`all("[data-output$=quality]").length`, 0)

	p.midi(0, "41, 56, 60, 63")
	p.see(faded, "headline,fretboard,text,text")
	p.press("More")
	p.see(`text("[data-output$=quality] .abstention")`, "no chord") // the plugin has now fallen silent
	p.see(headline+` + all(".finger").length + `+staff, "Fm74Staff: F2 A♭3 C4 E♭4")
	p.setOption("chord", "baritone")
	p.see(tuning+` + all(".finger").length`, "D|G|B|E0") // the old frets would be wrong

	for title, word := range map[string]string{"Surprise": "bit", "Typicality": "tunes", "Valence": "pleasant"} {
		p.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(`[aria-label="Explain %s"]`, title))))
		p.see(fmt.Sprintf(`text(".help").startsWith(%q) && text(".help").includes(%q)`, title, word), true)
		p.do(chromedp.KeyEvent(kb.Escape))
	}
}

// testEngraving checks places on the staff, where the treble's lines are at 0 to 40 and the bass's at 80 to 120.
func testEngraving(p tab) {
	p.evaluate(`import("tutti/draw/staff.js").then(({ grandStaff }) => (window.engrave = (pitches, names) => {
		const { element, draw } = grandStaff();
		draw(pitches, [], Object.fromEntries(names.split(" ").map((name, i) => [pitches[i] % 12, name])));
		const places = (kind) => {
			const all = [...element.querySelectorAll(kind)].map((mark) => mark.transform.baseVal[0].matrix);
			const columns = [...new Set(all.map(({ e }) => e))].sort((a, b) => (kind === ".head" ? a - b : b - a));
			return all.map(({ e, f }) => f + ">".repeat(columns.indexOf(e))).join(" ");
		};
		const ledgers = element.querySelector(".ledger").getAttribute("d").match(/\S+(?=h)/g) ?? [];
		return [places(".head"), places(".accidental"), [...new Set(ledgers)].join(" ")].join("; ");
	}))`)
	for notes, want := range map[string]string{ // heads; accidentals; ledger lines. Each > is a column further out.
		`[60, 64, 67], "C E G"`:          "50 40 30; ; 50",
		`[36, 59, 84], "C B C"`:          "140 75 -20; ; 130 140 -10 -20",
		`[65, 67, 69], "F G A"`:          "35 30> 25; ; ",
		`[63, 66, 69], "Eb Gb Bbb"`:      "40 30 20; 20 40> 30>>; ",
		`[66, 78], "F# F#"`:              "35 0; 0 35; ",
		`[64, 75], "E Eb"`:               "40 5; 5 40; ",
		`[59, 60], "Cb B#"`:              "75 50; 50 75>; 50",
		`[48, 53, 55, 71], "C F G B"`:    "105 90 85> 20; ; ",
		`[65, 66, 70], "F F# A#"`:        "35 35> 25; 25 35> 35>>; ",
		`[81, 83], "A B"`:                "-10 -15>; ; -10",
		`[43, 57, 64, 77], "G A E F"`:    "120 80 40 0; ; ",
		`[51, 63, 67, 70], "D# D# G A#"`: "100 45 30 25>; 25 100 45>; ",
	} {
		p.see("engrave("+notes+")", want)
	}
}

// testHistory gives a card its answers with their times, so that no clock is needed.
func testHistory(p tab) {
	p.evaluate(`Promise.all(["card", "timeline"].map((name) => import("tutti/draw/" + name + ".js")))
		.then(([{ Card }, { Timeline }]) => {
			const outputs = [{ id: "b", kind: "class", hint: { show: "headline" } }];
			const [card, timeline] = [new Card({ name: "a", outputs }), new Timeline()];
			for (const [time, label, ...pitches] of [[0, "C", 60], [2], [3, "C", 60], [5, "Asus4", 57], [5.1, "Am", 57],
				[7, "major third", 53, 57], [7.6, "F", 53, 57, 60], [9], [12, "G", 55], [14]])
				timeline.add({ plugin: "a", output: "b", time, label, pitches, abstain: label ? undefined : "none" });
			one("main").replaceChildren(card.element);
			card.draw(timeline.instant(20, [0, 20]));
		})`)
	p.see(`all(".earlier li").sort((a, b) => a.offsetLeft - b.offsetLeft).map((each) => each.textContent)`, "C,Am,F,G")
	p.see(`text(".faded .giant")`, "G")
}

func testTuningAndTarget(p tab) {
	p.hold("ADG")
	p.see(tuning+` + all(".finger").length`, "G|C|E|A1")
	p.setOption("chord", "baritone")
	p.see(tuning+` + all(".finger").length`, "D|G|B|E2")
	p.setOption("chord", "other…")
	p.do(chromedp.KeyEvent("A4 D4 F#4 B4\r"))
	p.see(tuning, "A|D|F♯|B")
	p.release("ADG")

	p.do(chromedp.Click(chromedp.CSS(".plane"))) // in the middle
	p.see(target+`.split(",").map((value) => Math.abs(value) < 0.05)`, "true,true")
	p.setOption("emotion", "tense")
	p.see(target, "tense")
	before := p.evaluate(`one(".target").cx.baseVal.value`)
	p.evaluate(`one(".plane").focus()`)
	for range 2 { // the focus outlasts the first change
		p.do(chromedp.KeyEvent(kb.ArrowLeft))
		p.see(`one(".target").cx.baseVal.value < `+before, true)
		before = p.evaluate(`one(".target").cx.baseVal.value`)
	}
	p.press("Play a tune")
	p.see(`text("[data-plugin=emotion] .remarks").startsWith("try ")`, true)
	p.press("Remove target")
	p.see(target+` + text("[data-plugin=emotion] :is(.remarks, .aim)")`, "not setTap to set a target")
}

// testChangeAtReset takes both steps in one task, so that the server cannot answer between them.
func testChangeAtReset(first, second string) func(tab) {
	return func(p tab) {
		p.plugIn()
		p.setOption("emotion", "tense")
		p.see(target, "tense")
		p.see("("+first+", "+second+")", "undefined")
		p.settle()
		p.see(target, "not set")
	}
}

func testRefusalAtReset(p tab) {
	p.setOption("chord", "baritone")
	p.see(tuning, "D|G|B|E")
	p.see(`((field) => (field.value = "junk", field.dispatchEvent(new Event("change")), `+reset+`))
		(one("[data-plugin=chord] .options input"))`, "undefined")
	p.see(notice+`.includes("junk")`, true)
	p.hold("ADG")
	p.see(tuning+` + all(".finger").length`, "D|G|B|E2") // in the usual tuning, C takes one finger
}

func testFocusAtReset(p tab) {
	p.plugIn()
	p.setOption("emotion", "tense")
	focus(p, "Remove target")
	p.see(reset, "undefined")
	p.settle()
	p.see(`document.activeElement === named("Remove target")`, true)
}

// settle waits until the emotion plugin has heard some notes, and so has answered all that the page asked before.
func (p tab) settle() {
	p.Helper()
	p.see(`one("[data-plugin=emotion] .status").dataset.health`, "well")
	for range 4 {
		p.midi(80, "60, 64, 67")
		p.midi(0, "60, 64, 67")
	}
	p.see(`/\d/.test(text("[data-plugin=emotion] .readings dd"))`, true)
}

func testTake(p tab) {
	downloads := p.TempDir()
	must(chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: downloads,
	}))
	p.see(`named("Save as MIDI").disabled`, true)
	p.plugIn()
	for pitches, name := range map[string]string{"48, 64, 67": "C", "43, 62, 71": "G"} {
		p.midi(90, pitches)
		p.see(headline, name)
		time.Sleep(time.Second) // long enough for a chart
		p.midi(0, pitches)
	}
	p.see(`all(".keyboard .held").length`, 0)
	p.press("Reset") // which must not lose it
	p.press("Save as MIDI")
	var saved []string
	eventually(p, "the take", func() bool {
		saved, _ = filepath.Glob(filepath.Join(downloads, "take-*.mid"))
		return len(saved) > 0
	})
	notes := must(midifile.Decode(must(os.ReadFile(saved[0])))).Notes
	if len(notes) != 6 || notes[0].Start != 0 || notes[5].Velocity != 90 {
		p.Errorf("the take holds %v", notes)
	}
	p.do(chromedp.EmulateViewport(1280, 600))
	p.press("Open as chart")
	p.see(fmt.Sprintf(inView, ".chart-chord"), true)
	p.see(`text(".piece h2").startsWith("take-") && /[CG]/.test(`+chartChords+`)`, true)
}

func testMuteAndSpace(p tab) {
	space := func(kind input.DispatchKeyEventType) {
		must(chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Code: "Space", Key: " ", WindowsVirtualKeyCode: ' ',
		}))
	}
	p.click("Sound")
	space("keyDown")
	space("keyUp")
	p.click("Play a tune")
	p.see(`all(".keyboard .held").length > 0 && [notesPlayed, named("Sound").ariaPressed]`, "0,false")

	p.click("Reset")
	p.see(headline+` + text("[data-plugin=chord] .status")`, "–ready")
	space("keyDown")
	p.hold("ADG")
	p.see(headline, "C")
	p.release("ADG")
	p.see(`all(".keyboard .held").length + "," + all(".faded").length`, "0,0") // the pedal holds the chord
	space("keyUp")
	p.see(`text(".faded .giant")`, "C")
}

func testNoWebMIDI(p tab) {
	p.setOption("chord", "baritone") // the notice must outlast its return in the next session
	p.see(tuning, "D|G|B|E")
	p.evaluate(`navigator.requestMIDIAccess = () =>
		Promise.reject(new DOMException("WebMIDI requires a site permission add-on to activate", "SecurityError"))`)
	p.choose("MIDI in this browser")
	p.see(`[/Plug the keyboard in, restart/, /add-on/].map((words) => words.test(`+notice+`))`, "true,false")
	p.evaluate(`navigator.requestMIDIAccess = undefined`)
	p.choose("MIDI in this browser")
	p.see(notice+`.includes("no Web MIDI")`, true)
	p.hold("ADG")
	p.see(headline, "C")
	p.see(`/no Web MIDI. Chrome and Edge have it/.test(`+notice+`) && one("select").value`, "On-screen keys")
}

func testSizes(p tab) {
	const firstScreen = `[".keyboard", ".welcome h2", ".giant"].map(one).every((element) => {
		const { x, y, width, height, bottom } = element.getBoundingClientRect();
		return height > 0 && bottom <= innerHeight &&
			element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
	})`
	atEachSize := func(check func()) {
		for _, size := range [][2]int64{{390, 664}, {667, 331}, {844, 340}, {768, 1024}, {1280, 720}} {
			p.do(chromedp.EmulateViewport(size[0], size[1], chromedp.EmulateTouch))
			p.see(`(scrollTo(0, 0), innerWidth)`, size[0])
			p.see(flaws+` + (document.documentElement.scrollWidth > innerWidth)`, false)
			check()
		}
	}
	atEachSize(func() { p.see(firstScreen, true) })
	p.setOption("emotion", "sad")
	p.press("Play a tune")
	p.see(`/\d/.test(text("[data-output$=typicality] .value"))`, true)
	p.press("Stop")
	p.hold("WTUO")
	atEachSize(func() {
		p.see(`all(".live .body").filter((body) => body.scrollHeight > body.clientHeight)
			.map((body) => innerWidth + body.innerText)`, "")
	})
}

func testTrouble(p tab, server *exec.Cmd, address string) {
	restart := func(token string, args ...string) {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
		p.see(notice+`.includes("connection to tutti is lost")`, true)
		server = tutti(p, "", append([]string{"web", "--plugins", "chord", "--listen", address}, args...)...)
		server.Env = append(server.Env, "TUTTI_TOKEN="+token)
		if printed := serve(p, server); !strings.Contains(printed, address) {
			p.Fatalf("it came back at %s", printed)
		}
	}
	const health = `one(".status").dataset.health`
	p.see(tuning+` + `+health, "G|C|E|Awell")
	func() {
		_ = server.Process.Signal(syscall.SIGSTOP)
		defer func() { _ = server.Process.Signal(syscall.SIGCONT) }()
		p.see(notice+`.startsWith("tutti is not answering") && `+health, "failed")
	}()
	p.see(notice+` + `+health, "well")

	p.drop(karaoke)
	p.see(`text(".chart-facts").includes("C major")`, true)
	p.press("Live")

	restart("", "--set", "chord.tuning=baritone", "--plugins", "rhythm")
	p.see(notice+`.includes("other options") && `+tuning+` + one(".options select").value`, "D|G|B|Ebaritone")
	p.hold("ADG")
	p.see(headline+` + all(".finger").length`, "C2")

	p.release("ADG")
	p.press("Files")
	p.see(working, "The plugins or their options have changed. 1 file remains.")
	p.press("Go on")
	p.see(chartStrings+` + one(".chart [name=tuning]").value`, "DGBEbaritone")
	p.press("All results")
	p.see(`text("thead .sort").includes("Tempo")`, true)
	if got := p.download("CSV", "tutti.csv"); !strings.Contains(string(got), "rhythm.tempo") {
		p.Errorf("downloaded %s", got)
	}
	p.press("Live")

	restart("sesame")
	p.see(notice+`.includes("new token") && `+health, "failed")
}
