package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestMain(m *testing.M) {
	fake.ServeIfPlugin()
	os.Exit(m.Run())
}

// TestScripts runs the built tutti, with two fake plugins beside the bundled ones.
func TestScripts(t *testing.T) {
	params, plugins := testenv.Scripts(t, "testdata"), fake.Install(t, "fake", "twin")
	setup, bin := params.Setup, testenv.Bin(t)
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("TUTTI_PLUGIN_PATH", plugins)
		env.Setenv("TUNES", filepath.Join(testenv.Root(), "examples", "tunes"))
		env.Setenv("CASES", filepath.Join(testenv.Root(), "host", "midifile", "testdata"))
		env.Setenv("BIN", bin)
		env.Setenv("QUIET", `\A(tutti: waiting for plugin .*\n)*\z`) // no message, unless the machine is busy
		return setup(env)
	}
	params.Cmds = scriptCommands
	testscript.Run(t, params)
}

// tutti prepares a run of the built command with the plugins in a folder.
func tutti(t testing.TB, plugins string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(testenv.Bin(t), "tutti"), args...)
	cmd.Env = append(os.Environ(), "TUTTI_PLUGIN_PATH="+plugins, "HOME="+t.TempDir(), "XDG_CONFIG_HOME=",
		"APPDATA="+t.TempDir())
	return cmd
}
