package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptCommands stand in for Unix's programs, so that the scripts run on Windows too.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"status": status, "unquote-bytes": unquoteBytes, "copy-program": copyProgram, "alter": alter,
	"hard-link": hardLink, "list": list,
}

// status N COMMAND... runs a command and checks its exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// unquote-bytes FILE TEXT writes a file from text with Go's escapes.
func unquoteBytes(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.Join(args[1:], "") + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// copy-program FROM TO copies an executable, whose names lack Windows' extension.
func copyProgram(ts *testscript.TestScript, _ bool, args []string) {
	writeProgram(ts, ts.MkAbs(args[1]+ts.Getenv("exe")), ts.ReadFile(args[0]+ts.Getenv("exe")))
}

// alter PATTERN replaces a file with one that is a line longer.
func alter(ts *testscript.TestScript, _ bool, args []string) {
	paths, _ := filepath.Glob(ts.MkAbs(args[0]))
	if len(paths) != 1 {
		ts.Fatalf("%s matches %q", args[0], paths)
	}
	writeProgram(ts, ts.MkAbs("altered"), ts.ReadFile(paths[0])+"\n")
	ts.Check(os.Rename(ts.MkAbs("altered"), paths[0]))
}

// hard-link FILE LINK gives a file a second name.
func hardLink(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Link(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
}

// list FOLDER prints the files in and below a folder.
func list(ts *testscript.TestScript, _ bool, args []string) {
	out := ts.Stdout()
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(args[0])), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			fmt.Fprintln(out, path)
		}
		return err
	}))
}

// writeProgram has another process write an executable on Unix. One that this process had open while another script
// forked could not be run.
func writeProgram(ts *testscript.TestScript, path, data string) {
	if runtime.GOOS == "windows" {
		ts.Check(os.WriteFile(path, []byte(data), 0o700))
		return
	}
	cmd := exec.Command("sh", "-c", `cat > "$0" && chmod +x "$0"`, path)
	cmd.Stdin = strings.NewReader(data)
	ts.Check(cmd.Run())
}
