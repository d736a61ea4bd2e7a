package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tutti-midi/tutti/examples"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/internal/spool"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestMain(m *testing.M) {
	fake.ServeIfPlugin()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serverOf returns a server whose plugins run in this process, and whose computer has no MIDI ports.
func serverOf(plugins ...sdk.Plugin) *server {
	e := engine.New()
	for _, plugin := range plugins {
		e.Plugins = append(e.Plugins, must(engine.InProcess(plugin, nil)))
	}
	s := newServer(Config{Engine: e, Tunes: examples.Tunes()})
	s.Inputs = func() ([]ports.Port, error) { return nil, ports.ErrUnavailable }
	return s
}

func minuet() []byte { return must(fs.ReadFile(examples.Tunes(), "minuet.mid")) }

// ask makes a request with no network. The headers are names and values in turn.
func ask(s *server, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == nil], target, body)
	if strings.HasPrefix(target, "/") {
		request.Host = "127.0.0.1:7440"
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	s.handler().ServeHTTP(response, request)
	return response
}

func TestOnlyItsOwnPageMayUseTheServer(t *testing.T) {
	s := serverOf(fake.Plugin)
	for _, c := range []struct {
		host, origin string
		status       int
	}{
		{"127.0.0.1:7440", "", 200},
		{"LOCALHOST:9000", "http://localhost:9000", 200},
		{"[::1]:7440", "http://[::1]:7440", 200},
		{"site.example:7440", "http://site.example:7440", 403},
		{"localhost.site.example", "", 403},
		{"127.0.0.1:7440", "http://site.example", 403},
		{"127.0.0.1:7440", "http://127.0.0.1:8000", 403},
		{"127.0.0.1:7440", "null", 403},
	} {
		for path, body := range map[string]io.Reader{"/": nil, "/api/classify": bytes.NewReader(minuet())} {
			if got := ask(s, "http://"+c.host+path, body, "Origin", c.origin).Code; got != c.status {
				t.Errorf("%s on %s from %q: status %d, want %d", path, c.host, c.origin, got, c.status)
			}
		}
	}
	policy := ask(s, "/", nil).Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestATokenIsAskedOfEveryRequest(t *testing.T) {
	s := serverOf(fake.Plugin)
	s.Token = "open; sesame"
	const home = "http://piano.example:7440"
	for _, path := range []string{"/", "/main.js", "/api/info", "/api/live", "/tunes/minuet.mid", "/?token=open"} {
		got := ask(s, home+path, nil, "Authorization", "Bearer open", "Cookie", tokenCookie+"=").Code
		if got != http.StatusUnauthorized {
			t.Errorf("%s without the token: status %d", path, got)
		}
	}
	entry := ask(s, home+"/?token="+url.QueryEscape(s.Token), nil)
	cookie := must(http.ParseSetCookie(entry.Header().Get("Set-Cookie")))
	if entry.Header().Get("Location") != "/" || !cookie.HttpOnly {
		t.Errorf("the link leads to %q with the cookie %v", entry.Header().Get("Location"), cookie)
	}
	for name, value := range map[string]string{"Cookie": cookie.Name + "=" + cookie.Value,
		"Authorization": "Bearer " + s.Token} {
		own, other := ask(s, home+"/api/info", nil, name, value),
			ask(s, home+"/api/info", nil, name, value, "Origin", "http://site.example")
		if own.Code != http.StatusOK || other.Code != http.StatusForbidden {
			t.Errorf("with %s: status %d, and %d from another site", name, own.Code, other.Code)
		}
	}
}

// publicListener is a loopback listener that gives another address as its own.
type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestOtherAddressesAreNotServedWithoutAToken(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for token, refused := range map[string]bool{"": true, "sesame": false} {
		config := serverOf(fake.Plugin).Config
		config.Token = token
		if err := Serve(stopped, publicListener{must(net.Listen("tcp", "127.0.0.1:0"))},
			config); (err != nil) != refused {
			t.Errorf("with the token %q: %v", token, err)
		}
	}
}

func TestAnUploadGetsWhatClassifyWrites(t *testing.T) {
	s := serverOf(fake.Plugin, fake.Gallery)
	t.Setenv("TMPDIR", t.TempDir())
	padded := append(minuet(), make([]byte, 2*spool.MemoryBytes)...)
	for name, data := range map[string][]byte{"=a.mid": minuet(), "long": padded, "songs.csv": []byte("a,1\nb,2\n"),
		"empty.mid": {}} {
		plain, timed := report.Run{Engine: s.Engine}, report.Run{Engine: s.Engine, Timeline: true}
		written := func(run report.Run, format report.Format) string {
			text, all := run.NewText(format, name), bytes.NewBuffer(format.Header())
			text.Results = run.Classify(t.Context(), inputs.Bytes(name, data), text)
			sendText(all, text)
			return all.String()
		}
		answer := func(query string) []byte {
			return ask(s, "/api/classify?name="+url.QueryEscape(name)+query, bytes.NewReader(data)).Body.Bytes()
		}
		var both struct {
			Results []json.RawMessage
			Header  string `json:"csv_header"`
			Rows    string `json:"csv_rows"`
		}
		if err := json.Unmarshal(answer("&format=json&timeline=true"), &both); err != nil {
			t.Fatal(err)
		}
		var lines []byte
		for _, result := range both.Results {
			lines = append(append(lines, result...), '\n')
		}
		for i, pair := range [][2]string{
			{string(answer("")), written(plain, plain.JSONLines())},
			{string(answer("&format=csv")), written(plain, plain.CSV())},
			{string(answer("&timeline=true")), written(timed, timed.JSONLines())},
			{string(lines), written(timed, timed.JSONLines())},
			{both.Header + both.Rows, written(timed, timed.CSV())},
		} {
			if pair[0] != pair[1] {
				t.Errorf("%s, form %d:\n%.300s\nwant\n%.300s", name, i, pair[0], pair[1])
			}
		}
	}
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("uploads were left behind: %v", left)
	}
}

