package supervisor

import (
	"context"
	"errors"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// sessionStream is one session on a connection.
type sessionStream struct {
	conn     *connection
	id       uint64
	start    *wire.Start // until the first frame carries it
	live     bool
	deadline *time.Timer // of a live frame
	replies  chan *wire.Reply
	over     bool // the plugin has forgotten the session
}

func (c *connection) open(session sdk.Session) *sessionStream {
	return &sessionStream{
		conn: c, id: c.sessions.Add(1), live: session.Live, replies: make(chan *wire.Reply, 1),
		start: &wire.Start{
			Medium: string(session.Medium), Live: session.Live, Timeline: session.Timeline, Outputs: session.Outputs,
		},
	}
}

func (s *sessionStream) Exchange(ctx context.Context, frame *sdk.Frame) (*sdk.Answers, error) {
	message := frame.Message()
	message.Session, message.Start, s.start = s.id, s.start, nil
	switch {
	case !s.live:
		defer s.conn.await("answer", s.conn.config.File)()
	case s.deadline == nil:
		s.deadline = s.conn.deadline(s.conn.config.Live)
		defer s.deadline.Stop()
	default:
		s.deadline.Reset(s.conn.config.Live)
		defer s.deadline.Stop()
	}

	s.conn.waiting.Store(s.id, s.replies)
	_ = s.conn.send(message) // a failure ends the stream, and receive learns why
	select {
	case reply := <-s.replies:
		s.over = frame.End || reply.Error != ""
		if reply.Error != "" {
			return nil, errors.New(reply.Error)
		}
		if frame.End {
			s.conn.finished.Store(true)
		}
		return sdk.AnswersFrom(reply)
	case <-s.conn.alive.Done():
		s.over = true
		return nil, &engine.LostError{Cause: s.conn.failure()}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close never blocks.
func (s *sessionStream) Close() {
	if s.over || s.start != nil {
		return
	}
	s.over = true
	go func() {
		defer s.conn.await("answer", s.conn.config.File)()
		_ = s.conn.send(&wire.Frame{Session: s.id, Abandon: true})
	}()
}
