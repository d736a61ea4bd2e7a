// Command tutti-style is the plugin that tells a piece's period, composer and
// school, or any labels that it is trained on.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Train     trainVerb     `cmd:"" help:"Learn to tell kinds of music apart, from a folder of MIDI files for each or from a manifest."`
	Eval      evalVerb      `cmd:"" help:"Score a model against labelled MIDI files."`
	Reproduce reproduceVerb `cmd:"" help:"Repeat the MUSINET experiment of Green and Schmider (1997)."`
}

func main() { command.Serve(plugin, &verbs{}) }
