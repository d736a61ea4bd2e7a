package main

import (
	"testing"

	"github.com/tutti-midi/tutti/host/sdk/sdktest"
)

func TestALowTuneIsLow(t *testing.T) {
	heard := sdktest.Play(t, plugin, "C2 G2 - E2+C5")
	if got := heard.Summary("register"); got.Label != "low" || got.Probability("low") != 0.75 {
		t.Errorf("got %v, want low at 0.75", got.Ranked())
	}
	if got := len(heard.Timeline("register")); got != 4 {
		t.Errorf("got %d answers, want one for each note", got)
	}
}

func TestContract(t *testing.T) { sdktest.Check(t, plugin) }
