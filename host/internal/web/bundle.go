package web

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// pageFile returns one of the page's files with the line ends that a browser would hash.
func pageFile(name string) string {
	text, err := embedded.ReadFile(path.Join("page", name))
	if err != nil {
		panic("web: " + err.Error())
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// bundleStyle returns a style sheet with the sheets that it imports in their place.
func bundleStyle(name string) string {
	imports := regexp.MustCompile(`@import "(.+)";`)
	return imports.ReplaceAllStringFunc(pageFile(name), func(line string) string {
		return pageFile(path.Join(path.Dir(name), imports.FindStringSubmatch(line)[1]))
	})
}

// bundleScript joins a module and all that it imports, each in a scope of its own. It
// knows only named imports and exported declarations, whose names must be unique.
func bundleScript(entry string) string {
	imports := regexp.MustCompile(`(?m)^import \{[^}]*\} from "(.+)";$`)
	exports := regexp.MustCompile(`(?m)^export ((?:async )?(?:function|class|const) (\w+))`)
	var script strings.Builder
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source := pageFile(name)
		for _, match := range imports.FindAllStringSubmatch(source, -1) {
			add(path.Join(path.Dir(name), match[1]))
		}
		var names []string
		for _, match := range exports.FindAllStringSubmatch(source, -1) {
			names = append(names, match[2])
		}
		body := exports.ReplaceAllString(imports.ReplaceAllString(source, ""), "$1")
		fmt.Fprintf(&script, "const {%[1]s} = await (async () => {\n%[2]s\nreturn {%[1]s};\n})();\n", strings.Join(names, ", "), body)
	}
	add(entry)
	return script.String()
}
