// Command tutti-region is the plugin that says which world region's songs a piece is like.
package main

import (
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/region"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

type verbs struct {
	Code      codeVerb      `cmd:"" help:"Print the Cantometric sheet of MIDI files, to complete and classify."`
	Profile   profileVerb   `cmd:"" help:"Show the summodal profile of a group of coded songs, or of two side by side."`
	Train     trainVerb     `cmd:"" help:"Train the network on coded songs."`
	Eval      evalVerb      `cmd:"" help:"Cross-validate the network and the perceptron, or score a model."`
	Survey    surveyVerb    `cmd:"" help:"Show which regions each collection of a MIDI data set leans to."`
	Reproduce reproduceVerb `cmd:"" help:"Repeat the perceptron experiments of Dawson and others (2026)."`
}

func main() { command.Serve(plugin, &verbs{}) }

// songFlags say how to read a table of coded songs.
type songFlags struct {
	Numbers canto.Numbers `default:"detect" enum:"detect,states,masks" help:"What a number in a cell is: ${enum}."`
}

// examples reads the songs that have a value in a column. See [dataset.Fatal] for the error.
func (f songFlags) examples(data, column string) ([]region.Example, error) {
	corpus, badSongs := region.OpenCorpus(data, f.Numbers)
	if dataset.Fatal(badSongs) {
		return nil, badSongs
	}
	examples, err := corpus.Examples(column)
	if err != nil {
		return nil, err
	}
	return examples, badSongs
}
