// Command tutti-style is the plugin that tells a piece's genre, period, composer and
// school, or any labels that it is trained on.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Train     trainVerb     `cmd:"" help:"Train a model on MIDI files or recordings, labelled by folder or manifest."`
	Eval      evalVerb      `cmd:"" help:"Score a model on files with labels."`
	Reproduce reproduceVerb `cmd:"" help:"Repeat the paper's experiment: MUSINET, which tells three periods apart."`
}

func main() { command.Serve(plugin, &verbs{}) }
