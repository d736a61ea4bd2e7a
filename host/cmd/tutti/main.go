// Command tutti listens to music and says what it hears.
package main

import (
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tutti-midi/tutti/host/internal/tuning"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

const description = `Listen to music and say what is in it: live, or from files.

Plugins have commands of their own: tutti PLUGIN --help. Examples:

  tutti classify song.mid
  tutti classify --format csv --out results.csv music/
  tutti live
  tutti plugins new NAME`

type commands struct {
	Classify classifyCommand `cmd:"" help:"Classify files, folders and archives."`
	Live     liveCommand     `cmd:"" help:"Follow a MIDI keyboard as you play."`
	Web      webCommand      `cmd:"" help:"Play and classify in a web page."`
	Ports    portsCommand    `cmd:"" help:"List the MIDI ports."`
	Notes    notesCommand    `cmd:"" help:"Show the notes that tutti reads in MIDI files."`
	Features featuresCommand `cmd:"" help:"Write the features that plugins get."`
	Plugins  pluginsCommand  `cmd:"" help:"Manage plugins."`

	Doctor     doctorCommand     `cmd:"" help:"Check the installation, the plugins and the devices."`
	Completion completionCommand `cmd:"" help:"Print a script that completes commands in your shell."`

	Version kong.VersionFlag `help:"Print the version."`
}

func main() {
	tuning.DelayFirstCollection(8 << 20)
	parser := command.Parser("tutti", description, &commands{}, kong.Vars{"version": "tutti " + sdk.Version})
	args := os.Args[1:]
	if len(args) > 0 && args[0] == command.CompleteVerb {
		complete(parser, args[1:])
		return
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !isCommand(parser, args[0]) {
		if status, found := runPlugin(args[0], args[1:]); found {
			os.Exit(status)
		}
	}
	os.Exit(command.Run(parser, args))
}

func isCommand(parser *kong.Kong, name string) bool {
	return slices.ContainsFunc(parser.Model.Children, func(node *kong.Node) bool { return node.Name == name })
}
