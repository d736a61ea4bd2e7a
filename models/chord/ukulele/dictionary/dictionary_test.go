package dictionary

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
)

func TestLookupAndFindHoldTheDictionary(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "chord/ukulele.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	entries, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	correct := 0
	for _, e := range entries {
		if !e.InChord() {
			continue
		}
		correct++
		names, shapes := ukulele.Standard.Lookup(e.Frets), ukulele.Standard.Find(e.Chord)
		if !slices.ContainsFunc(names, func(n ukulele.Name) bool { return n.Chord == e.Chord }) {
			t.Errorf("lookup of %s lacks %s", e.Frets, e.Chord)
		} else if first := names[0]; e.IsMajorOrMinor() && first.Chord != e.Chord {
			t.Errorf("lookup of %s puts %s before %s", e.Frets, first, e.Chord)
		}
		if !slices.ContainsFunc(shapes, func(s ukulele.Shape) bool { return s.Frets == e.Frets }) {
			t.Errorf("find %s lacks %s", e.Chord, e.Frets)
		}
	}
	if correct != 2110 {
		t.Errorf("%d correct rows, want 2110", correct)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("root,quality,frets,base_fret\nC,major,0 0 0 3,1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if entries, err := Read(strings.NewReader(text)); err != nil && entries != nil {
			t.Errorf("got entries with the error %v", err)
		}
	})
}
