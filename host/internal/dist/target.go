package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// target is a platform, and the way that this computer builds for it.
type target struct {
	os, arch string
	static   bool   // for Linux with any C library, or none
	compiler string // for cgo, which brings the microphone; or empty
}

var errNoPorts = errors.New("it would have no MIDI ports")

// newTarget takes OS/ARCH or linux/ARCH/static. It refuses a platform whose MIDI ports cannot be built here.
func newTarget(platform string) (t target, err error) {
	platform, t.static = strings.CutSuffix(platform, "/static")
	t.os, t.arch, _ = strings.Cut(platform, "/")
	switch {
	case t.static && t.os != "linux":
		return t, errors.New("only Linux has a static build")
	case t.static:
	case t.os == runtime.GOOS && (t.arch == runtime.GOARCH || t.os == "darwin"): // a Mac builds for both processors
		name, _ := exec.Command("go", "env", "CC").Output()
		t.compiler = installed(strings.TrimSpace(string(name)))
	case platform == "windows/amd64":
		t.compiler = installed("x86_64-w64-mingw32-gcc")
	}
	switch {
	case t.os == "darwin" && t.compiler == "":
		return t, fmt.Errorf("%w: on a Mac, run xcode-select --install and then make dist", errNoPorts)
	case t.os != "darwin" && t.os != "linux" && t.os != "windows":
		return t, fmt.Errorf("%w: make install builds tutti without them", errNoPorts)
	}
	return t, nil
}

// installed returns a command, or nothing if its program is missing.
func installed(command string) string {
	program, _, _ := strings.Cut(command, " ")
	if _, err := exec.LookPath(program); err != nil {
		return ""
	}
	return command
}

func (t target) String() string {
	if t.static {
		return t.os + "-" + t.arch + "-static"
	}
	return t.os + "-" + t.arch
}

// goTool runs the go command for the target.
func (t target) goTool(args ...string) (string, error) {
	cgo := []string{"CGO_ENABLED=0"}
	if t.compiler != "" {
		cgo = []string{"CGO_ENABLED=1", "CC=" + t.compiler}
	}
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch), cgo...), os.Stderr
	output, err := cmd.Output()
	return string(output), err
}

// linkerFlags puts MinGW's runtime inside a Windows executable, since users do not have it.
func (t target) linkerFlags() string {
	if t.os == "windows" {
		return "-s -w -extldflags=-static"
	}
	return "-s -w"
}

// limits says what a built tutti lacks or needs, if anything.
func (t target) limits(executable string) string {
	if t.compiler == "" {
		return "no microphone"
	}
	file, err := elf.Open(executable)
	if err != nil {
		return ""
	}
	defer file.Close()
	symbols, _ := file.ImportedSymbols()
	newest := 0
	for _, symbol := range symbols {
		var minor int
		_, _ = fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor)
		newest = max(newest, minor)
	}
	if newest == 0 {
		return "needs this system's C library"
	}
	return fmt.Sprintf("needs glibc 2.%d", newest)
}
