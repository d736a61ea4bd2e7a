package command

import "testing"

func TestOutsideTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"Dvořák 夜曲.mid":       "Dvořák 夜曲.mid",
		"a\x1b[2J\nb":         `a\x1b[2J\nb`,
		"\x9b1m\u009b\u202ex": `\x9b1m\u009b\u202ex`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %s", text, got)
		}
	}
	for text, want := range map[string]string{"": "", "-": "'-", "a=b": "a=b", "=1+1": "'=1+1", " @x": "' @x", "\tx": "'\tx"} {
		if got := Cell(text); got != want {
			t.Errorf("Cell(%q) = %q", text, got)
		}
	}
}
