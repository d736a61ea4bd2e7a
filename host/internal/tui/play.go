package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/record"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Play runs a session on the dashboard, until the source ends or the user quits. It opens with the notice, if there
// is one, and reports whether a plugin failed along the way.
func Play(
	ctx context.Context, e *engine.Engine, source *live.Source, outputs live.Outputs, notice string,
) (pluginFailed bool, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	config := Config{
		Plugins: e.Accepting(source.Medium), Medium: source.Medium, Input: source.Name,
		Notice: cmp.Or(notice, leftOut(e, source)),
	}
	if outputs.Recording != nil {
		config.Recording = filepath.Base(outputs.Recording.Name())
	}
	d, take := newDashboard(ctx, config), &live.Take{}
	session, err := live.Start(ctx, e, source, outputs, &live.Sinks{take, d})
	if err != nil {
		return false, err
	}
	controls := Controls{Reset: session.Reset}
	controls.Set = func(plugin, option, value string) {
		if err := session.Set(plugin, option, value); err != nil {
			command.Warn("%v", err)
		}
	}
	if source.Medium == features.MIDI {
		controls.Save = func() string { return save(take, live.TakeName(time.Now())) }
	}
	if selector := source.Selector; selector != nil {
		controls.Play, controls.Choose = session.Play, selector.Choose
		selector.OnStatus = func(status live.PortStatus) { d.messages.Put(status) }
	}
	if source.Pausable {
		controls.Pause = session.Pause
	}
	played := make(chan error, 1)
	err = d.run(controls, func() {
		err := session.Run(ctx)
		d.messages.Put(endMsg{keepPicture: err == nil && ctx.Err() == nil})
		played <- err
	})
	stop()
	err = errors.Join(err, <-played, session.Close())
	return session.PluginFailed(), err
}

// save writes a take to a new file, and says how that went.
func save(take *live.Take, name string) string {
	if take.IsEmpty() {
		return "nothing has been played yet"
	}
	out, err := record.Claim(name, false)
	if err == nil {
		defer out.Release()
		err = out.Write(take.MIDI())
	}
	if err != nil {
		return "the take is not saved: " + err.Error()
	}
	return "saved the take as " + name
}

// leftOut names the plugins that cannot hear the source, if there are any.
func leftOut(e *engine.Engine, source *live.Source) string {
	var names []string
	for _, p := range e.Plugins {
		if p.Spec.Input(source.Medium) == nil {
			names = append(names, p.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("left out, since they take no %s input: %s", source.Medium, strings.Join(names, ", "))
}
