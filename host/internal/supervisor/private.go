package supervisor

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/tutti-midi/tutti"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// overTCP is set where plugins listen on a loopback port, which every user of the computer can reach. go-plugin's
// own server then demands a client certificate. Any other demands the token, since Python can make no certificate.
var overTCP = runtime.GOOS == "windows"

const (
	tokenVariable = "TUTTI_PLUGIN_TOKEN"
	tokenHeader   = "tutti-token"

	pythonServer = "tutti_wire.py"
	// pythonLauncher runs a script as Python would, once it has imported the server that lies beside itself.
	pythonLauncher = `import os, runpy, sys, tutti_wire
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
`
)

// withToken puts the token in the metadata of every call.
type withToken struct {
	conn  *grpc.ClientConn
	token string
}

func (w withToken) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	return w.conn.Invoke(metadata.AppendToOutgoingContext(ctx, tokenHeader, w.token), method, request, reply,
		options...)
}

func (w withToken) NewStream(
	ctx context.Context, stream *grpc.StreamDesc, method string, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	return w.conn.NewStream(metadata.AppendToOutgoingContext(ctx, tokenHeader, w.token), stream, method, options...)
}

// ignoresToken reports whether a Python plugin's copy of the server would answer anyone.
func (i *Instance) ignoresToken() bool {
	source, err := os.ReadFile(filepath.Join(filepath.Dir(i.Path), pythonServer))
	return i.Interpreter != "" && err == nil && !bytes.Contains(source, []byte(tokenVariable))
}

// writeLauncher puts this tutti's Python server in a folder, and returns the script that runs a plugin with it.
func writeLauncher(folder string) (string, error) {
	launcher := filepath.Join(folder, "launch.py")
	server, err := tutti.Source.ReadFile("host/sdk/python/" + pythonServer)
	return launcher, cmp.Or(err,
		os.WriteFile(filepath.Join(folder, pythonServer), server, 0o600),
		os.WriteFile(launcher, []byte(pythonLauncher), 0o600))
}

// warnIfOpen tells the user of a plugin that answers without the token. Only its author can mend that.
func (c *connection) warnIfOpen(service wire.PluginClient) {
	if _, err := service.Describe(c.alive, &wire.DescribeRequest{}); err == nil {
		command.Warn("plugin %s answers every user of this computer: it must check %s, as docs/protocol.md says",
			c.name, tokenVariable)
	}
}
