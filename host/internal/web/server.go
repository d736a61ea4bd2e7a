// Package web serves tutti's page and the HTTP and WebSocket API behind it,
// and writes the self-contained report. Both are described in docs/web.md.
package web

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/net/netutil"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/sdk"
)

// How much the server takes on at once.
const (
	maxConnections = 256
	maxSessions    = 16
	maxUploads     = 4 // more wait their turn
)

//go:embed page
var embedded embed.FS

var pageFiles, _ = fs.Sub(embedded, "page") // the name is valid

// Config says what a server offers, and to whom.
type Config struct {
	Engine *engine.Engine
	// Token is asked of every client. Without one, only loopback is served.
	Token string
	// Port names the MIDI port that the page starts with. Without it, that is the one keyboard.
	Port string
	// Tunes holds MIDI files for a visitor who has no keyboard.
	Tunes fs.FS
	// Inputs lists the MIDI ports on offer.
	Inputs func() ([]ports.Port, error)
	// Relay, if set, passes live play on.
	Relay *live.Relay
}

type server struct {
	Config
	sessions, uploads chan struct{}
	maxUploadBytes    int64
	listen            listenFunc
	takes             takes
}

func newServer(config Config) *server {
	return &server{
		Config: config, sessions: make(chan struct{}, maxSessions), uploads: make(chan struct{}, maxUploads),
		maxUploadBytes: maxUploadBytes, listen: ports.Listen,
	}
}

// IsLoopback reports whether only this computer can reach an address.
func IsLoopback(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// Serve answers requests until ctx is cancelled, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	defer listener.Close()
	if config.Token == "" && !IsLoopback(listener.Addr()) {
		return errors.New("an address other than loopback needs a token")
	}
	httpServer := &http.Server{
		Handler:           newServer(config).handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      time.Minute,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Uploads get a moment to remove their temporary files.
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = httpServer.Shutdown(grace)
	return httpServer.Close()
}

func (s *server) handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(pageFiles))
	routes.Handle("GET /tunes/", http.StripPrefix("/tunes", http.FileServerFS(s.Tunes)))
	routes.HandleFunc("GET /api/info", s.info)
	routes.HandleFunc("GET /api/ports", s.ports)
	routes.HandleFunc("GET /api/live", s.live)
	routes.Handle("GET /api/take", &s.takes)
	routes.HandleFunc("POST /api/classify", s.classify)
	routes.HandleFunc("POST /api/piece", s.piece)
	routes.HandleFunc("POST /api/chart", s.chart)
	routes.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound,
			"the API has GET /api/info, /api/ports, /api/live and /api/take, "+
				"and POST /api/classify, /api/piece and /api/chart")
	})
	return s.guard(routes)
}

// info is what a view needs to draw any answer.
type info struct {
	Tutti   string        `json:"tutti"`
	Plugins []description `json:"plugins"`
	Setup   string        `json:"setup,omitempty"`
	Tunes   []string      `json:"tunes,omitempty"`
	// Extensions are those of the files that a folder is searched for.
	Extensions []string `json:"extensions,omitempty"`
}

type description struct {
	Name    string       `json:"name"`
	Title   string       `json:"title"`
	Version string       `json:"version"`
	Media   []string     `json:"media"`
	Outputs []sdk.Output `json:"outputs"`
	Options []option     `json:"options,omitempty"`
}

// option is one that can be changed while playing, with the value that a session starts with.
type option struct {
	sdk.Option
	Value string `json:"value"`
}

func describe(e *engine.Engine) info {
	all := info{Tutti: sdk.Version}
	for _, p := range e.Plugins {
		d := description{Name: p.Name, Title: p.Info.Title, Version: p.Version(), Outputs: p.Spec.Outputs}
		for _, input := range p.Spec.Inputs {
			d.Media = append(d.Media, string(input.Medium))
		}
		for _, o := range p.Changeable() {
			d.Options = append(d.Options, option{o, p.Options[o.Name]})
		}
		all.Plugins = append(all.Plugins, d)
	}
	return all
}

func (s *server) info(w http.ResponseWriter, _ *http.Request) {
	all := describe(s.Engine)
	all.Setup = report.Run{Engine: s.Engine}.Setup()
	all.Extensions = slices.Concat(midifile.Extensions, audio.Extensions)
	all.Tunes, _ = fs.Glob(s.Tunes, "*.mid") // the pattern is valid
	reply(w, http.StatusOK, all)
}

func (s *server) ports(w http.ResponseWriter, _ *http.Request) {
	var answer struct {
		Ports    []ports.Port `json:"ports"`
		Keyboard string       `json:"keyboard,omitempty"`
		Error    string       `json:"error,omitempty"`
	}
	available, err := s.Inputs()
	answer.Ports = append([]ports.Port{}, available...)
	if err != nil {
		answer.Error = err.Error()
	} else if port, err := ports.Choose(available, s.Port); err == nil {
		answer.Keyboard = port.Name
	}
	reply(w, http.StatusOK, answer)
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(jsontext.Append(nil, value), '\n')) // the client may have gone
}

func refuse(w http.ResponseWriter, status int, reason string) {
	reply(w, status, map[string]string{"error": reason})
}
