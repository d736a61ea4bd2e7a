package supervisor

import (
	"context"
	"errors"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// line is one session on a connection.
type line struct {
	conn     *connection
	id       uint64
	start    *wire.Start // until the first frame carries it
	limit    time.Duration
	deadline *time.Timer
	replies  chan *wire.Reply
	over     bool // the plugin has forgotten the session
}

func (c *connection) open(session sdk.Session) *line {
	l := &line{
		conn: c, id: c.sessions.Add(1), limit: c.config.File, replies: make(chan *wire.Reply, 1),
		start: &wire.Start{Medium: string(session.Medium), Live: session.Live, Timeline: session.Timeline},
	}
	if session.Live {
		l.limit = c.config.Live
	}
	return l
}

func (l *line) Exchange(ctx context.Context, frame *sdk.Frame) (*sdk.Answers, error) {
	message := frame.Message()
	message.Session, message.Start, l.start = l.id, l.start, nil
	if l.deadline == nil {
		l.deadline = l.conn.deadline(l.limit)
	} else {
		l.deadline.Reset(l.limit)
	}
	defer l.deadline.Stop()

	l.conn.waiting.Store(l.id, l.replies)
	_ = l.conn.send(message) // a failure ends the stream, and receive learns why
	select {
	case reply := <-l.replies:
		l.over = frame.End || reply.Error != ""
		if reply.Error != "" {
			return nil, errors.New(reply.Error)
		}
		if frame.End {
			l.conn.finished.Store(true)
		}
		return sdk.AnswersFrom(reply), nil
	case <-l.conn.alive.Done():
		l.over = true
		return nil, &engine.LostError{Cause: l.conn.failure()}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close never blocks.
func (l *line) Close() {
	if l.over || l.start != nil {
		return
	}
	l.over = true
	go func() {
		defer l.conn.deadline(l.conn.config.File).Stop()
		_ = l.conn.send(&wire.Frame{Session: l.id, Abandon: true})
	}()
}
