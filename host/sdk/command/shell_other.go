//go:build !windows

package command

import (
	"errors"
	"syscall"
)

// expandWildcards leaves that to the shell.
func expandWildcards(args []string) []string { return args }

// IsClosedPipe reports whether a write failed because the reader, such as head, has had enough.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
