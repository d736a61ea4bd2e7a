package web

import (
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/jsontext"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	maxBacklog       = 100_000 // messages, events and predictions that wait for a client
	writeTime        = 10 * time.Second
	heartbeatSeconds = 1 // between the updates of a plugin that has nothing to say
)

// message is what a live client is sent. Its type says which fields apply.
type message struct {
	Type        string               `json:"type"`
	Session     string               `json:"session,omitempty"`
	Plugin      string               `json:"plugin,omitempty"`
	Time        float64              `json:"time,omitempty"`
	Latency     float64              `json:"latency,omitempty"`
	Predictions jsontext.Predictions `json:"predictions,omitempty"`
	Headlines   []headlineExtras     `json:"headlines,omitempty"`
	Warnings    []string             `json:"warnings,omitempty"`
	Options     sdk.Options          `json:"options,omitempty"`
	Hints       map[string]*sdk.Hint `json:"hints,omitempty"`
	Keys        [][2]int             `json:"keys,omitempty"` // pitch and velocity; 0 is a release
	Pedal       *bool                `json:"pedal,omitempty"`
	Pitch       float64              `json:"pitch,omitempty"` // sung, with a fraction
	Key         music.Pitch          `json:"key,omitempty"`
	Port        string               `json:"port,omitempty"`
	Connected   *bool                `json:"connected,omitempty"`
	Notice      string               `json:"notice,omitempty"`
	Error       string               `json:"error,omitempty"`
}

// headlineExtras are what a page needs to draw a headline's prediction, and cannot work out without music theory.
type headlineExtras struct {
	Index    int      `json:"index"` // among the predictions
	Others   []string `json:"others,omitempty"`
	Spelling []string `json:"spelling,omitempty"`
}

func (m *message) size() int {
	return 1 + len(m.Predictions) + len(m.Warnings) + len(m.Keys) + len(m.Options) + len(m.Hints)
}

func send(ctx context.Context, conn *websocket.Conn, m message) error {
	ctx, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	return conn.Write(ctx, websocket.MessageText, jsontext.Append(nil, m))
}

// outbox stands between a session and its client. Adding never waits: a client
// that falls too far behind is given up.
type outbox struct {
	live.Discard
	giveUp   func()
	wake     chan struct{}
	lastSent map[*engine.Plugin]float64 // when each last had an update sent; updates come one at a time
	labels   map[[2]string]string       // the last, by plugin and output
	voice    *live.Voice

	mu      sync.Mutex
	queue   []message
	backlog int
}

func newOutbox(giveUp func()) *outbox {
	return &outbox{
		giveUp: giveUp, wake: make(chan struct{}, 1), lastSent: map[*engine.Plugin]float64{}, voice: live.NewVoice(),
		labels: map[[2]string]string{},
	}
}

func (o *outbox) Update(u engine.Update) {
	m := message{
		Type: "update", Plugin: u.Plugin.Name, Time: jsontext.Round(u.Time),
		Latency:     jsontext.Round(u.Latency.Seconds()),
		Predictions: u.Timeline, Headlines: o.headlines(&u),
		Warnings: u.Warnings, Options: u.Options, Hints: u.Hints,
	}
	if u.Err != nil {
		m.Error = u.Err.Error()
	} else if m.size() == 1 && !u.Recovered && u.Time-o.lastSent[u.Plugin] < heartbeatSeconds {
		return
	}
	o.lastSent[u.Plugin] = u.Time
	o.add(m)
}

func (o *outbox) headlines(u *engine.Update) (all []headlineExtras) {
	for i := range u.Timeline {
		p := &u.Timeline[i]
		o.labels[[2]string{p.Plugin, p.Output}] = p.Label
		if hint := p.Of.Hint; hint != nil && hint.Show == sdk.Headline {
			h := headlineExtras{Index: i, Others: live.OtherNames(p)}
			if hint.Key != "" {
				h.Spelling = live.Spelling(p, o.labels[[2]string{p.Plugin, hint.Key}])
			}
			all = append(all, h)
		}
	}
	return all
}

func (o *outbox) Events(events []music.Event) {
	m := message{Type: "keys", Time: jsontext.Round(events[0].Time)}
	for _, e := range events {
		switch {
		case e.Drum:
		case e.Kind == music.NoteOn:
			m.Keys = append(m.Keys, [2]int{int(e.Number), int(e.Value)})
		case e.Kind == music.NoteOff:
			m.Keys = append(m.Keys, [2]int{int(e.Number), 0})
		case e.Kind == music.Control && e.Number == music.Sustain:
			m.Pedal = new(e.Value >= music.PedalDown)
		}
	}
	if m.Keys != nil || m.Pedal != nil {
		o.add(m)
	}
}

func (o *outbox) Sound(samples []float32) {
	if sung, isNew := o.voice.Add(samples); isNew {
		o.add(message{Type: "pitch", Time: jsontext.Round(sung.Time), Pitch: jsontext.Round(sung.Pitch), Key: sung.Key})
	}
}

func (o *outbox) add(m message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.backlog += m.size()
	if o.backlog > maxBacklog {
		o.queue = nil
		o.giveUp()
		return
	}
	o.queue = append(o.queue, m)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) drain() (queue []message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	queue, o.queue, o.backlog = o.queue, nil, 0
	return queue
}

// deliver writes messages as they come, until ctx is done or a write fails.
func (o *outbox) deliver(ctx context.Context, conn *websocket.Conn) {
	for {
		select {
		case <-o.wake:
		case <-ctx.Done():
			return
		}
		for _, m := range o.drain() {
			if send(ctx, conn, m) != nil {
				return
			}
		}
	}
}
