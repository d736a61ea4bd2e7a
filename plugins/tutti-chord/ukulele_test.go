package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/testenv"
)

func TestUkuleleCommands(t *testing.T) {
	testscript.Run(t, testenv.Scripts(t, "testdata/ukulele"))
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
