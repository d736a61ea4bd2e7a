//go:build unix

package supervisor

import (
	"io/fs"
	"os"
	"syscall"
)

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// executableName returns a file's name as a command, if it can be run.
func executableName(info fs.FileInfo) (string, bool) { return info.Name(), info.Mode()&0o111 != 0 }

const howToMakeExecutable = "chmod +x it"
