// Package testenv finds what tests need from outside their own package. What
// is missing skips a test, except in CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/testscript"
)

// Missing skips the test with a reason, or fails it in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("needs %s", what)
}

var root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})

// Root returns the checkout's top folder.
func Root() string { return root() }

// Data returns a path in the data folder, which is $DATA or ../shared/data.
func Data(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("DATA")
	if dir == "" {
		dir = filepath.Join("..", "shared", "data")
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(), dir)
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the data set "+path)
	}
	return path
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "the program "+name)
	}
	return path
}

var build = sync.OnceValues(func() ([]byte, error) {
	bin := filepath.Join(Root(), "bin")
	if err := os.MkdirAll(bin, 0o777); err != nil {
		return nil, err
	}
	// Packages are tested side by side, and all share one build.
	unlock, err := lockedfile.MutexAt(filepath.Join(bin, ".lock")).Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	return exec.Command("make", "-C", Root(), "build").CombinedOutput()
})

// Bin builds tutti and its plugins, and returns the folder that holds them. Under wine, which has no make, they are
// built beforehand, in the folder of the checkout that $PREBUILT names.
func Bin(t testing.TB) string {
	t.Helper()
	if folder := os.Getenv("PREBUILT"); folder != "" {
		return filepath.Join(Root(), folder)
	}
	if output, err := build(); err != nil {
		t.Fatalf("make build: %v\n%s", err, output)
	}
	bin := filepath.Join(Root(), "bin")
	_, _ = os.ReadDir(bin) // makes go test's cache depend on the executables
	return bin
}

// Scripts returns the settings to run the command scripts in a folder against
// the built executables, in an empty home. $ROOT is the checkout.
func Scripts(t *testing.T, dir string) testscript.Params {
	t.Helper()
	bin := Bin(t)
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			if runtime.GOOS == "windows" {
				env.Setenv("USERPROFILE", home)
				env.Setenv("APPDATA", filepath.Join(home, ".config"))
				env.Setenv("LOCALAPPDATA", filepath.Join(home, ".cache"))
			}
			env.Setenv("ROOT", Root())
			return nil
		},
	}
}
