// Command datasets keeps the lists of the pieces in each data set, and compares a folder of data sets with them.
// Run it from the top of the checkout.
//
//	go run ./datasets write DATA    write the lists
//	go run ./datasets check DATA    fail if a piece is missing, extra, or has another source or split
//	go run ./datasets needs DATA    fail if a file or program that make models needs is missing
package main

import (
	"log"
	"os"
)

const listFolder = "datasets"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: datasets write|check|needs DATA")
	}
	var err error
	switch data := os.Args[2]; os.Args[1] {
	case "write":
		err = writeLists(sets, data, listFolder)
	case "check":
		err = check(os.Stdout, sets, data, listFolder)
	case "needs":
		err = needs(sets, data)
	default:
		log.Fatal("usage: datasets write|check|needs DATA")
	}
	if err != nil {
		log.Fatal(err)
	}
}
