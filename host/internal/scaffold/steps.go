package scaffold

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tutti-midi/tutti/host/internal/supervisor"
)

// modules are what each kind of Python plugin needs beyond grpcio.
var modules = map[string][]string{"sklearn": {"sklearn"}, "onnx": {"onnx", "onnxruntime"}}

// NextSteps returns the commands that take a new plugin to its first answers.
func NextSteps(folder, name, language string) (steps []string) {
	song := "song.mid"
	if language != "go" {
		python, err := supervisor.FindPython(folder, "")
		for _, module := range modules[language] {
			err = cmp.Or(err, supervisor.Imports(python, module))
		}
		if err != nil {
			python = supervisor.VenvPython(folder)
			steps = append(steps, supervisor.SystemPython()+" -m venv "+quote(filepath.Join(folder, ".venv")),
				quote(python)+" -m pip install -r "+quote(filepath.Join(folder, "requirements.txt")))
		}
		if language == "onnx" {
			maker := quote(python) + " " + quote(filepath.Join(folder, "make_model.py"))
			steps, song = append(steps, maker+"    # or put your own model.onnx in the folder"), "song.wav"
		}
		if language == "sklearn" {
			steps = append(steps,
				"tutti features --out features.csv MUSIC    # a folder of MIDI files for each label",
				fmt.Sprintf("%s %s features.csv", quote(python), quote(filepath.Join(folder, "train.py"))))
		}
	}
	return append(steps, fmt.Sprintf("tutti plugins add %s --from %s", name, quote(folder)), "tutti classify "+song)
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// quote makes a path one word for a shell.
func quote(path string) string {
	switch {
	case plainWord.MatchString(filepath.ToSlash(path)):
		return path
	case filepath.Separator == '\\':
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
