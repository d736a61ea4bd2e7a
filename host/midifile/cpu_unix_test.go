//go:build unix

package midifile_test

import (
	"syscall"
	"time"
)

// now is the process's CPU time, which counts the garbage collector's work and
// not that of other programs.
func now() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
