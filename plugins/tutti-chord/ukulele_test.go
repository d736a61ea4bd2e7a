package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestUkuleleCommands(t *testing.T) {
	testscript.Run(t, testenv.Scripts(t, "testdata/ukulele"))
}

func TestQualityIsThatOfTheChord(t *testing.T) {
	for _, tuning := range []string{"standard", "baritone"} {
		model, err := loadUkulele(sdk.Options{"tuning": tuning})
		if err != nil {
			t.Fatal(err)
		}
		output := model.newOutput()
		for want, suffixes := range map[string]string{
			"major": "M 6 maj9 6/9 7#9 13#11 add9", "minor": "m m7 m9 m6 m7b5 m(add11)",
			"no third": "sus4 9sus4 7sus2 5",
		} {
			for suffix := range strings.FieldsSeq(suffixes) {
				for root := range music.PitchClass(12) {
					chord, _ := music.ParseChord(root.String() + suffix)
					p, got := output.majorOrMinor(chord, output.selector.Next(chord))
					if got == "" {
						got = map[bool]string{true: "major", false: "minor"}[p[0] > p[1]]
					}
					if got != want {
						t.Errorf("%s in %s tuning: got %s, want %s", chord, tuning, got, want)
					}
				}
			}
		}
	}
}

func TestUkuleleCommandsOnTheDictionary(t *testing.T) {
	dictionary := testenv.Data(t, "chord/ukulele.csv")
	scripts := testenv.Scripts(t, "testdata/dictionary")
	setup := scripts.Setup
	scripts.Setup = func(env *testscript.Env) error {
		env.Setenv("DICTIONARY", dictionary)
		return setup(env)
	}
	testscript.Run(t, scripts)
}
