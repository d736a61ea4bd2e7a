package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/tui"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type liveCommand struct {
	sourceFlags
	Format string `enum:"auto,dashboard,text,jsonl" default:"auto" help:"One of auto, dashboard, text, jsonl."`
	outputFlags
	playFlags
}

func (*liveCommand) Help() string {
	return `With one keyboard attached, no flag is needed. With none, the computer keyboard plays.
A terminal gets the dashboard, and a pipe gets text. Examples:

  tutti live
  tutti live --record take.mid --thru fluid --osc 127.0.0.1:57120
  tutti live --port piano --channel 1 --format jsonl
  tutti live --virtual
  tutti live --replay song.mid --speed 2
  arecord -t raw -f cd | tutti live --pcm s16le:44100:2`
}

func (c *liveCommand) Run(interrupted context.Context) error {
	onDashboard, err := c.wantsDashboard()
	if err != nil {
		return err
	}
	outputs, err := c.outputs(c.inputFile())
	defer outputs.Release()
	if err != nil {
		return err
	}
	source, err := c.source(onDashboard, outputs)
	if err != nil {
		return err
	}
	e, complete, err := c.launch(interrupted)
	if err != nil {
		return err
	}
	defer e.Close()

	ctx, stop := untilHangUp(interrupted)
	defer stop()
	if onDashboard {
		notice := ""
		if !complete {
			notice = "a plugin did not start; the reason shows when you quit"
		}
		pluginFailed, err := tui.Play(ctx, e, source, outputs, notice)
		return outcome(err, complete && !pluginFailed)
	}
	printer := live.NewPrinter(ctx, os.Stdout, c.Format == "jsonl", source.Lockstep, stop)
	session, err := live.Start(ctx, e, source, outputs, printer)
	if err != nil {
		return err
	}
	err = errors.Join(session.Run(ctx), session.Close())
	return outcome(err, complete && !session.PluginFailed())
}

// untilHangUp lets a closed terminal or pipe end the session in good order, as Ctrl-C does.
func untilHangUp(interrupted context.Context) (context.Context, func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that the write fails instead
	endings := []os.Signal{syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // by nohup
		endings = append(endings, syscall.SIGHUP)
	}
	return signal.NotifyContext(interrupted, endings...)
}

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
		return false, command.Hint(command.Usage("the dashboard needs a terminal"),
			"use --format text or --format jsonl")
	}
	scrolls := c.atFullSpeed() || c.PluginLog && isTerminal(os.Stderr)
	return c.Format == "dashboard" || possible && !scrolls, nil
}
