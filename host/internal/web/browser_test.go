package web

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/tutti-midi/tutti/internal/testenv"
)

// tutti prepares a run of the built command, with more plugins in a folder.
func tutti(t testing.TB, plugins string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(testenv.Bin(t), "tutti"), args...)
	cmd.Env = append(os.Environ(), "TUTTI_PLUGIN_PATH="+plugins, "HOME="+t.TempDir(), "XDG_CONFIG_HOME=",
		"TUTTI_TOKEN=")
	return cmd
}

// serve runs tutti web until the test ends, and returns the address that it prints.
func serve(t testing.TB, cmd *exec.Cmd) string {
	if !slices.Contains(cmd.Args, "--listen") {
		cmd.Args = append(cmd.Args, "--listen", "127.0.0.1:0")
	}
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	if !lines.Scan() {
		t.Fatal("tutti web printed no address")
	}
	return lines.Text()
}

// chromium starts a browser that can look up no name.
func chromium(t testing.TB, flags ...chromedp.ExecAllocatorOption) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(patience), chromedp.WindowSize(1440, 1040),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, flags...)...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// helpers are in scope for every expression that a test evaluates.
const helpers = `
window.one = (selector) => document.querySelector(selector);
window.all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
window.text = (selector) => all(selector).map((element) => element.textContent.trim()).join("|");
window.painted = (selector) =>
  all(selector).filter((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean)).length;
window.named = (name) => all("button, a").find((element) => element.textContent === name);
window.piano = { onmidimessage: null };
navigator.requestMIDIAccess = async () => Object.assign(new EventTarget(), { inputs: new Map([["0", piano]]) });
window.notesPlayed = 0;
OscillatorNode.prototype.start = new Proxy(OscillatorNode.prototype.start,
  { apply: (...call) => (notesPlayed++, Reflect.apply(...call)) });
`

// visitor uses a page in any browser.
type visitor interface {
	testing.TB
	evaluate(expression string) string
	press(name string)
	hold(letters string)
	release(letters string)
	pick(paths ...string)
}

// tab is a page under test. It fails the test on a script's error, a broken policy, or a request to anywhere else.
type tab struct {
	testing.TB
	ctx context.Context
}

func open(browser context.Context, t testing.TB, address string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	home, _, _ := strings.Cut(address, "?")
	var watching sync.WaitGroup
	console, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watching.Go(func() {
		for message, err := range console {
			text := message.String()
			if err == nil && (message.IsException() || strings.Contains(text, "Content Security Policy")) {
				t.Errorf("the console says: %s", text)
			}
		}
	})
	watching.Go(func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(strings.TrimPrefix(event.Request.URL, "blob:"), home) &&
				!strings.HasPrefix(event.Request.URL, "data:") {
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	must(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: helpers}))
	if origin, served := strings.CutSuffix(home, "/"); served { // an earlier test may have left results
		must(chromedp.Call(ctx, storage.ClearDataForOrigin,
			storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "indexeddb"}))
	}
	p := tab{t, ctx}
	p.do(chromedp.Navigate(address))
	p.see(`all("main").length`, 1)
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) evaluate(expression string) string {
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		return err.Error()
	}
	return value
}

// see waits until an expression has a value.
func (p tab) see(expression string, want any) {
	p.Helper()
	see(p, expression, want)
}

func see(p visitor, expression string, want any) {
	p.Helper()
	var got string
	defer func() {
		p.Helper()
		if got != fmt.Sprint(want) {
			p.Logf("it is %q", got)
		}
	}()
	eventually(p, fmt.Sprintf("%s to be %q", expression, fmt.Sprint(want)), func() bool {
		got = p.evaluate(expression)
		return got == fmt.Sprint(want)
	})
}

// press uses the button or link of that name, by keyboard alone.
func (p tab) press(name string) {
	p.Helper()
	focus(p, name)
	p.do(chromedp.KeyEvent("\r"))
}

func focus(p visitor, name string) {
	p.Helper()
	see(p, fmt.Sprintf(`(named(%[1]q).focus(), document.activeElement === named(%[1]q))`, name), true)
}

func (p tab) choose(inputName string) {
	p.Helper()
	p.see(fmt.Sprintf(`(one("select").value = %q,
		one("select").selectedIndex >= 0 && one("select").dispatchEvent(new Event("change")))`, inputName), true)
}

func (p tab) keys(kind input.DispatchKeyEventType, letters string) {
	for _, letter := range letters {
		must(chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Code: "Key" + string(letter), Key: string(letter),
		}))
	}
}

func (p tab) hold(letters string)    { p.keys(input.DispatchKeyEventTypeKeyDown, letters) }
func (p tab) release(letters string) { p.keys(input.DispatchKeyEventTypeKeyUp, letters) }

// pick chooses files as the dialogue would.
func (p tab) pick(paths ...string) {
	p.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
}

func (p tab) drop(paths ...string) {
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		must(chromedp.Call(p.ctx, input.DispatchDragEvent,
			input.DispatchDragEventParams{Type: kind, X: 300, Y: 300, Data: data}))
	}
}
