package main

import (
	"context"
	"errors"
	"os"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type liveCommand struct {
	sourceFlags
	Format string `enum:"text,jsonl" default:"text" help:"One of text, jsonl."`
	pluginFlags
}

func (*liveCommand) Help() string {
	return `With one keyboard attached, no flag is needed. Examples:

  tutti live
  tutti live --port piano --channel 1 --format jsonl
  tutti live --replay song.mid --speed 2`
}

func (c *liveCommand) Run(interrupted context.Context) error {
	source, err := c.source()
	if err != nil {
		return err
	}
	e, complete, err := c.launch()
	if err != nil {
		return err
	}
	defer e.Close()

	ctx, stop := context.WithCancel(interrupted)
	defer stop()
	printer := livePrinter{json: c.Format == "jsonl", stop: stop}
	live, err := e.Live(ctx, engine.LiveOptions{Medium: source.medium, Lockstep: source.lockstep, OnUpdate: printer.print})
	if err != nil {
		return err
	}
	err = source.play(ctx, live)
	live.End()
	if ctx.Err() != nil { // Ctrl-C is the usual way to stop playing
		err = nil
	}
	return outcome(errors.Join(err, printer.err), complete && !printer.pluginFailed)
}

// livePrinter writes predictions as lines.
type livePrinter struct {
	json         bool
	stop         func()
	lines        report.Lines
	text         []byte
	pluginFailed bool
	err          error
}

func (p *livePrinter) print(u engine.Update) {
	p.text = p.text[:0]
	for i := range u.Timeline {
		if p.json {
			p.text = append(report.AppendJSON(p.text, &u.Timeline[i]), '\n')
		} else {
			p.text = p.lines.Append(p.text, &u.Timeline[i])
		}
	}
	if len(p.text) > 0 && p.err == nil {
		if _, p.err = os.Stdout.Write(p.text); p.err != nil {
			p.stop()
		}
	}
	for _, warning := range u.Warnings {
		command.Warn("%s", warning)
	}
	if u.Err != nil {
		p.pluginFailed = true
		command.Report(u.Err)
	}
	if u.Recovered {
		command.Say("plugin %s is back", u.Plugin.Name)
	}
}
