package main

import (
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/metrics"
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
	table := metrics.NewTable("fingerings", "a name that fits", "the first name", "major or minor")
	add := func(name string, fingerings []ukulele.Fingering) {
		a := network.Agreement(fingerings)
		table.Add(name, fraction(a.Any), fraction(a.First), fraction(a.Third))
	}
	patterns := ukulele.Patterns(v.Split)
	add(v.Split+" split", patterns)
	add(v.Split+" split, with a name", slices.DeleteFunc(patterns, func(f ukulele.Fingering) bool { return len(ukulele.Standard.Lookup(f)) == 0 }))
	var dictionary []ukulele.Entry
	if v.Dictionary != "" {
		if dictionary, err = readDictionary(v.Dictionary); err != nil {
			return err
		}
		dictionary = slices.DeleteFunc(dictionary, func(e ukulele.Entry) bool { return !e.Sound() })
		all := distinctFingerings(dictionary)
		add("dictionary", all)
		add("dictionary, in the "+v.Split+" split", slices.DeleteFunc(all, func(f ukulele.Fingering) bool { return ukulele.Split(f) != v.Split }))
	}
	fmt.Printf("The network against theory:\n\n%s", table)
	if v.Dictionary != "" {
		fmt.Printf("\nTheory against the dictionary's sound rows:\n\n%s", theoryTable(dictionary))
	}
	return nil
}

func fraction(t metrics.Tally) string { return fmt.Sprintf("%.0f of %.0f", t.Sum, t.Weight) }

func distinctFingerings(dictionary []ukulele.Entry) (all []ukulele.Fingering) {
	seen := map[ukulele.Fingering]bool{}
	for _, e := range dictionary {
		if !seen[e.Frets] {
			seen[e.Frets], all = true, append(all, e.Frets)
		}
	}
	return all
}

func theoryTable(dictionary []ukulele.Entry) *metrics.Table {
	var named, first, triadFirst, found, easiest, triadEasiest metrics.Tally
	seen := map[music.Chord]bool{}
	for _, e := range dictionary {
		name := slices.IndexFunc(ukulele.Standard.Lookup(e.Frets), func(n ukulele.Name) bool { return n.Chord == e.Chord })
		shape := slices.IndexFunc(ukulele.Standard.Find(e.Chord), func(s ukulele.Shape) bool { return s.Frets == e.Frets })
		triad := e.Chord.Quality <= music.Minor
		named.Count(name >= 0, 1)
		first.Count(name == 0, 1)
		found.Count(shape >= 0, 1)
		if triad {
			triadFirst.Count(name == 0, 1)
		}
		if !seen[e.Chord] {
			seen[e.Chord] = true
			easiest.Count(shape == 0, 1)
			if triad {
				triadEasiest.Count(shape == 0, 1)
			}
		}
	}
	table := metrics.NewTable("check", "right")
	table.Add("lookup gives the row's name", fraction(named))
	table.Add("lookup gives it first", fraction(first))
	table.Add("lookup gives it first, major and minor", fraction(triadFirst))
	table.Add("find gives the row's fingering", fraction(found))
	table.Add("find gives a chord's first row first", fraction(easiest))
	table.Add("find gives it first, major and minor", fraction(triadEasiest))
	return table
}
