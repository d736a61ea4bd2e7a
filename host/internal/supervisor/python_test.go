package supervisor

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
)

func pythonWithGRPC(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("wine has no Python")
	}
	python := testenv.Program(t, cmp.Or(os.Getenv("PYTHON"), "/usr/bin/python3"))
	if exec.Command(python, "-c", "import grpc").Run() != nil {
		testenv.Missing(t, "grpcio for "+python)
	}
	return python
}

// On Windows, Python writes to a pipe in the local code page, and is installed under the user's name.
func TestPythonIsFoundUnderAnyName(t *testing.T) {
	python, link := pythonWithGRPC(t), filepath.Join(t.TempDir(), "José", "python3")
	if err := cmp.Or(os.Mkdir(filepath.Dir(link), 0o700), os.Symlink(python, link)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(link))
	t.Setenv("PYTHONIOENCODING", "cp1252")
	if found, err := FindPython(t.TempDir(), ""); found != link {
		t.Errorf("found %q: %v", found, err)
	}
}

func TestAPythonPluginLogsInUTF8(t *testing.T) {
	cmd := exec.Command(pythonWithGRPC(t), "-B", "-c", `import tutti_wire; print("Jan\xe1\u010dek \udcff")`)
	cmd.Dir = filepath.Join(testenv.Root(), "host", "sdk", "python")
	cmd.Env = append(Environment(), "TUTTI_PLUGIN=listen", "PYTHONIOENCODING=cp1252")
	if log, err := cmd.CombinedOutput(); strings.TrimSpace(string(log)) != `Janáček \udcff` {
		t.Errorf("it logged %q: %v", log, err)
	}
}
