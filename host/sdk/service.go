package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// service is the plugin's end of the protocol.
type service struct {
	wire.UnimplementedPluginServer
	plugin Plugin
	model  atomic.Pointer[Model]
}

func (s *service) Describe(context.Context, *wire.DescribeRequest) (*wire.Document, error) {
	return document(s.plugin.Info)
}

func (s *service) Load(_ context.Context, request *wire.LoadRequest) (*wire.Document, error) {
	model, err := s.plugin.Open(request.Options)
	if err != nil {
		return nil, err
	}
	s.model.Store(model)
	return document(model.Spec)
}

func document(value any) (*wire.Document, error) {
	text, err := json.Marshal(value)
	return &wire.Document{Json: string(text)}, err
}

func (s *service) Listen(stream wire.Plugin_ListenServer) error {
	model := s.model.Load()
	if model == nil {
		return errors.New("no model is loaded")
	}
	l := &line{stream: stream}
	defer l.hearing.Wait()
	for {
		frame, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		l.dispatch(model, frame)
	}
}

// line is one stream and the sessions that it carries.
type line struct {
	stream  wire.Plugin_ListenServer
	runs    sync.Map // *Run by session number
	sending sync.Mutex
	hearing sync.WaitGroup
}

func (l *line) dispatch(model *Model, frame *wire.Frame) {
	if start := frame.Start; start != nil {
		l.runs.Store(frame.Session, model.NewRun(Session{Medium: features.Medium(start.Medium), Live: start.Live, Timeline: start.Timeline}))
	}
	found, _ := l.runs.Load(frame.Session)
	switch run, _ := found.(*Run); {
	case frame.Abandon:
		l.runs.Delete(frame.Session)
	case run == nil:
		l.send(&wire.Reply{Session: frame.Session, Error: "the session was never started"})
	case run.session.Live: // a key press does not wait for another goroutine to wake
		l.hear(run, frame)
	default:
		l.hearing.Go(func() { l.hear(run, frame) })
	}
}

func (l *line) hear(run *Run, frame *wire.Frame) {
	var reply *wire.Reply
	answers, err := run.Hear(frameFrom(frame))
	if err != nil {
		reply = &wire.Reply{Error: strings.ToValidUTF8(err.Error(), "?")}
	} else {
		reply = answers.message()
	}
	if err != nil || frame.End {
		l.runs.Delete(frame.Session)
	}
	reply.Session = frame.Session
	l.send(reply)
}

func (l *line) send(reply *wire.Reply) {
	l.sending.Lock()
	defer l.sending.Unlock()
	_ = l.stream.Send(reply) // a failure ends the stream, which Recv reports
}
