package main

import (
	"errors"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/monitor"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/train"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

// songFlags say how to read a table of coded songs.
type songFlags struct {
	Numbers canto.Numbers `default:"detect" enum:"detect,states,masks" help:"What a number in a cell is: ${enum}."`
	cli.SelectionFlags
}

func (f songFlags) corpus(m monitor.Monitor, path string) (*train.Corpus, error) {
	selection, err := f.Selection()
	if err != nil {
		return nil, err
	}
	corpus, err := train.OpenCorpus(m, path, f.Numbers)
	if errors.Is(err, canto.ErrAmbiguous) {
		return nil, command.Hint(err, "pass --numbers states or --numbers masks")
	} else if err != nil {
		return nil, err
	}
	return corpus, corpus.Select(selection)
}

// examples reads the songs that have a value in a column.
func (f songFlags) examples(m monitor.Monitor, path, column string) ([]train.Example, error) {
	corpus, err := f.corpus(m, path)
	if err != nil {
		return nil, err
	}
	return corpus.Examples(column)
}
