// Package sdk is the contract between tutti and its plugins. A plugin's main
// fills in a [Plugin], or makes one with [New], and calls [Serve]. Package
// sdktest tests it.
//
// A plugin's life:
//
//  1. The host starts the executable and reads its [Info]. This is cheap.
//  2. The host calls Load once, with the user's options. Weights are read here.
//     The [Model] says what it wants to hear and what it answers.
//  3. For each piece, and again after a reset, the host calls Start for a new
//     [Listener]. Listeners run concurrently, so they share only what they never change.
//  4. The listener hears the piece as frames, in order and one at a time. How
//     the piece is cut into frames varies, and must not change the answers.
//  5. The last frame has End set. The listener then sums up the piece.
//
// After a crash in live play, a new listener hears only the recent past. Its
// first rows may have a late time, and may end notes that it never saw begin.
package sdk

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/features"
)

// Version is the version of tutti and of its bundled plugins.
const Version = "0.1.0"

// Plugin is all that a plugin's author provides.
type Plugin struct {
	Info
	// Load gets a value for every declared option.
	Load func(options Options) (*Model, error)
}

// Info is what can be said of a plugin before its model is loaded.
type Info struct {
	Name    string   `json:"name"` // the executable is called tutti-NAME
	Title   string   `json:"title"`
	Version string   `json:"version"`
	Options []Option `json:"options,omitempty"`
	// Env names the variables of the user's environment that the plugin reads, beyond those that every plugin gets.
	Env []string `json:"env,omitempty"`
}

// Option is a setting that users change with --set plugin.option=value.
type Option struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Default string   `json:"default,omitempty"`
	Choices []string `json:"choices,omitempty"` // empty: any text
	File    bool     `json:"file,omitempty"`    // the value is a path
	// Changeable lets a player change it in a live session, through the listener, which is then a [Changer].
	Changeable bool `json:"changeable,omitempty"`
	// Suggestions are values that a view offers where any text is allowed.
	Suggestions []string `json:"suggestions,omitempty"`
}

// Options holds a value for each option's name.
type Options map[string]string

// Model is a loaded plugin.
type Model struct {
	Spec
	Start func(session Session) Listener
	// Charter goes with an offer of charts in the Spec. Calls are concurrent.
	Charter func(request *ChartRequest) (*Chart, error)
}

// Spec says what a model hears and answers.
type Spec struct {
	Version string   `json:"version"` // names the weights, so that a study can be repeated
	Inputs  []Input  `json:"inputs"`
	Outputs []Output `json:"outputs"`

	Chart *ChartOffer `json:"chart,omitempty"`
}

// Input asks for features of one medium, and for other plugins' outputs as PLUGIN.OUTPUT.
// Live, the cadence also sets how often frames come.
type Input struct {
	Medium   features.Medium  `json:"medium"`
	Features []features.ID    `json:"features,omitempty"`
	Cadence  features.Cadence `json:"cadence"`
	Rate     int              `json:"rate,omitempty"` // in hertz, of [features.Samples]; 0 means 22,050
}

// Input returns what the model asks of a medium, or nil if it does not accept it.
func (s *Spec) Input(medium features.Medium) *Input {
	if i := slices.IndexFunc(s.Inputs, func(in Input) bool { return in.Medium == medium }); i >= 0 {
		return &s.Inputs[i]
	}
	return nil
}

// Output returns the output with this ID, or nil.
func (s *Spec) Output(id string) *Output {
	for i := range s.Outputs {
		if s.Outputs[i].ID == id {
			return &s.Outputs[i]
		}
	}
	return nil
}

// Session describes one piece.
type Session struct {
	Medium features.Medium
	// Live means that each answer is wanted at once. Otherwise the piece is a
	// file, and the listener may look ahead by keeping its answers for a later frame.
	Live bool
	// Timeline means that predictions over time are wanted, not only the
	// summary. It is always set live. The summary must not depend on it.
	Timeline bool
	// Outputs, if there are any, are the only ones wanted. The answers of these must not depend on it.
	Outputs []string
}

// Wants reports whether any of the outputs is wanted. A listener may save itself the work of the others.
func (s Session) Wants(outputs ...string) bool {
	return len(s.Outputs) == 0 ||
		slices.ContainsFunc(outputs, func(id string) bool { return slices.Contains(s.Outputs, id) })
}

// A Listener hears one piece. The frame is valid only during the call. An
// error ends the piece for this plugin, and the user sees it. It may also be a [Changer].
type Listener interface {
	Hear(frame *Frame, answers *Answers) error
}

// ListenerFunc makes a function a Listener.
type ListenerFunc func(frame *Frame, answers *Answers) error

// Hear calls f.
func (f ListenerFunc) Hear(frame *Frame, answers *Answers) error { return f(frame, answers) }

// Resolve checks the user's options against the declared ones and adds the defaults.
func (info *Info) Resolve(given Options) (Options, error) {
	resolved := Options{}
	for _, option := range info.Options {
		value, set := given[option.Name]
		if !set {
			value = option.Default
		} else if len(option.Choices) > 0 {
			i := slices.IndexFunc(option.Choices, func(choice string) bool { return strings.EqualFold(choice, value) })
			if i < 0 {
				return nil, &OptionError{fmt.Sprintf("option %s is %q, but must be one of: %s",
					option.Name, value, strings.Join(option.Choices, ", "))}
			}
			value = option.Choices[i]
		}
		resolved[option.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, declared := resolved[name]; !declared {
			known := strings.Join(slices.Sorted(maps.Keys(resolved)), ", ")
			return nil, &OptionError{fmt.Sprintf("no option %q (it has: %s)", name, cmp.Or(known, "none"))}
		}
	}
	return resolved, nil
}

// OptionError means that the user set an option that the plugin does not offer.
type OptionError struct{ Reason string }

func (e *OptionError) Error() string { return e.Reason }
