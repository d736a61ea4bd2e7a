package report

import (
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// output is one of a plugin's outputs.
type output struct {
	plugin *engine.Plugin
	*sdk.Output
}

func (o output) name() string { return o.plugin.Name + "." + o.ID }

func (o output) shows(show sdk.Show) bool { return o.Hint != nil && o.Hint.Show == show }

// outputs returns those that the run reports.
func (run Run) outputs() (outputs []output) {
	for _, plugin := range run.Engine.Plugins {
		for i := range plugin.Spec.Outputs {
			if o := &plugin.Spec.Outputs[i]; plugin.Reports(o.ID) {
				outputs = append(outputs, output{plugin, o})
			}
		}
	}
	return outputs
}

// columns returns the outputs that can appear in a summary.
func (run Run) columns() []output {
	return slices.DeleteFunc(run.outputs(), func(o output) bool { return o.Scope == sdk.TimelineOnly })
}

func (run Run) choseOutputs() bool {
	return slices.ContainsFunc(run.Engine.Plugins, func(p *engine.Plugin) bool { return len(p.Chosen) > 0 })
}

// Choose limits the run to some outputs, each named as PLUGIN.OUTPUT or OUTPUT. The engine's other plugins are hidden,
// so that they run only if they are needed. With no names it does nothing.
func (run Run) Choose(names []string) error {
	if len(names) == 0 {
		return nil
	}
	e, all := run.Engine, run.outputs()
	for _, name := range names {
		o, err := findOutput(all, strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if o.Scope == sdk.TimelineOnly && !run.Timeline {
			return command.Usage("the output %s needs --timeline", o.name())
		}
		o.plugin.Chosen = append(o.plugin.Chosen, o.ID)
	}
	var shown []*engine.Plugin
	for _, p := range e.Plugins {
		if len(p.Chosen) > 0 {
			shown = append(shown, p)
		} else {
			e.Hidden = append(e.Hidden, p)
		}
	}
	e.Plugins = shown
	return nil
}

func findOutput(all []output, name string) (output, error) {
	found := slices.DeleteFunc(slices.Clone(all), func(o output) bool {
		return !strings.EqualFold(o.name(), name) && !strings.EqualFold(o.ID, name)
	})
	switch len(found) {
	case 0:
		return output{}, withChoices(command.Usage("no plugin in use has the output %q", name), all)
	case 1:
		return found[0], nil
	}
	return output{}, withChoices(command.Usage("several plugins have the output %q", name), found)
}

func withChoices(err error, choices []output) error {
	return command.Hint(err, "choose from %s", strings.Join(names(choices), ", "))
}

func names(outputs []output) (names []string) {
	for _, o := range outputs {
		names = append(names, o.name())
	}
	return names
}
