package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tutti-midi/tutti/host/internal/registry"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh, fish."`
}

func (*completionCommand) Help() string {
	return `Add one line to your shell's start-up file:

  eval "$(tutti completion bash)"     # ~/.bashrc
  eval "$(tutti completion zsh)"      # ~/.zshrc, after compinit
  tutti completion fish | source      # ~/.config/fish/config.fish`
}

func (c *completionCommand) Run() error {
	script, err := completionScripts.ReadFile("completion/tutti." + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// complete adds the plugins' names and their own commands to what the parser offers.
func complete(parser *kong.Kong, words []string) {
	if len(words) == 0 {
		return
	}
	offers, typed := command.Complete(parser, words), words[len(words)-1]
	if namesAPlugin(words[:len(words)-1]) {
		listed := typed[:strings.LastIndex(typed, ",")+1]
		for _, instance := range supervisor.Installed() {
			offers = append(offers, listed+instance.Name)
		}
	} else if !isCommand(parser, words[0]) {
		offers = pluginOffers(words[0], words[1:])
	}
	for _, offer := range command.Matching(offers, typed) {
		fmt.Println(offer)
	}
}

// namesAPlugin reports whether a plugin's name may follow the words.
func namesAPlugin(words []string) bool {
	return len(words) == 0 || slices.Contains([]string{"--plugins", "--from"}, words[len(words)-1]) ||
		slices.Contains([]string{"help", "plugins check", "plugins pack", "plugins remove"}, strings.Join(words, " "))
}

// plainLine keeps a plugin that knows nothing of completion from putting its output on the command line.
var plainLine = regexp.MustCompile(`(?m)^[\w-]+$`)

func pluginOffers(name string, words []string) []string {
	instance, err := registry.Installed(name)
	if err != nil || instance.Interpreter != "" || instance.Verify() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, instance.Path, append([]string{command.CompleteVerb}, words...)...)
	cmd.Env, cmd.WaitDelay = supervisor.Environment(), time.Second
	output, _ := cmd.Output()
	return plainLine.FindAllString(string(output), -1)
}