func TestANameIsNeverOpened(t *testing.T) {
	s, path := serverOf(fake.Plugin), filepath.Join(t.TempDir(), "private.mid")
	if err := os.WriteFile(path, minuet(), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{0, 2 * spool.MemoryBytes} {
		for _, route := range []string{"/api/classify", "/api/piece"} {
			got := ask(s, route+"?name="+url.QueryEscape(path), bytes.NewReader(make([]byte, size))).Body.String()
			if !strings.Contains(got, `"error":`) {
				t.Errorf("%s answered %.200s", route, got)
			}
		}
	}
	if got := ask(s, path, nil).Code; got != http.StatusNotFound || !bytes.Equal(must(os.ReadFile(path)), minuet()) {
		t.Errorf("status %d for the path, or the file changed", got)
	}
}

func TestBadUploadsAreRefused(t *testing.T) {
	s := serverOf(fake.Plugin)
	s.maxUploadBytes = 1 << 20
	large := make([]byte, s.maxUploadBytes+1)
	for _, c := range []struct {
		target string
		body   io.Reader
		status int
		reason string
	}{
		{"/api/classify", bytes.NewReader(large), 413, "limit of 1 MB"},
		{"/api/classify", io.MultiReader(bytes.NewReader(large)), 413, "limit of 1 MB"}, // of unknown length
		{"/api/classify?name=all.zip", strings.NewReader("PK"), 415, "unpack"},
		{"/api/classify?name=all.zip&format=json", strings.NewReader("PK"), 415, `"csv_rows":"all.zip,`},
		{"/api/classify", nil, 404, `{"error":"the API has`},
		{"/api/live", nil, 426, `{"error":"open this address as a WebSocket`},
		{"/api/classify?format=xml", strings.NewReader(""), 400, "format"},
		{"/api/classify?timeline=maybe", strings.NewReader(""), 400, "timeline"},
		{"/api/piece?name=a.mid", strings.NewReader("words"), 422, "not a MIDI file"},
	} {
		if got := ask(s, c.target, c.body); got.Code != c.status || !strings.Contains(got.Body.String(), c.reason) {
			t.Errorf("%s: %d %s", c.target, got.Code, got.Body)
		}
	}
	got := ask(s, "/api/classify", bytes.NewReader(minuet()), "Content-Type", "multipart/form-data; boundary=x")
	if got.Code != 415 {
		t.Errorf("a form: %d %s", got.Code, got.Body)
	}
}

func TestUploadsWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, statuses := serverOf(fake.Plugin), make(chan int, maxUploads+1)
		var slow []*io.PipeWriter
		for range maxUploads {
			body, sender := io.Pipe()
			slow = append(slow, sender)
			go func() { statuses <- ask(s, "/api/classify", body).Code }()
		}
		synctest.Wait()
		go func() { statuses <- ask(s, "/api/classify", bytes.NewReader(minuet())).Code }()
		synctest.Wait()
		if len(statuses) > 0 {
			t.Error("one more did not wait")
		}
		slow[0].CloseWithError(io.ErrUnexpectedEOF)
		cut, next := <-statuses, <-statuses
		if min(cut, next) != http.StatusOK || max(cut, next) != http.StatusBadRequest {
			t.Errorf("an upload that was cut, and the one that waited, got %d and %d", cut, next)
		}
		for _, sender := range slow {
			_ = sender.Close()
		}
	})
}

