// Command tutti-region is the plugin that says which world region's songs a piece is like.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Code      codeVerb      `cmd:"" help:"Print the Cantometric sheet of MIDI files, to complete and classify."`
	Profile   profileVerb   `cmd:"" help:"Show the summodal profile of a group of coded songs, or of two side by side."`
	Train     trainVerb     `cmd:"" help:"Train on coded songs and tunes." set:"data=A table or folder of coded songs."`
	Eval      evalVerb      `cmd:"" help:"Score a model on coded songs or tunes, or cross-validate its training."`
	Reproduce reproduceVerb `cmd:"" help:"Repeat the paper's experiments: perceptrons that tell six regions apart."`
	Survey    surveyVerb    `cmd:"" help:"Show which regions each collection of a MIDI data set leans to."`
}

func main() { command.Serve(plugin, &verbs{}) }
