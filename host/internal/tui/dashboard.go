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

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/backlog"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Config says what the dashboard shows.
type Config struct {
	Plugins   []*engine.Plugin
	Medium    features.Medium
	Input     string // the input's name, unless SetInput gives it
	Recording string // the take's name, if there is one
	Notice    string // to show at the start
}

// Controls are what the dashboard's keys do. None may wait for the dashboard.
type Controls struct {
	// Start is called once messages go to the dashboard.
	Start func()
	Reset func()
	// Pause, if set, pauses the input. Otherwise a pause holds only the picture.
	Pause func(paused bool)
	// Play and Choose, if set, play the computer keyboard and choose a port.
	Play   func(events ...music.Event)
	Choose func(ports.Port)
}

// Input is the state of the MIDI ports.
type Input struct {
	Ports   []ports.Port
	Name    string // of the port in use
	Trouble string // why none is being heard
	Detail  string // more about that
	Ask     bool   // the user has to choose
}

// Dashboard takes news from a live session. Only Run waits for the terminal.
type Dashboard struct {
	ctx   context.Context
	model *model
	news  *backlog.Queue[any]
	ready chan struct{} // closed once tea is set
	tea   *tea.Program

	// The session calls Events and Reset one at a time.
	pipeline *features.Pipeline
	notes    *features.Series
	keys     keys
}

// The news that has no type of its own.
type (
	resetNews   float64
	levelNews   float64 // decibels below full scale
	messageNews string
	endNews     struct{ keepPicture bool }
)

// New returns a dashboard, which keeps its news until Run.
func New(ctx context.Context, config Config) *Dashboard {
	d := &Dashboard{ctx: ctx, model: newModel(config), ready: make(chan struct{}), pipeline: features.NewPipeline(features.Settings{})}
	d.notes, _ = d.pipeline.Request(features.Notes, features.Cadence{})
	d.news = backlog.New(ctx, false, func(news []any, _ int) {
		<-d.ready
		d.tea.Send(news)
	})
	return d
}

// Update shows a plugin's answers and health.
func (d *Dashboard) Update(u engine.Update) { d.news.Put(&u) }

// Events shows the keys. It follows them here, so that a stalled terminal cannot miss a release.
func (d *Dashboard) Events(events []music.Event) {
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
		d.news.Put(d.keys)
	}
}

// Sound shows the level of the samples.
func (d *Dashboard) Sound(samples []float32) {
	var peak float32
	for _, sample := range samples {
		peak = max(peak, sample, -sample)
	}
	d.news.Put(levelNews(20 * math.Log10(float64(peak)+1e-9)))
}

// Reset clears the answers.
func (d *Dashboard) Reset(time float64) { d.news.Put(resetNews(time)) }

// SetInput shows the state of the ports.
func (d *Dashboard) SetInput(input Input) { d.news.Put(input) }

// End closes the dashboard after the news so far, and may leave its last picture on the terminal.
func (d *Dashboard) End(keepPicture bool) { d.news.Put(endNews{keepPicture}) }

// CanOpenTerminal reports whether there is a terminal to read keys from when standard input is not one.
func CanOpenTerminal() bool {
	in, out, err := tea.OpenTTY()
	if err == nil {
		_, _ = in.Close(), out.Close()
	}
	return err == nil
}

// Run takes over the terminal until the user quits, End is called or its context ends.
// It shows the command's messages meanwhile, and repeats the last of them afterwards.
func (d *Dashboard) Run(controls Controls) error {
	d.model.controls, d.model.typist.play = controls, controls.Play
	d.tea = tea.NewProgram(d.model, tea.WithContext(d.ctx), tea.WithFPS(120), tea.WithoutSignalHandler(), tea.WithColorProfile(profile()))
	close(d.ready)
	restore := command.Divert(func(line string) { d.news.Put(messageNews(line)) })
	controls.Start()
	_, err := d.tea.Run()
	restore()
	d.model.typist.silence()
	d.news.Close()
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