func TestConnectionsWaitTheirTurn(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = Serve(t.Context(), listener, serverOf(fake.Plugin).Config) }()
	isAnswered := func(conn net.Conn, wait time.Duration) bool {
		_ = conn.SetReadDeadline(time.Now().Add(wait))
		_, err := conn.Read(make([]byte, 1))
		return err == nil
	}
	var all []net.Conn
	for i := range maxConnections + 1 {
		conn := must(net.Dial("tcp", listener.Addr().String()))
		defer conn.Close()
		must(io.WriteString(conn, "HEAD /icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n"))
		all = append(all, conn)
		if i < maxConnections && !isAnswered(conn, patience) {
			t.Fatalf("connection %d got no answer", i)
		}
	}
	if isAnswered(all[maxConnections], 200*time.Millisecond) {
		t.Fatal("one more did not wait")
	}
	_ = all[0].Close()
	if !isAnswered(all[maxConnections], patience) {
		t.Error("the one that waited got no answer")
	}
}

func TestPortsNameTheKeyboardToStartWith(t *testing.T) {
	s := serverOf(fake.Plugin)
	s.Inputs = func() ([]ports.Port, error) { return []ports.Port{{Name: "Organ"}, {Number: 1, Name: "Piano"}}, nil }
	for wish, want := range map[string]string{"": "", "pia": "Piano"} {
		s.Port = wish
		var got struct {
			Ports    []ports.Port
			Keyboard string
		}
		if err := json.Unmarshal(ask(s, "/api/ports", nil).Body.Bytes(), &got); err != nil || len(got.Ports) != 2 ||
			got.Keyboard != want {
			t.Errorf("for %q: %+v, %v", wish, got, err)
		}
	}
}

func TestAStoppingServerBlamesNoFile(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	for range 20 { // it may or may not have taken the upload by then
		answer := httptest.NewRecorder()
		serverOf(fake.Plugin).handler().ServeHTTP(answer, httptest.NewRequestWithContext(ctx,
			"POST", "http://localhost/api/classify?name=a.mid&format=json", bytes.NewReader(minuet())))
		if answer.Code != http.StatusServiceUnavailable || strings.Contains(answer.Body.String(), "results") {
			t.Fatalf("%d: %s", answer.Code, answer.Body)
		}
	}
}
