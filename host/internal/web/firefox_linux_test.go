package web

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestFirefox(t *testing.T) {
	p := firefox(t)
	p.visit(serve(t, tutti(t, "", "web")))
	testMainFlows(p, func(address string) visitor {
		p.visit(address)
		return p
	})
}

// firefoxSettings keep Firefox to loopback: it looks up no name, and has no service that would need one.
var firefoxSettings = map[string]any{
	"network.dns.disabled":                       true,
	"network.trr.mode":                           5,
	"network.proxy.type":                         0,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"app.normandy.enabled":                       false,
	"app.update.disabledForTesting":              true,
	"browser.newtabpage.enabled":                 false,
	"browser.region.network.url":                 "",
	"browser.safebrowsing.downloads.enabled":     false,
	"browser.safebrowsing.malware.enabled":       false,
	"browser.safebrowsing.phishing.enabled":      false,
	"browser.safebrowsing.update.enabled":        false,
	"browser.search.update":                      false,
	"browser.startup.page":                       0,
	"datareporting.healthreport.uploadEnabled":   false,
	"datareporting.policy.dataSubmissionEnabled": false,
	"datareporting.usage.uploadEnabled":          false,
	"dom.push.connection.enabled":                false,
	"extensions.getAddons.cache.enabled":         false,
	"extensions.systemAddon.update.enabled":      false,
	"extensions.update.enabled":                  false,
	"media.gmp-manager.updateEnabled":            false,
	"services.settings.server":                   "data:,#remote-settings-dummy/v1",
	"toolkit.telemetry.enabled":                  false,
	"toolkit.telemetry.unified":                  false,

	"dom.ipc.processPrelaunch.enabled": false, // spare processes only cost time
}

type object = map[string]any

// firefoxTab is a page under test, driven over WebDriver BiDi. It fails the test on a script's error.
type firefoxTab struct {
	testing.TB
	socket  *websocket.Conn
	context string
	lastID  int
}

func firefox(t testing.TB) *firefoxTab {
	program, profile := testenv.Program(t, "firefox-esr"), t.TempDir()
	var settings []byte
	for name, value := range firefoxSettings {
		settings = fmt.Appendf(settings, "user_pref(%q, %#v);\n", name, value)
	}
	save(t, profile, "user.js", settings)
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	// The last makes Firefox abort rather than connect to another computer.
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	log := must(cmd.StderrPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	socket, _, err := websocket.Dial(t.Context(), addressIn(t, log)+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)

	p := &firefoxTab{TB: t, socket: socket}
	p.do("session.new", object{"capabilities": object{}})
	p.do("session.subscribe", object{"events": []string{"log.entryAdded"}})
	// In the first tab, the address bar has the focus.
	p.context = p.do("browsingContext.create", object{"type": "tab"}).Context
	p.do("script.addPreloadScript", object{"functionDeclaration": "() => {" + helpers + "}"})
	return p
}

// addressIn reads Firefox's log until it says where it listens, and then discards the rest.
func addressIn(t testing.TB, log io.Reader) string {
	defer func() { go func() { _, _ = io.Copy(io.Discard, log) }() }()
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			return address
		}
	}
	t.Fatalf("Firefox did not start: %q", said)
	return ""
}

// outcome has the fields of every command's result that the tests read.
type outcome struct {
	Context          string
	ExceptionDetails struct{ Text string }
	Result           struct {
		Value    json.RawMessage
		SharedID string
	}
}

// call sends a command, and handles events until its result comes.
func (p *firefoxTab) call(method string, params object) (outcome, error) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	p.lastID++
	err := wsjson.Write(ctx, p.socket, object{"id": p.lastID, "method": method, "params": params})
	for err == nil {
		var message struct {
			ID             int
			Error, Message string
			Result         outcome
			Params         struct{ Type, Level, Text string }
		}
		err = wsjson.Read(ctx, p.socket, &message)
		switch {
		case message.Params.Type == "javascript" && message.Params.Level == "error":
			p.Errorf("the console says: %s", message.Params.Text)
		case message.Error != "":
			return outcome{}, fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case message.ID == p.lastID:
			return message.Result, err
		}
	}
	p.Fatalf("%s: %v", method, err)
	return outcome{}, err
}

func (p *firefoxTab) do(method string, params object) outcome {
	p.Helper()
	result, err := p.call(method, params)
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func (p *firefoxTab) visit(address string) {
	p.do("browsingContext.navigate", object{"context": p.context, "url": address, "wait": "complete"})
	see(p, `all("main").length`, 1)
}

func (p *firefoxTab) script(expression string) object {
	return object{"expression": expression, "target": object{"context": p.context}, "awaitPromise": false}
}

func (p *firefoxTab) evaluate(expression string) (value string) {
	result, err := p.call("script.evaluate", p.script("String("+expression+")"))
	if err != nil { // the page may be reloading
		return err.Error()
	}
	if json.Unmarshal(result.Result.Value, &value) != nil {
		return result.ExceptionDetails.Text
	}
	return value
}

func (p *firefoxTab) keys(kind, keys string) {
	var actions []object
	for _, key := range strings.ToLower(keys) {
		actions = append(actions, object{"type": kind, "value": string(key)})
	}
	keyboard := object{"type": "key", "id": "keyboard", "actions": actions}
	p.do("input.performActions", object{"context": p.context, "actions": []object{keyboard}})
}

func (p *firefoxTab) hold(letters string)    { p.keys("keyDown", letters) }
func (p *firefoxTab) release(letters string) { p.keys("keyUp", letters) }

func (p *firefoxTab) press(name string) {
	p.Helper()
	const enter = "\ue006"
	focus(p, name)
	p.hold(enter)
	p.release(enter)
}

func (p *firefoxTab) pick(paths ...string) {
	input := object{"sharedId": p.do("script.evaluate", p.script(`one("input[type=file]")`)).Result.SharedID}
	p.do("input.setFiles", object{"context": p.context, "element": input, "files": paths})
}
