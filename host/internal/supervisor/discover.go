package supervisor

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// pluginName has no dot, which parts a plugin from its option or output and marks backup copies.
var pluginName = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)

// prefix begins the name of a plugin's executable.
const prefix = "tutti-"

// ValidName reports whether an instance can have this name.
func ValidName(name string) bool { return pluginName.MatchString(name) }

// UserFolder returns the folder for the user's own plugins.
func UserFolder() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "tutti", "plugins"), err
}

// Folders returns where plugins are looked for, in order of precedence. An
// empty entry or "." in TUTTI_PLUGIN_PATH does not bring in the current folder.
func Folders() []string {
	var folders []string
	for _, entry := range filepath.SplitList(os.Getenv("TUTTI_PLUGIN_PATH")) {
		if folder, err := filepath.Abs(entry); err == nil && filepath.Clean(entry) != "." {
			folders = append(folders, folder)
		}
	}
	if folder, err := UserFolder(); err == nil {
		folders = append(folders, folder)
	}
	return append(folders, besideHost()...)
}

// besideHost returns the folder of the running tutti, which holds the bundled plugins, if it can be told.
func besideHost() []string {
	if host, err := os.Executable(); err == nil {
		if host, err = filepath.EvalSymlinks(host); err == nil {
			return []string{filepath.Dir(host)}
		}
	}
	return nil
}

// Installed returns the added instances and the discovered ones, by name. An added one wins.
func Installed() []Instance { return byName(append(added(), Discover(Folders())...)) }

// Discover returns the executables named tutti-* in the folders, by name. The first of a name wins.
func Discover(folders []string) []Instance {
	var found []Instance
	host := besideHost()
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if instance, ok := asPlugin(folder, entry.Name()); ok {
				if slices.Contains(host, folder) {
					instance.Bundled = instance.Name
				}
				found = append(found, instance)
			}
		}
	}
	return byName(found)
}

func byName(found []Instance) []Instance {
	slices.SortStableFunc(found, func(a, b Instance) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(found, func(a, b Instance) bool { return a.Name == b.Name })
}

func asPlugin(folder, file string) (Instance, bool) {
	if !strings.HasPrefix(file, prefix) {
		return Instance{}, false
	}
	path := filepath.Join(folder, file)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Instance{}, false
	}
	command, runnable := executableName(info)
	name := strings.TrimPrefix(command, prefix)
	return Instance{Name: name, Path: path}, runnable && pluginName.MatchString(name)
}
