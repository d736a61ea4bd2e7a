package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/tutti-midi/tutti/host/internal/registry"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// runPlugin runs tutti-NAME with the arguments, as git does, and returns its exit status.
func runPlugin(name string, args []string) (status int, found bool) {
	instance, err := registry.Installed(name)
	if err != nil {
		return 0, false
	}
	args = append(instance.Command(), args...)
	switch err = instance.Verify(); {
	case err != nil:
	case runtime.GOOS == "windows":
		signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the child gets Ctrl-C too, and decides when to end
		child := exec.Command(args[0], args[1:]...)
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		err = child.Run()
	default:
		err = syscall.Exec(args[0], args, os.Environ())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), true
	} else if err != nil {
		command.Report(fmt.Errorf("plugin %s: %w", name, err))
		return command.ExitFailed, true
	}
	return command.ExitOK, true
}
