// Command tutti-rhythm is the plugin that finds the tempo, the metre and each beat's place in the bar.
package main

import (
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/plugins/internal/rhythmplugin"
)

var plugin = rhythmplugin.Plugin

type verbs struct {
	Train trainVerb `cmd:"" help:"Train a model on MIDI files or recordings whose beats are known."`
	Eval  evalVerb  `cmd:"" help:"Score a model on MIDI files or recordings whose beats are known."`
}

func main() { command.Serve(plugin, &verbs{}) }
