package main

import (
	"fmt"

	"github.com/tutti-midi/tutti/models/chord/ukulele/dictionary"
	"github.com/tutti-midi/tutti/models/chord/ukulele/train"
)

type evalUkuleleVerb struct {
	Dictionary string `arg:"" optional:"" help:"A chord dictionary, ukulele.csv, to score as well."`
	Split      string `enum:"train,valid,test" default:"test" help:"The split to score: train, valid or test."`
	networkFlag
}

func (v *evalUkuleleVerb) Run() error {
	network, err := v.load()
	if err != nil {
		return err
	}
	var entries []dictionary.Entry
	if v.Dictionary != "" {
		if entries, err = readDictionary(v.Dictionary); err != nil {
			return err
		}
	}
	fmt.Printf("The network against theory:\n\n%s", train.EvaluateNetwork(network, v.Split, entries))
	if v.Dictionary != "" {
		fmt.Printf("\nTheory against the dictionary's correct rows:\n\n%s", train.EvaluateTheory(entries))
	}
	return nil
}
