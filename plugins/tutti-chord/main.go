// Command tutti-chord is the plugin that names chords and keys.
package main

import "github.com/tutti-midi/tutti/host/sdk/command"

type verbs struct {
	Lookup       lookupVerb       `cmd:"" help:"Name the chord of a ukulele fingering."`
	Find         findVerb         `cmd:"" help:"Find ukulele fingerings for a chord, easiest first."`
	Sheet        sheetVerb        `cmd:"" help:"Write a song's chart: as ChordPro, to print, or as a chord track."`
	Train        trainVerb        `cmd:"" help:"Train a model on MIDI files or recordings with labelled chords."`
	Eval         evalVerb         `cmd:"" help:"Score a model on MIDI files or recordings with labelled chords."`
	Reproduce    reproduceVerb    `cmd:"" help:"Repeat the paper's experiment: a major-or-minor perceptron."`
	TrainUkulele trainUkuleleVerb `cmd:"" help:"Train the network that names fingerings."`
	EvalUkulele  evalUkuleleVerb  `cmd:"" help:"Score that network against theory."`
}

func main() { command.Serve(plugin, &verbs{}) }
