package supervisor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/wire"
)

var (
	errHung     = errors.New("it did not answer")
	errNeedsEnv = errors.New("it must start again with the variables that it declares")
	errStopped  = errors.New("it has been stopped")
)

// connection is one life of a plugin's process, and the stream to it.
type connection struct {
	name    string
	config  Config
	process *process // nil if the plugin was started by hand
	release func()   // frees the client
	info    sdk.Info
	spec    sdk.Spec
	options sdk.Options

	alive     context.Context // its cause says why the connection ended
	end       context.CancelCauseFunc
	service   wire.PluginClient
	stream    wire.Plugin_ListenClient
	sending   sync.Mutex
	sessions  atomic.Uint64
	waiting   sync.Map     // the chan *wire.Reply of each frame under way, by session
	noticedAt atomic.Int64 // when the user was last told of a wait, in Unix time
	finished  atomic.Bool  // some piece was heard to its end
}

// connect starts a plugin and loads its model. The context can cut that short, and has no effect afterwards.
func connect(ctx context.Context, instance Instance, config Config) (*connection, error) {
	if err := cmp.Or(ctx.Err(), instance.Verify()); err != nil {
		return nil, err
	}
	c := &connection{name: instance.Name, config: config, release: func() {}}
	c.alive, c.end = context.WithCancelCause(context.Background())
	killed, kill := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, func() {
		c.end(ctx.Err())
		kill()
	})()
	begin := func(instance Instance) error { return c.spawn(killed, instance) }
	if instance.Socket != "" {
		begin = c.attach
	}
	if err := begin(instance); errors.Is(err, errNeedsEnv) {
		c.close(errStopped)
		instance.env = c.info.Env
		return connect(ctx, instance, config)
	} else if err != nil {
		err = cmp.Or(c.failure(), err)
		c.close(err)
		return nil, err
	}
	go c.receive()
	return c, nil
}

var dialOptions = []grpc.DialOption{
	grpc.WithStaticStreamWindowSize(wire.WindowBytes),
	grpc.WithStaticConnWindowSize(wire.WindowBytes),
	grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.MaxMessageBytes)),
}

func (c *connection) spawn(killed context.Context, instance Instance) error {
	c.process = newProcess(killed, instance, c.config.Log)
	config := &plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		RunnerFunc:       c.process.prepare,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		SkipHostEnv:      true,
		StartTimeout:     math.MaxInt64, // the watchdog decides
		Logger:           hclog.NewNullLogger(),
		Stderr:           c.process.output.stream(),
		SyncStdout:       c.process.output.stream(),
		SyncStderr:       c.process.output.stream(),
		GRPCDialOptions:  dialOptions,
		AutoMTLS:         overTCP,
	}
	client := plugin.NewClient(config)
	c.release = client.Kill
	// The connection outlives the socket's name, so not even a killed host leaves a file behind.
	defer func() { _ = os.RemoveAll(c.process.socketDir) }()
	done := c.await("start", c.config.Start)
	_, err := client.Start()
	done()
	if err != nil {
		return c.explainHandshake(err)
	}
	if config.TLSConfig != nil && config.TLSConfig.RootCAs == nil { // the handshake had no certificate
		config.TLSConfig = nil
	}
	defer c.await("load", c.config.Start)()
	protocol, err := client.Client()
	if err != nil {
		return c.explainHandshake(err)
	}
	conn := protocol.(*plugin.GRPCClient).Conn
	if c.process.network == "tcp" && config.TLSConfig == nil {
		c.warnIfOpen(wire.NewPluginClient(conn))
	}
	return c.start(withToken{conn, c.process.token}, instance)
}

// socketParent returns a temporary folder that leaves room in the 104 bytes of a socket's path.
func socketParent() string {
	if dir := os.TempDir(); len(dir) <= 60 || os.PathSeparator != '/' {
		return dir
	}
	return "/tmp"
}

