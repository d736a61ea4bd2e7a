package command

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/safefile"
)

// OutputFlags send a command's result to a file, or else to standard output.
type OutputFlags struct {
	Out   string `short:"o" placeholder:"FILE" help:"Write to this file, not to standard output."`
	Force bool   `help:"Replace the file if it exists."`
}

// ToFile reports whether the flags name a file.
func (f OutputFlags) ToFile() bool { return f.Out != "" && f.Out != "-" }

// Claim takes the destination, as [safefile.Claim] does. Call it before the work. It returns the format that was
// asked for or, if that is "", the one that the file's name implies, which may be "" too.
func (f OutputFlags) Claim(asked string, formats Formats, inputs ...string) (*safefile.File, string, error) {
	switch {
	case !f.ToFile():
		return safefile.Stream(os.Stdout), asked, nil
	case asked != "":
		file, err := safefile.Claim(f.Out, f.Force, inputs...)
		return file, asked, err
	}
	return formats.claim(f.Out, f.Force, inputs)
}

// Formats gives the format that each extension of a file's name stands for, such as "csv" for ".csv".
type Formats map[string]string

// extension leaves out endings such as a date or a number, which name no format.
var extension = regexp.MustCompile(`^\.[a-z][a-z0-9]*$`)

// of returns the format that a name asks for, or "" if it has no extension. An unknown extension is wrong usage.
func (formats Formats) of(name string) (string, error) {
	ending := strings.ToLower(filepath.Ext(name))
	format, known := formats[ending]
	if !known && extension.MatchString(ending) && ending != strings.ToLower(filepath.Base(name)) {
		return "", Hint(Usage("cannot write %s: this command makes no %s files", name, ending),
			"end the name in one of: %s", strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return format, nil
}

// Claim is [safefile.Claim] for a command that has one format, whose files have one of some extensions.
func Claim(name string, replace bool, extensions []string, inputs ...string) (*safefile.File, error) {
	formats := Formats{}
	for _, ending := range extensions {
		formats[ending] = ""
	}
	file, _, err := formats.claim(name, replace, inputs)
	return file, err
}

// claim puts the error of overwriting an input before that of a wrong extension, and that before the rest.
func (formats Formats) claim(name string, replace bool, inputs []string) (*safefile.File, string, error) {
	format, unknown := formats.of(name)
	file, err := safefile.Claim(name, replace, inputs...)
	if unknown == nil || errors.Is(err, safefile.ErrInput) {
		return file, format, err
	} else if err == nil {
		file.Release()
	}
	return nil, "", unknown
}

// CheckInputs keeps a mistyped input from costing the user a file: if out would replace one, all the paths must exist.
func CheckInputs(out *safefile.File, paths []string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" && out.Existed() {
			return Hint(fmt.Errorf("%s: %w", path, errors.Unwrap(err)), "%s is unchanged; correct the path", out.Name())
		}
	}
	return nil
}

// outputHint advises on a file that was refused.
func outputHint(err error) string {
	switch {
	case errors.Is(err, safefile.ErrExists):
		return "choose another name, or pass --force to replace it"
	case errors.Is(err, safefile.ErrBusy):
		return "choose another name, or wait for that run to end"
	case errors.Is(err, safefile.ErrInUse):
		return "close it there, or choose another name"
	}
	return ""
}

// ByteOrderMark opens a CSV file. Without it, Excel does not read the text as UTF-8.
const ByteOrderMark = "\uFEFF"

// CSVStart returns what goes before CSV: the byte-order mark in a file, and nothing on a terminal or in a pipe.
func CSVStart(out *safefile.File) []byte {
	if out.IsSaved() {
		return []byte(ByteOrderMark)
	}
	return nil
}
