package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tutti-midi/tutti/host/sdk/wire"
)

// Serve runs the plugin until the host is done with it. Started by hand, it
// prints the plugin's description as JSON instead.
func Serve(p Plugin) {
	if !Hosted() {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		if encoder.Encode(p.Info) != nil {
			os.Exit(1)
		}
		return
	}
	go exitWithHost()
	plugin.Serve(serveConfig(p))
}

// Hosted reports whether tutti started this process to listen, rather than to run a command.
func Hosted() bool {
	return os.Getenv(wire.Handshake.MagicCookieKey) == wire.Handshake.MagicCookieValue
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
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(wire.MaxMessageBytes),
				grpc.StaticStreamWindowSize(wire.WindowBytes),
				grpc.StaticConnWindowSize(wire.WindowBytes),
			)...)
		},
	}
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