func (c *connection) start(conn grpc.ClientConnInterface, instance Instance) error {
	service := wire.NewPluginClient(conn)
	c.service = service
	ctx, options := c.alive, instance.options()
	document, err := service.Describe(ctx, &wire.DescribeRequest{})
	if err := c.decode(document, err, &c.info); err != nil {
		return err
	}
	if c.process != nil && instance.env == nil && len(Environment(c.info.Env...)) > len(Environment()) {
		return errNeedsEnv
	}
	if c.options, err = c.info.Resolve(options); err != nil {
		return err
	}
	if c.process == nil {
		options = absolute(options, &c.info) // it has a current folder of its own
	}
	for name, value := range options {
		if !utf8.ValidString(value) {
			return fmt.Errorf("option %s is %s, and the protocol carries only UTF-8: rename it, or link to it",
				name, value)
		}
	}
	document, err = service.Load(ctx, &wire.LoadRequest{Options: options})
	if err := c.decode(document, err, &c.spec); err != nil {
		return err
	}
	if err := engine.CheckSpec(&c.spec); err != nil {
		return err
	}
	if c.stream, err = service.Listen(ctx); err != nil {
		return c.explain(err)
	}
	return nil
}

func (c *connection) decode(document *wire.Document, callErr error, into any) error {
	if callErr != nil {
		return c.explain(callErr)
	}
	if err := json.Unmarshal([]byte(document.Json), into); err != nil {
		return fmt.Errorf("its description is not valid: %w", err)
	}
	return nil
}

// explainHandshake rewords go-plugin's errors, which have no types.
func (c *connection) explainHandshake(err error) error {
	text := err.Error()
	var theirs int
	_, scanErr := fmt.Sscanf(text, "incompatible API version with plugin. Plugin version: %d", &theirs)
	if scanErr == nil {
		return fmt.Errorf("it speaks protocol version %d and this tutti speaks %d: rebuild it with this tutti's SDK",
			theirs, wire.Handshake.ProtocolVersion)
	}
	line, unrecognised := strings.CutPrefix(text, "Unrecognized remote plugin message: ")
	line, _, _ = strings.Cut(line, "\n")
	switch {
	case unrecognised && line != "":
		return fmt.Errorf("it printed %.80q in place of the handshake: "+
			"a plugin must write nothing to standard output before it serves", line)
	case unrecognised || strings.HasPrefix(text, "plugin exited"):
		if c.process.exitsWithin(exitGrace) && c.process.cmd.ProcessState.Success() {
			return errors.New("it ended without serving: a plugin's main calls sdk.Serve, or tutti.serve in Python")
		}
		return c.process.death(err)
	}
	return fmt.Errorf("it did not start: %w", err)
}

func (c *connection) explain(err error) error {
	switch s := status.Convert(err); s.Code() {
	case codes.Unavailable, codes.Canceled:
		if c.process == nil {
			return errNotWaiting
		}
		return c.process.death(errors.New(s.Message()))
	default:
		return errors.New(s.Message())
	}
}

// receive hands each reply to the session that waits for it.
func (c *connection) receive() {
	for {
		reply, err := c.stream.Recv()
		if err != nil {
			if c.failure() == nil {
				c.close(c.explain(err))
			}
			return
		}
		waiter, asked := c.waiting.LoadAndDelete(reply.Session)
		if !asked {
			c.close(errors.New("it sent a reply that no frame asked for"))
			return
		}
		waiter.(chan *wire.Reply) <- reply
	}
}

// send can block on a frozen process, until a deadline closes the connection.
func (c *connection) send(frame *wire.Frame) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.stream.Send(frame)
}

// deadline closes the connection unless it is stopped in time.
func (c *connection) deadline(limit time.Duration) *time.Timer {
	return time.AfterFunc(limit, func() { c.close(fmt.Errorf("%w within %v", errHung, limit)) })
}

// failure returns why the connection ended, or nil while it works.
func (c *connection) failure() error { return context.Cause(c.alive) }

func (c *connection) close(cause error) {
	c.end(cause)
	if c.process != nil {
		c.process.stop(errors.Is(cause, errStopped))
	}
	go c.release() // it would block on a process that is still there and frozen
	if c.process != nil && c.config.Log != nil {
		c.process.output.lastWords(exitDelay)
	}
}
