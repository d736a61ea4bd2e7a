//go:build unix

package supervisor

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/wire"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// BenchmarkKeyPress times keys 50 ms apart, from Play to the last answer of the plugins that
// answer at once. Between keys it times one parallel echo to as many empty go-plugin processes.
func BenchmarkKeyPress(b *testing.B) {
	bundled := Discover([]string{testenv.Bin(b)})
	b.Run("one", func(b *testing.B) { benchmarkKeyPress(b, bundled[:1]) })
	b.Run("all", func(b *testing.B) { benchmarkKeyPress(b, bundled) })
}

func benchmarkKeyPress(b *testing.B, instances []Instance) {
	plugins, failures := DefaultConfig.LaunchAll(b.Context(), instances)
	if err := errors.Join(failures...); err != nil {
		b.Fatal(err)
	}
	e := engine.New(plugins...)
	defer e.Close()
	press, echo := keyPresser(b, e), echoer(b, len(plugins))

	// Keys and echoes drift against the engine's clock, as a player's would.
	const halfGap = 25*time.Millisecond + 137*time.Microsecond
	var presses, echoes []time.Duration
	for i := 0; b.Loop(); i++ {
		time.Sleep(halfGap)
		presses = append(presses, press(uint8(60+i*5%19)))
		time.Sleep(halfGap)
		echoes = append(echoes, echo())
	}
	b.ReportMetric(0, "ns/op")
	for name, times := range map[string][]time.Duration{"key": presses, "echo": echoes} {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2].Microseconds()), name+"-p50-µs")
		b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), name+"-p99-µs")
	}
}

// keyPresser returns a function that moves from the last key to the next, and times the answers.
func keyPresser(b *testing.B, e *engine.Engine) func(pitch uint8) time.Duration {
	prompt := slices.DeleteFunc(e.Accepting(features.MIDI), func(p *engine.Plugin) bool {
		return p.Spec.Input(features.MIDI).Cadence != features.Cadence{}
	})
	type answer struct {
		heardUntil float64
		at         time.Time
	}
	answers := make(chan answer, 1024)
	live, err := e.Live(b.Context(), engine.LiveOptions{Medium: features.MIDI, OnUpdate: func(u engine.Update) {
		if slices.Contains(prompt, u.Plugin) {
			answers <- answer{u.Time, time.Now()}
		}
	}})
	if err != nil {
		b.Fatal(err)
	}
	go live.KeepTime(b.Context())
	var last uint8
	return func(pitch uint8) (latency time.Duration) {
		events := []music.Event{{Kind: music.NoteOff, Number: last}, {Kind: music.NoteOn, Number: pitch, Value: 80}}
		last = pitch
		pressed := time.Now()
		live.Play(events...)
		for waiting := len(prompt); waiting > 0; {
			if a := <-answers; a.heardUntil >= events[0].Time {
				latency = a.at.Sub(pressed)
				waiting--
			}
		}
		return latency
	}
}

// echoer starts empty plugins, and returns a function that times a small message to all of them and back.
func echoer(b *testing.B, plugins int) func() time.Duration {
	path := filepath.Join(fake.Install(b, "echo"), echoName)
	var streams []wire.Plugin_ListenClient
	for range plugins {
		client := plugin.NewClient(&plugin.ClientConfig{
			HandshakeConfig: wire.Handshake, Plugins: plugin.PluginSet{}, Cmd: exec.Command(path),
			AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, Logger: hclog.NewNullLogger(),
			GRPCDialOptions: []grpc.DialOption{
				grpc.WithStaticStreamWindowSize(wire.WindowBytes), grpc.WithStaticConnWindowSize(wire.WindowBytes),
			},
		})
		b.Cleanup(client.Kill)
		protocol, err := client.Client()
		if err != nil {
			b.Fatal(err)
		}
		stream, err := wire.NewPluginClient(protocol.(*plugin.GRPCClient).Conn).Listen(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		streams = append(streams, stream)
	}
	return func() time.Duration {
		sent := time.Now()
		for _, stream := range streams {
			_ = stream.Send(&wire.Frame{Session: 1})
		}
		for _, stream := range streams {
			if _, err := stream.Recv(); err != nil {
				b.Fatal(err)
			}
		}
		return time.Since(sent)
	}
}

const echoName = "tutti-echo"

func serveEcho() {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake, Plugins: plugin.PluginSet{"echo": &echo{}}, Logger: hclog.NewNullLogger(),
		GRPCServer: func([]grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(grpc.StaticStreamWindowSize(wire.WindowBytes),
				grpc.StaticConnWindowSize(wire.WindowBytes))
		},
	})
}

type echo struct {
	plugin.NetRPCUnsupportedPlugin
	wire.UnimplementedPluginServer
}

func (e *echo) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterPluginServer(server, e)
	return nil
}

func (*echo) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.ErrUnsupported
}

func (*echo) Listen(stream wire.Plugin_ListenServer) error {
	for {
		frame, err := stream.Recv()
		if err != nil {
			return err
		}
		_ = stream.Send(&wire.Reply{Session: frame.Session})
	}
}
