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

var errNotLoaded = errors.New("no model is loaded")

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

func (s *service) Chart(_ context.Context, request *wire.ChartRequest) (*wire.Document, error) {
	model := s.model.Load()
	if model == nil {
		return nil, errNotLoaded
	}
	chart, err := model.MakeChart(chartRequestFrom(request))
	if err != nil {
		return nil, err
	}
	return document(chart)
}

func document(value any) (*wire.Document, error) {
	text, err := json.Marshal(value)
	return &wire.Document{Json: string(text)}, err
}

func (s *service) Listen(stream wire.Plugin_ListenServer) error {
	model := s.model.Load()
	if model == nil {
		return errNotLoaded
	}
	c := &connection{stream: stream}
	defer c.working.Wait()
	for {
		frame, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		c.dispatch(model, frame)
	}
}

// connection is one stream and the sessions that it carries.
type connection struct {
	stream  wire.Plugin_ListenServer
	runs    sync.Map // *Run by session number
	sending sync.Mutex
	working sync.WaitGroup
}

func (c *connection) dispatch(model *Model, frame *wire.Frame) {
	if start := frame.Start; start != nil {
		c.runs.Store(frame.Session, model.NewRun(Session{
			Medium: features.Medium(start.Medium), Live: start.Live, Timeline: start.Timeline, Outputs: start.Outputs,
		}))
	}
	found, _ := c.runs.Load(frame.Session)
	switch run, _ := found.(*Run); {
	case frame.Abandon:
		c.runs.Delete(frame.Session)
	case run == nil:
		c.send(&wire.Reply{Session: frame.Session, Error: "the session was never started"})
	case run.session.Live: // a key press does not wait for another goroutine to wake
		c.answer(run, frame)
	default:
		c.working.Go(func() { c.answer(run, frame) })
	}
}

func (c *connection) answer(run *Run, frame *wire.Frame) {
	var reply *wire.Reply
	answers, err := run.Hear(frameFrom(frame))
	if err != nil {
		reply = &wire.Reply{Error: strings.ToValidUTF8(err.Error(), "?")}
	} else {
		reply = answers.message()
	}
	if err != nil || frame.End {
		c.runs.Delete(frame.Session)
	}
	reply.Session = frame.Session
	c.send(reply)
}

func (c *connection) send(reply *wire.Reply) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_ = c.stream.Send(reply) // a failure ends the stream, which Recv reports
}
