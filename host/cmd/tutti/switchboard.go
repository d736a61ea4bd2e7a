package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/internal/tui"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// portPoll is how often the switchboard looks for new ports.
const portPoll = 500 * time.Millisecond

// switchboard connects the dashboard to one MIDI input at a time: the one that
// the user chose or, failing that, the usual one or the one keyboard that is plugged in.
type switchboard struct {
	list   func() ([]ports.Port, error)
	listen func(context.Context, ports.Port, func([]music.Event), func(connected bool)) error
	show   func(tui.Input)
	usual  string // the port in the settings
	thru   *ports.Port
	wishes chan ports.Port

	port      *ports.Port // being listened to, or awaited
	chosen    bool        // by the user, so no other takes its place
	connected bool
	failure   error // to open the port
	status    chan bool
	ended     chan error
	hangUp    func()
}

func newSwitchboard(usual string) *switchboard {
	return &switchboard{usual: usual, list: ports.Inputs, listen: ports.Listen, wishes: make(chan ports.Port, 1), hangUp: func() {}}
}

// choose asks for a port, without waiting.
func (s *switchboard) choose(port ports.Port) {
	select {
	case s.wishes <- port:
	default:
	}
}

func (s *switchboard) run(ctx context.Context, play func([]music.Event)) error {
	defer func() { s.hangUp() }()
	poll := time.NewTicker(portPoll)
	defer poll.Stop()
	for {
		available, err := s.list()
		available = slices.DeleteFunc(available, func(in ports.Port) bool { return s.thru != nil && feedsBack(*s.thru, in) })
		if err == nil && !s.connected && !s.chosen {
			var port ports.Port
			if port, err = s.likeliest(available); err == nil && (s.port == nil || port.Name != s.port.Name) {
				s.connect(ctx, port, play)
			}
		}
		s.show(s.describe(available, err))
		select {
		case port := <-s.wishes:
			s.chosen = true
			s.connect(ctx, port, play)
		case s.connected = <-s.status:
		case s.failure = <-s.ended:
			if s.connected = false; s.failure != nil {
				command.Report(s.failure)
			}
		case <-poll.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *switchboard) likeliest(available []ports.Port) (ports.Port, error) {
	if port, err := ports.Choose(available, s.usual); err == nil {
		return port, nil
	}
	return ports.Choose(available, "")
}

// connect listens to a port, once the one before has released its keys.
func (s *switchboard) connect(ctx context.Context, port ports.Port, play func([]music.Event)) {
	s.hangUp()
	ctx, cancel := context.WithCancel(ctx)
	status, ended, done := make(chan bool), make(chan error, 1), make(chan struct{})
	s.port, s.connected, s.failure, s.status, s.ended = &port, true, nil, status, ended
	s.hangUp = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		ended <- s.listen(ctx, port, play, func(connected bool) {
			select {
			case status <- connected:
			case <-ctx.Done():
			}
		})
	}()
}

func (s *switchboard) describe(available []ports.Port, err error) tui.Input {
	input := tui.Input{Ports: available}
	switch {
	case s.failure != nil:
		input.Trouble = "cannot open " + s.port.Name
	case s.connected:
		input.Name = s.port.Name
	case s.port != nil:
		input.Trouble = s.port.Name + " is unplugged"
	case errors.Is(err, ports.ErrSeveral):
		input.Trouble, input.Ask = "no MIDI input chosen", true
	default:
		input.Trouble = "no MIDI device"
	}
	if err != nil {
		input.Detail = err.Error()
	}
	return input
}
