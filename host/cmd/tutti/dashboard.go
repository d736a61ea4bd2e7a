package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/tui"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// hasKeys reports whether the dashboard could read keys, which it takes from the terminal if the input is a pipe.
func (c *liveCommand) hasKeys() bool {
	if isTerminal(os.Stdin) {
		return !c.Stdin && c.PCM == ""
	}
	return tui.CanOpenTerminal()
}

func (c *liveCommand) wantsDashboard() (bool, error) {
	if c.Format != "auto" && c.Format != "dashboard" {
		return false, nil
	}
	possible := isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" && c.hasKeys()
	if c.Format == "dashboard" && !possible {
		return false, command.Hint(command.Usage("the dashboard needs a terminal"), "use --format text or --format jsonl")
	}
	scrolls := c.atFullSpeed() || c.PluginLog && isTerminal(os.Stderr)
	return c.Format == "dashboard" || possible && !scrolls, nil
}

// absentees names the plugins that cannot hear the source, if there are any.
func (s *session) absentees() string {
	var names []string
	for _, p := range s.engine.Plugins {
		if p.Spec.Input(s.source.medium) == nil {
			names = append(names, p.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("left out, since they take no %s input: %s", s.source.medium, strings.Join(names, ", "))
}

func (s *session) showDashboard(ctx context.Context, flags *outletFlags, complete bool) error {
	config := tui.Config{Plugins: s.engine.Accepting(s.source.medium), Medium: s.source.medium, Input: s.source.name}
	if flags.Record != "" {
		config.Recording = filepath.Base(flags.Record)
	}
	if config.Notice = s.absentees(); !complete {
		config.Notice = "a plugin did not start; the reason shows when you quit"
	}
	dashboard := tui.New(ctx, config)
	live, err := s.begin(ctx, flags, outlet{
		events: dashboard.Events, reset: dashboard.Reset, sound: dashboard.Sound,
		update: func(u engine.Update) {
			dashboard.Update(u)
			reportTrouble(&u)
		},
	})
	if err != nil {
		return err
	}
	controls := tui.Controls{Reset: live.Reset}
	if board := s.source.switchboard; board != nil {
		controls.Play, controls.Choose, board.show = live.Play, board.choose, dashboard.SetInput
	}
	if s.source.pausable {
		controls.Pause = func(paused bool) {
			if live.Pause(paused); paused {
				s.outlets.hush()
			}
		}
	}
	played := make(chan error, 1)
	controls.Start = func() {
		go func() {
			err := s.play(ctx, live)
			dashboard.End(err == nil && ctx.Err() == nil)
			played <- err
		}()
	}
	err = dashboard.Run(controls)
	s.stop()
	return errors.Join(err, <-played, s.outlets.close(live.Time()))
}
