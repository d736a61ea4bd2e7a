package supervisor

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/host/sdk/wire"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// connectOverTCP starts a plugin as on Windows, and returns whether another program can load a model in it too.
func connectOverTCP(t *testing.T, instance Instance) (open bool, said string) {
	defer func(before bool) { overTCP = before }(overTCP)
	overTCP = true
	defer command.Divert(func(line string) { said += line })()
	c, err := connect(t.Context(), instance, DefaultConfig)
	if err != nil {
		t.Fatal(err)
	}
	defer c.close(errStopped)
	if c.process.network != "tcp" {
		t.Fatalf("it listens on %s", c.process.network)
	}
	guess := metadata.AppendToOutgoingContext(t.Context(), tokenHeader, "GUESS")
	anyServer := credentials.NewTLS(&tls.Config{InsecureSkipVerify: true}) // and no certificate of its own
	for _, transport := range []credentials.TransportCredentials{insecure.NewCredentials(), anyServer} {
		other, err := grpc.NewClient(c.process.address, grpc.WithTransportCredentials(transport))
		if err != nil {
			t.Fatal(err)
		}
		for _, ctx := range []context.Context{t.Context(), guess} {
			_, err := wire.NewPluginClient(other).Load(ctx, &wire.LoadRequest{})
			open = open || err == nil
		}
		_ = other.Close()
	}
	return open, said
}

func TestAGoPluginAnswersOnlyItsHost(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("go-plugin uses TCP only on Windows")
	}
	instance := Instance{Name: "fake", Path: filepath.Join(fake.Install(t, "fake"), "tutti-fake.exe")}
	if open, said := connectOverTCP(t, instance); open || said != "" {
		t.Errorf("open: %v; said %q", open, said)
	}
}

// windowsPlugin takes the helper's path for Windows. It fails to load if a library could wait on standard input.
const windowsPlugin = `import os, stat, sys
%s
import grpc, tutti

def load(options):
    assert sys.argv[0] == __file__ and not stat.S_ISFIFO(os.fstat(0).st_mode) or %s
    return tutti.Model([tutti.Input("midi")], [tutti.Output("x", "X", "number")], None)

if __name__ == "__main__":
    os.name = "nt"
    tutti.serve(tutti.Plugin("mine", "Mine", "1", load))
`

func TestAPythonPluginAnswersOnlyItsHost(t *testing.T) {
	python := pythonWithGRPC(t)
	const released = "plugins/released/testdata/0.1.0/python"
	for _, c := range []struct {
		name, helper string
		ownServer    bool // tutti does not know it, and so can only warn
	}{{"current", "host/sdk/python", false}, {"0.1.0", released, false}, {"own server", released, true}} {
		t.Run(c.name, func(t *testing.T) {
			folder, helper := t.TempDir(), filepath.Join(testenv.Root(), c.helper)
			script := fmt.Sprintf(windowsPlugin, "", "False")
			if c.ownServer {
				script = fmt.Sprintf(windowsPlugin, fmt.Sprintf("sys.dont_write_bytecode = True; sys.path += [%q]",
					helper), "True")
			} else if err := os.CopyFS(folder, os.DirFS(helper)); err != nil {
				t.Fatal(err)
			}
			instance := Instance{Name: "mine", Path: filepath.Join(folder, "mine.py"), Interpreter: python}
			if err := os.WriteFile(instance.Path, []byte(script), 0o600); err != nil {
				t.Fatal(err)
			}
			open, said := connectOverTCP(t, instance)
			if open != c.ownServer || strings.Contains(said, "mine answers every user") != c.ownServer {
				t.Errorf("open: %v; said %q", open, said)
			}
		})
	}
}
