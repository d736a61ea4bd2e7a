// Package wire holds the plugin protocol's messages and the settings that both ends share.
// Plugin authors need only package sdk.
package wire

import "github.com/hashicorp/go-plugin"

//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative plugin.proto

// Handshake tells a plugin that tutti started it, and which protocol tutti speaks.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "TUTTI_PLUGIN",
	MagicCookieValue: "listen",
}

const (
	// MaxMessageBytes limits a frame or a reply.
	MaxMessageBytes = 256 << 20
	// WindowBytes is a fixed flow-control window, which spares gRPC its bandwidth probes.
	WindowBytes = 4 << 20
)
