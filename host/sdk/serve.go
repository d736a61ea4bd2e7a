package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tutti-midi/tutti/host/internal/tuning"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// Serve runs the plugin until the host is done with it. Started by hand, it
// prints the plugin's description as JSON instead; or, with --debug SOCKET,
// waits there for tutti --attach.
func Serve(p Plugin) {
	var err error
	switch {
	case debugging():
		err = serveByHand(p, os.Args[2:])
	case Hosted():
		go exitWithHost()
		plugin.Serve(serveConfig(collectingLate(printingDirectly(p))))
	default:
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(p.Info)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "tutti-%s: error: %v\n", p.Name, err)
		os.Exit(1)
	}
}

// Hosted reports whether this process was started to listen for tutti, rather than to run a command.
func Hosted() bool {
	return os.Getenv(wire.Handshake.MagicCookieKey) == wire.Handshake.MagicCookieValue || debugging()
}

// printingDirectly sends all that the plugin prints to the real standard error.
// go-plugin would relay it over gRPC, and lose the last lines at an exit.
func printingDirectly(p Plugin) Plugin {
	load, stderr := p.Load, os.Stderr
	p.Load = func(options Options) (*Model, error) {
		os.Stdout, os.Stderr = stderr, stderr
		return load(options)
	}
	return p
}

// collectingLate spares the loading of a model, and a short piece after it, from garbage collection.
func collectingLate(p Plugin) Plugin {
	const forLoading, forAPiece = 32 << 20, 4 << 20
	tuning.DelayFirstCollection(forLoading)
	load := p.Load
	p.Load = func(options Options) (*Model, error) {
		defer tuning.DelayFirstCollection(forAPiece)
		return load(options)
	}
	return p
}

// exitWithHost waits for standard input to close: the host holds the other end while it lives.
func exitWithHost() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func serveConfig(p Plugin) *plugin.ServeConfig {
	return &plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         plugin.PluginSet{"tutti": &registrar{service: &service{plugin: p}}},
		Logger:          hclog.NewNullLogger(),
		GRPCServer:      newServer,
	}
}

func newServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.MaxRecvMsgSize(wire.MaxMessageBytes),
		grpc.StaticStreamWindowSize(wire.WindowBytes),
		grpc.StaticConnWindowSize(wire.WindowBytes),
	)...)
}

// registrar puts the service on go-plugin's server.
type registrar struct {
	plugin.NetRPCUnsupportedPlugin
	service *service
}

func (r *registrar) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterPluginServer(server, r.service)
	return nil
}

func (*registrar) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.ErrUnsupported
}
