package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(un)?licen[cs]e|^copying|^notice|^patents`)

// licences gathers the terms of Go, of every module that is linked in, and of the C++ that gomidi bundles.
func (t target) licences() ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}` +
		`{{if $.CXXFiles}}{{println}}{{$.ImportPath}}|{{$.Dir}}{{end}}{{end}}{{end}}`
	modules, err := t.goTool(append([]string{"list", "-deps", "-f", format}, programs...)...)
	if err != nil {
		return nil, err
	}
	root, err := t.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	text := []byte("tutti is built with the software below. The source of each module is at its path and version.\n" +
		"The model cards under models/ credit the data, and give the terms of the bundled models.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules + "Go|" + root))) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), "|")
		terms, err := termsIn(folder)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n==== %s ====\n\n%s", name, terms)
	}
	return text, nil
}

func termsIn(folder string) (terms []byte, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && licenceName.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			terms = append(terms, text...)
		}
	}
	if len(terms) == 0 {
		return nil, fmt.Errorf("%s has no licence file", folder)
	}
	return terms, nil
}
