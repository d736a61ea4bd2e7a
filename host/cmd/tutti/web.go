package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/tutti-midi/tutti/examples"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/settings"
	"github.com/tutti-midi/tutti/host/internal/web"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type webCommand struct {
	Listen string `placeholder:"HOST:PORT" help:"The address to serve, in place of 127.0.0.1:7440."`
	NoOpen bool   `help:"Do not open the page in a browser."`
	outputFlags
	playFlags
}

func (*webCommand) Help() string {
	return `If the usual port is taken, a free one is used. Any address but loopback needs a token.
The token is new for each run, unless TUTTI_TOKEN holds one.

Examples:

  tutti web
  tutti web --record take.mid --osc 57120
  tutti web --listen 0.0.0.0:7440   # for a tablet on the same network`
}

func (c *webCommand) Run(interrupted context.Context) error {
	ctx, stop := untilHangUp(interrupted)
	defer stop()
	defaults, err := settings.Load()
	if err != nil {
		return err
	}
	outputs, err := c.outputs()
	defer outputs.Release()
	if err != nil {
		return err
	}
	listener, err := web.Listen(c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	c.charts = true
	e, complete, err := c.launch(ctx)
	if err != nil {
		return err
	}
	defer e.Close()
	sinks, err := outputs.Open(ctx, &live.Source{HearsPorts: true})
	if err != nil {
		return err
	}

	token := os.Getenv("TUTTI_TOKEN")
	if !web.IsLoopback(listener.Addr()) {
		token = cmp.Or(token, rand.Text())
		command.Warn("other computers can reach this address, and the connection is not encrypted")
	}
	links := web.Links(listener.Addr().(*net.TCPAddr), token)
	fmt.Println(strings.Join(links, "\n"))
	command.Say("serving the page; press Ctrl-C to stop")
	// Other users can read a command's arguments, so a token is not passed to the browser.
	if !c.NoOpen && token == "" && isTerminal(os.Stdout) {
		go web.OpenBrowser(links[0])
	}
	config := web.Config{Engine: e, Token: token, Port: defaults.Port, Tunes: examples.Tunes(), Inputs: outputs.Inputs}
	if len(sinks) == 0 {
		return outcome(web.Serve(ctx, listener, config), complete)
	}
	config.Relay = &live.Relay{To: &sinks, Engine: e}
	return outcome(errors.Join(web.Serve(ctx, listener, config), config.Relay.Close()), complete)
}
