package command

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// expandWildcards does what a Unix shell would have done. No file's name on Windows has a * or a ?.
func expandWildcards(args []string) (expanded []string) {
	for _, arg := range args {
		if paths := matches(arg); len(paths) > 0 {
			expanded = append(expanded, paths...)
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

// matches returns the paths that fit a pattern, in any letter case, and without those that begin with a dot.
func matches(pattern string) (paths []string) {
	volume := filepath.VolumeName(pattern)
	if strings.HasPrefix(pattern, "-") || !strings.ContainsAny(pattern[len(volume):], "*?") {
		return nil
	}
	parent, name := filepath.Split(filepath.Clean(pattern))
	folders := matches(parent)
	if len(folders) == 0 {
		folders = []string{parent}
	}
	name = strings.ReplaceAll(strings.ToUpper(name), "[", "[[]")
	for _, folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(folder, "."))
		for _, entry := range entries {
			fits, _ := filepath.Match(name, strings.ToUpper(entry.Name()))
			if !fits || strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(name, ".") {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if strings.HasPrefix(path, "-") { // it would be taken for a flag
				path = `.\` + path
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// IsClosedPipe reports whether a write failed because the reader, such as head, has had enough.
func IsClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}
