package supervisor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

// script is the main file of a folder of Python.
const script = "plugin.py"

var notInName = regexp.MustCompile(`[^\pL\pN_-]`)

// IsPath tells a path from a plugin's name.
func IsPath(text string) bool { return strings.ContainsAny(text, `./\`) }

// Locate makes an instance of an executable, a Python script, a folder with
// plugin.py, or a folder of Go code, which it builds. Python may be empty.
func Locate(place, python string) (instance Instance, err error) {
	if runtime.GOOS == "windows" && !exists(place) && exists(place+".exe") {
		place += ".exe"
	}
	if instance.Path, err = filepath.Abs(place); err != nil {
		return instance, err
	}
	info, err := os.Stat(place)
	switch {
	case err != nil:
	case info.IsDir() && exists(filepath.Join(place, script)):
		instance.Path = filepath.Join(instance.Path, script)
	case info.IsDir() && (exists(filepath.Join(place, "go.mod")) || exists(filepath.Join(place, "main.go"))):
		instance.Source = instance.Path
		instance.Path, err = build(instance.Source)
	case info.IsDir():
		err = command.Hint(fmt.Errorf("%s holds neither Go code nor %s", place, script),
			"give the path of the plugin's executable")
	case strings.EqualFold(filepath.Ext(place), ".zip"):
		err = command.Hint(fmt.Errorf("%s is an archive, and cannot be run", place),
			"if it is a pack, add it first: tutti plugins add %s", place)
	default:
		if _, runnable := executableName(info); !runnable && filepath.Ext(place) != ".py" {
			err = command.Hint(fmt.Errorf("%s is not executable", place),
				"if it is a plugin, %s; a model is given with --set", howToMakeExecutable)
		}
	}
	if err == nil && (filepath.Ext(instance.Path) == ".py" || python != "" && isPython(instance.Path)) {
		instance.Interpreter, err = FindPython(filepath.Dir(instance.Path), python)
	}
	instance.Name = nameOf(instance.Path)
	return instance, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// nameOf returns NAME for tutti-NAME, NAME.py or tutti-NAME/plugin.py.
func nameOf(file string) string {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if filepath.Base(file) == script {
		name = filepath.Base(filepath.Dir(file))
	}
	return notInName.ReplaceAllString(strings.TrimPrefix(name, prefix), "_")
}

// build makes the executable that go build would make in a folder, and returns its path.
func build(folder string) (string, error) {
	module, err := runGo(folder, "list")
	if err != nil {
		return "", err
	}
	executable := filepath.Join(folder, path.Base(module))
	if runtime.GOOS == "windows" {
		executable += ".exe"
	}
	_, err = runGo(folder, "build", "-o", executable)
	return executable, err
}

// runGo runs the go command in a folder, and returns what it prints.
func runGo(folder, verb string, args ...string) (string, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", command.Hint(fmt.Errorf("%s holds Go code, and go is not on the PATH", folder),
			"install Go, or give the path of a built plugin")
	}
	cmd := exec.Command("go", append([]string{verb, "-trimpath", "-buildvcs=false"}, args...)...)
	cmd.Dir, cmd.Stderr = folder, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("the Go code in %s does not build", folder)
	}
	return strings.TrimSpace(string(output)), nil
}

// VenvPython returns where the interpreter of a folder's own environment would be.
func VenvPython(folder string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(folder, ".venv", "Scripts", "python.exe")
	}
	return filepath.Join(folder, ".venv", "bin", "python")
}

// SystemPython returns the command by which a user runs Python. Its installer for Windows makes no python3.
func SystemPython() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// Imports returns an error if an interpreter lacks a package.
func Imports(python, name string) error {
	cmd := exec.Command(python, "-c", "import sys, importlib.util as u; sys.exit(not u.find_spec(sys.argv[1]))", name)
	cmd.Dir = filepath.Dir(python) // Python imports from its current folder
	return cmd.Run()
}

// FindPython returns the wished interpreter; or else that of the folder's .venv;
// or else the first on the PATH that has grpcio.
func FindPython(folder, wish string) (string, error) {
	if venv := VenvPython(folder); wish != "" || exists(venv) {
		python, err := exec.LookPath(cmp.Or(wish, venv))
		if err != nil {
			return "", err
		}
		return filepath.Abs(python)
	}
	// It names itself, since a shim may choose another interpreter in another folder. It writes bytes, since print
	// would use Windows' code page.
	const probe = "import os, sys, importlib.util as u; " +
		"u.find_spec('grpc') and os.write(1, os.fsencode(sys.executable))"
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, name := range []string{"python3", "python"} {
			if !filepath.IsAbs(dir) {
				continue
			}
			cmd := exec.Command(filepath.Join(dir, name), "-c", probe)
			cmd.Dir = dir // Python imports from its current folder
			if output, err := cmd.Output(); err == nil && len(output) > 0 {
				return strings.TrimSpace(string(output)), nil
			}
		}
	}
	return "", command.Hint(errors.New("found no Python with the package grpcio"),
		"in %s, run %s -m venv .venv and then %s -m pip install -r requirements.txt",
		folder, SystemPython(), VenvPython("."))
}
