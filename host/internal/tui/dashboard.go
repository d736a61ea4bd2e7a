// Package tui is the terminal dashboard of live play. It draws every plugin
// from the descriptions of its outputs, and names none.
package tui

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/backlog"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Config says what the dashboard shows.
type Config struct {
	Plugins   []*engine.Plugin
	Medium    features.Medium
	Input     string // the input's name, unless it is a choice of ports
	Recording string // the recording's name, if there is one
	Notice    string // to show at the start
}

// Controls are what the dashboard's keys do. None may wait for the dashboard.
type Controls struct {
	Reset func()
	Set   func(plugin, option, value string)
	// Pause, if set, pauses the input. Otherwise a pause holds only the picture.
	Pause func(paused bool)
	// Save, if set, saves what was played, and says how that went.
	Save func() string
	// Play and Choose, if set, play the computer keyboard and choose a port.
	Play   func(events ...music.Event)
	Choose func(ports.Port)
}

// dashboard is the sink of a live session. Only run waits for the terminal.
type dashboard struct {
	live.Discard
	ctx      context.Context
	model    *model
	messages *backlog.Queue[any]
	ready    chan struct{} // closed once tea is set
	tea      *tea.Program

	// The session calls Events, Sound and Reset one at a time.
	pipeline *features.Pipeline
	notes    *features.Series
	keys     keys
	voice    *live.Voice
}

// The Bubble Tea messages that have no type of their own.
type (
	resetMsg   float64
	levelMsg   float64 // decibels below full scale
	messageMsg string
	endMsg     struct{ keepPicture bool }
)

// newDashboard returns a dashboard, which keeps its messages until it runs.
func newDashboard(ctx context.Context, config Config) *dashboard {
	d := &dashboard{ctx: ctx, model: newModel(config), ready: make(chan struct{}),
		pipeline: features.NewPipeline(features.Settings{}), voice: live.NewVoice()}
	d.notes, _ = d.pipeline.Request(features.Notes, features.Cadence{})
	d.messages = backlog.New(ctx, false, func(messages []any, _ int) {
		<-d.ready
		d.tea.Send(messages)
	})
	return d
}

// Update shows a plugin's answers and health.
func (d *dashboard) Update(u engine.Update) {
	d.messages.Put(&u)
	live.ReportHealth(&u)
}

// Events shows the keys. It follows them here, so that a stalled terminal cannot miss a release.
func (d *dashboard) Events(events []music.Event) {
	d.pipeline.Feed(&features.Block{Time: events[len(events)-1].Time, Events: events})
	for note := range features.NoteChanges(d.notes) {
		switch note.Kind {
		case features.Struck:
			d.keys.held.Put(note.Pitch)
			d.keys.sounding.Put(note.Pitch)
		case features.Released:
			d.keys.held.Remove(note.Pitch)
		case features.Silent:
			d.keys.sounding.Remove(note.Pitch)
		}
	}
	if d.notes.Len() > 0 {
		d.messages.Put(d.keys)
	}
}

// Sound shows the level of the samples, and their pitch.
func (d *dashboard) Sound(samples []float32) {
	var peak float32
	for _, sample := range samples {
		peak = max(peak, sample, -sample)
	}
	d.messages.Put(levelMsg(20 * math.Log10(float64(peak)+1e-9)))
	if sung, isNew := d.voice.Add(samples); isNew {
		d.messages.Put(sung)
	}
}

// Reset clears the answers.
func (d *dashboard) Reset(time float64) { d.messages.Put(resetMsg(time)) }

// CanOpenTerminal reports whether there is a terminal to read keys from when standard input is not one.
func CanOpenTerminal() bool {
	in, out, err := tea.OpenTTY()
	if err == nil {
		_, _ = in.Close(), out.Close()
	}
	return err == nil
}

// run takes over the terminal and starts play, until the user quits, an endMsg comes or its context ends.
// It shows the command's messages meanwhile, and repeats the last of them afterwards.
func (d *dashboard) run(controls Controls, play func()) error {
	d.model.controls, d.model.computerKeyboard.play = controls, controls.Play
	// The library tells the size in a message, which a short input can outrun.
	d.model.width, d.model.height, _ = term.GetSize(int(os.Stdout.Fd()))
	d.tea = tea.NewProgram(d.model, tea.WithContext(d.ctx), tea.WithFPS(120), tea.WithoutSignalHandler(),
		tea.WithColorProfile(profile()))
	close(d.ready)
	restore := command.Divert(func(line string) { d.messages.Put(messageMsg(line)) })
	go play()
	_, err := d.tea.Run()
	restore()
	d.model.computerKeyboard.silence()
	d.messages.Close()
	if d.model.end != nil && d.model.end.keepPicture {
		fmt.Fprintln(&colorprofile.Writer{Forward: os.Stdout, Profile: profile()}, d.model.lastPicture())
	}
	for _, line := range d.model.messages {
		command.Say("%s", line)
	}
	if errors.Is(err, tea.ErrProgramKilled) && d.ctx.Err() != nil {
		return nil
	}
	return err
}

// profile honours any value of NO_COLOR, where the library wants a true one.
func profile() colorprofile.Profile {
	if os.Getenv("NO_COLOR") != "" {
		return colorprofile.ASCII
	}
	return colorprofile.Env(os.Environ())
}
