// Command tutti-chord is the plugin that names chords and keys.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Train trainVerb `cmd:"" help:"Train the recogniser on labelled MIDI files."`
	Eval  evalVerb  `cmd:"" help:"Score the recogniser against labelled MIDI files."`
	ukuleleVerbs
}

func main() { command.Serve(plugin, &verbs{}) }
