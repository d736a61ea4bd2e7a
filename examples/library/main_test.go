package main

import (
	"log"
	"os"
)

func Example() {
	if err := describe(os.Stdout, "../tunes/minuet.mid"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 101 notes in G major
	// 0.0 s: the melody reaches D5
	// 2.9 s: the melody reaches E5
	// 4.0 s: the melody reaches F#5
	// 4.3 s: the melody reaches G5
}
