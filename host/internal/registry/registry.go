// Package registry turns the names, paths and options that a user gives into running plugins, and adds, packs and
// removes them.
package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/internal/settings"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

// Selection is the plugins that a command asks for. What it leaves open comes from the settings.
type Selection struct {
	Plugins []string // names or paths
	Set     []string // PLUGIN.OPTION=VALUE
	Attach  []string // NAME=SOCKET
	Python  string   // the interpreter of every Python plugin, in place of its own
	Charts  bool     // also start the plugins that a chart needs
}

// Installed returns the installed plugin with a name.
func Installed(name string) (*supervisor.Instance, error) { return Find(supervisor.Installed(), name) }

// Find returns the instance with a name, in any letter case.
func Find(instances []supervisor.Instance, name string) (*supervisor.Instance, error) {
	var names []string
	for i := range instances {
		if strings.EqualFold(instances[i].Name, strings.TrimSpace(name)) {
			return &instances[i], nil
		}
		names = append(names, instances[i].Name)
	}
	if len(names) == 0 {
		return nil, NoPlugins()
	}
	return nil, command.Hint(command.Usage("no plugin is named %q", name), "choose from %s", strings.Join(names, ", "))
}

// NoPlugins returns the error for having found none.
func NoPlugins() error {
	return command.Hint(errors.New("no plugins found"), "put executables named tutti-NAME in one of: %s",
		strings.Join(supervisor.Folders(), ", "))
}

// Instances returns the chosen plugins with their options.
func (s Selection) Instances() ([]supervisor.Instance, error) {
	_, chosen, err := s.instances()
	return chosen, err
}

// instances returns all the plugins, and the chosen ones, with their options.
func (s Selection) instances() (all, chosen []supervisor.Instance, err error) {
	named, wanted, err := s.named()
	if err != nil {
		return nil, nil, err
	}
	all = append(slices.DeleteFunc(supervisor.Installed(), func(instance supervisor.Instance) bool {
		_, err := Find(named, instance.Name)
		return err == nil
	}), named...)
	if len(all) == 0 {
		return nil, nil, NoPlugins()
	}
	for i := range all {
		if err := usePython(&all[i], s.Python); err != nil {
			return nil, nil, err
		}
	}
	defaults, err := settings.Load()
	if err != nil {
		return nil, nil, err
	}
	for key, value := range defaults.Options {
		if err := set(all, key+"="+value); err != nil {
			command.Warn("%s: %v", settings.Path(), err)
		}
	}
	for _, setting := range s.Set {
		if err := set(all, setting); err != nil {
			return nil, nil, err
		}
	}
	if len(s.Plugins) > 0 {
		chosen, err = choose(all, wanted)
		return all, chosen, err
	}
	if len(defaults.Plugins) > 0 {
		if chosen, err = choose(all, append(defaults.Plugins, wanted...)); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", settings.Path(), err)
		}
		return all, chosen, nil
	}
	return all, all, nil
}

// named returns the instances that are given by path or socket, and the names of all that are asked for.
func (s Selection) named() (instances []supervisor.Instance, names []string, err error) {
	for _, name := range s.Plugins {
		if supervisor.IsPath(name) {
			instance, err := supervisor.Locate(name, s.Python)
			if err != nil {
				return nil, nil, err
			}
			instances, name = append(instances, instance), instance.Name
		}
		names = append(names, name)
	}
	for _, attachment := range s.Attach {
		name, socket, _ := strings.Cut(attachment, "=")
		if !supervisor.ValidName(name) || socket == "" {
			return nil, nil, command.Usage("--attach takes NAME=SOCKET, not %q", attachment)
		}
		instances, names = append(instances, supervisor.Instance{Name: name, Socket: socket}), append(names, name)
	}
	for i := range instances {
		if first, _ := Find(instances, instances[i].Name); first != &instances[i] {
			return nil, nil, command.Hint(command.Usage("two plugins would be named %s", first.Name),
				"name one with tutti plugins add")
		}
	}
	return instances, names, nil
}

// usePython gives a Python plugin the interpreter that the user names, if any.
func usePython(instance *supervisor.Instance, python string) (err error) {
	if python != "" && instance.Interpreter != "" {
		instance.Interpreter, err = supervisor.FindPython("", python)
	}
	return err
}

func choose(all []supervisor.Instance, names []string) (chosen []supervisor.Instance, err error) {
	for _, name := range names {
		instance, err := Find(all, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(chosen, func(other supervisor.Instance) bool { return other.Name == instance.Name }) {
			chosen = append(chosen, *instance)
		}
	}
	return chosen, nil
}

// set applies one plugin.option=value.
func set(instances []supervisor.Instance, setting string) error {
	key, value, hasValue := strings.Cut(setting, "=")
	name, option, hasOption := strings.Cut(key, ".")
	if !hasValue || !hasOption {
		return command.Usage("--set takes PLUGIN.OPTION=VALUE, not %q", setting)
	}
	instance, err := Find(instances, name)
	if err != nil {
		return err
	}
	setOption(instance, option, value)
	return nil
}

func setOption(instance *supervisor.Instance, option, value string) {
	if instance.Options == nil {
		instance.Options = sdk.Options{}
	}
	instance.Options[strings.TrimSpace(option)] = settings.FromHome(value) // shells leave the ~ of a.b=~/c
}
