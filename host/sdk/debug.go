package sdk

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/tutti-midi/tutti/host/sdk/wire"
)

func debugging() bool { return len(os.Args) > 1 && os.Args[1] == "--debug" }

// serveByHand serves one tutti after another on the socket that args names, until Ctrl-C.
func serveByHand(p Plugin, args []string) error {
	if len(args) != 1 {
		return errors.New("--debug takes the path of a socket to make, such as debug.sock")
	}
	socket, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	if info, err := os.Lstat(socket); err == nil && info.Mode().Type() == fs.ModeSocket {
		_ = os.Remove(socket) // a debugger ends its program without warning
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := os.Chmod(socket, 0o600); err != nil {
		return err
	}
	server := newServer(nil)
	wire.RegisterPluginServer(server, &service{plugin: p})
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		server.Stop()
	}()
	fmt.Fprintf(os.Stderr, "waiting for tutti: run it with --attach %s=%s\n", p.Name, socket)
	return server.Serve(listener)
}
