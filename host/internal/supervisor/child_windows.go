package supervisor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// childAttributes keeps the console's Ctrl-C from the child.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup has nothing to signal on Windows: children leave when their standard input closes.
func killGroup(*os.Process) {}

// executableName returns a file's name as a command, if it can be run.
func executableName(info fs.FileInfo) (string, bool) {
	extension := filepath.Ext(info.Name())
	return strings.TrimSuffix(info.Name(), extension),
		slices.Contains([]string{".exe", ".cmd", ".bat"}, strings.ToLower(extension))
}

const howToMakeExecutable = "its name must end in .exe, .cmd, .bat or .py"
