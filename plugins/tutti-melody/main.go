// Command tutti-melody is the plugin that foretells the next note, scores a tune and composes.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Compose   composeVerb   `cmd:"" help:"Write a new tune, or continue one, as a MIDI file."`
	Calibrate calibrateVerb `cmd:"" help:"Find the X_max values that make composed tunes use pitches as a corpus does."`
	Train     trainVerb     `cmd:"" help:"Train the model on MIDI files."`
	Eval      evalVerb      `cmd:"" help:"Score the model's forecasts on MIDI files."`
	Reproduce reproduceVerb `cmd:"" help:"Repeat the Speedy Composer experiment, and print its figures beside ours."`
}

func main() { command.Serve(plugin, &verbs{}) }
