package web

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

const patience = time.Minute

// received is a message as a client reads it.
type received struct {
	Type, Plugin, Error, Notice string
	Session                     string
	Options                     map[string]string
	Hints                       map[string]sdk.Hint
	Warnings                    []string
	Time                        float64
	Keys                        [][2]int
	Pedal, Connected            *bool
	Predictions                 []struct {
		Output      string
		Time, Value float64
	}
}

type client struct {
	testing.TB
	conn *websocket.Conn
}

func listenTo(t testing.TB, s *server) string {
	listening := httptest.NewServer(s.handler())
	t.Cleanup(listening.Close)
	return listening.URL + "/"
}

func dial(t testing.TB, home, query string) client {
	conn, _, err := websocket.Dial(t.Context(), home+"api/live?"+query, nil)
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return client{t, conn}
}

func (c client) play(data ...byte) {
	if err := c.conn.Write(c.Context(), websocket.MessageBinary, data); err != nil {
		c.Fatal(err)
	}
}

// until returns the first message that passes a test, or the error that ends the connection.
func (c client) until(wanted func(received) bool) (received, error) {
	ctx, cancel := context.WithTimeout(c.Context(), patience)
	defer cancel()
	for {
		var m received
		if err := wsjson.Read(ctx, c.conn, &m); err != nil || wanted(m) {
			return m, err
		}
	}
}

func (c client) next(kind string) received {
	c.Helper()
	m, err := c.until(func(m received) bool { return m.Type == kind && (kind != "update" || m.Predictions != nil) })
	if err != nil {
		c.Fatalf("waiting for %s: %v", kind, err)
	}
	return m
}

func TestATakeOutlastsItsSessionUntilManyMoreHaveEnded(t *testing.T) {
	s := serverOf(fake.Plugin)
	c := dial(t, listenTo(t, s), "")
	path := "/api/take?session=" + c.next("ready").Session
	if got := ask(s, path, nil).Code; got != http.StatusNotFound {
		t.Errorf("before any note: status %d", got)
	}
	c.play(0x90, 60, 80)
	c.next("keys")
	_ = c.conn.CloseNow()
	eventually(t, "the session's end", func() bool { return len(s.sessions) == 0 })
	for range maxSessions {
		if got := ask(s, path, nil).Body.String(); !strings.HasPrefix(got, "MThd") {
			t.Fatalf("the take is %q", got)
		}
		id, take := s.takes.begin()
		take.Events([]music.Event{{Kind: music.NoteOn, Number: 60, Value: 80}})
		s.takes.end(id)
	}
	if got := ask(s, path, nil).Code; got != http.StatusNotFound {
		t.Errorf("in the end: status %d", got)
	}
}

func TestKeysGetAnswersInASessionOfTheirOwn(t *testing.T) {
	home := listenTo(t, serverOf(fake.Plugin))
	for range 2 {
		c := dial(t, home, "")
		c.next("ready")
		c.play(0x90, 60) // messages may be cut anywhere
		c.play(80, 0xfe, 64, 90, 0xb0, 64, 127)
		var keys, answer received
		_, err := c.until(func(m received) bool {
			if m.Keys != nil {
				keys = m
			} else if m.Predictions != nil {
				answer = m
			}
			return keys.Type != "" && answer.Type != ""
		})
		if err != nil || !slices.Equal(keys.Keys, [][2]int{{60, 80}, {64, 90}}) || !*keys.Pedal {
			t.Fatalf("the keys are %+v: %v", keys, err)
		}
		if answer.Plugin != "fake" || len(answer.Predictions) != 2 || answer.Predictions[1].Value != 2 {
			t.Errorf("the answer is %+v", answer)
		}
	}
}

func TestAPortPlaysUntilTheClientLeaves(t *testing.T) {
	s, released := serverOf(fake.Plugin), make(chan struct{})
	s.Inputs = func() ([]ports.Port, error) { return []ports.Port{{Name: "Stage Piano"}}, nil }
	s.listen = func(ctx context.Context, _ ports.Port, play func([]music.Event), status func(bool)) error {
		status(true)
		play([]music.Event{{Kind: music.NoteOn, Number: 72, Value: 99}})
		status(false)
		<-ctx.Done()
		close(released)
		return nil
	}
	c := dial(t, listenTo(t, s), "port=piano")
	in, keys, out := c.next("port"), c.next("keys"), c.next("port")
	if !*in.Connected || keys.Keys[0] != [2]int{72, 99} || *out.Connected {
		t.Errorf("got %+v, %+v and %+v", in, keys, out)
	}
	_ = c.conn.CloseNow()
	<-released
}

// tuner says which semitone is loudest.
var tuner = sdk.Plugin{Info: sdk.Info{Name: "tuner"}, Load: func(sdk.Options) (*sdk.Model, error) {
	hear := func(frame *sdk.Frame, answers *sdk.Answers) error {
		for i, at := range frame.Features[0].Times {
			row := frame.Features[0].Row(i)
			answers.Add(sdk.Prediction{
				Output: "pitch", Time: at, Value: float64(features.SemitoneLowest + slices.Index(row, slices.Max(row))),
			})
		}
		return nil
	}
	return &sdk.Model{Start: func(sdk.Session) sdk.Listener { return sdk.ListenerFunc(hear) }, Spec: sdk.Spec{
		Inputs:  []sdk.Input{{Medium: features.Audio, Features: []features.ID{features.Semitones}}},
		Outputs: []sdk.Output{{ID: "pitch", Kind: sdk.Number}},
	}}, nil
}}

func concertA(rate int) []float32 {
	samples := make([]float32, rate)
	for i := range samples {
		samples[i] = float32(0.3 * math.Sin(2*math.Pi*440*float64(i)/float64(rate)))
	}
	return samples
}

