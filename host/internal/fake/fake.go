// Package fake holds plugins for tests: one that counts notes and misbehaves on
// request, and one with every kind of output.
package fake

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Trigger is the pitch that sets off the fault.
const Trigger = 21

// Plugin answers each note with the count so far, and each row of a table with a record.
var Plugin = sdk.Plugin{
	Info: sdk.Info{Name: "fake", Title: "Counts notes", Version: "1", Options: []sdk.Option{
		{Name: "fault", Help: "what goes wrong", Default: "none", Choices: []string{
			"none", "crash", "hang", "lag", "chatter", "panic", "error", "probabilities", "undeclared", "flood", "load",
		}},
		{Name: "once", Help: "a file that the fault creates, and that prevents it", File: true},
		{Name: "needs", Help: "another plugin's output, whose values it adds to the count"},
		{Name: "env", Help: "a variable to report in a warning"},
	}},
	Load: func(options sdk.Options) (*sdk.Model, error) {
		if options["fault"] == "load" {
			return nil, errors.New("the weights are missing")
		}
		spec := spec
		if id := features.ID(options["needs"]); id != "" {
			spec.Inputs = []sdk.Input{{Medium: features.MIDI, Features: []features.ID{features.Notes, id}}}
		}
		return &sdk.Model{Spec: spec, Start: func(sdk.Session) sdk.Listener { return &counter{options: options} }}, nil
	},
}

var spec = sdk.Spec{
	Version: "m1",
	Inputs:  []sdk.Input{{Medium: features.MIDI, Features: []features.ID{features.Notes}}, {Medium: features.Table}},
	Outputs: []sdk.Output{
		{ID: "count", Title: "Notes", Kind: sdk.Number},
		{ID: "parity", Title: "Parity", Kind: sdk.Class, Scope: sdk.SummaryOnly, Labels: []string{"even", "odd"}},
	},
}

type counter struct {
	options sdk.Options
	notes   int
}

func (c *counter) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for _, row := range frame.Rows {
		cells := sdk.Prediction{Output: "count", Value: float64(len(row.Cells))}
		answers.Records = append(answers.Records, sdk.Record{ID: row.Cells[0], Summary: []sdk.Prediction{cells}})
	}
	if len(frame.Features) == 0 {
		return nil
	}
	if c.options["fault"] == "lag" {
		time.Sleep(20 * time.Millisecond)
	}
	for note := range frame.Notes() {
		if note.Kind != features.Struck {
			continue
		}
		c.notes++
		answers.Add(sdk.Prediction{Output: "count", Time: note.Time, Value: float64(c.notes)})
		if note.Pitch == Trigger && c.armed() {
			if err := misbehave(c.options["fault"], answers); err != nil {
				return err
			}
		}
	}
	for _, p := range frame.Outputs[features.ID(c.options["needs"])] {
		c.notes += int(p.Value)
	}
	if frame.End {
		c.summarise(answers)
	}
	return nil
}

func (c *counter) summarise(answers *sdk.Answers) {
	answers.Summarise(sdk.Prediction{Output: "count", Value: float64(c.notes)})
	parity := sdk.Prediction{
		Output: "parity", Probabilities: []float32{0.25, 0.25}, Evidence: []sdk.Evidence{{Text: "counted", Weight: 1}},
	}
	parity.Probabilities[c.notes%2] = 0.75
	if c.notes == 0 {
		parity = sdk.Prediction{Output: "parity", Abstain: "no notes"}
	}
	answers.Summarise(parity)
	if name := c.options["env"]; name != "" {
		answers.Warnings = append(answers.Warnings, name+"="+strconv.Quote(os.Getenv(name)))
	}
}

func (c *counter) armed() bool {
	return c.options["once"] == "" || os.Mkdir(c.options["once"], 0o700) == nil
}

func misbehave(fault string, answers *sdk.Answers) error {
	switch fault {
	case "crash":
		go panic("out of tune")
		select {}
	case "hang":
		time.Sleep(time.Hour)
	case "chatter":
		for range 10000 {
			fmt.Println("la la la")
			fmt.Fprintln(os.Stderr, "\x1b[31mla la la")
		}
	case "panic":
		panic("wrong note")
	case "error":
		return errors.New("too low")
	case "probabilities":
		answers.Summarise(sdk.Prediction{Output: "parity", Probabilities: []float32{0.9, 0.9}})
	case "undeclared":
		answers.Summarise(sdk.Prediction{Output: "surprise"})
	case "flood":
		for range 100_000 {
			answers.Summarise(sdk.Prediction{Output: "count"})
		}
	}
	return nil
}

// ServeIfPlugin turns a test binary into the plugin when it runs under a plugin's name. Call it first in TestMain.
func ServeIfPlugin() {
	switch name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); {
	case name == "tutti-"+Gallery.Name:
		sdk.Serve(Gallery)
	case strings.HasPrefix(name, "tutti-"):
		sdk.Serve(Plugin)
	default:
		return
	}
	os.Exit(0)
}

// Install links the test binary into a new folder as each of the named plugins, and returns the folder.
func Install(t testing.TB, names ...string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder, link, extension := t.TempDir(), os.Symlink, ""
	if runtime.GOOS == "windows" { // where a symbolic link needs a privilege
		link, extension = copyFile, ".exe"
	}
	for _, name := range names {
		if err := link(self, filepath.Join(folder, "tutti-"+name+extension)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o755)
}
