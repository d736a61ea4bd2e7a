// Package command gives tutti and its plugins one way to parse a command
// line, talk to the user and exit.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tutti-midi/tutti/host/safefile"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Exit statuses.
const (
	ExitOK          = 0
	ExitFailed      = 1 // some input or plugin failed; the rest was still reported
	ExitUsage       = 2
	ExitInterrupted = 130
)

// Serve is the main of a plugin with commands of its own. Verbs is a kong
// grammar: a pointer to a struct of commands, each with a Run method that may
// take a context.Context.
func Serve(plugin sdk.Plugin, verbs any) {
	if sdk.Hosted() {
		sdk.Serve(plugin)
		return
	}
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("tutti", plugin.Name, plugin.Version)
		return
	}
	os.Exit(Run(Parser("tutti "+plugin.Name, plugin.Title, verbs), os.Args[1:]))
}

// Parser builds the parser for a kong grammar. It panics if the grammar is wrong.
func Parser(name, description string, grammar any, options ...kong.Option) *kong.Kong {
	return kong.Must(grammar, append([]kong.Option{
		kong.Name(name),
		kong.Description(description),
		kong.KindMapper(reflect.String, kong.MapperFunc(verbatim)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 100}),
	}, options...)...)
}

// verbatim keeps an argument's bytes. kong's own mapper goes through JSON, which changes a name that is not UTF-8.
func verbatim(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(fmt.Sprint(token.Value))
	}
	return err
}

// Run runs the command that the arguments name and returns the exit status.
// The first Ctrl-C cancels the command's context; the second ends the process.
func Run(parser *kong.Kong, args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	if args[0] == CompleteVerb {
		fmt.Println(strings.Join(Complete(parser, args[1:]), "\n"))
		return ExitOK
	}
	parsed, err := parser.Parse(expandWildcards(args))
	if err != nil {
		name := parser.Model.Name
		if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context != nil &&
			failure.Context.Selected() != nil {
			name = failure.Context.Selected().FullPath()
		}
		Report(Hint(err, "see %s --help", name))
		return ExitUsage
	}
	// Only a command that asks for a context has to watch it: Ctrl-C ends any other at once.
	_ = parsed.BindToProvider(func() context.Context {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop)
		return ctx
	})
	return status(parsed.Run())
}

func status(err error) int {
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, context.Canceled):
		return ExitInterrupted
	case errors.Is(err, ErrReported):
		return ExitFailed
	case runtime.GOOS == "windows" && IsClosedPipe(err): // elsewhere, SIGPIPE ends the process as quietly
		return ExitFailed
	}
	Report(err)
	if _, wrongUsage := errors.AsType[*usageError](err); wrongUsage || errors.Is(err, safefile.ErrInput) {
		return ExitUsage
	}
	return ExitFailed
}