func TestSoundArrivesAtTheClientsRate(t *testing.T) {
	c := dial(t, listenTo(t, serverOf(tuner)), "medium=audio&rate=48000")
	for chunk := range slices.Chunk(must(binary.Append(nil, binary.LittleEndian, concertA(48000))), 4001) {
		c.play(chunk...)
	}
	m, err := c.until(func(m received) bool {
		return m.Predictions != nil && m.Predictions[len(m.Predictions)-1].Time > 0.8
	})
	if err != nil || m.Predictions[len(m.Predictions)-1].Value != 69 {
		t.Errorf("heard %+v: %v", m, err)
	}
}

func TestABadSessionIsToldWhy(t *testing.T) {
	home := listenTo(t, serverOf(fake.Plugin))
	for query, reason := range map[string]string{
		"medium=table": "midi or audio", "medium=audio": "rate", "medium=audio&rate=48000": "takes audio",
		"port=piano": "unavailable",
	} {
		if got := dial(t, home, query).next("error").Error; !strings.Contains(got, reason) {
			t.Errorf("%s: %s", query, got)
		}
	}
	c := dial(t, home, "")
	if err := c.conn.Write(t.Context(), websocket.MessageText, []byte("C E G")); err != nil ||
		!strings.Contains(c.next("error").Error, "binary") {
		t.Errorf("text was not refused: %v", err)
	}
	c = dial(t, home, "")
	c.play(make([]byte, maxMessageBytes+1)...)
	never := func(received) bool { return false }
	if _, err := c.until(never); websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("after a long message: %v", err)
	}
	foreign := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://site.example"}}}
	if _, response, err := websocket.Dial(t.Context(), home+"api/live", foreign); err == nil ||
		response.StatusCode != http.StatusForbidden {
		t.Errorf("from another site: %v", err)
	}
}

func TestSessionsAreLimited(t *testing.T) {
	home := listenTo(t, serverOf(fake.Plugin))
	var last client
	for range maxSessions {
		last = dial(t, home, "")
		last.next("ready")
	}
	if got := dial(t, home, "").next("error").Error; !strings.Contains(got, "open already") {
		t.Errorf("one more got %q", got)
	}
	_ = last.conn.CloseNow()
	eventually(t, "a session's place to come free", func() bool {
		return must(dial(t, home, "").until(func(received) bool { return true })).Type == "ready"
	})
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestInputPastTheRateMustWait(t *testing.T) {
	for size, count := range map[int]int{1: 3 * messagesPerSecond, maxMessageBytes: 2} {
		synctest.Test(t, func(t *testing.T) {
			limit, start := newRateLimit(midiBytesPerSecond), time.Now()
			for range count {
				_ = limit.wait(t.Context(), size)
			}
			if waited := time.Since(start).Round(10 * time.Millisecond); waited != 2*time.Second {
				t.Errorf("%d messages of %d bytes wait %v on the fake clock", count, size, waited)
			}
		})
	}
}

// Nothing reads the outbox here, as when a write to a stalled client is stuck.
func TestAStalledClientHoldsUpNothing(t *testing.T) {
	givenUp, answers, most := false, 0, 0
	out := newOutbox(func() { givenUp = true })
	live := must(serverOf(fake.Plugin).Engine.Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true, OnEvents: out.Events,
		OnUpdate: func(u engine.Update) {
			out.Update(u)
			answers, most = answers+len(u.Timeline), max(most, len(out.queue))
		},
	}))
	for i := range maxBacklog {
		at := float64(i + 1)
		live.Feed(features.Block{Time: at, Events: []music.Event{
			{Time: at, Kind: music.NoteOff, Number: 60}, {Time: at, Number: 60, Value: 80},
		}})
	}
	if answers != maxBacklog || !givenUp || most > maxBacklog/2 || len(out.queue) > 0 {
		t.Errorf("%d answers; given up: %v; %d messages waited at most, and %d still do",
			answers, givenUp, most, len(out.queue))
	}
}

func TestAClientThatNeverReadsIsDisconnected(t *testing.T) {
	s := serverOf(fake.Gallery)
	home := listenTo(t, s)
	stalled, other := dial(t, home, ""), dial(t, home, "")
	other.next("ready")
	notes := slices.Repeat([]byte{0x90, 60, 80, 60, 0}, 500)
	eventually(t, "the stalled session to begin", func() bool { return len(s.sessions) == 2 })
	eventually(t, "the stalled session to end", func() bool {
		_ = stalled.conn.Write(t.Context(), websocket.MessageBinary, notes) // fails once it is disconnected
		other.play(0x90, 64, 80)
		other.next("update")
		return len(s.sessions) == 1
	})
}

func TestAClientSetsAnOption(t *testing.T) {
	c := dial(t, listenTo(t, serverOf(fake.Gallery)), "")
	set := func(option, value string) received {
		request := map[string]string{"type": "set", "plugin": "gallery", "option": option, "value": value}
		if err := wsjson.Write(t.Context(), c.conn, request); err != nil {
			t.Fatal(err)
		}
		return must(c.until(func(m received) bool { return m.Options != nil || m.Warnings != nil || m.Notice != "" }))
	}
	if m := set("strings", "5"); !strings.Contains(m.Notice, "must be one of") {
		t.Errorf("no choice: %+v", m)
	}
	if m := set("sign", "bad"); m.Options != nil || !strings.Contains(fmt.Sprint(m.Warnings), "that will not do") {
		t.Errorf("a refusal: %+v", m)
	}
	if m := set("strings", "4"); m.Options["strings"] != "4" || len(m.Hints["grip"].Tuning) != 4 {
		t.Errorf("a change: %+v", m)
	}
}
