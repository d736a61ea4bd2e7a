package live

import (
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
)

func TestNotesAreSpeltByTheirChordAndElseByTheKey(t *testing.T) {
	for _, c := range []struct {
		label, display, key string
		classes             []int
		want                string
	}{
		{"E:maj", "E", "C:maj", []int{4, 8, 11}, "E G# B"},
		{"F:min", "Fm", "C:maj", []int{5, 8, 0}, "F Ab C"},
		{"C:dim7", "Cdim7", "", []int{0, 3, 6, 9}, "C Eb Gb Bbb"},
		{"C#:maj", "C#", "C:maj", []int{1, 5, 8}, "C# E# G#"}, // the symbol outranks the key
		{"C#:maj", "Db", "Ab:maj", []int{1, 5, 8}, "Db F Ab"},
		{"F:min/b7", "Fm/Eb", "E:maj", []int{3, 8}, "Eb Ab"},
		{"F:(1,b3)", "minor third", "C:maj", []int{5, 8}, "F Ab"},
		{"B:maj", "B", "B:maj", []int{3, 10}, "D# A#"},
		{"", "", "Eb:maj", []int{3, 8}, "Eb Ab"},
		{"sunny", "", "", []int{1, 10}, "C# Bb"},
	} {
		spelling := Spelling(&engine.Prediction{Prediction: sdk.Prediction{Label: c.label, Display: c.display}}, c.key)
		var got []string
		for _, class := range c.classes {
			got = append(got, spelling[class])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %s: %v, want %s", c.display, c.key, got, c.want)
		}
	}
}
