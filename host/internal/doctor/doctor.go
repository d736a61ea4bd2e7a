// Package doctor checks an installation or a plugin, and prints a line for each finding.
package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/escape"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/mic"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/internal/registry"
	"github.com/tutti-midi/tutti/host/internal/settings"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

type checkup struct{ failed bool }

// What the doctor finds. Something absent limits what tutti can do, but is not a fault.
const (
	fine   = "ok"
	absent = "--"
	broken = "FAIL"
)

// CheckInstallation checks the settings, the plugins and the devices, and reports whether none is broken.
func CheckInstallation(ctx context.Context) bool {
	var d checkup
	fmt.Printf("tutti %s for %s/%s, %d cores\n\n", sdk.Version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	d.checkSettings()
	d.checkPlugins(ctx)
	d.checkPorts()
	if mic.Built {
		d.print(fine, "microphone", "this build can open one: tutti live --mic")
	} else {
		d.print(absent, "microphone", "not in this build; use tutti web, or build with a C compiler")
	}
	if path, err := exec.LookPath("ffmpeg"); err == nil {
		d.print(fine, "ffmpeg", path)
	} else {
		d.print(absent, "ffmpeg", "not installed, so audio is limited to WAV, FLAC and MP3")
	}
	return !d.failed
}

func (d *checkup) print(state, subject, finding string) {
	d.failed = d.failed || state == broken
	fmt.Printf("%-4s  %-15s %s\n", state, subject, escape.Printable(finding))
}

// fail prints an error, without the subject that it may start with, and then its hint.
func (d *checkup) fail(subject string, err error) {
	d.print(broken, subject, strings.TrimPrefix(err.Error(), subject+": "))
	if hint := command.HintOf(err); hint != "" {
		d.print("", "", "hint: "+hint)
	}
}

func (d *checkup) checkSettings() {
	if _, err := settings.Load(); err != nil {
		d.fail("settings", err)
	} else if _, err := os.Stat(settings.Path()); err != nil {
		d.print(absent, "settings", "none; they would be in "+settings.Path())
	} else {
		d.print(fine, "settings", settings.Path())
	}
}

func (d *checkup) checkPlugins(ctx context.Context) {
	instances, err := registry.Selection{}.Instances()
	if err != nil {
		d.fail("plugins", err)
		return
	}
	plugins, failures := supervisor.DefaultConfig.LaunchAll(ctx, instances)
	for i, plugin := range plugins {
		err := failures[i]
		if err == nil {
			err = playScale(ctx, plugin)
			plugin.Runner.Close()
		}
		if err != nil {
			d.fail("plugin "+instances[i].Name, err)
		} else {
			d.print(fine, "plugin "+plugin.Name, instances[i].Path)
		}
	}
}

func playScale(ctx context.Context, plugin *engine.Plugin) error {
	if plugin.Spec.Input(features.MIDI) == nil {
		return nil
	}
	var notes []music.Note
	for i, pitch := range []music.Pitch{60, 62, 64, 65, 67, 69, 71, 72} {
		notes = append(notes, music.Note{Start: float64(i), End: float64(i + 1), Pitch: pitch, Velocity: 80})
	}
	e, err := registry.Suppliers(ctx, supervisor.DefaultConfig, plugin)
	if err == nil {
		_, err = (&engine.Engine{Plugins: []*engine.Plugin{plugin}, Hidden: e.Hidden}).Classify(ctx,
			engine.MIDI(music.Events(notes, nil), nil), engine.Options{AsLive: true})
	}
	e.Close() // some may have started, even with an error
	return err
}

func (d *checkup) checkPorts() {
	available, err := ports.Inputs()
	var port ports.Port
	if err == nil {
		defaults, _ := settings.Load()
		port, err = ports.Choose(available, defaults.Port)
	}
	if err != nil {
		d.print(absent, "MIDI keyboard", err.Error())
	} else {
		d.print(fine, "MIDI keyboard", port.Name)
	}
}
