package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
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

func (s *server) session(ctx context.Context, conn *websocket.Conn, query url.Values) {
	medium := features.Medium(cmp.Or(query.Get("medium"), "midi"))
	sources, err := s.sources(medium, query, conn)
	if err != nil {
		hangUp(ctx, conn, err)
		return
	}
	playing, stop := context.WithCancel(ctx) // which also closes the connection
	defer stop()
	out := newOutbox(stop)
	out.add(message{Type: "ready"})
	options := engine.LiveOptions{Medium: medium, OnUpdate: out.update, OnEvents: out.events}
	if s.Relay != nil {
		var leave func()
		options, leave = s.Relay.follow(out, options)
		defer leave()
	}
	live, err := s.Engine.Live(playing, options)
	if err != nil {
		hangUp(ctx, conn, err)
		return
	}
	var running sync.WaitGroup
	for _, play := range sources {
		running.Go(func() {
			defer stop()
			if err := play(playing, live, out); err != nil {
				hangUp(playing, conn, err)
			}
		})
	}
	out.deliver(playing, conn)
	stop()
	running.Wait()
	live.End()
}

// A source plays into a session, and ends the session when it returns.
type source func(ctx context.Context, live *engine.Live, out *outbox) error

func (s *server) sources(medium features.Medium, query url.Values, conn *websocket.Conn) ([]source, error) {
	switch {
	case medium == features.Audio:
		rate, _ := strconv.Atoi(query.Get("rate")) // Check refuses 0
		format := audio.Format{Encoding: audio.F32, Rate: rate, Channels: 1}
		if err := format.Check(); err != nil {
			return nil, fmt.Errorf("rate: %w", err)
		}
		return []source{clientAudio(conn, format)}, nil
	case medium != features.MIDI:
		return nil, errors.New("the medium must be midi or audio")
	case query.Get("port") == "":
		return []source{keepTime, clientMIDI(conn)}, nil
	}
	available, err := s.Inputs()
	if err != nil {
		return nil, err
	}
	port, err := ports.Choose(available, query.Get("port"))
	return []source{keepTime, clientMIDI(conn), s.hostPort(port)}, err
}

func keepTime(ctx context.Context, live *engine.Live, _ *outbox) error {
	live.KeepTime(ctx)
	return nil
}

func (s *server) hostPort(port ports.Port) source {
	return func(ctx context.Context, live *engine.Live, out *outbox) error {
		return s.listen(ctx, port, func(events []music.Event) { live.Play(events...) }, func(connected bool) {
			out.add(message{Type: "port", Port: port.Name, Connected: &connected})
		})
	}
}

func clientMIDI(conn *websocket.Conn) source {
	return func(ctx context.Context, live *engine.Live, _ *outbox) error {
		return ports.Read(ctx, newInbox(ctx, conn, midiBytesPerSecond), func(events []music.Event) { live.Play(events...) })
	}
}

func clientAudio(conn *websocket.Conn, format audio.Format) source {
	return func(ctx context.Context, live *engine.Live, _ *outbox) error {
		reader, err := audio.NewRawReader(newInbox(ctx, conn, audioSpeed*sampleBytes*format.Rate), format)
		for err == nil {
			var samples []float32
			if samples, err = reader.Next(); err == nil {
				live.Sound(samples)
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, audio.ErrEmpty) {
			return nil
		}
		return err
	}
}

// inbox reads a client's binary messages as one stream, no faster than the limits.
type inbox struct {
	ctx            context.Context
	conn           *websocket.Conn
	bytesPerSecond int
	unread         []byte
	paidUntil      time.Time // what has been read so far would take until then
}

func newInbox(ctx context.Context, conn *websocket.Conn, bytesPerSecond int) *inbox {
	conn.SetReadLimit(maxMessageBytes)
	return &inbox{ctx: ctx, conn: conn, bytesPerSecond: bytesPerSecond}
}

func (in *inbox) Read(p []byte) (int, error) {
	for len(in.unread) == 0 {
		if wait := time.Until(in.paidUntil); wait > 0 {
			select {
			case <-time.After(wait):
			case <-in.ctx.Done():
			}
		}
		kind, data, err := in.conn.Read(in.ctx)
		if err != nil {
			return 0, io.EOF // the connection is closed, so there is nobody to tell
		} else if kind != websocket.MessageBinary {
			return 0, errors.New("send binary messages, not text")
		}
		in.unread = data
		in.charge(len(data), time.Now())
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// charge allows a burst of one second's worth.
func (in *inbox) charge(bytes int, now time.Time) {
	if floor := now.Add(-time.Second); in.paidUntil.Before(floor) {
		in.paidUntil = floor
	}
	in.paidUntil = in.paidUntil.Add(max(time.Second/messagesPerSecond, time.Second*time.Duration(bytes)/time.Duration(in.bytesPerSecond)))
}
