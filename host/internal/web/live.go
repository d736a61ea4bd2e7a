package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
)

// What a live client may send. Past a rate, the server reads more slowly.
const (
	maxMessageBytes    = 64 << 10
	messagesPerSecond  = 4000
	midiBytesPerSecond = 32 << 10 // ten cables' worth
	audioSpeed         = 8        // times real time
	sampleBytes        = 4
)

type listenFunc func(context.Context, ports.Port, func([]music.Event), func(connected bool)) error

// live gives a WebSocket a session of its own, which ends with the connection.
func (s *server) live(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") == "" {
		refuse(w, http.StatusUpgradeRequired, "open this address as a WebSocket")
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it has usually been closed
	select {
	case s.sessions <- struct{}{}:
		defer func() { <-s.sessions }()
		s.session(r.Context(), conn, r.URL.Query())
	default:
		hangUp(r.Context(), conn, fmt.Errorf("%d live sessions are open already: close one", maxSessions))
	}
}

// hangUp gives the reason in a message, since browsers hide why a handshake was refused.
func hangUp(ctx context.Context, conn *websocket.Conn, reason error) {
	if send(ctx, conn, message{Type: "error", Error: reason.Error()}) == nil {
		_ = conn.Close(websocket.StatusPolicyViolation, "")
	}
}

const takenOver = "Another page has taken over the recording, OSC and thru. Reset to take them back."

func (s *server) session(ctx context.Context, conn *websocket.Conn, query url.Values) {
	playing, stop := context.WithCancel(ctx) // which also closes the connection
	defer stop()
	out := newOutbox(stop)
	id, take := s.takes.begin()
	defer s.takes.end(id)
	out.add(message{Type: "ready", Session: id})
	in := &inbox{ctx: playing, conn: conn}
	conn.SetReadLimit(maxMessageBytes)
	source, err := s.source(query, in, out)
	if err != nil {
		hangUp(ctx, conn, err)
		return
	}
	sinks := live.Sinks{take, out}
	session, err := live.Start(playing, s.Engine, source, live.Outputs{}, &sinks)
	if err != nil {
		hangUp(ctx, conn, err)
		return
	}
	defer session.Close()
	if s.Relay != nil {
		sinks = append(sinks, s.Relay.Join(func() { out.add(message{Type: "notice", Notice: takenOver}) }))
	}
	in.onText = func(text []byte) error { return answerText(session, text, out) }
	var running sync.WaitGroup
	running.Go(func() {
		defer stop()
		if err := session.Run(playing); err != nil && !errors.Is(err, audio.ErrEmpty) {
			hangUp(playing, conn, err)
		}
	})
	out.deliver(playing, conn)
	stop()
	running.Wait()
}

// answerText follows a client's text message. A change that cannot be made gets a notice, and the session goes on.
func answerText(session *live.Session, text []byte, out *outbox) error {
	var request struct{ Type, Plugin, Option, Value string }
	err := json.Unmarshal(text, &request)
	if err == nil && request.Type == "ping" {
		out.add(message{Type: "pong"})
		return nil
	}
	if err != nil || request.Type != "set" {
		return errors.New(`send binary messages, or text such as {"type":"set","plugin":"a","option":"b","value":"c"}`)
	}
	if err := session.Set(request.Plugin, request.Option, request.Value); err != nil {
		out.add(message{Type: "notice", Notice: err.Error()})
	}
	return nil
}

func (s *server) source(query url.Values, in *inbox, out *outbox) (*live.Source, error) {
	switch medium := features.Medium(cmp.Or(query.Get("medium"), "midi")); {
	case medium == features.Audio:
		hertz, _ := strconv.Atoi(query.Get("rate")) // Check refuses 0
		format := audio.Format{Encoding: audio.F32, Rate: hertz, Channels: 1}
		if err := format.Check(); err != nil {
			return nil, fmt.Errorf("rate: %w", err)
		}
		in.limit = newRateLimit(audioSpeed * sampleBytes * hertz)
		return live.PCM("", in, format), nil
	case medium != features.MIDI:
		return nil, errors.New("the medium must be midi or audio")
	}
	in.limit = newRateLimit(midiBytesPerSecond)
	client := live.Bytes(in)
	if query.Get("port") == "" {
		return live.MIDI("", client), nil
	}
	available, err := s.Inputs()
	if err != nil {
		return nil, err
	}
	port, err := ports.Choose(available, query.Get("port"))
	return live.MIDI("", client, func(ctx context.Context, play func([]music.Event)) error {
		return s.listen(ctx, port, play, func(connected bool) {
			out.add(message{Type: "port", Port: port.Name, Connected: &connected})
		})
	}), err
}

// inbox reads a client's binary messages as one stream, no faster than the limits.
type inbox struct {
	ctx    context.Context
	conn   *websocket.Conn
	limit  rateLimit
	onText func([]byte) error
	unread []byte
}

func (in *inbox) Read(p []byte) (int, error) {
	for len(in.unread) == 0 {
		kind, data, err := in.conn.Read(in.ctx)
		if err != nil || in.limit.wait(in.ctx, len(data)) != nil {
			return 0, io.EOF // the connection is closed, so there is nobody to tell
		}
		if kind == websocket.MessageBinary {
			in.unread = data
		} else if err := in.onText(data); err != nil {
			return 0, err
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// rateLimit is two token buckets, which allow a burst of a second's worth or of one whole message.
type rateLimit struct{ messages, bytes *rate.Limiter }

func newRateLimit(bytesPerSecond int) rateLimit {
	return rateLimit{
		rate.NewLimiter(messagesPerSecond, messagesPerSecond),
		rate.NewLimiter(rate.Limit(bytesPerSecond), max(bytesPerSecond, maxMessageBytes)),
	}
}

func (l rateLimit) wait(ctx context.Context, bytes int) error {
	return cmp.Or(l.messages.Wait(ctx), l.bytes.WaitN(ctx, bytes))
}
