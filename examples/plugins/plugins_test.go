//go:build unix

// Package plugins_test tries the examples, the bundled plugins and the tutorial as a user would.
package plugins_test

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/internal/testenv"
)

// user is someone with tutti and Go, in an empty home that holds song.mid.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	home := t.TempDir()
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	u := &user{t: t, home: home, env: []string{
		"HOME=" + home, "ROOT=" + testenv.Root(), "PATH=" + home + "/bin:" + testenv.Bin(t) + ":" + os.Getenv("PATH"),
		// With the flag and the caches of make build, only the plugin is left to compile.
		"GOFLAGS=-trimpath", "GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPROXY=off",
	}}
	u.must(`cp "$ROOT/examples/tunes/minuet.mid" song.mid`)
	return u
}

// withPython gives the user $PYTHON, or else the system's, as python3.
func (u *user) withPython() *user {
	python := testenv.Program(u.t, cmp.Or(os.Getenv("PYTHON"), "/usr/bin/python3"))
	const check = "import importlib.util as u; exit(not all(map(u.find_spec, ['grpc', 'sklearn'])))"
	if exec.Command(python, "-c", check).Run() != nil {
		testenv.Missing(u.t, "grpcio and scikit-learn for "+python)
	}
	u.write("bin/python3", fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\"\n", python))
	return u
}

func (u *user) write(name string, data []byte) {
	path := filepath.Join(u.home, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o700)); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

func (u *user) must(line string) string {
	u.t.Helper()
	output, err := u.command(line).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func TestScripts(t *testing.T) {
	u := newUser(t).withPython()
	params := testenv.Scripts(t, "testdata")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", u.home+"/bin:"+env.Getenv("PATH"))
		return cmp.Or(setup(env), os.Symlink(filepath.Join(u.home, "song.mid"), filepath.Join(env.WorkDir, "song.mid")))
	}
	testscript.Run(t, params)
}

// The template needs a Python with onnx, onnxruntime and grpcio, which $ONNX_PYTHON names.
func TestTheONNXTemplate(t *testing.T) {
	u, python := newUser(t), os.Getenv("ONNX_PYTHON")
	if python == "" {
		testenv.Missing(t, "ONNX_PYTHON, a Python with onnx, onnxruntime and grpcio")
	}
	u.write("bin/python3", fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\"\n", python))
	u.must("tutti plugins new embed --lang onnx && python3 tutti-embed/make_model.py")
	u.must("python3 tutti-embed/test_plugin.py && tutti plugins add embed --from ./tutti-embed")
}

func TestANewPluginCanImportWhatTheModelsShare(t *testing.T) {
	u := newUser(t)
	u.must("tutti plugins new mine")
	source := "package main\n"
	for _, name := range []string{"augment", "dataset", "metrics", "nn"} {
		source += fmt.Sprintf("import _ %q\n", "github.com/tutti-midi/tutti/models/"+name)
	}
	u.write("tutti-mine/model.go", []byte(source))
	u.must("cd tutti-mine && go build -o /dev/null .")
}

func TestGoInstallGivesOnlyTuttiAndItsPlugins(t *testing.T) {
	programs := newUser(t).must(`cd "$ROOT" && go list -f '{{if eq .Name "main"}}{{.ImportPath}}{{end}}' ./...`)
	for program := range strings.FieldsSeq(programs) {
		if !strings.HasSuffix(program, "/cmd/tutti") && !strings.Contains(program, "/tutti/plugins/tutti-") {
			t.Errorf("it also installs %s", program)
		}
	}
	if !strings.Contains(programs, "/cmd/tutti") {
		t.Errorf("it installs only %s", programs)
	}
}

func TestTheBundledPluginsKeepTheContract(t *testing.T) {
	folders, _ := filepath.Glob(filepath.Join(testenv.Root(), "plugins", "tutti-*"))
	if len(folders) == 0 {
		t.Fatal("no bundled plugins")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			u := newUser(t)
			u.must("tutti region code song.mid --out sheet.csv")
			output := u.must(`tutti plugins check --input sheet.csv "$ROOT/bin/` + filepath.Base(folder) + `"`)
			if !strings.Contains(output, "clean exit") || strings.Contains(output, "--input") {
				t.Errorf("not every check ran:\n%s", output)
			}
		})
	}
}

func TestAPluginStartedByHandServesOneTuttiAfterAnother(t *testing.T) {
	for language, start := range map[string]string{"go": "go build -o mine && exec ./mine",
		"python": "exec python3 plugin.py"} {
		t.Run(language, func(t *testing.T) {
			u := newUser(t)
			if language == "python" {
				u.withPython()
			}
			u.must("tutti plugins new mine --lang " + language)
			plugin := u.command("cd tutti-mine && " + start + " --debug debug.sock")
			stderr, err := plugin.StderrPipe()
			if err := cmp.Or(err, plugin.Start()); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = plugin.Process.Kill() }()
			line, _ := bufio.NewReader(stderr).ReadString('\n')
			_, flag, found := strings.Cut(strings.TrimSpace(line), "run it with ")
			if !found {
				t.Fatalf("it said %q", line)
			}
			for _, verb := range []string{"classify", "live --speed max --replay"} {
				output := u.must("tutti " + verb + " song.mid --plugins mine " + flag)
				if !strings.Contains(output, "middle") {
					t.Errorf("%s printed %s", verb, output)
				}
			}
			if err := cmp.Or(plugin.Process.Signal(os.Interrupt), plugin.Wait()); err != nil {
				t.Errorf("after Ctrl-C: %v", err)
			}
			if output, err := u.command("tutti classify song.mid " + flag).CombinedOutput(); err == nil ||
				!bytes.Contains(output, []byte("nothing answers")) {
				t.Errorf("with the plugin gone: %v\n%s", err, output)
			}
		})
	}
}
